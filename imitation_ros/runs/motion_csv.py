"""`motion.csv`: a header, then `time`, `teacher_time` and each joint's angle in radians."""

import csv
import io
from pathlib import Path

import numpy as np

from imitation_ros.errors import InputError
from imitation_ros.robot.description import Robot
from imitation_ros.robot.motion import Motion

LARGEST_BYTES = 200_000_000


def write_motion(path: Path, robot: Robot, motion: Motion) -> None:
    """Write `motion`, leaving `teacher_time` empty where it imitates nothing."""
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["time", "teacher_time", *robot.joints])
        for time, teacher_time, angles in zip(motion.times, motion.teacher_times, motion.angles, strict=True):
            imitated = "" if np.isnan(teacher_time) else f"{teacher_time:.6f}"
            rows.writerow([f"{time:.4f}", imitated, *(f"{angle:.6f}" for angle in angles)])


def read_motion(path: Path, robot: Robot) -> Motion:
    """Read a motion, with its columns in any order and commas, semicolons or tabs. Raises InputError."""
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{path} is larger than the limit of {LARGEST_BYTES // 10**6} MB")
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    start = next((k for k, line in enumerate(lines) if robot.joints[0].lower() in line.lower()), None)
    if start is None:
        raise InputError(f"{path} has no header row with the joints of {robot.name}")
    separator = max(",;\t", key=lines[start].count)
    table = csv.reader(io.StringIO("\n".join(lines[start:])), delimiter=separator)
    header = [cell.strip().lower() for cell in next(table)]
    names = [name.lower() for name in ("time", "teacher_time", *robot.joints)]
    if wrong := [name for name in names if header.count(name) != 1]:
        raise InputError(f"{path} needs exactly one column for each of {', '.join(wrong)}")
    columns, rows = [header.index(name) for name in names], []
    for number, cells in enumerate(table, start + 2):
        if any(cell.strip() for cell in cells):
            try:
                texts = [cells[column].strip().replace(",", ".") for column in columns]
                rows.append([float(texts[0]), float(texts[1] or "nan"), *map(float, texts[2:])])
            except (ValueError, IndexError) as error:
                raise InputError(f"{path}, line {number}: a cell is missing or is not a number") from error
    if not rows:
        raise InputError(f"{path} has no rows")
    values = np.array(rows)
    return Motion(values[:, 0], values[:, 2:], values[:, 1])
