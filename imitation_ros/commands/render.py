"""Write a GIF or a video of a run: the teacher, the first trial and the learned motion side by side.

With --shove it shows the teacher beside a replay of the learned motion on the run's simulated robot, flaws
included, which is shoved once. The teacher waits while the robot steps to recover. That replay is no trial.

examples:
  imitate render runs/stand                                 writes runs/stand/animation.gif
  imitate render runs/stand --out stand.mp4 --height 720    needs ffmpeg
  imitate render runs/stand --trial 2 --out babbling.gif
  imitate render runs/stand --shove 0.5 --at 1.2 --toward 180 --out shoved.gif
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.outputs import require_output
from imitation_ros.runs.layout import ANIMATION


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("folder", type=Path, metavar="RUN", help="a run folder, finished or not")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help=".gif, .mp4 or .webm (default: RUN/animation.gif)"
    )
    parser.add_argument("--height", type=int, default=360, metavar="PIXELS", help="(default: 360)")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--trial", type=int, metavar="N", help="show only this trial beside the teacher")
    which.add_argument("--shove", type=float, metavar="SPEED", help="shove by so many m/s, over 0.1 s")
    parser.add_argument(
        "--at", type=float, metavar="SECONDS", help="when in the motion the shove comes (default: halfway)"
    )
    parser.add_argument(
        "--toward",
        type=float,
        metavar="DEGREES",
        help="which way it pushes the robot: 0 forward (default), 90 left, 180 backward, 270 right",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: Namespace) -> int:
    """Write the file."""
    from imitation_ros.report.animation import require_writable, write_animation
    from imitation_ros.runs.checking import shoved_film
    from imitation_ros.runs.folder import RunFolder
    from imitation_ros.runs.manifest import enter, stored_files

    if args.shove is None and (args.at is not None or args.toward is not None):
        raise InputError("--at and --toward need --shove")
    folder, out = RunFolder(args.folder), args.out or args.folder / ANIMATION
    require_output(out, args.overwrite, stored_files(args.folder))
    require_writable(out, args.height)
    film = None if args.shove is None else shoved_film(folder, args.shove, args.at, args.toward or 0.0)
    if out.resolve() == (folder.path / ANIMATION).resolve():
        enter(folder.path, folder.path / ANIMATION)
    seconds = write_animation(folder, out, args.height, args.trial, film)
    print(f"wrote {out}: {seconds:.1f} s, {out.stat().st_size / 1e3:.0f} kB")
    return 0
