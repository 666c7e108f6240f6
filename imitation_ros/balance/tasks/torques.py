"""The servos' torques along a trajectory."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from imitation_ros.arrays import Array
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.tasks.difference import ACCELERATION, MIDDLE_KNOT
from imitation_ros.balance.tasks.linearisation import Linearisation
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import TWIST
from imitation_ros.robot.pose import Linear
from imitation_ros.robot.tasks.task import Task

_STENCILS = np.array([MIDDLE_KNOT, np.array([-1, 0, 1]) / (2 * KNOT_S), ACCELERATION])
_WATCHED = 0.7  # of the allowed torque. The Jacobians are costly, and are left 0 at knots that use less.


def _rotor_stencils(robot: Robot) -> Array:
    """(joints, 3) N m a radian at three knots in a row, that a servo spends on its own rotor and back EMF."""
    if not (drives := robot.servos or robot.motors):
        return np.zeros((len(robot.joints), 3))
    back_emf = np.outer(robot.torque / robot.speed, [-1, 0, 1]) / (2 * KNOT_S) * bool(robot.servos)
    return back_emf + np.outer(drives.rotor_inertia, ACCELERATION)


def efforts(body: TrajectoryKinematics, shares: Array) -> Array:
    """(knots, joints) signed shares of the peak torque, or of a described servo's torque-speed line."""
    angles = sliding_window_view(np.pad(body.angles, ((1, 1), (0, 0)), mode="edge"), 3, axis=0)
    own = (angles * _rotor_stencils(body.robot)).sum(axis=2)
    return (body.torques(body.sole_wrenches(shares)) + own) / body.robot.torque


@dataclass(eq=False, kw_only=True)
class Torques(Task):
    """Keep every servo's `efforts` below `share`. The cost is per peak torque beyond that."""

    share: Array | float
    one_sided: bool = True

    def linearise(self, at: Linearisation) -> Linear:
        robot, joints = at.robot, at.kinematics.body_columns[TWIST:] - TWIST
        wrenches, used = at.sole_wrenches(at.shares), efforts(at, at.shares)[1:-1, joints]
        jacobians = np.zeros((*used.shape, at.floor_wrench[1].shape[-1]))
        for row in np.flatnonzero((np.abs(used) > _WATCHED * self.share).any(axis=1)):
            at.kinematics.update(at.configurations[row + 1])
            before, after = at.velocities[row + 1 : row + 3]
            rates = at.kinematics.torque_jacobians(
                wrenches[row + 1], (before + after) / 2, (after - before) / KNOT_S
            )
            soles = np.tensordot(at.shares[row + 1], at.sole_jacobians[row + 1], 1)
            jacobians[row] = np.hstack([*np.tensordot(_STENCILS.T, rates[:, joints][..., at.columns], 1)])
            jacobians[row] -= soles.T[TWIST:] @ at.floor_wrench[1][row]
        rotors = (_rotor_stencils(robot)[..., None] * at.angle_jacobian[:, None])[joints]
        jacobians = robot.transmission[np.ix_(joints, joints)].T @ jacobians + rotors.reshape(len(joints), -1)
        return np.abs(used) - self.share, jacobians * (np.sign(used) / robot.torque[joints])[..., None]
