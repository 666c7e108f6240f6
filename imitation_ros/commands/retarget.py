"""Write any clip as a kinematic reference for an RL tracker, with no trial.

It takes running, jumping and lying too, and keeps the teacher's clock. Planted feet stay put, and the joints
keep their ranges and speeds. The result is not balanced, so no robot may play it. The file is as from
`imitate export --format tracker`.

examples:
  imitate retarget cartwheel.bvh --robot g1 --out cartwheel.csv
  imitate retarget dance.mp4 --robot g1 --end 10 --out dance.csv

A clip may last an hour. The description's collision shapes stay above the floor, the legs stay apart, and the
forearms stay outside the body. A maker's mesh may reach beyond those shapes, as the G1's toe does by about 1
cm when it is tilted. Where the robot is too slow or too stiff, the command names the seconds at which parts
overlap or a limb is far off. Stairs become a level floor, and a hand on the floor may slide.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from functools import partial
from pathlib import Path

from imitation_ros.commands._clip import add_clip_options, clip_options
from imitation_ros.options import add_options, option_values
from imitation_ros.outputs import require_output
from imitation_ros.runs.options import ROBOT_OPTIONS

_ROBOT = ROBOT_OPTIONS[:1]


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("clip", metavar="CLIP", help="a capture file, or a video")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the CSV file to write")
    add_options(parser, _ROBOT)
    parser.add_argument("--start", type=float, metavar="S", help="the first second (default: the clip's)")
    parser.add_argument("--end", type=float, metavar="S", help="the last second (default: the clip's)")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    add_clip_options(parser)


def run(args: Namespace) -> int:
    """Write the file, and say how near it is to the teacher."""
    from imitation_ros.activity import Activity
    from imitation_ros.robot.description import load_robot
    from imitation_ros.runs.inputs import input_files
    from imitation_ros.runs.retargeting import KINEMATIC, retarget_file
    from imitation_ros.runs.tracker_file import TRACKER_HZ

    name, options = option_values(args, _ROBOT)["robot"], clip_options(args)
    require_output(args.out, args.overwrite, input_files({"clip": args.clip, "robot": name, **vars(options)}))
    robot, say = load_robot(name), partial(print, file=sys.stderr)
    with closing(Activity("retargeting")):
        reference = retarget_file(args.clip, robot, (args.start, args.end), options, say)
    reference.write(args.out)
    error = f"limbs within {reference.limb_error_deg:.1f} degrees on average"
    print(f"wrote {args.out}: {len(reference.rows)} rows at {TRACKER_HZ} Hz, {error}")
    print(f"Its columns are the pose of {robot.base}, then {', '.join(reference.joints)}.")
    for shortfall in reference.shortfalls:
        print(f"Within this robot's limits, {shortfall}.")
    print(KINEMATIC)
    return 0
