"""Rebuild a run's report.html, which `imitate learn` writes when it ends.

examples:
  imitate report runs/stand
  imitate report runs/stand --all-trials
"""

import math
from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "folder", type=Path, metavar="RUN", help="a run folder, finished or not, or a sequence file"
    )
    parser.add_argument(
        "--all-trials", action="store_true", help="put every trial in the player, however many"
    )
    parser.add_argument("--no-video", action="store_true", help="leave the teacher's video out")


def run(args: Namespace) -> int:
    """Write the page."""
    from imitation_ros.report.page import PLAYER_S, write_report
    from imitation_ros.runs.rehearsal import open_run

    most_s = math.inf if args.all_trials else PLAYER_S
    print(f"Open {write_report(open_run(args.folder, print), most_s, args.no_video)}")
    return 0
