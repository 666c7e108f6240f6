"""The process of one task of a batch. It reads the task on its standard input, and prints the answer."""

import json
import sys
from functools import partial

from imitation_ros.errors import InputError, os_errors_as_input
from imitation_ros.processes import end_with_parent
from imitation_ros.runs.batch.engines import Task
from imitation_ros.runs.batch.kinematic import retarget_clips
from imitation_ros.runs.batch.worker import learn_clip, learn_row


def answer(task: Task) -> Task:
    """The task's result, or its `error`."""
    try:
        with os_errors_as_input():
            if "files" in task:
                return retarget_clips(task)
            if "longest_s" in task:
                return learn_clip(task)
            from imitation_ros.report.closing import report_or_folder  # slow, and only a list has reports

            return learn_row(task, partial(report_or_folder, say=print))
    except InputError as error:
        return {"error": str(error)}


if __name__ == "__main__":
    end_with_parent()
    print("\n" + json.dumps(answer(json.load(sys.stdin))), end="")
