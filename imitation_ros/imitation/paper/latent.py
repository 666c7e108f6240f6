"""The latent space of postures, in which the robot both acts and observes itself."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.robot.kinematics import ROOT, TWIST, Kinematics

SWAYS = 2


def principal_components(angles: Array, count: int) -> Array:
    """(count, joints) orthonormal directions of the most variance in `angles` (knots, joints)."""
    return np.linalg.svd(angles - angles.mean(axis=0), full_matrices=False)[2][:count]


def sway_directions(kinematics: Kinematics) -> Array:
    """(2, joints) radians that move the stance's trunk a leg length forward, or left, over planted feet."""
    kinematics.update(kinematics.stance)
    soles = kinematics.sole_jacobians().reshape(2 * TWIST, -1)
    return -kinematics.leg_length * (np.linalg.pinv(soles[:, TWIST:]) @ soles[:, :SWAYS]).T


class Latent:
    """The principal components of a copy's joint angles, and then the two sways.

    The teacher's own components barely move the weight over the feet, so they cannot balance a copy.

    Attributes:
        directions: (size, joints) radians a unit of each coordinate.
        teacher: (knots, size) the copy's postures.
    """

    def __init__(self, kinematics: Kinematics, copy: Trajectory, components: int) -> None:
        self.kinematics, self.copy = kinematics, copy
        angles = copy.configurations[:, ROOT:]
        self.directions = np.r_[principal_components(angles, components), sway_directions(kinematics)]
        self._mean, self._encoder = angles.mean(axis=0), np.linalg.pinv(self.directions)
        self.size, self.teacher = len(self.directions), self.encode(angles)

    def encode(self, angles: Array) -> Array:
        """(n, size) the points nearest to `angles` (n, joints)."""
        return (angles - self._mean) @ self._encoder

    def per_coordinate(self, pair: tuple[float, float]) -> Array:
        """(size,) the first of `pair` for each principal component, and the second for each sway."""
        return np.repeat(pair, [self.size - SWAYS, SWAYS])
