"""Joint commands over time, and the sensor readings that playing them gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, ease, resample
from imitation_ros.errors import InputError
from imitation_ros.robot.humanoid import Robot

SAMPLE_S = 0.02  # the period of the samples that every backend publishes, and of the rows of our motions
HOLD_S = 1.0  # a backend keeps sampling this long after a trial's last row
LONGEST_S = 600.0
TOLERANCE_S = 1e-6  # within which two times of a robot's clock are the same
_RAMP_SHARE, _RAMP_SPEED = 0.1, 0.5  # on average, at most this share of a joint's top speed, and rad/s
_UNMOVED = np.radians(1)
_NONE = np.zeros(0)
_SLACK = 1e-3  # rad, and the share by which a speed may pass its limit: rounding in files and counts


class Place(NamedTuple):
    """A moment between two rows, `share` of the way from the one to the other."""

    before: int
    after: int
    share: float

    def of(self, rows: Array) -> Array:
        """`rows` (rows, ...) interpolated there."""
        return rows[self.after] + (1 - self.share) * (rows[self.before] - rows[self.after])


@dataclass(frozen=True)
class Motion:
    """A table of joint targets, linear between rows. `balance.plan.Plan` adds what they are meant to do.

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

    @classmethod
    def held(cls, pose: Array, time: float = 0.0) -> "Motion":
        """`pose` (joints,) for one sample. A backend would take a single row for a live target."""
        return cls.of(time + np.array([0, SAMPLE_S]), np.tile(pose, (2, 1)))

    @property
    def duration(self) -> float:
        """Seconds until the last row."""
        return float(self.times[-1])

    def at(self, times: Array) -> Array:
        """(len(times), joints) the targets at `times`."""
        return resample(times, self.times, self.angles)

    def locate(self, time: float) -> Place:
        """Where `time` lies among the rows. Outside them, it is at the first or the last."""
        after = min(int(self.times.searchsorted(time - TOLERANCE_S)), len(self.times) - 1)
        # A row that is due is taken exactly, so that rounding in the clock cannot change a simulated run.
        if not after or time >= self.times[after] - TOLERANCE_S:
            return Place(after, after, 1.0)
        earlier, later = self.times[after - 1 : after + 1].tolist()
        return Place(after - 1, after, (time - earlier) / (later - earlier))

    def balance_arrays(self) -> dict[str, Array]:
        """What a plan has beyond its table, as named arrays."""
        return {}

    def to_arrays(self) -> dict[str, Array]:
        """Named arrays, for a message or a file."""
        table = {"times": self.times, "angles": self.angles, "teacher_times": self.teacher_times}
        return table | self.balance_arrays()


def require_playable(robot: Robot, motion: Motion) -> None:
    """Raise InputError unless every row is finite, in order, coupled, and within range and speed."""
    times, angles = motion.times, motion.angles
    if not len(times) or not (np.isfinite(times).all() and np.isfinite(angles).all()):
        raise InputError("the motion is empty or holds a value that is not a finite number")
    if times[0] < 0 or (np.diff(times) <= 0).any() or times[-1] > LONGEST_S:
        raise InputError(f"the motion's times must rise from row to row, between 0 and {LONGEST_S:g} s")
    outside = (angles < robot.lower - _SLACK) | (angles > robot.upper + _SLACK)
    fast = np.abs(np.diff(angles, axis=0)) > np.diff(times)[:, None] * robot.speed * (1 + _SLACK)
    apart = np.abs(robot.coupled(angles) - angles) > _UNMOVED
    faults = {
        "is out of range": outside,
        "is too fast": fast,
        "parts from the joint that shares its motor": apart,
    }
    for fault, rows in faults.items():
        if rows.any():
            row, joint = np.argwhere(rows)[0]
            raise InputError(f"{robot.joints[joint]} {fault} at {times[row]:.3f} s")


def require_driven(robot: Robot, angles: Array, driven: Array) -> None:
    """Raise InputError if `angles` (rows, joints) move a limb's joint that is not `driven` (joints,).

    A neck or a wrist that is not driven stays where it is, provided that there is something else to play.
    """
    needed = np.isin(np.arange(len(driven)), np.concatenate(list(robot.segments.values())))
    moved = (np.abs(angles - robot.stance) > _UNMOVED).any(axis=0)
    moved &= ~driven & (needed | ~(moved & driven).any())
    if moved.any():
        raise InputError(f"the motion moves {robot.joints[moved.argmax()]}, which this link does not drive")


def ramp(robot: Robot, start: Array, end: Array) -> Motion:
    """A gentle move between two poses, at rest at both ends. A single row if they are the same."""
    speeds = np.minimum(_RAMP_SHARE * robot.speed, _RAMP_SPEED)
    rows = int(np.ceil((np.abs(end - start) / speeds).max() / SAMPLE_S - 0.1))
    shares = ease(np.linspace(0, 1, rows + 1))[:, None] if rows else np.ones((1, 1))
    return Motion.of(np.arange(rows + 1) * SAMPLE_S, start + shares * (end - start))


class Sample(NamedTuple):
    """What the robot senses at one moment, and what it was commanded. What it cannot sense is empty."""

    time: float  # s
    angles: Array  # (joints,) rad
    gyro: Array  # (3,) rad/s in the root link's axes
    acceleration: Array  # (3,) m/s^2, +9.81 upwards at rest
    pressures: Array  # (pads,) N, in the order of `Robot.pad_names`; empty for a robot with none
    command: Array  # (joints,) rad, the targets that were really sent for this moment
    speeds: Array = _NONE  # (joints,) rad/s
    torques: Array = _NONE  # (joints,) N m, as the motors report them
    demands: Array = _NONE  # (joints,) N m that the newest command asks for, at these angles and speeds
    up: Array = _NONE  # (3,) against gravity in the gyro's axes, by the inertial unit's own filter
    errors: Array = _NONE  # of the controller's tasks, while it steers by a plan


@dataclass(frozen=True)
class Readings:
    """The samples of one trial as columns. `times` count from the motion's start, `SAMPLE_S` apart.

    `speeds`, `torques` and `demands` are kept for a device that takes torques, and are otherwise empty.
    So are the `errors` of a trial that was steered, which are NaN in a sample that has none.
    """

    times: Array
    angles: Array
    gyro: Array
    acceleration: Array
    pressures: Array
    commands: Array
    speeds: Array = field(default_factory=_NONE.copy)
    torques: Array = field(default_factory=_NONE.copy)
    demands: Array = field(default_factory=_NONE.copy)
    errors: Array = field(default_factory=_NONE.copy)

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Readings":
        """Stack the samples of a trial, from its time 0 on."""
        _, *columns, _, errors = zip(*samples, strict=True)
        if not len(samples[0].demands):
            del columns[-3:]
        readings = cls(np.arange(len(samples)) * SAMPLE_S, *map(np.array, columns))
        if not (size := max(map(len, errors))):
            return readings
        return replace(readings, errors=np.array([e if len(e) else np.full(size, np.nan) for e in errors]))

    @property
    def has_torques(self) -> bool:
        """Whether the motors took torques, and reported them."""
        return bool(self.demands.size)

    def part(self, rows: slice) -> "Readings":
        """Only these samples."""
        return Readings(*(column[rows] for column in vars(self).values()))

    def samples(self) -> Iterator[Sample]:
        """The inverse of `of`, without the `errors`."""
        return map(Sample, *(column for column in list(vars(self).values())[:-1] if len(column)))
