"""Feet: planted soles are flat and still, and swinging ones clear the floor.

The residuals are the heights and the slips of the soles' corners, in leg lengths.
"""

from collections.abc import Iterator

import numpy as np

from imitation_ros.balance.banded import Term
from imitation_ros.balance.terms.linearisation import Linearisation, weighted

PLANTED = 150.0  # Nearly rigid: a planted sole that is a millimetre off tips the whole robot.
STILL = 1500.0  # Of the slip from one knot to the next, which adds up over all the knots of a stance.
LIFT = 40.0  # One-sided, and softer: the lift that is asked for has a margin.


def feet(at: Linearisation, settled: float = 1.0) -> Iterator[Term]:
    """Planted soles are flat and still; the others clear the floor.

    As `settled` goes from 0 to 1, the weight of a slip grows from `PLANTED` to `STILL`. Far from the answer,
    so stiff a term would be swamped by what its linearisation leaves out.
    """
    contacts, leg = at.targets.contacts, at.leg
    corners, jacobians = at.sole_corners(1.0)
    heights, rates = corners[..., 2], jacobians[..., 2, :]
    yield weighted(heights, rates, contacts[..., None] * PLANTED / leg)
    yield weighted(
        at.targets.lifts[..., None] - heights, -rates, (1 - contacts[..., None]) * LIFT / leg, True
    )
    level, rates = corners[:, :, ::3, :2], jacobians[:, :, ::3, :2]
    still = (contacts[1:] * contacts[:-1])[..., None, None] * PLANTED * (STILL / PLANTED) ** settled / leg
    yield weighted(np.diff(level, axis=0), np.concatenate([-rates[:-1], rates[1:]], axis=-1), still)
