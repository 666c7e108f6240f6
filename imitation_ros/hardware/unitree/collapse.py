"""When a robot that holds a pose with no controller should go to damping instead."""

import math

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.hardware.unitree.frames import Record, key_mask, pressed

DAMPING_KEYS = key_mask("L2", "B")
_PRESS_S = 2.0  # for which those keys must be held. A shorter press only freezes the robot.
_TOPPLED = math.radians(30)  # No stance recovers from this. It counts from the held pose, which may be bent.


def upward(state: Record) -> Array:
    """(3,) the vertical in the inertial unit's axes, by the robot's own estimate."""
    w, x, y, z = state["imu"]["quaternion"].tolist()
    return np.array([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)])


class CollapseWatch:
    """Make one when the pose is frozen, and show it every state."""

    def __init__(self, state: Record) -> None:
        self._upward, self._pressed_at = upward(state), math.inf

    def due(self, state: Record, time: float) -> bool:
        """Whether the robot is toppling, or the operator has kept the `DAMPING_KEYS` down."""
        self._pressed_at = min(self._pressed_at, time) if pressed(state, DAMPING_KEYS) else math.inf
        return bool(time > self._pressed_at + _PRESS_S or upward(state) @ self._upward < math.cos(_TOPPLED))
