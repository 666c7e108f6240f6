"""A batch of every clip in a tree of folders. Each clip's result is stored as soon as it is known."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from imitation_ros.batch.engines import Engine, Task
from imitation_ros.batch.results import aligned_table, claim, write_table
from imitation_ros.errors import InputError
from imitation_ros.mocap.formats import PICKLES, SUFFIXES
from imitation_ros.outputs import writing_to
from imitation_ros.runs.layout import MANIFEST
from imitation_ros.runs.storage import read_json, write_json

FORMAT = 1
COLUMNS = ("clip", "seconds", "accepted_s", "windows", "learned", "why_not")
DEFAULTS = {"trials": "3", "flawed": "0"}  # a reference, a gentle trial and a plan
MOST_CLIPS = 200_000
_RESULT = "clip.json"
_MOST_SHOWN = 40  # clips in the table on the screen
_MAY_CHANGE = ("trials",)


def find_clips(tree: Path, out: Path) -> list[Path]:
    """Every capture below `tree`, relative to it, but for what is hidden or is our own output."""
    clips: list[Path] = []
    for folder, inner, files in os.walk(tree):
        ours = Path(folder).resolve() == out.resolve() or {MANIFEST, _RESULT} & set(files)
        inner[:] = [name for name in inner if not ours and not name.startswith(".")]
        named = [Path(folder, name) for name in files if not ours and not name.startswith(".")]
        clips += [path.relative_to(tree) for path in named if path.suffix.lower() in (*SUFFIXES, *PICKLES)]
        if len(clips) > MOST_CLIPS:
            raise InputError(f"{tree} holds more than {MOST_CLIPS:,} clips")
    if not clips:
        raise InputError(f"{tree} holds no capture: no file in it ends in {', '.join(SUFFIXES)}")
    return sorted(clips)


def _stamp(task: Task) -> Task:
    """What a stored result was made from."""
    options = {name: value for name, value in task["options"].items() if name not in ("clip", *_MAY_CHANGE)}
    return {"bytes": _size(task), "options": options, "longest_s": task["longest_s"]}


def _size(task: Task) -> int:
    clip = Path(task["options"]["clip"])
    return clip.stat().st_size if clip.is_file() else 0


def _stored(task: Task) -> Task | None:
    """The clip's result, unless there is more to do. Raises InputError if it was made from something else."""
    if not (path := Path(task["out"], _RESULT)).is_file():
        return None
    stored = read_json(path)
    if stored.get("format") != FORMAT or stored["made_from"] != _stamp(task):
        raise InputError(f"{task['out']} was made with other options, or another file; choose another --out")
    return stored if stored["asked"] == [task["options"]["trials"], task["format"]] else None


def _store(task: Task, answer: Task) -> None:
    """Anything that failed for a cause that may pass is tried again by the next command."""
    if "error" not in answer and not any("unfinished" in window for window in answer["windows"]):
        with writing_to(folder := Path(task["out"])):
            folder.mkdir(parents=True, exist_ok=True)
        asked = [task["options"]["trials"], task["format"]]
        write_json(folder / _RESULT, {"format": FORMAT, "made_from": _stamp(task), "asked": asked, **answer})


def _seconds(answer: Task) -> Counter[str]:
    """By why they were not accepted. Those that were are under the empty name."""
    seconds = Counter[str](answer.get("left_out", {}))
    for window in answer.get("windows", ()):
        seconds[window.get("why_not", "")] += window["end"] - window["start"]
    return seconds


def _row(clip: Path, answer: Task) -> dict[str, str]:
    if "error" in answer:
        return dict.fromkeys(COLUMNS, "") | {"clip": str(clip), "why_not": answer["error"]}
    failed = [window for window in answer["windows"] if "why_not" in window]
    causes = [f"{window['start']:g}-{window['end']:g} s: {window['detail']}" for window in failed]
    causes += [f"{seconds:.1f} s: {cause}" for cause, seconds in answer["left_out"].items() if seconds >= 0.1]
    counts = len(answer["windows"]), len(answer["windows"]) - len(failed)
    cells = str(clip), f"{answer['seconds']:.1f}", f"{_seconds(answer)['']:.1f}", *map(str, counts)
    return dict(zip(COLUMNS, (*cells, " | ".join(causes)), strict=True))


def _totals(answers: list[Task]) -> str:
    seconds = sum(map(_seconds, answers), Counter[str]())
    whole, accepted = max(seconds.total(), 1e-9), seconds.pop("", 0)
    rows = [("accepted", accepted), *seconds.most_common()]
    cells = [{"seconds": f"{s:.1f}", "share": f"{s / whole:.0%}", "what became of them": w} for w, s in rows]
    unread = sum("error" in answer for answer in answers)
    return aligned_table(list(cells[0]), cells) + f"\nClips that could not be used: {unread}." * bool(unread)


def learn_library(
    tree: Path, out: Path, options: Mapping[str, Any], longest_s: float, export_format: str, engine: Engine
) -> bool:
    """Learn and export what is not yet done, and print the results. Returns whether all was learned."""
    if out.resolve() == tree.resolve():
        raise InputError("the runs would be mixed with the clips; choose another --out")
    clips, common = find_clips(tree, out), {"longest_s": longest_s, "format": export_format}
    tasks = [
        {"options": DEFAULTS | dict(options) | {"clip": str(tree.resolve() / clip)}, **common}
        | {"out": str(out.resolve() / clip)}
        for clip in clips
    ]
    answers = {index: stored for index, task in enumerate(tasks) if (stored := _stored(task))}
    claim(out, COLUMNS)
    # The longest first, so that no core is left with one of them at the end.
    waiting = sorted(set(range(len(tasks))) - set(answers), key=lambda index: (-_size(tasks[index]), index))
    for place, answer in engine([tasks[index] for index in waiting]):
        _store(tasks[index := waiting[place]], answer)
        answers[index], row = answer, _row(clips[index], answer)
        said = answer.get("error") or f"{row['accepted_s']} of {row['seconds']} s accepted"
        print(f"{len(answers)}/{len(clips)} {clips[index]}: {said}", flush=True)
    rows = [_row(clip, answers[index]) for index, clip in enumerate(clips)]
    if len(rows) <= _MOST_SHOWN:
        print(f"\n{aligned_table(COLUMNS, rows)}")
    print(f"\n{_totals(list(answers.values()))}\nOpen {write_table(out, COLUMNS, rows)}")
    return all(row["learned"] == row["windows"] != "" for row in rows)
