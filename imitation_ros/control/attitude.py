"""Which way is up and how far the soles have tipped, from the inertial unit, the encoders and any pads."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, skew, unit
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics, rotation_vector
from imitation_ros.robot.motion import SAMPLE_S, Sample
from imitation_ros.robot.specimen import Specimen

TIPPED = np.radians(15)  # past this the centre of mass is beyond any sole, and a fall is certain
_FLAT_SHARE = 0.04  # of the robot's weight on every pad of a foot, from which that foot is surely flat
_LOWER = 0.02  # leg lengths, more than backlash and joint zeros put between two planted soles
_PARALLEL = math.cos(np.radians(8))  # soles that differ by less at the start are both flat, but for the zeros
# Time constants of the drift corrections, in seconds.
_UP_TO_ACCELEROMETER_S = 10.0  # long, so that the accelerations of a sway average out
_UP_TO_FLAT_SOLE_S = 0.3  # short, since a landing that saturates the gyro can cost degrees
_FLOOR_TO_SOLE_S, _FLOOR_TO_FLAT_SOLE_S = 3.0, 0.1


class AttitudeEstimator:
    """A complementary filter on gravity's direction and on the floor's normal, in the root link's axes.

    The joints supply the part of a turn that the gyro is too slow or too narrow to see. To that end the turn
    that they imply is passed through the gyro's own bandwidth and range, and subtracted from its reading.
    A deep bow is not a tilt: only a sole that turns against the floor is. The soles begin level.

    Attributes:
        kinematics: At the newest sample's angles, with the root link at the origin.
        foot: The bearing foot: 0 left, 1 right.
        tilt: (2,) radians about the forward and left axes of the more level of the soles on the floor.
        rate: (3,) rad/s at which the bearing sole turns, in its own axes.
    """

    def __init__(
        self, kinematics: Kinematics, specimen: Specimen | None = None, gravity: Array | None = None
    ) -> None:
        """`specimen` gives the joint zeros and the unit's mounting, and `kinematics` then has its masses.

        `gravity` (3,) is the accelerometer's direction at rest. By default the floor is taken to be level.
        """
        self.kinematics, self._imu = kinematics, kinematics.robot.imu
        self._zeros = specimen.zeros if specimen else 0.0
        self._mount = Rotation.from_rotvec(specimen.imu_mount).as_matrix() if specimen else np.eye(3)
        self._gravity, self._flat_newtons = gravity, _FLAT_SHARE * kinematics.mass * GRAVITY
        self._directions = np.array([[0.0, 0, 1]] * 2)  # up, and the floor's normal
        self._level = np.array([[0.0, 0, 1]] * 2)  # the floor's normal in each sole's axes, when it lies flat
        self._soles: Array | None = None
        self._implied_rate = np.zeros(3)  # the turn that the joints imply, as this gyro would show it
        self.tilt, self.rate, self.foot = np.zeros(2), np.zeros(3), 0

    @property
    def up(self) -> Array:
        """(3,) against gravity, in the root link's axes."""
        return self._directions[0]

    @property
    def tipped(self) -> bool:
        """Whether a fall is certain."""
        return math.hypot(*self.tilt) > TIPPED

    def take_as_level(self) -> None:
        """Measure the tilt from the next sample on."""
        self._gravity, self._soles = self.up @ self._mount, None

    def update(self, sample: Sample, step_s: float = SAMPLE_S) -> None:
        """Take the next sample, `step_s` after the last."""
        self.kinematics.update_joints(sample.angles + self._zeros)
        soles = self.kinematics.sole_rotations
        pads = sample.pressures.reshape(2, len(sample.pressures) // 2)
        before, self._soles = self._begin(soles) if self._soles is None else self._soles, soles
        both_down = self._choose_bearing_foot(pads)
        self._integrate(self._mount @ sample.gyro, before[self.foot], soles[self.foot], step_s)

        up, floor = self._directions
        up += step_s / _UP_TO_ACCELEROMETER_S * (self._mount @ sample.acceleration / GRAVITY - up)
        if flat := pads.size and pads[self.foot].min() > self._flat_newtons:
            up += min(step_s / _UP_TO_FLAT_SOLE_S, 1) * (soles[self.foot, :, 2] - up)
        share = min(step_s / (_FLOOR_TO_FLAT_SOLE_S if flat else _FLOOR_TO_SOLE_S), 1)
        floor += share * (soles[self.foot] @ self._level[self.foot] - floor)

        offsets = (floor @ soles - self._level).tolist()
        x, y, z = min(offsets, key=lambda offset: math.hypot(*offset)) if both_down else offsets[self.foot]
        angle = 2 * math.asin(min(math.hypot(x, y, z) / 2, 1))  # from the chord between two unit vectors
        self.tilt = np.array([y, -x]) * angle / max(math.hypot(x, y), 1e-12)

    def _begin(self, soles: Array) -> Array:
        normals, places = soles[:, :, 2], self.kinematics.soles
        self.foot = int((places[1] - places[0]) @ normals.mean(axis=0) < -_LOWER * self.kinematics.leg_length)
        floor, self._level = normals[self.foot], np.array([[0.0, 0, 1]] * 2)
        if normals[0] @ normals[1] > _PARALLEL:
            floor = unit(normals.sum(axis=0))
            self._level = floor @ soles
        self._directions = np.array([floor if self._gravity is None else self._mount @ self._gravity, floor])
        return soles

    def _choose_bearing_foot(self, pads: Array) -> bool:
        """Choose by the pads or, without any, by height. Returns whether both feet are down."""
        own, other, kinematics = self.foot, 1 - self.foot, self.kinematics
        if pads.size:
            loads = pads.sum(axis=1)
            if loads[other] > max(1.5 * loads[own], self._flat_newtons):
                self.foot = other
            return bool(loads.min() > self._flat_newtons)
        gap = kinematics.soles[other] - kinematics.soles[own]
        higher = gap @ self._directions[1] / kinematics.leg_length
        if higher < -_LOWER:
            self.foot = other
        return bool(abs(higher) < _LOWER)

    def _integrate(self, gyro: Array, sole_before: Array, sole: Array, step_s: float) -> None:
        turn, limit = sole_before @ sole.T, self._imu.gyro_range
        blend = 1 - math.exp(-2 * math.pi * self._imu.gyro_bandwidth * step_s)
        self._implied_rate += blend * (rotation_vector(turn) / step_s - self._implied_rate)
        unexplained = gyro - np.minimum(np.maximum(self._implied_rate, -limit), limit)
        directions = self._directions @ turn
        self._directions = unit(directions + directions @ skew(unexplained) * step_s)
        self.rate = unexplained @ sole
