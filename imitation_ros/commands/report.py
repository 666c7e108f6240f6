"""Rebuild a run's report.html, which `imitate learn` writes when it ends.

Its first screen says whether the motion was learned, how like the teacher it is, which robot may play it, and
what to run next. With --shove it also has the replays of `imitate check --shove`: a chart of the moments and
sides that were withstood, and one replay in the player. They are not trials, and only the page holds them.

examples:
  imitate report runs/stand
  imitate report runs/stand --all-trials
  imitate report runs/stand --shove 0.5 --flawed
"""

import math
from argparse import ArgumentParser, Namespace
from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.runs.check_options import REPLAYS


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "folder", type=Path, metavar="RUN", help="a run folder, finished or not, or a sequence file"
    )
    parser.add_argument(
        "--all-trials", action="store_true", help="put every trial in the player, not just 90 s of them"
    )
    parser.add_argument("--no-video", action="store_true", help="leave the teacher's video out")
    parser.add_argument(
        "--shove",
        type=float,
        metavar="SPEED",
        help="replay the learned motion in simulation, shoved once by so many m/s over 0.1 s, at random "
        "moments and from evenly spaced sides",
    )
    parser.add_argument("--replays", type=int, metavar="N", help=f"how many to shove (default: {REPLAYS})")
    parser.add_argument(
        "--flawed", action="store_true", help="shove another flawed specimen each time, not the run's robot"
    )


def run(args: Namespace) -> int:
    """Write the page."""
    from imitation_ros.report.page import PLAYER_S, write_report
    from imitation_ros.runs.rehearsal import open_run

    if args.shove is None and (args.flawed or args.replays is not None):
        raise InputError("--replays and --flawed need --shove")
    folder, shoves = open_run(args.folder, print), None
    if args.shove is not None:
        from tqdm import tqdm

        from imitation_ros.report.shoves import Shoves
        from imitation_ros.runs.checking import shoved_films

        count = REPLAYS if args.replays is None else args.replays
        films = shoved_films(folder, args.shove, count, args.flawed)
        shoves = Shoves.of(tqdm(films, total=count, leave=False, disable=None), args.flawed)
        print(shoves.text)
    print(f"Open {write_report(folder, math.inf if args.all_trials else PLAYER_S, args.no_video, shoves)}")
    return 0
