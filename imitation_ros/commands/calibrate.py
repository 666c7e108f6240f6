"""Train a GPCCA model, for the --model of `imitate learn` and `imitate mirror`.

examples:
  imitate calibrate --exercise exercise.csv                 write a motion for the robot to show
  imitate calibrate exercise.csv copy.c3d --out me.npz      train on a person who copied it
  imitate calibrate stand.bvh --out stand.npz               train on key frames of a clip
  imitate calibrate --out general.npz                       train on poses over the robot's ranges

To train on a person, write the exercise, show it with `imitate play`, and capture them copying it. A run can
be the MOTION too. The two need no common clock, and the person may be three times slower, or answer left with
right. This has been tried with generated copies only.

With a clip alone, or with no file, the pairs come from inverse kinematics. The latter gives the general model
that `imitate mirror` otherwise trains at start-up. With a saved model, a segment whose certainty is low eases
toward the stance, and is named.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from imitation_ros.commands._clip import add_clip_options, clip_options
from imitation_ros.errors import InputError
from imitation_ros.outputs import require_output

if TYPE_CHECKING:
    from imitation_ros.arrays import Array
    from imitation_ros.robot.humanoid import Robot
    from imitation_ros.robot.motion import Motion


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.usage = "%(prog)s [[MOTION] CLIP] (--out MODEL | --exercise CSV) [options]"
    parser.add_argument(
        "sources", nargs="*", type=Path, metavar="[MOTION] CLIP",
        help="the robot's motion (a run or a motion.csv), and the capture of its imitation",
    )  # fmt: skip
    product = parser.add_mutually_exclusive_group(required=True)
    product.add_argument("--out", type=Path, metavar="MODEL", help="the model file to write")
    product.add_argument("--exercise", type=Path, metavar="CSV", help="write the exercise as a motion.csv")
    parser.add_argument("--start", type=float, metavar="S", help="the first second of CLIP to use")
    parser.add_argument("--end", type=float, metavar="S", help="the last second of CLIP to use")
    parser.add_argument("--comprehensive", action="store_true", help="one latent space, not one a segment")
    parser.add_argument("--robot", default="hoap2", metavar="FILE", help="a robot that ships, or its YAML")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    add_clip_options(parser)


def _motion(source: Path, robot: "Robot") -> "Motion":
    from imitation_ros.robot.motion import require_playable
    from imitation_ros.runs.folder import RunFolder
    from imitation_ros.runs.motion_csv import read_motion
    from imitation_ros.text import about

    if source.is_dir():
        RunFolder(source).require_robot(robot, drives=False)
    motion = RunFolder(source).motion() if source.is_dir() else read_motion(source, robot)
    with about(source):
        require_playable(robot, motion)
    return motion


def _pairs(args: Namespace, robot: "Robot") -> tuple["Array", "Array"]:
    import numpy as np

    from imitation_ros.mocap.clip import load_motion
    from imitation_ros.retarget.alignment import align
    from imitation_ros.retarget.pairs import exercise_pairs, key_frame_pairs
    from imitation_ros.text import about

    if not args.sources:
        return exercise_pairs(robot)
    motion = _motion(args.sources[0], robot) if len(args.sources) == 2 else None
    human = load_motion(args.sources[-1], args.start, args.end, clip_options(args))
    if motion is None:
        return key_frame_pairs(robot, human.points)
    with about(args.sources[1]):
        found = align(robot, motion, human)
    first, last = human.start + found.human_times[[0, -1]]
    print(
        f"the robot's {np.ptp(found.robot_times):.1f} s match {first:.1f} to {last:.1f} s of the capture, "
        f"with an agreement of {found.agreement:.2f}"
    )
    if found.mirrored:
        print("the person moved as the robot's mirror image; left and right were exchanged to match")
    return found.view, found.angles


def run(args: Namespace) -> int:
    """Write the model, or the exercise."""
    from imitation_ros.balance.exercise import exercise_motion
    from imitation_ros.mocap.clip import clip_files
    from imitation_ros.retarget.model_file import save_model
    from imitation_ros.retarget.pose_model import COMPREHENSIVE, DECOMPOSED, PoseModel
    from imitation_ros.robot.description import load_robot
    from imitation_ros.runs.manifest import stored_files
    from imitation_ros.runs.motion_csv import write_motion

    target = args.out or args.exercise
    if len(args.sources) > (0 if args.exercise else 2):
        raise InputError(
            "--exercise takes no other file" if args.exercise else "give one motion and one clip at most"
        )
    if not args.sources and (args.start, args.end) != (None, None):
        raise InputError("--start and --end are for a clip, and none was named")
    robot, inputs = load_robot(args.robot), []
    for source in args.sources:
        inputs += stored_files(source) if source.is_dir() else clip_files(source, clip_options(args))
    require_output(target, args.overwrite, [*inputs, *robot.files])
    if args.exercise:
        write_motion(target, robot, motion := exercise_motion(robot))
        print(f"wrote {target}, {motion.duration:.0f} s for `imitate play` to show")
        return 0
    model = PoseModel.train(robot, *_pairs(args, robot), COMPREHENSIVE if args.comprehensive else DECOMPOSED)
    save_model(target, model)
    print(f"wrote {target}; poses: {', '.join(f'{part} {len(m.latent)}' for part, m in model.parts.items())}")
    return 0
