"""Tasks on how the limbs point, and on the room between them."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array, norm, unit
from imitation_ros.robot.directions import ACROSS_HIPS, DIRECTIONS, PICK
from imitation_ros.robot.pose import Linear, Pose
from imitation_ros.robot.tasks.task import Task

_THIGHS, _SHANKS = ([DIRECTIONS.index(side + bone) for side in "lr"] for bone in ("thigh", "shank"))
_MOST_PAIRS = 12  # of body parts at one knot of a trajectory, the nearest first


def limb_costs(leg: float, arm: float, trunk: float, foot: float) -> Array:
    """(11, 1) a figure for each of `DIRECTIONS`, such as the cost of `Pointing`."""
    costs = {"thigh": leg, "shank": leg, "upperarm": arm, "forearm": arm, "foot": foot}
    return np.array([[costs.get(name[1:], trunk)] for name in DIRECTIONS], dtype=float)


@dataclass(eq=False)
class Pointing(Task):
    """Point the limbs along `directions` (..., 11, 3). The cost is per radian; see `limb_costs`.

    `movers` (11, 1, unknowns) is 0 where an unknown is not to be used to point a limb.
    """

    directions: Array
    movers: Array | None = None

    def linearise(self, pose: Pose) -> Linear:
        units, jacobians = pose.directions
        return units - self.directions, jacobians if self.movers is None else jacobians * self.movers


@dataclass(eq=False)
class Heading(Task):
    """Face the hips `angle` (...,) left of x. The cost is per radian, and the error is not wrapped."""

    angle: Array | float

    def linearise(self, pose: Pose) -> Linear:
        across, rates = pose.sums(ACROSS_HIPS[None])
        x, y = across[..., :1], across[..., 1:2]
        turning = (x * rates[..., 1, :] - y * rates[..., 0, :]) / (x * x + y * y)
        return np.arctan2(-x, y)[..., 0] - np.asarray(self.angle)[..., None], turning


@dataclass(eq=False)
class KneeBend(Task):
    """Bend both knees by `angle`, as seen along the world's y axis. The cost is per radian."""

    angle: float

    def linearise(self, pose: Pose) -> Linear:
        units, jacobians = pose.directions
        x, z = units[..., :1], units[..., 2:]
        pitches = np.arctan2(-x, -z)[..., 0]
        rates = (z * jacobians[..., 0, :] - x * jacobians[..., 2, :]) / np.maximum(x * x + z * z, 1e-9)
        bends = pitches[..., _SHANKS] - pitches[..., _THIGHS]
        return bends - self.angle, rates[..., _SHANKS, :] - rates[..., _THIGHS, :]


@dataclass(eq=False)
class LegReach(Task):
    """Have each ankle `length` metres from its hip. The cost is per metre."""

    length: Array | float

    def linearise(self, pose: Pose) -> Linear:
        legs, rates = pose.sums(PICK["ankle"] - PICK["hip"])
        return norm(legs) - self.length, (unit(legs)[..., None, :] @ rates)[..., 0, :]


@dataclass(eq=False, kw_only=True)
class Clearance(Task):
    """Keep body parts `gap` metres apart. The cost is per metre, and one-sided.

    `within`, `floor` and `nested` choose the pairs, as for `Kinematics.clearances`.
    """

    gap: float
    within: float
    floor: bool = True
    nested: bool = False
    one_sided: bool = True

    def linearise(self, pose: Pose) -> Linear:
        configurations = np.atleast_2d(pose.configuration)
        knots, distances, rates = pose.kinematics.clearances_along(
            configurations, self.within, self.floor, self.nested
        )
        rates = rates[:, pose.columns]
        if not pose.ndim:
            return self.gap - distances, -rates
        # Every knot must have the same number of rows.
        order = np.lexsort((distances, knots))
        ranks = np.arange(len(knots)) - knots.searchsorted(knots)
        kept, ranks = order[ranks < _MOST_PAIRS], ranks[ranks < _MOST_PAIRS]
        errors = np.full((len(configurations), _MOST_PAIRS), -1.0)
        jacobians = np.zeros((*errors.shape, rates.shape[1]))
        errors[knots[kept], ranks], jacobians[knots[kept], ranks] = self.gap - distances[kept], -rates[kept]
        return errors, jacobians
