"""Join learned runs into one motion, rehearse it on the identified model, and keep it as a run.

No robot moves. A sequence file can also repeat, mirror, cut and retime each run. Exit status 0 if a rehearsal
was accepted.

examples:
  imitate join runs/wave runs/squat --out runs/show
  imitate join show.yaml --out runs/show

All runs must be of one robot, with the same description, link, specimen and load. Of their leads to and from
the stance, only the steps that the feet need are kept. The result is rehearsed up to four times. A physical
robot plays it only if it then holds on four flawed specimens, which are drawn about that robot if the runs
were learned on it. Otherwise, give the sequence file to `imitate learn` on the robot.

A sequence file has `format: 1` and a list `sequence`. Each item is a run's path, or has these keys:
  run         a learned run, named from the file's folder
  repeat      how many times it is played
  mirror      true exchanges left and right
  start, end  seconds of the run's window, at least 0.5 apart
  tempo       0.2 to 2 times the run's speed; a jump keeps its own, and a step gets the time that it needs

`play`, `serve`, `report` and `export` take that file too. They keep its rehearsal in runs/sequences/ until
the file or one of its runs changes.
"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("sources", nargs="+", metavar="RUN_OR_YAML", help="what to join, in order")
    parser.add_argument("--out", type=Path, metavar="RUN", help="the run folder (default: in runs/sequences)")
    parser.add_argument("--overwrite", action="store_true", help="replace the run in that folder")


def run(args: Namespace) -> int:
    """Write the run and its report."""
    from imitation_ros.report.closing import report_or_folder
    from imitation_ros.runs.rehearsal import rehearse_sequence
    from imitation_ros.runs.sequence import Sequence
    from imitation_ros.runs.summary_text import closing_lines

    say = partial(print, flush=True)
    folder = rehearse_sequence(Sequence(args.sources), args.out, say, args.overwrite)
    say("\n".join(closing_lines(folder)))
    say(f"Open {report_or_folder(folder.path, say)}")
    return 0 if folder.summary["success"] else 1
