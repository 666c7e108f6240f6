"""The state estimate: the gyro's bias, the joints' speeds, the attitude, and where the robot is."""

from collections import deque

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.control.attitude import AttitudeEstimator
from imitation_ros.control.imu_mount import ImuMount
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S, TOLERANCE_S, Sample
from imitation_ros.robot.odometry import LegOdometry
from imitation_ros.robot.standing import stance_torques

_REST_S, _REST_CHECK_S = 1.0, 0.1  # the window in which rest is judged, and how often
_REST_SPREAD = np.radians(0.6)  # rad/s, the largest standard deviation of a gyro at rest
_REST_TRAVEL = np.radians(0.2)  # of any joint meanwhile
_LARGEST_BIAS = np.radians(10)  # rad/s: a steady reading beyond this is no bias
_GRAVITY_S = 0.5  # over which the accelerometer is averaged, to leave gravity
_PIVOTING = np.radians(2)  # rad/s: a bearing sole that seems to turn more slowly is the gyro's drift


class StateEstimator:
    """Call `update` with every sample, in order.

    Attributes:
        gyro_bias: (3,) rad/s in the inertial unit's aligned axes, as last measured at rest.
        at_rest: Whether the robot has stood still for a second.
        weight_share: What the feet bear, over the model's weight: by the pads or, for a robot in its stance,
            by the legs' torques. NaN with neither.
    """

    def __init__(self, robot: Robot) -> None:
        self._robot, self._described, self._mount = robot, Kinematics(robot), ImuMount(robot)
        self.gyro_bias, self.odometry = np.zeros(3), LegOdometry(self._described)
        self._stance_loads = np.zeros(len(robot.joints))
        if robot.motors:
            legs = np.r_[robot.segments["left_leg"], robot.segments["right_leg"]]
            torques = stance_torques(Kinematics(robot))[legs]
            self._stance_loads[legs] = torques / (torques @ torques)
        self.forget()

    def forget(self) -> None:
        """Drop all history, since the robot has been handled or its samples have lapsed."""
        self._recent: deque[tuple[float, Array]] = deque()
        self._checked_at, self._averaged_s, self._skipped_s = -np.inf, 0.0, 0.0
        self._gravity: Array | None = None  # (3, 3) in the axes of each sole, and of the root link
        self._angles: Array | None = None
        self.at_rest, self.weight_share = False, np.nan
        self._mount.forget()
        self.attitude = AttitudeEstimator(self._described)

    @property
    def gravity(self) -> Array:
        """(3,) the averaged accelerometer's direction in the root link's axes. It holds off the floor too."""
        return np.array([0.0, 0.0, 1.0]) if self._gravity is None else unit(self._gravity[2])

    @property
    def slope(self) -> float:
        """Radians between the more level sole and the horizontal, by the averaged accelerometer."""
        return 0.0 if self._gravity is None else float(np.arccos(min(unit(self._gravity[:2])[:, 2].max(), 1)))

    def update(self, raw: Sample, step_s: float, moving: bool, balancing: bool = False) -> Sample:
        """A device's sample, `step_s` after the last: in the root link's axes, unbiased, and with speeds.

        The gyro's bias is not estimated while the robot is `moving`, or `balancing` by whole-body control.
        """
        if moving or balancing:
            self._recent.clear()
            self.at_rest = False
        else:
            self._watch_for_rest(raw)
        limit, before = self._robot.imu.gyro_range, raw.angles if self._angles is None else self._angles
        gyro = raw.gyro - self.gyro_bias * (np.abs(raw.gyro) < limit)  # a saturated reading stays saturated
        speeds, self._angles = raw.speeds if len(raw.speeds) else (raw.angles - before) / step_s, raw.angles
        gyro = np.minimum(np.maximum(gyro, -limit), limit)
        sample = self._mount.to_root(raw._replace(gyro=gyro, speeds=speeds))
        self._skipped_s += step_s
        # Whole-body control has a filter of its own, and its cycle has no time to spare for this one.
        if not (balancing and self._skipped_s < SAMPLE_S - TOLERANCE_S):
            self._follow(sample, self._skipped_s)
            self._skipped_s = 0.0
        if len(raw.pressures):
            self.weight_share = raw.pressures.sum() / (self._described.mass * GRAVITY)
        elif self._robot.motors and len(raw.torques):
            self.weight_share = float(raw.torques @ self._stance_loads)
        return sample

    def _follow(self, sample: Sample, step_s: float) -> None:
        attitude = self.attitude
        attitude.update(sample, step_s)
        pivot = attitude.rate[2] * step_s if abs(attitude.rate[2]) > _PIVOTING else 0.0
        self.odometry.update(attitude.kinematics, attitude.foot, pivot=pivot)
        felt = np.vstack([sample.acceleration @ attitude.kinematics.sole_rotations, sample.acceleration])
        average = felt if self._gravity is None else self._gravity
        self._averaged_s = min(self._averaged_s + step_s, _GRAVITY_S)
        self._gravity = average + (felt - average) * step_s / self._averaged_s

    def _watch_for_rest(self, raw: Sample) -> None:
        recent = self._recent
        recent.append((raw.time, np.concatenate([raw.gyro, raw.angles])))
        while len(recent) > 1 and recent[1][0] <= raw.time - _REST_S:
            recent.popleft()
        if recent[0][0] > raw.time - _REST_S or raw.time < self._checked_at + _REST_CHECK_S:
            return
        self._checked_at, values = raw.time, np.array([row for _, row in recent])
        spin, angles = values[:, :3], values[:, 3:]
        self.at_rest = bool(
            spin.std(axis=0).max() < _REST_SPREAD
            and np.ptp(angles, axis=0).max() < _REST_TRAVEL
            and np.abs(spin.mean(axis=0)).max() < _LARGEST_BIAS
        )
        if self.at_rest:
            self.gyro_bias = spin.mean(axis=0)
