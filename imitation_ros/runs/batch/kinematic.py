"""A batch that writes a kinematic reference for every clip in a tree of folders."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from imitation_ros.errors import InputError, os_errors_as_input
from imitation_ros.outputs import writing_to
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
from imitation_ros.runs.batch.engines import Engine, Task
from imitation_ros.runs.batch.results import TABLE, claim, write_table
from imitation_ros.runs.batch.search import find_clips
from imitation_ros.runs.inputs import clip_options_of, robot_hash, sources_hash
from imitation_ros.runs.options import CLIP_OPTIONS
from imitation_ros.runs.retargeting import KINEMATIC, retarget_file
from imitation_ros.tables import as_text, read_table

COLUMNS = ("clip", "seconds", "limb_error_deg", "shortfalls", "error", "made_from")
_TASKS, _MOST_IN_A_TASK = 8, 25  # starting a process takes longer than a short clip, so it gets several


def retarget_clips(task: Task) -> Task:
    """One task: a row of the table for each of its `files`, which are pairs of a clip and its output."""
    options, rows = task["options"], []
    robot = load_robot(options.get("robot", DEFAULT_ROBOT))
    for clip, out in task["files"]:
        try:
            with os_errors_as_input():
                reference = retarget_file(clip, robot, (None, None), clip_options_of(options), lambda _: None)
                with writing_to(Path(out)):
                    Path(out).parent.mkdir(parents=True, exist_ok=True)
                reference.write(out)
        except InputError as error:
            rows.append({"error": str(error)})
        else:
            figures = {
                "seconds": f"{reference.duration:.1f}",
                "limb_error_deg": f"{reference.limb_error_deg:.1f}",
            }
            rows.append(figures | {"shortfalls": "; ".join(reference.shortfalls)})
    return {"rows": rows}


def _made_from(options: Mapping[str, Any], robot: str, clip: Path) -> str:
    """A hash of all that a clip's reference depends on."""
    sources = ""
    with suppress(OSError):  # the worker will say why the clip cannot be read
        sources = sources_hash({**options, "clip": str(clip)})
    return hashlib.sha256(json.dumps([robot, sources, sorted(options.items())]).encode()).hexdigest()[:16]


def retarget_library(tree: Path, out: Path, options: Mapping[str, Any], engine: Engine) -> bool:
    """Write what is missing or out of date, and print the results. Returns whether all are done."""
    if others := sorted(set(options) - {"robot", *(option.name for option in CLIP_OPTIONS)}):
        raise InputError(f"--{others[0]} is for learning, and --kinematic makes no trial")
    if out.resolve() == tree.resolve():
        raise InputError("the references would be mixed with the clips; choose another --out")
    clips, robot = find_clips(tree, out), robot_hash(load_robot(options.get("robot", DEFAULT_ROBOT)))
    claim(out, COLUMNS)
    # The table lists our own files, so that no other is replaced. It keeps those of clips that have gone.
    rows = {row["clip"]: row for _, row in read_table(out / TABLE, COLUMNS)} if (out / TABLE).exists() else {}
    names, waiting = {clip: as_text(str(clip)) for clip in clips}, {}
    for clip, name in names.items():
        path, stamp = out / f"{clip}.csv", _made_from(options, robot, tree / clip)
        if path.exists() and name not in rows:
            raise InputError(f"{path} exists, and no batch made it; choose another --out")
        if not (path.exists() and rows[name]["made_from"] == stamp):
            rows[name], waiting[clip] = {"clip": name}, stamp
    for clip in waiting:
        (out / f"{clip}.csv").unlink(missing_ok=True)
    table = write_table(out, COLUMNS, list(rows.values()))

    size, order = min(len(waiting) // _TASKS + 1, _MOST_IN_A_TASK), list(waiting)
    groups = [order[first : first + size] for first in range(0, len(order), size)]
    files = [
        [(str(tree.resolve() / clip), str(out.resolve() / f"{clip}.csv")) for clip in own] for own in groups
    ]
    for index, answer in engine([{"options": dict(options), "files": own} for own in files]):
        for clip, row in zip(groups[index], answer.get("rows", [answer] * len(groups[index])), strict=True):
            rows[names[clip]] |= row if "error" in row else row | {"made_from": waiting[clip]}
            print(f"{clip}: {row.get('error') or row['seconds'] + ' s'}", flush=True)
        write_table(out, COLUMNS, list(rows.values()))
    done = sum(bool(rows[name].get("made_from")) for name in names.values())
    print(f"\n{done} of {len(clips)} clips have a reference. {KINEMATIC}\nOpen {table}")
    return done == len(clips)
