"""Tasks on single aspects of the soles. `placement.SolePoses` holds a sole's whole pose."""

from dataclasses import dataclass

from imitation_ros.arrays import Array, skew
from imitation_ros.robot.pose import Linear, Pose
from imitation_ros.robot.tasks.task import Task


@dataclass(eq=False)
class SolePositions(Task):
    """Put the centres of the soles at `positions` (..., 2, 3). The cost is per metre."""

    positions: Array | float = 0.0

    def linearise(self, pose: Pose) -> Linear:
        return pose.soles - self.positions, pose.sole_jacobians[..., :3, :]


@dataclass(eq=False)
class SoleHeights(Task):
    """Put every corner of each sole at `heights` (..., 2, 1) or, one-sided, above. The cost is per metre."""

    heights: Array | float = 0.0

    def linearise(self, pose: Pose) -> Linear:
        corners, jacobians = pose.sole_corners()
        return self.heights - corners[..., 2], -jacobians[..., 2, :]


@dataclass(eq=False)
class SoleCorners(Task):
    """Put the corners of the soles at `positions` (..., 2, 4, 3). The cost is per metre."""

    positions: Array

    def linearise(self, pose: Pose) -> Linear:
        corners, jacobians = pose.sole_corners()
        return corners - self.positions, jacobians


@dataclass(eq=False, kw_only=True)
class AboveFloor(Task):
    """Keep the feet's `outline` (2, n, 3) above z = 0. The cost is per metre, and one-sided."""

    outline: Array
    one_sided: bool = True

    def linearise(self, pose: Pose) -> Linear:
        points, jacobians = pose.on_soles(self.outline)
        return -points[..., 2], -jacobians[..., 2, :]


class LevelSoles(Task):
    """Point the soles' normals up. The cost is per radian."""

    def linearise(self, pose: Pose) -> Linear:
        normals = pose.sole_rotations[..., 2]
        return normals - [0, 0, 1], -skew(normals) @ pose.sole_jacobians[..., 3:, :]
