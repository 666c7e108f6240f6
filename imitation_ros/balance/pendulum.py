"""The robot as a linear inverted pendulum, and the feedback gains that follow from its servos' compliance."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_banded

from imitation_ros.arrays import Array, named_under, prefixed
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.kinematics import TWIST
from imitation_ros.robot.specimen import Specimen

_DAMPING_RATIO = 0.7
_NO_SWAY = 1e3  # rad/s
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

    def centres(self, zmps: Array, step_s: float) -> Array:
        """The path (rows, 2) that has these `zmps` (rows, 2), starts at the origin and ends at rest."""
        coupling = (self.time_constant / step_s) ** 2
        band = np.repeat([[-coupling], [1 + 2 * coupling], [-coupling]], len(zmps) - 1, axis=1)
        band[1, -1] -= coupling
        return np.vstack([np.zeros(2), solve_banded((1, 1), band, zmps[1:], check_finite=False)])

    def tipping(self, tilt: Array, rate: Array, sole_size: Array) -> Array:
        """How far a sole's `tilt` (..., 2) and its `rate` take the DCM from the sole's middle to its edge."""
        return (self.height * np.abs(self.dcm(tilt, rate))[..., ::-1] / (sole_size / 2)).max(axis=-1)


@dataclass(frozen=True)
class Feedback:
    """The stabiliser's model of the robot, and its gains.

    Attributes:
        specimen: The robot as identified.
        stiffness_gain: Metres by which the body is commanded back, for each metre of error.
        damping_gain: Seconds; the same for each metre a second.
        sway: The frequency in rad/s at which the robot sways on one leg's servos.
    """

    specimen: Specimen
    stiffness_gain: float
    damping_gain: float
    sway: float

    def to_arrays(self) -> dict[str, Array]:
        """Arrays named `feedback.*`, for a message or a file."""
        gains = np.array([self.stiffness_gain, self.damping_gain, self.sway])
        return prefixed("feedback", self.specimen.to_arrays() | {"gains": gains})

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Feedback | None":
        """The inverse of `to_arrays`, or None if there are no such arrays."""
        own = named_under("feedback", arrays)
        return cls(Specimen.from_arrays(own), *own["gains"].tolist()) if own else None


def feedback_for(robot: Robot, specimen: Specimen) -> Feedback | None:
    """Gains that cancel gravity's pull on the compliant leg, and damp the sway. None for a rigid robot."""
    if robot.motors and not specimen.compliance.any():  # the whole-body controller needs only the specimen
        return Feedback(specimen, 0.0, 0.0, _NO_SWAY)
    kinematics = specimen.kinematics(robot)
    kinematics.update(kinematics.stance)
    centre, leg = kinematics.centre(), robot.segments["left_leg"]
    sole, jacobian = kinematics.soles[0], kinematics.sole_jacobians()[0][:, TWIST + leg]
    # How far a radian of each joint of a planted leg moves the centre of mass.
    levers = (jacobian[:3].T + np.cross(jacobian[3:].T, centre - sole))[:, :2]
    falling_s = Pendulum(centre[2] - sole[2]).time_constant
    # Gravity's toppling stiffness over the leg's stiffness, in the softer direction.
    softness = float((specimen.compliance[leg] @ levers**2).max() * kinematics.mass / falling_s**2)
    if softness < 1 / _RIGID:
        return None
    sway = 1 / (falling_s * math.sqrt(softness))
    return Feedback(specimen, softness, 2 * _DAMPING_RATIO / sway, sway)
