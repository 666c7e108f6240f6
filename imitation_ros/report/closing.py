"""The report at the end of a run, where no fault of its own may change the run's outcome."""

import sys
from pathlib import Path

from imitation_ros.runs.folder import RunFolder


def report_or_folder(path: Path) -> Path:
    """Write the report of the run at `path`, and return it. If that fails, say why and return `path`."""
    try:
        from imitation_ros.report.page import write_report  # its libraries may be what is missing

        return write_report(RunFolder(path))
    except Exception as error:
        print(
            f"imitate: the run is saved, but its report failed ({error}); try `imitate report`",
            file=sys.stderr,
        )
        return path
