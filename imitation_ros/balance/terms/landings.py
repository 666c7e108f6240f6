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


def landings(at: Linearisation) -> Iterator[Term]:
    """Slow each sole before it lands."""
    contacts = at.targets.contacts
    nearness = np.zeros(contacts.shape)
    for foot in range(2):
        for first, end in spans(contacts[:, foot] == 0):
            if end < len(contacts):
                nearness[first:end, foot] = 1 - np.arange(end - first)[::-1] * KNOT_S / LANDING_S
    corners, rates = (values[:, :, ::3] for values in at.sole_corners(1.0))
    weights = np.maximum(nearness[:-1], 0)[..., None, None] ** 2 * LANDING / at.leg
    yield weighted(np.diff(corners, axis=0), np.concatenate([-rates[:-1], rates[1:]], axis=-1), weights)
