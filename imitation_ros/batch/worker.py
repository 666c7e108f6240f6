"""The process of one task of a batch. It reads the task on its standard input, and prints the answer."""

import json
import sys
from pathlib import Path

from imitation_ros.api import train
from imitation_ros.batch.engines import Task
from imitation_ros.batch.windows import split
from imitation_ros.errors import InputError
from imitation_ros.imitation.verdict import lost_balance
from imitation_ros.mocap.clip import ClipOptions, open_clip
from imitation_ros.playback.export import export
from imitation_ros.processes import end_with_parent
from imitation_ros.report.closing import report_or_folder
from imitation_ros.runs.folder import RunFolder
from imitation_ros.text import about


def _why_not(summary: Task) -> str:
    if lost_balance(summary["faults"]):
        return "the robot lost its balance"
    return "the robot stayed up, but was unlike the teacher"


def _learn_window(task: Task, start: float, end: float) -> Task:
    name, window = f"{start:.1f}-{end:.1f}", {"start": start, "end": end}
    out = Path(task["out"], name)
    try:
        run = RunFolder(train(task["options"] | window | {"out": out, "resume": True}))
        if not run.summary["success"]:
            return window | {"why_not": _why_not(run.summary), "detail": "; ".join(run.summary["faults"])}
        export(run, task["format"], out.with_name(f"{name}.csv"))
    except InputError as error:
        return window | {"why_not": "an error", "detail": str(error), "unfinished": True}
    return window


def learn_clip(task: Task) -> Task:
    """Split a clip into windows, and learn and export each."""
    options = task["options"]
    named = {name: options[name] for name in ("subject", "static", "asf", "names") if name in options}
    clip = open_clip(options["clip"], ClipOptions(**named, rate=float(options.get("rate", 0))))
    with about(options["clip"]):
        motion = clip.window()[0]
    windows, left_out = split(motion, task["longest_s"])
    learned = [_learn_window(task, start, end) for start, end in windows]
    return {"seconds": motion.duration, "windows": learned, "left_out": left_out}


def learn_row(task: Task) -> Task:
    """Learn one row of a list."""
    report_or_folder(path := train(task["options"] | {"out": task["out"], "resume": True}), print)
    if task["format"] and RunFolder(path).summary["success"]:
        export(RunFolder(path), task["format"], path.with_name(f"{path.name}.{task['format']}.csv"))
    return {}


def main() -> None:
    """The answer is the last line of the output."""
    end_with_parent()
    task = json.load(sys.stdin)
    try:
        answer = learn_clip(task) if "longest_s" in task else learn_row(task)
    except InputError as error:
        answer = {"error": str(error)}
    print("\n" + json.dumps(answer), end="")


if __name__ == "__main__":
    main()
