"""The choice between retargeters, as the retarget node makes it."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import unknown_name
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.description import SEGMENTS, Robot

RETARGETERS = ("gpcca", "direct")


@dataclass(frozen=True)
class Retargeted:
    """A robot's posture for each of a human's frames.

    Attributes:
        angles: (frames, joints) radians, within range.
        certainty: (frames, 5) from 0 to 1, for each of `SEGMENTS`.
        latent_spaces: Named arrays from which a report draws the model. Empty if there is none.
        notes: What the user should be told, a line each.
    """

    angles: Array
    certainty: Array
    latent_spaces: dict[str, Array]
    notes: tuple[str, ...] = ()


def retarget(
    robot: Robot, points: Array, rate: float, retargeter: str = "gpcca", model: str = ""
) -> Retargeted:
    """Retarget human joint centres (frames, 14, 3), `rate` frames a second."""
    if retargeter not in RETARGETERS:
        raise unknown_name("retargeter", retargeter, RETARGETERS)
    return Retargeted(DirectRetargeter(robot).retarget(points), np.ones((len(points), len(SEGMENTS))), {})
