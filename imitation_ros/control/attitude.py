"""Which way is up, from a gyro that lags and saturates."""

import math

import numpy as np

from imitation_ros.arrays import Array, skew, unit
from imitation_ros.robot.description import GRAVITY, Imu
from imitation_ros.robot.kinematics import rotation_vector

_DRIFT_S = 10.0  # in which the accelerometer pulls the estimate back. A sway's accelerations average out.


class AttitudeEstimator:
    """Integrates the gyro, and takes from the joints what the gyro is too slow or too narrow to see.

    Attributes:
        up: (3,) against gravity, in the root link's axes.
    """

    def __init__(self, imu: Imu, up: Array) -> None:
        self._imu, self.up = imu, up
        self._soles: Array | None = None
        self._seen = np.zeros(3)  # the turn that the joints imply, as this gyro would show it

    def update(self, gyro: Array, acceleration: Array, soles: Array, foot: int, step_s: float) -> None:
        """`soles` (2, 3, 3) are the soles' rotations in the root's axes, and `foot` bears the weight."""
        before, self._soles = soles if self._soles is None else self._soles, soles
        implied, limit = rotation_vector(before[foot] @ soles[foot].T) / step_s, self._imu.gyro_range
        self._seen += (1 - math.exp(-2 * math.pi * self._imu.gyro_bandwidth * step_s)) * (
            implied - self._seen
        )
        rate = gyro + implied - np.minimum(np.maximum(self._seen, -limit), limit)
        change = skew(self.up) @ rate + (acceleration / GRAVITY - self.up) / _DRIFT_S
        self.up = unit(self.up + change * step_s)
