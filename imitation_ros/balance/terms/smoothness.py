"""Smoothness: the joints and the soles accelerate little.

The weights are small, so that they remove jitter from knot to knot and leave the teacher's movement. With
imitation they act as a low-pass filter whose corner is at 1/sqrt(weight) rad/s. A large robot's corner is
lower by its time scale, since the same acceleration of a joint shakes it more.
"""

from collections.abc import Iterator

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.banded import Term
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.terms.linearisation import Linearisation, of_acceleration, weighted

JOINT_SMOOTHNESS = 0.002  # per rad/s^2: a corner at 3.6 Hz, about where the servos stop following
SOLE_SMOOTHNESS = 0.003  # per leg length/s^2. A little more, since an abrupt swing lands hard.


def smoothness(at: Linearisation, angles: Array, soles: Array) -> Iterator[Term]:
    """Penalise the accelerations of `angles` (knots, len(at.joints)) and `soles` (knots, 2, 3)."""
    slowness = at.kinematics.time_scale**2
    weight = JOINT_SMOOTHNESS * slowness / KNOT_S**2
    yield Term(weight * np.diff(angles, 2, axis=0), weight * np.kron([1, -2, 1], at.angle_jacobian))
    accelerations = np.diff(soles, 2, axis=0) / KNOT_S**2
    yield weighted(
        accelerations, of_acceleration(at.sole_jacobians[:, :, :3]), SOLE_SMOOTHNESS * slowness / at.leg
    )
