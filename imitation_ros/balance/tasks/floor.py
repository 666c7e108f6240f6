"""Tasks on what the floor must supply. The zero-moment point (ZMP) comes from the full dynamics."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array, matvec, unit
from imitation_ros.balance.dynamics import UP
from imitation_ros.balance.tasks.difference import MIDDLE_KNOT, over_knots
from imitation_ros.balance.tasks.linearisation import Linearisation
from imitation_ros.robot.directions import turned
from imitation_ros.robot.pose import Linear
from imitation_ros.robot.tasks.task import Task


@dataclass(eq=False)
class FloorWrench(Task):
    """Hold these `axes` of the floor's wrench at `target`. The cost is per newton or newton metre."""

    axes: list[int]
    target: Array | float = 0.0

    def linearise(self, at: Linearisation) -> Linear:
        wrench, jacobians = at.floor_wrench
        return wrench[:, self.axes] - self.target, jacobians[:, self.axes]


class CentredZmp(Task):
    """Draw the ZMP to the middle of the support. The cost is per metre."""

    def linearise(self, at: Linearisation) -> Linear:
        return at.zmp_offset


@dataclass(eq=False, kw_only=True)
class ZmpInside(Task):
    """Keep the ZMP within the support of the middle `share` of each sole. The cost is per metre outside."""

    share: float
    one_sided: bool = True

    def linearise(self, at: Linearisation) -> Linear:
        jacobians = at.zmp_offset[1] + over_knots(at.support_middle[1], MIDDLE_KNOT)
        corners, rates = (both.reshape(len(both), 8, *both.shape[3:]) for both in at.sole_corners(self.share))
        # The support's edges run along the soles' edges and from sole to sole.
        across = unit(np.cross(UP, at.soles[:, 0] - at.soles[:, 1]))[:, None]
        normals = np.concatenate(
            [at.sole_rotations[..., :2].swapaxes(2, 3).reshape(-1, 4, 3), across], axis=1
        )
        normals = np.concatenate([normals, -normals], axis=1)[..., :2]
        planted = np.repeat(at.targets.contacts, 4, axis=1)[:, None] > 0
        reaches = np.where(planted, normals @ corners[..., :2].swapaxes(1, 2), -np.inf)
        furthest = rates[np.arange(len(rates))[:, None], reaches.argmax(axis=2), :2]
        edges = over_knots((normals[:, :, None] @ furthest)[:, :, 0], MIDDLE_KNOT)
        outside = matvec(normals, at.zmp) - reaches.max(axis=2)
        return outside[1:-1], normals[1:-1] @ jacobians - edges


@dataclass(eq=False)
class CentreOverSupport(Task):
    """Hold the centre of mass at `offsets` (knots, 2) from the support's middle, in the support's axes.

    The cost is per metre.
    """

    offsets: Array

    def linearise(self, at: Linearisation) -> Linear:
        (centres, jacobians), (middle, facing) = at.centre_of_mass, at.support(at.shares)
        return centres[:, :2] - middle - turned(self.offsets, facing), jacobians[:, :2] - at.support_middle[1]


@dataclass(eq=False)
class Footsteps(Task):
    """Have the left sole lie at `apart` (knots, 2) from the right one. The cost is per metre."""

    apart: Array

    def linearise(self, at: Linearisation) -> Linear:
        rates = at.sole_jacobians[:, :, :2]
        return (at.soles[:, 0] - at.soles[:, 1])[:, :2] - self.apart, rates[:, 0] - rates[:, 1]
