"""What the report adds to a run: CPU time, with the imports that the coach does not already have.

Run as `python benchmarks/report.py RUN`. It rewrites the run's report.html.
"""

import argparse
import os
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import imitation_ros.nodes.coach_node  # noqa: F401
from imitation_ros.report.closing import report_or_folder
from imitation_ros.runs.folder import RunFolder

TARGET_S = 1.5


def main():
    """Print one row. The exit status is 1 if the report failed or took too long."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    run = RunFolder(parser.parse_args().run)
    began = time.process_time()
    report = report_or_folder(run.path, print)
    seconds = time.process_time() - began
    trials, motion_s, size = run.summary["trials"], run.summary["duration_s"] or 0, report.stat().st_size
    print("trials  motion (s)  CPU (s)  size (kB)")
    print(f"{trials:6}  {motion_s:10.1f}  {seconds:7.2f}  {size / 1e3:9.0f}")
    return int(seconds > TARGET_S or not report.is_file())


if __name__ == "__main__":
    raise SystemExit(main())
