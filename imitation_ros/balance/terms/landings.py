"""Soft landings: a swinging sole slows down over the last of its way to the floor.

A leg that sags puts its foot down a few millimetres early, and the foot then hits at the speed that the plan
has there. The residuals are the moves of the soles' corners from knot to knot, in leg lengths.
"""

from collections.abc import Iterator

import numpy as np

from imitation_ros.arrays import spans
from imitation_ros.balance.banded import Term
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.terms.linearisation import Linearisation, weighted

LANDING = 20.0  # At touchdown. Twice as much takes the foot's lift away, and leaves it no time to swing.
LANDING_S = 0.2  # before touchdown, over which the weight grows from 0
LIFT_OFF, LIFT_OFF_S = 15.0, 0.12  # the same after lift-off, where the jerk of a long leg rocks a narrow sole


def landings(at: Linearisation) -> Iterator[Term]:
    """Slow each sole before it lands. On a large robot, also after it lifts off."""
    contacts, size = at.targets.contacts, at.kinematics.time_scale**2
    weights = np.zeros(contacts.shape)
    for foot in range(2):
        for first, end in spans(contacts[:, foot] == 0):
            if first and end < len(contacts):
                since_s = np.arange(end - first + 1) * KNOT_S
                rising, falling = (
                    np.maximum([1 - since_s / LIFT_OFF_S, 1 - since_s[::-1] / LANDING_S], 0) ** 2
                )
                weights[first - 1 : end, foot] = LANDING * size * falling + LIFT_OFF * (size - 1) * rising
    corners, rates = (values[:, :, ::3] for values in at.sole_corners(1.0))
    moves, rates = np.diff(corners, axis=0), np.concatenate([-rates[:-1], rates[1:]], axis=-1)
    yield weighted(moves, rates, weights[:-1, :, None, None] / at.leg)
