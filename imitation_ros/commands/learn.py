"""Learn a balanced motion from a clip.

examples:
  imitate learn squat.amc --start 31.7 --end 34.8 --out runs/squat
  imitate learn stand.bvh --payload rarm_joint_4=0.8     a load that the learner is not told of
  imitate learn --resume runs/squat                      go on after Ctrl-C or a crash
  imitate learn --from runs/squat --backend real --port /dev/ttyUSB0

--out must be new or empty, but for the run's own inputs. --overwrite removes only the files that the old run
wrote, and only once the new run has been set up. No command writes over a file that it reads.

--resume uses the run's own copies of the teacher, the options and the calibration. A greater --trials extends
a spent budget, and --flawed or --polish adds to a finished run. It refuses a physical robot whose pads or
motors show another weight. --from keeps the earlier run's window and tempo. Both keep its --no-video.

--experience makes the first trial a planned one. If the robot now weighs something else, the new trials
overrule the old. A physical or flawed robot skips its gentle trial only if it has that run's link and
calibration, and weighs, sags and leans in its stance as it did then. It skips the low jump only if it has
landed a jump before. A robot with neither pads nor torques shows little of a load, so leave --experience out
after changing that.

--polish trials come on top of --trials, and keep the tempo and the contacts. The accepted trial with the
least limb_error_deg is kept. One that has clearly less margin of balance ends the polishing, and is never
kept. Polishing removes errors of tracking, not what the joints cannot reach. The result is replayed on flawed
specimens anew, and may hold on fewer.

Expect few flawed replays to hold if the description gives rigid servos, as the HOAP-2's does. Such a motion
has no feedback until it is learned on the robot itself.

--method paper needs a simulated robot with position servos and foot pads. It takes no sequence, --prior,
--experience, --from or --polish, and --params does not tune it.

Exit status: 0 learned, 1 not learned, 2 bad input.
"""

from argparse import ArgumentParser, Namespace

from imitation_ros.nodes.bringup.supervisor import run_graph
from imitation_ros.options import add_options, given_options
from imitation_ros.runs.options import CLIP, LEARN_OPTIONS


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("clip", nargs="?", metavar="CLIP", help=CLIP.help)
    add_options(parser, LEARN_OPTIONS)


def run(args: Namespace) -> int:
    """Start the nodes, and wait for the coach."""
    from imitation_ros.nodes.bringup.learn_graph import learn_graph

    return run_graph(learn_graph(given_options(args, (CLIP, *LEARN_OPTIONS))))
