"""Nearness: a planned attempt stays close to the trajectory that it builds on.

It takes the place of imitation when actions are turned into commands, so a joint's weight is 1 per radian.
"""

from collections.abc import Iterator

from imitation_ros.arrays import Array
from imitation_ros.balance.banded import Term
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.terms.linearisation import Linearisation, weighted
from imitation_ros.balance.terms.smoothness import smoothness
from imitation_ros.robot.kinematics import ROOT

SAME_STEPS = 0.5  # per leg length of a sole's shift. Weak, so that a foot may move where balance needs it.


def nearness(at: Linearisation, base: TrajectoryKinematics, joint_offsets: Array) -> Iterator[Term]:
    """Differ little, and smoothly, from `base` with `joint_offsets` (knots, joints) added."""
    changes = at.angles - (base.configurations[:, ROOT:] + joint_offsets)[:, at.joints]
    yield Term(changes, at.angle_jacobian)
    yield from smoothness(at, changes, at.body.soles - base.soles)
    yield weighted(at.body.soles - base.soles, at.sole_jacobians[:, :, :3], SAME_STEPS / at.leg)
