"""`motion.csv`: a header, then `time`, `teacher_time` and each joint's angle in radians."""

import math
from array import array
from contextlib import suppress
from pathlib import Path

import numpy as np

from imitation_ros.errors import InputError
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import LONGEST_S, Motion
from imitation_ros.runs.storage import write_csv
from imitation_ros.tables import read_table
from imitation_ros.text import about

MOST_ROWS = round(LONGEST_S * 1000) + 1  # one a millisecond


def write_motion(path: Path, robot: Robot, motion: Motion) -> None:
    """Write `motion`, leaving `teacher_time` empty where it imitates nothing. Raises InputError."""
    rows = (
        [f"{time:.4f}", "" if np.isnan(imitated) else f"{imitated:.6f}", *(f"{a:.6f}" for a in angles)]
        for time, imitated, angles in zip(motion.times, motion.teacher_times, motion.angles, strict=True)
    )
    write_csv(path, ["time", "teacher_time", *robot.joints], rows)


def _number(cell: str, column: str, line: int) -> float:
    """Only `teacher_time` may be unknown. Raises InputError."""
    with suppress(ValueError):
        value = float(cell.replace(",", ".") or "nan")
        if math.isfinite(value) or (math.isnan(value) and column == "teacher_time"):
            return value
    raise InputError(f"line {line}: {column} must be a number, and is {repr(cell) if cell else 'empty'}")


def read_motion(path: Path, robot: Robot) -> Motion:
    """Read a motion, with its columns in any order and commas, semicolons or tabs. Raises InputError."""
    names, values = [name.lower() for name in ("time", "teacher_time", *robot.joints)], array("d")
    with about(path):
        for count, (line, cells) in enumerate(read_table(path, names), start=1):
            row = [_number(cells[name], name, line) for name in names]
            if row[0] > LONGEST_S or count > MOST_ROWS:
                raise InputError(f"line {line} is past the limit of {LONGEST_S:g} s and {MOST_ROWS:,} rows")
            if values and row[0] <= values[-len(names)]:
                raise InputError(f"line {line}: the times must rise from row to row")
            values.extend(row)
    table = np.reshape(values, (-1, len(names)))
    return Motion(table[:, 0], table[:, 2:], table[:, 1])
