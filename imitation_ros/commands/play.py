"""Play accepted runs, a sequence file, a motion.csv or a vendor file. Exit status 0 if the robot stayed up.

A run is played with the robot, the calibration and the load that it was learned with. A physical robot plays
only a motion that was accepted on it or that held on every flawed specimen, and the maker's own files.
Several runs, or a sequence file, are first joined into one motion and rehearsed, as by `imitate join`.

examples:
  imitate play runs/stand
  imitate play runs/wave runs/stand runs/squat
  imitate play runs/stand_on_robot --backend real --port /dev/ttyUSB0

A table of your own has the layout of motion.csv, with `teacher_time` empty. Before a physical robot plays it,
it must hold on four flawed specimens in simulation. A robot with motors refuses a table that moves a foot. In
a vendor file, rows that are too fast are slowed; rows out of range, board commands (type 3) and getting up
from the floor are refused. Give it the --calibration that it was written with.

A physical robot with pads is weighed first. It refuses if half of the run's load is missing or has moved, or
if it has gained 3% of its weight (10% for a simulated run). One whose motors take torques refuses a change
that friction cannot hide: on a G1, about 2.5 kg on a forearm (3.5 for a simulated run), but no load on the
trunk. Any other robot, such as an OP3, is not weighed, and refuses only a run that was simulated with a load.

A robot is told from another by its calibration and by a Dynamixel bus's USB adapter. Two of one make cannot
be told apart behind ros2_control or Unitree's link, or behind a network port with equal calibrations.
"""

import json
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from imitation_ros.nodes.bringup.backend_graph import backend_graph
from imitation_ros.nodes.bringup.graph import NodeSpec
from imitation_ros.options import add_options, given_options
from imitation_ros.runs.layout import is_sequence
from imitation_ros.runs.options import BACKEND_OPTIONS


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("sources", nargs="+", type=Path, metavar="RUN_OR_FILE", help="what to play, in order")
    add_options(parser, BACKEND_OPTIONS)


def _rehearsed(sources: list[Path], physical: bool) -> Path:
    """The run of a sequence. If no rehearsal was accepted, say why, and leave the refusal to the caller."""
    from imitation_ros.runs.rehearsal import kept_rehearsal
    from imitation_ros.runs.sequence import Sequence
    from imitation_ros.runs.summary_text import closing_lines

    joined = kept_rehearsal(Sequence(sources), partial(print, flush=True), physical)
    if not joined.summary["success"]:
        print("\n".join(closing_lines(joined)), flush=True)
    return joined.path


def run(args: Namespace) -> int:
    """Check the motion, then start a backend and the node that plays it."""
    from imitation_ros.hardware.hoap2.calibration import load_pulse_factors
    from imitation_ros.nodes.bringup.supervisor import run_graph
    from imitation_ros.robot.description import load_robot
    from imitation_ros.robot.motion import Motion
    from imitation_ros.runs.playback import source
    from imitation_ros.runs.playback.as_learned import as_learned
    from imitation_ros.text import about

    given, (path, *more) = given_options(args, BACKEND_OPTIONS), args.sources
    if more or is_sequence(path):
        path = _rehearsed(args.sources, physical=given.get("backend", "sim") != "sim")
    learned = source.run_of(path)
    values = as_learned([learned] if learned else [], given)
    robot, backend_is_here = load_robot(values["robot"]), values["machine"] != "workstation"
    content = source.read_source(path, robot)
    if values["backend"] != "sim":
        source.require_safe(path, content, given)
    if backend_is_here:  # else only the bridge knows the pulse factors, and the player asks it
        pulse_factors = load_pulse_factors(robot, values["calibration"])
        with about(path):
            source.to_playable(content, robot, pulse_factors)
    if values["backend"] != "sim" and not learned and isinstance(content, Motion):
        print(f"Replaying {path} on flawed specimens first.", flush=True)
        with about(path):
            motion = source.to_playable(content, robot)[0]
        source.require_robust(path, robot, motion)
    settings = {"source": str(path.resolve()), "calibration": values["calibration"]}
    player = NodeSpec("player", settings | {"options": json.dumps(given)})
    if values["backend"] != "real":  # there it only says how a vendor file is to be read
        values["calibration"] = ""
    return run_graph(backend_graph(values, [player], leader="player"))
