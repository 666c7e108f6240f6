"""What the terms share: the kinematics of the present trajectory, with Jacobians in the solver's unknowns."""

from functools import cached_property

import numpy as np

from imitation_ros.arrays import Array, skew
from imitation_ros.balance.banded import Term
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.robot.kinematics import ROOT, TWIST

_CORNERS = np.array([[1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]]) / 2


def of_acceleration(jacobians: Array) -> Array:
    """Jacobians over three knots of the acceleration of a quantity that has `jacobians` at each knot."""
    return np.concatenate([jacobians[:-2], -2 * jacobians[1:-1], jacobians[2:]], axis=-1) / KNOT_S**2


def of_middle_knot(jacobians: Array) -> Array:
    """Jacobians over three knots of a quantity that depends on the middle one alone."""
    inner = jacobians[1:-1]
    return np.concatenate([np.zeros_like(inner), inner, np.zeros_like(inner)], axis=-1)


def weighted(values: Array, jacobians: Array, weights: Array | float, one_sided: bool = False) -> Term:
    """A term from residuals (knots, ...) of any shape, with weights that broadcast against them."""
    rows = (len(values), -1)
    scaled = jacobians * np.asarray(weights)[..., None]
    return Term((values * weights).reshape(rows), scaled.reshape(*rows, jacobians.shape[-1]), one_sided)


class Linearisation:
    """The trajectory about which the terms are linearised. A knot's unknowns are the velocity's `columns`.

    Attributes:
        joints: The indices of the joints among the unknowns.
        angles: (knots, len(joints)) their angles.
        angle_jacobian: (len(joints), unknowns).
        sole_jacobians: (knots, 2, 6, unknowns).
        momentum_maps: (knots, 6, unknowns).
        leg: The leg length in metres.
    """

    def __init__(self, body: TrajectoryKinematics, targets: Targets, columns: Array) -> None:
        self.body, self.targets, self.columns = body, targets, columns
        self.kinematics, self.robot = body.kinematics, body.kinematics.robot
        self.joints = columns[TWIST:] - TWIST
        self.angles = body.configurations[:, ROOT + self.joints]
        self.angle_jacobian = np.eye(len(columns))[TWIST:]
        self.sole_jacobians = body.sole_jacobians[..., columns]
        self.momentum_maps = body.momentum_maps[..., columns]
        self.leg = self.kinematics.leg_length

    def sole_corners(self, share: float) -> tuple[Array, Array]:
        """(knots, 2, 4, 3) the corners of the middle `share` of each sole, and their Jacobians."""
        local = np.array([_CORNERS * np.r_[foot.size, 0] * share for foot in self.robot.feet])
        arms = local @ np.swapaxes(self.body.sole_rotations, -1, -2)
        jacobians = self.sole_jacobians[:, :, None, :3] - skew(arms) @ self.sole_jacobians[:, :, None, 3:]
        return self.body.soles[:, :, None] + arms, jacobians

    @cached_property
    def support_jacobians(self) -> Array:
        """(knots, 2, unknowns) of the middle of the support."""
        return np.einsum("kf,kfxv->kxv", self.targets.shares, self.sole_jacobians[:, :, :2])

    @cached_property
    def floor_wrench(self) -> tuple[Array, Array]:
        """The floor's wrench about the support's middle, (knots - 2, 6), and its three-knot Jacobians."""
        body, middle = self.body, self.body.support(self.targets.shares)[0]
        levers = (body.centres - np.pad(middle, ((0, 0), (0, 1))))[1:-1]
        shifts = self.momentum_maps[:, :3] / self.kinematics.mass
        shifts[:, :2] -= self.support_jacobians
        jacobians = of_acceleration(self.momentum_maps)
        jacobians[:, 3:] += skew(levers) @ jacobians[:, :3] - skew(body.forces[1:-1]) @ of_middle_knot(shifts)
        return body.wrench_at(middle)[1:-1], jacobians
