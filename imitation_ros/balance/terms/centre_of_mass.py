"""Centre of mass: it goes where a plan's leans put it.

It takes the place of the ZMP term when actions are turned into commands.
"""

from collections.abc import Iterator

from imitation_ros.arrays import Array
from imitation_ros.balance.banded import Term
from imitation_ros.balance.dynamics import turned_flat
from imitation_ros.balance.terms.linearisation import Linearisation, weighted

CENTRE = 10.0  # per sole width. As stiff as the ZMP's bound, so that the planned lean is the one played.


def centre_of_mass(at: Linearisation, offsets: Array) -> Iterator[Term]:
    """Hold the centre of mass at `offsets` (knots, 2) from the middle of the support, in its axes."""
    body = at.body
    middle, facing = body.support(at.targets.shares)
    jacobians = at.momentum_maps[:, :2] / at.kinematics.mass - at.support_jacobians
    errors = body.centres[:, :2] - middle - turned_flat(offsets, facing)
    yield weighted(errors, jacobians, CENTRE / at.robot.feet[0].size.min())
