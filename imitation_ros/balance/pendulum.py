"""The robot as a linear inverted pendulum, and whether its servos are soft enough to need feedback."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, named_under, prefixed
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.kinematics import TWIST
from imitation_ros.robot.specimen import Specimen

_RIGID = 50.0  # a leg this many times stiffer than gravity's toppling sways too fast for any feedback


class Pendulum(NamedTuple):
    """A point mass that stays `height` metres above the floor. Positions are horizontal, in metres."""

    height: float

    @property
    def time_constant(self) -> float:
        """Seconds in which it falls away by a factor of e."""
        return math.sqrt(max(self.height, 0.0) / GRAVITY)

    def dcm(self, centre: Array, velocity: Array) -> Array:
        """The divergent component of motion, or capture point: over it the mass would come to rest."""
        return centre + self.time_constant * velocity

    def zmp(self, centre: Array, acceleration: Array) -> Array:
        """The zero-moment point that gives the mass this acceleration."""
        return centre - self.time_constant**2 * acceleration

    def tipping(self, tilt: Array, rate: Array, sole_size: Array) -> Array:
        """How far a sole's `tilt` (..., 2) and its `rate` take the DCM from the sole's middle to its edge."""
        return (self.height * np.abs(self.dcm(tilt, rate))[..., ::-1] / (sole_size / 2)).max(axis=-1)


def softness(robot: Robot, specimen: Specimen) -> float:
    """Gravity's toppling stiffness over that of one leg's servos, in the softer direction. 0 if rigid."""
    kinematics = specimen.kinematics(robot)
    kinematics.update(kinematics.stance)
    centre, leg = kinematics.centre(), robot.segments["left_leg"]
    sole, jacobian = kinematics.soles[0], kinematics.sole_jacobians()[0][:, TWIST + leg]
    # How far a radian of each joint of a planted leg moves the centre of mass.
    levers = (jacobian[:3].T + np.cross(jacobian[3:].T, centre - sole))[:, :2]
    toppling = kinematics.mass / Pendulum(centre[2] - sole[2]).time_constant ** 2
    return float((specimen.compliance[leg] @ levers**2).max() * toppling)


def feedback_for(robot: Robot, specimen: Specimen) -> Specimen | None:
    """The model by which the balancer is to steer a plan. None for a rigid robot, which needs no feedback."""
    return specimen if robot.motors or softness(robot, specimen) >= 1 / _RIGID else None


def feedback_arrays(feedback: Specimen | None) -> dict[str, Array]:
    """Arrays named `feedback.*`, for a message or a file."""
    return prefixed("feedback", feedback.to_arrays()) if feedback else {}


def feedback_from(arrays: Mapping[str, Array]) -> Specimen | None:
    """The inverse of `feedback_arrays`."""
    return Specimen.from_arrays(own) if (own := named_under("feedback", arrays)) else None
