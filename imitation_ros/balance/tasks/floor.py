"""Tasks on what the floor must supply. The zero-moment point (ZMP) comes from the full dynamics."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import grey_opening

from imitation_ros.arrays import Array, matvec, norm, skew, transposed, unit
from imitation_ros.balance.dynamics import UP
from imitation_ros.balance.targets import knots_in
from imitation_ros.balance.tasks.difference import MIDDLE_KNOT, over_knots
from imitation_ros.balance.tasks.linearisation import Linearisation
from imitation_ros.robot.directions import turned
from imitation_ros.robot.pose import Linear, corners_of, half_lengths
from imitation_ros.robot.tasks.task import Task

_LUNGE_S = 0.4
_AHEAD = np.array([1, 0, 0])
# For a flat sole, a toe and a heel: the weights on its corners of the two vectors that `SoleMoves` holds.
_HELD = (
    np.array([[[1, 0, 0, 1], [1, 0, 0, -1]], [[1, 1, 0, 0], [1, -1, 0, 0]], [[0, 0, 1, 1], [0, 0, 1, -1]]])
    / 2
)


@dataclass(eq=False)
class FloorWrench(Task):
    """Hold these `axes` of the floor's wrench at `target`. The cost is per newton or newton metre."""

    axes: list[int]
    target: Array | float = 0.0

    def linearise(self, at: Linearisation) -> Linear:
        wrench, jacobians = at.floor_wrench
        return wrench[:, self.axes] - self.target, jacobians[:, self.axes]


@dataclass(eq=False)
class FrictionCone(Task):
    """Keep the floor's horizontal forces and its twist below `ratios` (3,) times its vertical force.

    The cost (3,) is per newton or newton metre.
    """

    ratios: Array

    def linearise(self, at: Linearisation) -> Linear:
        wrench, jacobians = at.floor_wrench
        rows = np.eye(6)[[0, 1, 5]] * np.array([1, -1])[:, None, None] - np.outer(self.ratios, np.eye(6)[2])
        return matvec(rows, wrench[:, None]), rows @ jacobians[:, None]


@dataclass(eq=False)
class CentredZmp(Task):
    """Draw the ZMP to the middle of the support. The cost is per metre.

    Between two feet that stay more than `stance` metres apart for a while, the pull is less in proportion.
    """

    stance: float = np.inf

    def linearise(self, at: Linearisation) -> Linear:
        lasting = grey_opening(at.targets.contacts.prod(axis=1), knots_in(_LUNGE_S))
        apart = ((at.soles[:, 0] - at.soles[:, 1])[:, :2] * lasting[:, None])[1:-1]
        slack = 1 - np.minimum(self.stance / np.maximum(norm(apart), 1e-9), 1) ** 2
        weights = np.eye(2) - slack[:, None, None] * unit(apart)[:, :, None] * unit(apart)[:, None]
        return matvec(weights, at.zmp_offset[0]), weights @ at.zmp_offset[1]


@dataclass(eq=False, kw_only=True)
class ZmpInside(Task):
    """Keep the ZMP within the support of the middle `share` of each sole. The cost is per metre outside."""

    share: float
    one_sided: bool = True

    def linearise(self, at: Linearisation) -> Linear:
        jacobians = at.zmp_offset[1] + over_knots(at.support_middle[1], MIDDLE_KNOT)
        local, edges = self.share * corners_of(at.robot), at.edges[..., None, None]
        local = local * (1 - np.abs(edges) * _AHEAD) + edges * half_lengths(at.robot)[:, None, None] * _AHEAD
        corners, rates = (both.reshape(len(both), 8, *both.shape[3:]) for both in at.on_soles(local))
        # The support's edges run along the soles' edges and from sole to sole.
        across = unit(np.cross(UP, at.soles[:, 0] - at.soles[:, 1]))[:, None]
        normals = np.concatenate(
            [at.sole_rotations[..., :2].swapaxes(2, 3).reshape(-1, 4, 3), across], axis=1
        )
        normals = np.concatenate([normals, -normals], axis=1)[..., :2]
        planted = np.repeat(at.targets.contacts + at.targets.airborne[:, None], 4, axis=1)[:, None] > 0
        reaches = np.where(planted, normals @ corners[..., :2].swapaxes(1, 2), -np.inf)
        furthest = rates[np.arange(len(rates))[:, None], reaches.argmax(axis=2), :2]
        edges = over_knots((normals[:, :, None] @ furthest)[:, :, 0], MIDDLE_KNOT)
        outside = matvec(normals, at.zmp + at.pushes) - reaches.max(axis=2)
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
class SoleMoves(Task):
    """Hold still from knot to knot the part of each sole that touches the floor, but for a planned pivot.

    The errors (knots - 1, 2, 2, 3) are those of the middle between two of its corners, and of the way from
    there to one of them. The cost is per metre.
    """

    def linearise(self, at: Linearisation) -> Linear:
        edges = np.sign(at.edges[1:] + at.edges[:-1]).astype(int)
        local = np.tensordot(_HELD, corners_of(at.robot), (2, 1))[edges, :, np.arange(2)]
        moves = []
        for knots in (slice(-1), slice(1, None)):
            arms, rates = local @ transposed(at.sole_rotations[knots]), at.sole_jacobians[knots, :, None]
            places, rates_of_arms = arms.copy(), -skew(arms) @ rates[..., 3:, :]
            places[:, :, 0] += at.soles[knots]
            rates_of_arms[:, :, 0] += rates[:, :, 0, :3]
            moves.append((places, rates_of_arms))
        (before, before_rates), (after, after_rates) = moves
        turns = np.diff(at.targets.pivots, axis=0)
        before[:, :, 1] = turned(before[:, :, 1], turns)
        before_rates[:, :, 1] = transposed(turned(transposed(before_rates[:, :, 1]), turns[..., None]))
        return after - before, np.concatenate([-before_rates, after_rates], axis=-1)
