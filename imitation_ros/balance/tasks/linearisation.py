"""The trajectory about which tasks are linearised, with the quantities that depend on its contacts."""

from functools import cached_property

import numpy as np

from imitation_ros.arrays import Array, skew
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.balance.tasks.difference import ACCELERATION, MIDDLE_KNOT, over_knots
from imitation_ros.mocap.human import heading
from imitation_ros.robot.directions import turned
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.pose import Linear


class Linearisation(TrajectoryKinematics):
    """A knot's unknowns are the root's pose and the joints of the limbs and the waist."""

    def __init__(self, kinematics: Kinematics, configurations: Array, targets: Targets) -> None:
        super().__init__(
            kinematics, configurations, KNOT_S, kinematics.body_columns, np.sign(targets.pitches)
        )
        self.targets, self.shares = targets, targets.shares
        # The solver needs all of these, and one pass over the knots is quicker than a pass for each.
        centres, *jacobians = self.read(
            lambda k: (*k.centre_of_mass(), k.point_jacobians(), k.sole_jacobians(), k.momentum_map())
        )
        rates, self.point_jacobians, self.sole_jacobians, self.momentum_map = (
            each[..., self.columns] for each in jacobians
        )
        self.centre_of_mass = centres, rates

    @cached_property
    def support_middle(self) -> Linear:
        """(knots, 2) and its Jacobians."""
        rates = self.sole_jacobians[:, :, :2] - skew(self.to_treads)[:, :, :2] @ self.sole_jacobians[:, :, 3:]
        return self.support(self.shares)[0], np.einsum("kf,kfxv->kxv", self.shares, rates)

    @cached_property
    def floor_wrench(self) -> Linear:
        """The floor's wrench about the support's middle, (knots - 2, 6), and its three-knot Jacobians."""
        (middle, middle_rates), shifts = self.support_middle, self.centre_of_mass[1].copy()
        shifts[:, :2] -= middle_rates
        levers, forces = skew(self.centres - np.pad(middle, ((0, 0), (0, 1)))), skew(self.forces)
        jacobians = over_knots(self.momentum_map, ACCELERATION)
        jacobians[:, 3:] += levers[1:-1] @ jacobians[:, :3] - over_knots(forces @ shifts, MIDDLE_KNOT)
        # The angular momentum is no rate of any function of the pose, so the path matters too.
        moves = zip(self.configurations, self.velocities[1:-1], strict=False)
        paths = np.array([self.kinematics.momentum_rates(*move)[3:] for move in moves])[..., self.columns]
        paths = (paths - np.diff(self.momentum_map[:, 3:], axis=0) / KNOT_S) / (2 * KNOT_S)
        jacobians[:, 3:] += np.concatenate([-paths[:-1], np.diff(paths, axis=0), paths[1:]], axis=2)
        return self.wrench_at(middle)[1:-1], jacobians

    @cached_property
    def pushes(self) -> Array:
        """(knots, 2) those of the targets, in the world's axes."""
        return turned(self.targets.pushes, heading(self.points))

    @cached_property
    def zmp_offset(self) -> Linear:
        """The ZMP with the `pushes`, from the support's middle: (knots - 2, 2), and three-knot Jacobians."""
        offsets, rates = (self.zmp - self.support_middle[0])[1:-1], self.floor_wrench[1]
        tipping = np.stack([-rates[:, 4], rates[:, 3]], axis=1) - offsets[..., None] * rates[:, 2:3]
        return offsets + self.pushes[1:-1], tipping / self.loads[1:-1, :, None]
