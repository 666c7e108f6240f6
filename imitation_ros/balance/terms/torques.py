"""Torques: every servo stays below its peak."""

from collections.abc import Iterator

import numpy as np

from imitation_ros.balance.banded import Term
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.terms.linearisation import Linearisation, weighted
from imitation_ros.robot.kinematics import TWIST

TORQUE = 5.0  # per peak torque, one-sided. Using up the whole margin costs as much as a limb a radian wrong.
TORQUE_SHARE = 0.8  # of the peak


def torques(at: Linearisation) -> Iterator[Term]:
    """Keep every servo below its peak torque."""
    body, peak, shares = at.body, at.robot.torque[at.joints], at.targets.shares
    wrenches = body.sole_wrenches(shares)
    used = body.torques(wrenches)[1:-1, at.joints] / peak
    jacobians = np.zeros((*used.shape, 3 * len(at.columns)))
    block = np.ix_(at.joints, at.columns)
    for row in np.flatnonzero((np.abs(used) > 0.7 * TORQUE_SHARE).any(axis=1)):
        at.kinematics.update(body.configurations[row + 1])
        by_pose, inertia = (matrix[block] for matrix in at.kinematics.torque_jacobians(wrenches[row + 1]))
        inertia, soles = inertia / KNOT_S**2, np.tensordot(shares[row + 1], at.sole_jacobians[row + 1], 1)
        jacobians[row] = (
            np.c_[inertia, by_pose - 2 * inertia, inertia] - soles.T[TWIST:] @ at.floor_wrench[1][row]
        )
    yield weighted(np.abs(used) - TORQUE_SHARE, jacobians * (np.sign(used) / peak)[..., None], TORQUE, True)
