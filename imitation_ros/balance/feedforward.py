"""The controller's tasks as one vector: their errors in a trial, and what a plan feeds forward against them.

Horizontal axes are forward and left of the trunk's heading. A feedforward is positive where an error is
expected to be positive.
"""

import math

import numpy as np

from imitation_ros.arrays import Array

# The error is the DCM's. What is fed forward is a push, as the distance by which the centre of pressure
# would have to move to resist it.
SWAY = slice(0, 2)  # m
HEIGHT = slice(2, 3)  # m, of the centre of mass
SWING = slice(3, 6)  # m, of the foot that is in the air
TRUNK = slice(6, 9)  # rad, a rotation vector
TASKS = 9
# A sample's errors end with how near the robot is to a recovery step, which it takes at 1.
ERROR_NAMES = ("dcm_x", "dcm_y", "height", "swing_x", "swing_y", "swing_z", "trunk_x", "trunk_y", "trunk_z",
               "overstep")  # fmt: skip


def facing(rotation: Array) -> Array:
    """(3, 3) the turn by a rotation's heading. Its left axis stays level in a bow, unlike its forward one."""
    x, y = rotation[:2, 1].tolist()
    length = max(math.hypot(x, y), 1e-9)
    return np.array([[y, x, 0], [-x, y, 0], [0, 0, length]]) / length
