"""Tasks that place a part of the body. Their targets, errors and costs are along the world's axes."""

from dataclasses import dataclass

import numpy as np
import pinocchio as pin

from imitation_ros.arrays import Array, skew
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.pose import Linear, Pose
from imitation_ros.robot.tasks.task import Task


def pose_cost(position: Array | float, orientation: Array | float) -> Array:
    """(6,) the cost of `SolePoses` or `RootPose`: per metre, then per radian. Each is one number or three."""
    return np.concatenate([np.broadcast_to(position, 3), np.broadcast_to(orientation, 3)])


def frame_errors(shifts: Array, turns: Array, jacobians: Array) -> Linear:
    """Errors (..., 6) of frames that are `shifts` (..., 3) and `turns` (..., 3, 3) from their targets.

    `jacobians` (..., 6, unknowns) are those of the frames' linear and angular velocities.
    """
    each = turns.reshape(-1, 3, 3)
    angles = np.array([pin.log3(turn) for turn in each]).reshape(shifts.shape)
    rates = jacobians.copy()
    rates[..., 3:, :] = (
        np.array([pin.Jlog3(turn).T for turn in each]).reshape(turns.shape) @ rates[..., 3:, :]
    )
    return np.concatenate([shifts, angles], axis=-1), rates


@dataclass(eq=False)
class SolePoses(Task):
    """Put the soles at `positions` (..., 2, 3) and `rotations` (..., 2, 3, 3).

    The cost is a `pose_cost`, or (2, 6) with one for each foot.
    """

    positions: Array
    rotations: Array

    def linearise(self, pose: Pose) -> Linear:
        turns = pose.sole_rotations @ self.rotations.swapaxes(-1, -2)
        return frame_errors(pose.soles - self.positions, turns, pose.sole_jacobians)


@dataclass(eq=False)
class RootPose(Task):
    """Put the root link at `position` (..., 3) and `rotation` (..., 3, 3). The cost is a `pose_cost`."""

    position: Array
    rotation: Array

    def linearise(self, pose: Pose) -> Linear:
        rotation, jacobian = pose.linear(Kinematics.root)
        turn = rotation @ self.rotation.swapaxes(-1, -2)
        return frame_errors(pose.configuration[..., :3] - self.position, turn, jacobian)


class UprightRoot(Task):
    """Point the root link's z axis up. The cost is per radian."""

    def linearise(self, pose: Pose) -> Linear:
        rotation, jacobian = pose.linear(Kinematics.root)
        return rotation[..., 2] - [0, 0, 1], -skew(rotation[..., 2]) @ jacobian[..., 3:, :]


@dataclass(eq=False)
class CentreOfMass(Task):
    """Put the centre of mass at `position` (..., 3). The cost is per metre."""

    position: Array

    def linearise(self, pose: Pose) -> Linear:
        centre, jacobian = pose.centre_of_mass
        return centre - self.position, jacobian


@dataclass(eq=False)
class PointPositions(Task):
    """Put points at `positions` (..., n, 3) or, one-sided, beyond them. The cost is per metre.

    Each point is a weighted sum of the robot's 14, by a row of `weights` (n, 14).
    """

    weights: Array
    positions: Array | float

    def linearise(self, pose: Pose) -> Linear:
        points, jacobians = pose.sums(self.weights)
        return self.positions - points, -jacobians
