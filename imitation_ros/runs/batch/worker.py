"""One task of a batch: a clip of a library, or a row of a list."""

from collections.abc import Callable
from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.mocap.clip import open_clip
from imitation_ros.runs.batch.engines import Task
from imitation_ros.runs.batch.stored_runs import export_beside, is_current, retire
from imitation_ros.runs.batch.windows import split
from imitation_ros.runs.destination import remove_run
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.in_process import train
from imitation_ros.runs.inputs import clip_options_of
from imitation_ros.runs.layout import EXPORT_FORMATS
from imitation_ros.runs.manifest import holds_run
from imitation_ros.text import about


def _why_not(run: RunFolder) -> str:
    if run.lost_balance:
        return "the robot lost its balance"
    return "the robot stayed up, but was unlike the teacher"


def _window_export(run: Path) -> Path:
    return run.with_name(f"{run.name}.csv")


def _remove_stale_windows(folder: Path) -> None:
    """Remove the runs of an earlier version of the clip, whose windows may now be different."""
    for path in filter(holds_run, sorted(folder.glob("*-*"))):
        if not is_current(run := RunFolder(path)):
            retire(run, [_window_export(path)])
            remove_run(path)


def _learn_window(task: Task, start: float, end: float) -> Task:
    window, out = {"start": start, "end": end}, Path(task["out"], f"{start:.1f}-{end:.1f}")
    try:
        run = RunFolder(train(task["options"] | window | {"out": out, "resume": True}))
        if not run.summary["success"]:
            return window | {"why_not": _why_not(run), "detail": "; ".join(run.summary["faults"])}
        export_beside(run, task["format"], _window_export(out))
    except InputError as error:
        return window | {"why_not": "an error", "detail": str(error), "unfinished": True}
    if (teacher := run.teacher().motion).bridged.any():
        window["bridged_s"] = int((teacher.bridged > 0).sum()) / teacher.rate
    return window | {name: run.summary[name] for name in ("safe_to_play", "left_out")}


def learn_clip(task: Task) -> Task:
    """Split a clip into windows, and learn and export each."""
    options = task["options"]
    _remove_stale_windows(Path(task["out"]))
    clip = open_clip(options["clip"], clip_options_of(options))
    with about(options["clip"]):
        motion = clip.window()[0]
    windows, left_out = split(motion, task["longest_s"])
    learned = [_learn_window(task, start, end) for start, end in windows]
    return {"seconds": motion.duration, "windows": learned, "left_out": left_out}


def learn_row(task: Task, report: Callable[[Path], object]) -> Task:
    """Learn one row of a list. `report` writes the report of a run folder."""
    out = Path(task["out"])
    exports = {name: out.with_name(f"{out.name}.{name}.csv") for name in EXPORT_FORMATS}
    stale = holds_run(out) and not is_current(RunFolder(out))
    if stale:
        retire(RunFolder(out), list(exports.values()))
    report(train(task["options"] | {"out": out, "overwrite" if stale else "resume": True}))
    if task["format"] and (run := RunFolder(out)).summary["success"]:
        export_beside(run, task["format"], exports[task["format"]])
    return {}
