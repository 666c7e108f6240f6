"""`motion.csv`: a header, then `time`, `teacher_time` and each joint's angle in radians."""

import csv
from pathlib import Path

import numpy as np

from imitation_ros.errors import InputError
from imitation_ros.robot.description import Robot
from imitation_ros.robot.motion import Motion
from imitation_ros.runs.tables import read_table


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
    names = [name.lower() for name in ("time", "teacher_time", *robot.joints)]
    rows = []
    for line, cells in read_table(path, names):
        try:
            texts = [cells[name].replace(",", ".") for name in names]
            rows.append([float(texts[0]), float(texts[1] or "nan"), *map(float, texts[2:])])
        except ValueError as error:
            raise InputError(f"{path}, line {line}: a cell is missing or is not a number") from error
    values = np.array(rows)
    return Motion(values[:, 0], values[:, 2:], values[:, 1])
