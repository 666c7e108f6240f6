"""Learn a list of clips and windows on all cores.

LIST is a CSV file with a `clip` column. It may also have `name`, and any option of `imitate learn` that says
what to learn or how (start, end, payload, seed, prior...). A failure does not stop the rest, and the same
command again goes on where it left off.

examples:
  imitate batch motions.csv --out runs/all
  imitate batch motions.csv --clips ~/mocap --jobs 4 --prior copy

Exit status: 0 all learned, 1 some not, 2 the list cannot be read.
"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from imitation_ros.bringup.batch import ROW_OPTIONS, Batch, read_jobs, table
from imitation_ros.bringup.options import Option, add_options, given_options, option_values

_OPTIONS = (
    Option("out", "", "the folder of the runs (default: in runs/, named after the list)", metavar="FOLDER"),
    Option(
        "clips", "", "the folder that the list's paths start from (default: the list's)", metavar="FOLDER"
    ),
    Option("jobs", 0, "runs at once (default: one a core)", metavar="N"),
)


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("list", type=Path, metavar="LIST", help="the CSV file")
    add_options(parser, (*_OPTIONS, *ROW_OPTIONS))


def run(args: Namespace) -> int:
    """Learn each row, then print the table and write it as batch.csv."""
    values = option_values(args, _OPTIONS)
    jobs = read_jobs(args.list, Path(values["clips"] or args.list.parent), given_options(args, ROW_OPTIONS))
    batch = Batch(Path(values["out"] or Path("runs", args.list.stem)), args.list)
    results = batch.learn(jobs, values["jobs"] or os.cpu_count() or 1)
    print(f"\n{table(results)}\nOpen {batch.write(results)}")
    return 0 if all(result["learned"] == "yes" for result in results) else 1
