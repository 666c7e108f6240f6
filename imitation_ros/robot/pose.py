"""What tasks read: one configuration, or a whole trajectory, with Jacobians in a solver's unknowns."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from imitation_ros.arrays import Array, skew
from imitation_ros.robot.directions import INCIDENCE
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.meshes import moved
from imitation_ros.robot.shapes import CORNERS

Linear = tuple[Array, Array]  # values (..., rows), and their Jacobians (..., rows, unknowns)
_CORNERS = np.array([[1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]]) / 2


def corners_of(robot: Robot) -> Array:
    """(2, 4, 3) the corners of each sole from its centre, in its own axes. The front ones come first."""
    return _CORNERS * np.array([[[*foot.size, 0]] for foot in robot.feet])


def half_lengths(robot: Robot) -> Array:
    """(2,) from each sole's centre to its toe."""
    return np.array([foot.size[0] / 2 for foot in robot.feet])


def outline_of(robot: Robot) -> Array:
    """(2, n, 3) in the same frames, those corners and the corners of boxes around the feet's shapes."""
    outlines, mounts = [], robot.model.mounts
    for foot, corners in zip(robot.feet, corners_of(robot), strict=True):
        body, mount = mounts[foot.link]
        own = [mounts[s.link][1] @ s.placement for s in robot.shapes if mounts[s.link][0] == body]
        points = np.concatenate([moved(np.linalg.inv(mount) @ box, CORNERS) - foot.centre for box in own])
        outlines.append(np.r_[corners, np.maximum(points, [-np.inf, -np.inf, 0])])
    return np.array([np.resize(points, (max(map(len, outlines)), 3)) for points in outlines])


class Pose:
    """A configuration and its Jacobians, each computed when a task first asks for it.

    Given configurations (knots, 7 + joints), every array but `angle_jacobian` has the knots first.
    A single pose reads from `kinematics`, so it is valid only until that is next updated.

    Attributes:
        columns: The entries of the velocity that are unknowns. The others stay 0.
        ndim: The number of leading axes: 0 for one pose, and 1 for a trajectory.
        angles: (joints,).
        angle_jacobian: (joints, unknowns).
        points, soles, sole_rotations: As `Kinematics` gives them.
    """

    def __init__(
        self, kinematics: Kinematics, configuration: Array | None = None, columns: Array | slice = slice(None)
    ) -> None:
        """Without a `configuration`, it is the one that `kinematics` was last updated to."""
        self.kinematics, self.robot, self.columns = kinematics, kinematics.robot, columns
        self.configuration = kinematics.configuration if configuration is None else configuration
        self.ndim, self.angles = self.configuration.ndim - 1, self.configuration[..., ROOT:]
        self.angle_jacobian = kinematics.angle_jacobian[:, columns]
        if configuration is not None and not self.ndim:
            kinematics.update(configuration)
        self.points, self.soles, self.sole_rotations = self.read(
            lambda k: (k.points, k.soles, k.sole_rotations)
        )

    def read(self, quantities: Callable[[Kinematics], tuple[Array, ...]]) -> tuple[Array, ...]:
        """The `quantities` of the kinematics at this pose, or stacked over the knots."""
        return (
            self.kinematics.along(self.configuration, quantities)
            if self.ndim
            else quantities(self.kinematics)
        )

    def linear(self, quantity: Callable[[Kinematics], Linear]) -> Linear:
        """`read` for a quantity and its Jacobian, which is cut down to the unknowns."""
        values, jacobians = self.read(quantity)
        return values, jacobians[..., self.columns]

    @cached_property
    def point_jacobians(self) -> Array:
        """(14, 3, unknowns)."""
        return self.read(lambda k: (k.point_jacobians(),))[0][..., self.columns]

    @cached_property
    def sole_jacobians(self) -> Array:
        """(2, 6, unknowns) the linear part first."""
        return self.read(lambda k: (k.sole_jacobians(),))[0][..., self.columns]

    @cached_property
    def momentum_map(self) -> Array:
        """(6, unknowns) see `Kinematics.momentum_map`."""
        return self.read(lambda k: (k.momentum_map(),))[0][..., self.columns]

    @cached_property
    def centre_of_mass(self) -> Linear:
        """(3,) and its Jacobian."""
        return self.linear(Kinematics.centre_of_mass)

    @cached_property
    def directions(self) -> Linear:
        """(11, 3) unit vectors along `DIRECTIONS`, and their Jacobians."""
        vectors, rates = self.sums(INCIDENCE)
        lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
        units = vectors / lengths
        return units, (rates - units[..., None] * (units[..., None, :] @ rates)) / lengths[..., None]

    def sums(self, weights: Array) -> Linear:
        """(n, 3) sums of the points, weighted by each row of `weights` (n, 14), and their Jacobians."""
        sums = weights @ self.points
        return sums, (weights @ self.point_jacobians.reshape(*self.points.shape[:-1], -1)).reshape(
            *sums.shape, -1
        )

    def sole_corners(self, share: float = 1.0) -> Linear:
        """(2, 4, 3) the corners of the middle `share` of each sole, and their Jacobians."""
        return self.on_soles(share * corners_of(self.robot))

    def on_soles(self, local: Array) -> Linear:
        """(2, n, 3) the points that lie at `local` (2, n, 3) in each sole's frame, and their Jacobians."""
        arms, jacobians = local @ self.sole_rotations.swapaxes(-1, -2), self.sole_jacobians[..., None, :, :]
        return self.soles[..., None, :] + arms, jacobians[..., :3, :] - skew(arms) @ jacobians[..., 3:, :]
