"""Traction: the load on the floor stays even, and little friction is needed."""

from collections.abc import Iterator

import numpy as np

from imitation_ros.balance.banded import Term
from imitation_ros.balance.dynamics import UP
from imitation_ros.balance.terms.linearisation import Linearisation, weighted
from imitation_ros.robot.humanoid import GRAVITY

EVEN_LOAD = 0.7  # per weight of the robot. Mild: it keeps the robot from bouncing, and still lets it squat.
GRIP = 3.0  # per allowance of friction, one-sided. Moderate, since the allowance has a margin.
FRICTION_SHARE = 0.25  # of the weight: half of what a hard sole gets from a smooth floor


def traction(at: Linearisation) -> Iterator[Term]:
    """Press evenly on the floor, and ask little of its friction."""
    wrench, jacobians = at.floor_wrench
    weight = at.kinematics.mass * GRAVITY
    yield weighted(wrench[:, :3] - weight * UP, jacobians[:, :3], EVEN_LOAD / weight)
    grip = FRICTION_SHARE * weight * np.array([1, 1, np.hypot(*at.robot.feet[0].size) / 2])
    used, rates = wrench[:, [0, 1, 5]] / grip, jacobians[:, [0, 1, 5]] / grip[:, None]
    yield weighted(np.c_[used, -used] - 1, np.concatenate([rates, -rates], axis=1), GRIP, True)
