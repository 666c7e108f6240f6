"""Joint commands over time, and the sensor readings that playing them gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, ease, resample
from imitation_ros.errors import InputError
from imitation_ros.robot.description import Robot

SAMPLE_S = 0.02  # the period of every backend's samples, and of the rows of our motions
HOLD_S = 1.0  # a backend keeps sampling this long after a trial's last row
LONGEST_S = 600.0
_RAMP_SHARE = 0.1  # of a joint's top speed, on average
_SLACK = 1e-3  # rad, and the share by which a speed may pass its limit: rounding in files and counts


@dataclass(frozen=True)
class Motion:
    """Joint targets, linear between rows.

    Attributes:
        times: (rows,) rising seconds, from 0.
        angles: (rows, joints) radians.
        teacher_times: (rows,) the second of the clip's window that a row imitates, NaN where none.
    """

    times: Array
    angles: Array
    teacher_times: Array

    @classmethod
    def of(cls, times: Array, angles: Array) -> "Motion":
        """A motion that imitates no teacher."""
        return cls(times, angles, np.full(len(times), np.nan))

    @property
    def duration(self) -> float:
        """Seconds until the last row."""
        return float(self.times[-1])

    def at(self, times: Array) -> Array:
        """(len(times), joints) the targets at `times`."""
        return resample(times, self.times, self.angles)


def require_playable(robot: Robot, motion: Motion) -> None:
    """Raise InputError unless every row is finite, in order, in range and within the speed limits."""
    times, angles = motion.times, motion.angles
    if not len(times) or not (np.isfinite(times).all() and np.isfinite(angles).all()):
        raise InputError("the motion is empty or holds a value that is not a finite number")
    if times[0] < 0 or (np.diff(times) <= 0).any() or times[-1] > LONGEST_S:
        raise InputError(f"the motion's times must rise from row to row, between 0 and {LONGEST_S:g} s")
    outside = (angles < robot.lower - _SLACK) | (angles > robot.upper + _SLACK)
    fast = np.abs(np.diff(angles, axis=0)) > np.diff(times)[:, None] * robot.speed * (1 + _SLACK)
    for fault, rows in (("is out of range", outside), ("is too fast", fast)):
        if rows.any():
            row, joint = np.argwhere(rows)[0]
            raise InputError(f"{robot.joints[joint]} {fault} at {times[row]:.3f} s")


def limit_speed(robot: Robot, times: Array, angles: Array) -> Array:
    """`angles` (rows, joints) with each joint trailing wherever it would pass its top speed."""
    limited = angles.copy()
    for row, reach in enumerate(np.diff(times)[:, None] * robot.speed, start=1):
        before = limited[row - 1]
        limited[row] = np.minimum(np.maximum(angles[row], before - reach), before + reach)
    return limited


def ramp(robot: Robot, start: Array, end: Array) -> Motion:
    """A gentle move between two poses, at rest at both ends. A single row if they are the same."""
    rows = int(np.ceil((np.abs(end - start) / robot.speed).max() / _RAMP_SHARE / SAMPLE_S - 0.1))
    shares = ease(np.linspace(0, 1, rows + 1))[:, None] if rows else np.ones((1, 1))
    return Motion.of(np.arange(rows + 1) * SAMPLE_S, start + shares * (end - start))


class Sample(NamedTuple):
    """All that the robot senses at one moment."""

    time: float  # s
    angles: Array  # (joints,) rad
    gyro: Array  # (3,) rad/s in the root link's axes
    acceleration: Array  # (3,) m/s^2, +9.81 upwards at rest
    pressures: Array  # (8,) N, in the order of `Robot.pad_names`


@dataclass(frozen=True)
class Readings:
    """The samples of one trial as columns. `times` count from the motion's start, `SAMPLE_S` apart."""

    times: Array
    angles: Array
    gyro: Array
    acceleration: Array
    pressures: Array

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Readings":
        """Stack one or more samples."""
        return cls(*(np.array(column) for column in zip(*samples, strict=True)))
