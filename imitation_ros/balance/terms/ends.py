"""Ends: the motion begins and ends at rest in the stance.

Two knots are pinned at each end, which fixes the speed as well as the pose.
"""

from collections.abc import Iterator

import numpy as np

from imitation_ros.balance.banded import Term
from imitation_ros.balance.terms.linearisation import Linearisation, weighted

PINNED = 300.0  # per radian. The stiffest term: the commands start exactly there, and a gap would be a jerk.


def ends(at: Linearisation) -> Iterator[Term]:
    """Begin and end at rest in the stance."""
    pinned = np.zeros((len(at.angles), 1))
    pinned[[0, 1, -2, -1]] = PINNED
    yield weighted(at.angles - at.robot.stance[at.joints], at.angle_jacobian[None], pinned)
