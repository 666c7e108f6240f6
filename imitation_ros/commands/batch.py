"""Learn a whole folder of clips, or a list of clips and windows, on all cores or on a cluster.

Each clip below a FOLDER is split into the windows that a robot can do. Each is learned and exported, by
default with 3 trials and no flawed replays. A LIST is a CSV file with a `clip` column. It may also have
`name`, and any option that says what to learn or how (start, end, payload, seed, prior...).
With --kinematic, nothing is learned: each clip of a FOLDER is written whole, as by `imitate retarget`.
A failure does not stop the rest, and the same command again goes on where it left off.

examples:
  imitate batch ~/amass --robot g1 --out runs/amass
  imitate batch ~/amass --robot g1 --out runs/amass --cluster tcp://head:8786
  imitate batch ~/amass --robot g1 --out references --kinematic
  imitate batch motions.csv --clips ~/mocap --jobs 4 --prior copy

The search follows links to folders, and passes over hidden files and our own output. A corrected clip is
learned again, and its old export is removed. Another robot or other options need another --out. A file that
the batch did not make is never replaced.

batch.csv says what was left out, and what is safe to play; a folder's windows need --flawed 4 for that.
Bridged seconds do not count as accepted. With --kinematic, each clip becomes CLIP.csv in --out, and is done
again only if it, the robot or the options have changed.

A list may have 10,000 rows, and a `note` column that is ignored. Its paths begin at its own folder, or at
--clips. The workers of a --cluster need this package, and must see the clips, the robot and --out at the same
paths. The batch survives the loss of a worker.

Exit status: 0 all learned, 1 some not, 2 bad input.
"""

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.options import Option, add_options, given_options, option_values
from imitation_ros.runs.batch.engines import Engine, on_cluster, on_cores, with_progress
from imitation_ros.runs.layout import EXPORT_FORMATS
from imitation_ros.runs.options import ROW_OPTIONS

_TASK_MODULE = f"{__package__}._batch_task"
_SHORTEST_S = 3.0
_OPTIONS = (
    Option("out", "", "the folder of the runs (default: in runs/, named after the input)", metavar="FOLDER"),
    Option("clips", "", "the folder that a list's paths start from (default: the list's)", metavar="FOLDER"),
    Option("longest", 30.0, "a folder's windows are cut to at most this many seconds", metavar="S"),
    Option(
        "format", "", "of the exports (default: tracker for a folder, none for a list)", (), EXPORT_FORMATS
    ),
    Option("kinematic", False, "write a folder's clips as references for a tracker, with no trial"),
    Option("jobs", 0, "clips at once on this machine (default: one a core)", metavar="N"),
    Option("cluster", "", "a Dask scheduler whose workers share these folders", metavar="ADDRESS"),
)
_FOR_LEARNING = [option for option in _OPTIONS if option.name in ("clips", "longest", "format")]


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("source", type=Path, metavar="FOLDER_OR_LIST", help="a tree of clips, or a CSV file")
    add_options(parser, (*_OPTIONS, *ROW_OPTIONS))


def run(args: Namespace) -> int:
    """Learn all, then print the table and write it as batch.csv."""
    from imitation_ros.imitation.teacher import LONGEST_S
    from imitation_ros.runs.batch.kinematic import retarget_library
    from imitation_ros.runs.batch.library import learn_library
    from imitation_ros.runs.batch.lists import common_options, learn_list

    values, source = option_values(args, _OPTIONS), args.source
    out, common = Path(values["out"] or Path("runs", source.resolve().stem)), given_options(args, ROW_OPTIONS)
    engine: Engine = partial(on_cores, module=_TASK_MODULE, jobs=values["jobs"] or os.cpu_count() or 1)
    if values["cluster"]:
        engine = partial(on_cluster, module=_TASK_MODULE, address=values["cluster"], folder=out)
    engine = partial(with_progress, engine)
    if values["kinematic"]:
        if not source.is_dir() or given_options(args, _FOR_LEARNING):
            raise InputError("--kinematic takes a folder of clips, and no --clips, --longest or --format")
        return int(not retarget_library(source, out, common_options(common), engine))
    if not source.is_dir():
        clips = Path(values["clips"] or source.parent)
        return int(not learn_list(source, clips, out, common_options(common), values["format"], engine))
    if {"start", "end"} & set(common) or values["clips"]:
        raise InputError(
            "--start, --end and --clips are for a list; a folder's windows are found in its clips"
        )
    if not _SHORTEST_S <= values["longest"] <= LONGEST_S:
        raise InputError(f"longest must be from {_SHORTEST_S:g} to {LONGEST_S:g} s")
    export_format = values["format"] or "tracker"
    learned = learn_library(source, out, common_options(common), values["longest"], export_format, engine)
    return int(not learned)
