"""Work out a robot description from its maker's URDF or xacro file, which is left as it is.

It writes the YAML file that `--robot` takes, and a picture of it. Then it says what to check.

examples:
  imitate describe g1_23dof_rev_1_0.urdf --out g1_23.yaml
  imitate learn squat.bvh --robot g1_23.yaml

Missing meshes, ranges and limits are guessed, and each guess is named. Measure a sole that was guessed. No
physical robot is driven until the true limits are given under `limits`. A package:// is looked for around the
file, and then on AMENT_PREFIX_PATH and ROS_PACKAGE_PATH. xacro is expanded with its default arguments. Its
expressions are code, so describe only files that you trust.

`--robot g1` fits a G1 whose mode_machine is 5 or 13. For any other, describe Unitree's URDF of it: 4 has 23
joints, and 6 and 14 have a locked waist; 10, 11, 12, 15 and 16 are those three kinds with a 22.5:1 hip pitch
gear. Each gets the shipped G1's `motors` and `unitree`, and that gear gets the knee's figures.

Exit status: 0 described, 1 described but it cannot stand, 2 bad input.
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.outputs import replacing, require_output


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("urdf", type=Path, metavar="URDF", help="a URDF or xacro file")
    parser.add_argument("--out", type=Path, required=True, metavar="ROBOT.yaml", help="the file to write")
    parser.add_argument("--overwrite", action="store_true", help="replace it and its picture, if they exist")


def run(args: Namespace) -> int:
    """Write the description and its picture."""
    from imitation_ros.activity import Activity
    from imitation_ros.robot.describe.document import draft
    from imitation_ros.robot.describe.picture import draw_description
    from imitation_ros.robot.describe.text import checks, findings, yaml_text
    from imitation_ros.robot.standing import standing_fault
    from imitation_ros.text import aligned

    if args.out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{args.out}: a description is a YAML file, so its name must end in .yaml")
    picture = args.out.with_suffix(".png")
    for path in (args.out, picture):
        require_output(path, args.overwrite, [args.urdf])
    with closing(Activity("reading the URDF")) as activity:
        found = draft(args.urdf, args.out, activity.begin)
        activity.begin("drawing the picture")
        with replacing(args.out) as partial, replacing(picture) as drawn:
            partial.write_text(yaml_text(found), encoding="utf-8")
            draw_description(found.robot, drawn)
    rows = [*findings(found), *(("to check", line) for line in checks(found))]
    print(aligned([*rows, ("wrote", f"{args.out}, and its picture {picture}")]))
    return 1 if standing_fault(found.robot) else 0
