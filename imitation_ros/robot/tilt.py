"""How far the robot has tipped, from its own gyro, encoders and any pressure pads."""

import math

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.description import GRAVITY
from imitation_ros.robot.kinematics import Kinematics, rotation_vector
from imitation_ros.robot.motion import SAMPLE_S, Sample

TIPPED = np.radians(15)  # past this the centre of mass is beyond any sole, and a fall is certain
_FLAT_SHARE = 0.04  # of the robot's weight on every pad of a foot: that foot is surely flat
_LOWER = 0.02  # leg lengths, more than the joints' play and zeros put between two planted soles
_FLAT_S, _DRIFT_S = 0.1, 3.0  # how fast the estimate fades on a flat foot, and otherwise


class TiltEstimator:
    """Integrates the part of the gyro that the joints do not explain.

    A deep bow is not a tilt: only the sole that bears the weight turning against the floor is. The
    joints' share goes through the gyro's own bandwidth and range, so that both cancel.

    Attributes:
        tilt: (2,) radians about the bearing sole's forward and left axes.
        rate: (3,) rad/s at which that sole turns, in its own axes.
        foot: The bearing foot: 0 left, 1 right.
    """

    def __init__(self, kinematics: Kinematics) -> None:
        self._kinematics = kinematics
        self._imu = kinematics.robot.imu
        self._flat_newtons = _FLAT_SHARE * kinematics.mass * GRAVITY
        self._soles_before: Array | None = None
        self._explained = np.zeros(3)
        self.tilt, self.rate, self.foot = np.zeros(2), np.zeros(3), 0

    @property
    def tipped(self) -> bool:
        """Whether a fall is certain."""
        return bool(np.hypot(*self.tilt) > TIPPED)

    def _hand_over(self, pads: Array) -> None:
        """Make the other foot the bearing one if the pads say so or, without any, if its sole is lower."""
        own, other, kinematics = self.foot, 1 - self.foot, self._kinematics
        if pads.size:
            if pads[other].sum() > max(1.5 * pads[own].sum(), self._flat_newtons):
                self.foot = other
            return
        up = kinematics.sole_rotations[own] @ np.array([-self.tilt[1], self.tilt[0], 1])
        if (kinematics.soles[other] - kinematics.soles[own]) @ up < -_LOWER * kinematics.leg_length:
            # A sole that turned as it left the floor was no tilt of the robot: that would turn both.
            x, y, _ = up @ kinematics.sole_rotations[other]
            self.foot, self.tilt = other, min(self.tilt, np.array([y, -x]), key=lambda tilt: tilt @ tilt)

    def update(self, sample: Sample, step_s: float = SAMPLE_S) -> None:
        """Take the next sample, `step_s` later. Leaves the kinematics at its angles, root at origin."""
        self._kinematics.update(np.concatenate([[0, 0, 0, 0, 0, 0, 1], sample.angles]))
        soles, pads = self._kinematics.sole_rotations, sample.pressures.reshape(2, len(sample.pressures) // 2)
        self._hand_over(pads)
        if self._soles_before is not None:
            turn = rotation_vector(self._soles_before[self.foot] @ soles[self.foot].T) / step_s
            blend = 1 - math.exp(-2 * math.pi * self._imu.gyro_bandwidth * step_s)
            self._explained += blend * (turn - self._explained)
        self._soles_before = soles
        limit = self._imu.gyro_range
        self.rate = (sample.gyro - np.minimum(np.maximum(self._explained, -limit), limit)) @ soles[self.foot]
        fade_s = _FLAT_S if pads.size and pads[self.foot].min() > self._flat_newtons else _DRIFT_S
        self.tilt = self.tilt * max(1 - step_s / fade_s, 0) + self.rate[:2] * step_s
