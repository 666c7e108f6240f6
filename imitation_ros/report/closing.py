"""The report at the end of a run, whose failure must not change the run's outcome."""

import gc
from collections.abc import Callable
from pathlib import Path

from imitation_ros.runs.folder import RunFolder


def report_or_folder(path: Path, say: Callable[[str], None]) -> Path:
    """Write the report of the run at `path`, and return it. If that fails, say why and return `path`."""
    collecting = gc.isenabled()
    gc.disable()  # the imports and the templates make many objects and little garbage
    try:
        from imitation_ros.report.page import write_report  # its libraries may be what is missing

        return write_report(RunFolder(path))
    except Exception as error:
        say(f"The run is saved, but its report failed ({error}); try `imitate report`.")
        return path
    finally:
        if collecting:
            gc.enable()
