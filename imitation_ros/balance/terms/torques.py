"""Torques: every servo stays below its peak, and within its torque-speed line."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from imitation_ros.arrays import Array
from imitation_ros.balance.banded import Term
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.terms.linearisation import Linearisation, weighted
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import ROOT, TWIST

TORQUE = 5.0  # per peak torque, one-sided. Using up the whole margin costs as much as a limb a radian wrong.
TORQUE_SHARE = 0.8  # of the peak


def _rotor_stencils(robot: Robot) -> Array:
    """(joints, 3) N m a radian at three knots in a row, that a servo spends on its own rotor and back EMF."""
    if not robot.servos:
        return np.zeros((len(robot.joints), 3))
    back_emf = np.outer(robot.torque / robot.speed, [-1, 0, 1]) / (2 * KNOT_S)
    return back_emf + np.outer(robot.servos.rotor_inertia, [1, -2, 1]) / KNOT_S**2


def efforts(body: TrajectoryKinematics, shares: Array) -> Array:
    """(knots, joints) signed shares of the peak torque, or of a described servo's torque-speed line."""
    robot, angles = (
        body.kinematics.robot,
        np.pad(body.configurations[:, ROOT:], ((1, 1), (0, 0)), mode="edge"),
    )
    own = (sliding_window_view(angles, 3, axis=0) * _rotor_stencils(robot)).sum(axis=2)
    return (body.torques(body.sole_wrenches(shares)) + own) / robot.torque


def torques(at: Linearisation) -> Iterator[Term]:
    """Keep every servo below its peak torque."""
    body, peak, shares = at.body, at.robot.torque[at.joints], at.targets.shares
    wrenches = body.sole_wrenches(shares)
    used = efforts(body, shares)[1:-1, at.joints]
    jacobians = np.zeros((*used.shape, 3 * len(at.columns)))
    block = np.ix_(at.joints, at.columns)
    for row in np.flatnonzero((np.abs(used) > 0.7 * TORQUE_SHARE).any(axis=1)):
        at.kinematics.update(body.configurations[row + 1])
        by_pose, inertia = (matrix[block] for matrix in at.kinematics.torque_jacobians(wrenches[row + 1]))
        inertia, soles = inertia / KNOT_S**2, np.tensordot(shares[row + 1], at.sole_jacobians[row + 1], 1)
        jacobians[row] = (
            np.c_[inertia, by_pose - 2 * inertia, inertia] - soles.T[TWIST:] @ at.floor_wrench[1][row]
        )
    jacobians = at.robot.transmission[np.ix_(at.joints, at.joints)].T @ jacobians
    stencils = _rotor_stencils(at.robot)[at.joints]
    jacobians += (stencils[..., None] * at.angle_jacobian[:, None]).reshape(len(stencils), -1)
    yield weighted(np.abs(used) - TORQUE_SHARE, jacobians * (np.sign(used) / peak)[..., None], TORQUE, True)
