"""Collisions: body parts keep a gap from each other and from the floor."""

from collections.abc import Iterator

import numpy as np

from imitation_ros.balance.banded import Term
from imitation_ros.balance.terms.linearisation import Linearisation, weighted
from imitation_ros.robot.kinematics import ROOM

APART = 25.0  # per leg length, one-sided. Stiff enough that imitation uses up the gap and no more.
NEAR = 0.09  # leg lengths within which a pair is linearised
_MOST_PAIRS = 12  # at a knot, the nearest first


def collisions(at: Linearisation) -> Iterator[Term]:
    """Keep body parts from each other and from the floor."""
    configurations = at.body.configurations
    values = np.full((len(configurations), _MOST_PAIRS), -1.0)
    jacobians = np.zeros((*values.shape, len(at.columns)))
    for knot, configuration in enumerate(configurations):
        at.kinematics.update(configuration)
        distances, rates = at.kinematics.clearances(NEAR * at.leg, floor=True)
        nearest = distances.argsort()[:_MOST_PAIRS]
        values[knot, : len(nearest)] = ROOM * at.leg - distances[nearest]
        jacobians[knot, : len(nearest)] = -rates[nearest][:, at.columns]
    yield weighted(values, jacobians, APART / at.leg, True)
