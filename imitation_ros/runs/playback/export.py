"""An accepted run as a file for another program: the HOAP-2's `sendseq`, or a trainer of RL trackers."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError, unknown_name
from imitation_ros.hardware.hoap2.calibration import calibration_file, load_calibration
from imitation_ros.hardware.hoap2.vendor_file import VendorFile
from imitation_ros.outputs import replacing, require_output
from imitation_ros.robot.motion import TOLERANCE_S
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import EXPORT_FORMATS
from imitation_ros.runs.manifest import stored_files
from imitation_ros.runs.permission import require_cleared
from imitation_ros.runs.tracker_file import TRACKER_HZ, in_tracker_order, tracker_text

# The interval in a vendor file's last row is unused. This value there marks a file whose run needs feedback
# or a load check, since the format has no other field for that.
_NEEDS_RUN_MS = 23


class Exported(NamedTuple):
    """A file that has been written, its format (`hoap` or `tracker`), and the number of its rows."""

    path: Path
    format: str
    rows: int


def tracker_rows(run: RunFolder) -> Array:
    """(frames, 7 + joints) at `TRACKER_HZ`: the base link's position and xyzw quaternion, then the joints.

    It is the motion that the accepted trial was to make. Its commands differ, by the servos' lag and sag.
    """
    if run.edited:
        raise InputError(f"the motion.csv of {run.path} has been edited, so the root's path is not known")
    robot, plan = run.robot(), run.accepted_trial().attempt.motion
    spline = CubicSpline(plan.times, np.c_[plan.positions, plan.attitudes, plan.postures])
    rows = spline(np.arange(int(plan.duration * TRACKER_HZ + TOLERANCE_S) + 1) / TRACKER_HZ)
    return in_tracker_order(robot, rows)


def _vendor_file(run: RunFolder, calibration: str) -> VendorFile:
    """The vendor's player checks nothing, so only a run that is safe to play gets such a file."""
    motion, encoders = run.motion(), load_calibration(run.robot(), calibration).encoders
    require_cleared(run)
    rows = VendorFile.of(encoders, motion)
    if run.accepted_trial().attempt.motion.feedback or run.payloads():
        rows.intervals_ms[-1] = _NEEDS_RUN_MS
    return rows


def needs_its_run(rows: VendorFile) -> bool:
    """Whether we exported `rows` from a run that was learned with feedback or with a load."""
    return bool(rows.intervals_ms[-1] == _NEEDS_RUN_MS and set(rows.intervals_ms[:-1]) == {1})


def export_text(run: RunFolder, format_name: str, calibration: str = "") -> str:
    """The run in the format `hoap` or `tracker`. By default it has its own calibration. Raises InputError."""
    if format_name == "hoap":
        return _vendor_file(run, calibration or run.copy_of("calibration")).text()
    return tracker_text(tracker_rows(run))


def write_export(path: Path, text: str) -> None:
    """Store what `export_text` gave. Raises InputError."""
    with replacing(path) as partial:
        partial.write_text(text, encoding="ascii", newline="\n")


def export_run(
    run: RunFolder, path: Path, format_name: str | None, calibration: str, overwrite: bool
) -> Exported:
    """Write the run to `path`; by default as `hoap` for a HOAP-2, else as `tracker`. Raises InputError."""
    format_name = format_name or ("hoap" if run.robot().motor_counts else "tracker")
    if format_name not in EXPORT_FORMATS:
        raise unknown_name("format", format_name, EXPORT_FORMATS)
    if calibration and format_name != "hoap":
        raise InputError("--calibration is for --format hoap")
    require_output(path, overwrite, [*stored_files(run.path), calibration_file(calibration)])
    write_export(path, text := export_text(run, format_name, calibration))
    return Exported(path, format_name, text.count("\n"))
