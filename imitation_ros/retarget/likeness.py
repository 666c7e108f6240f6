"""How closely a robot's movement follows the teacher's."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.mocap.human import LIMBS, heading, limb_directions, pair
from imitation_ros.retarget.directions import angles_between, turned, turned_toward

_LEGS = [k for k, limb in enumerate(LIMBS) if limb.endswith(("thigh", "shank"))]
_ARMS = [k for k, limb in enumerate(LIMBS) if limb.endswith("arm")]
_MOVES, _STIRS = (
    0.12,
    0.04,
)  # deviation of directions from which a pair of limbs, or the body, counts as moving
_TRAVELS = 0.6  # leg lengths


@dataclass(frozen=True)
class Likeness:
    """A figure is NaN where the teacher gives it nothing to measure.

    Attributes:
        limb_error_deg: Mean angle between the robot's and the teacher's limbs, whichever way each faces.
        follows: Share of the variation in the teacher's limb directions that the robot reproduces.
        leg_amplitude, arm_amplitude: Size of the robot's movement over the teacher's.
        travel: Way made in the teacher's direction, in leg lengths, over the teacher's.
    """

    limb_error_deg: float = np.nan
    follows: float = np.nan
    leg_amplitude: float = np.nan
    arm_amplitude: float = np.nan
    travel: float = np.nan


def limb_errors(robot: Array, teacher: Array) -> Array:
    """(frames, 9) radians between the limbs of two bodies' points (frames, 14, 3)."""
    theirs = limb_directions(teacher)
    return angles_between(turned_toward(limb_directions(robot), theirs), theirs)


def _way(points: Array) -> complex:
    hips = pair(points, "hip").mean(axis=1)
    leg = np.linalg.norm(np.diff(points[0, :3], axis=0), axis=1).sum()
    return complex(*(hips[-1] - hips[0])[:2]) / leg * np.exp(-1j * heading(points[0]))


def compare(robot: Array, teacher: Array) -> Likeness:
    """The likeness of two bodies' points (frames, 14, 3) at the same moments of a motion."""
    theirs = turned(limb_directions(teacher), -heading(teacher))
    ours = turned_toward(limb_directions(robot), theirs)
    ours, theirs = ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)
    legs, arms = (
        ours[:, k].std() / theirs[:, k].std() if theirs[:, k].std() > _MOVES else np.nan
        for k in (_LEGS, _ARMS)
    )
    return Likeness(
        limb_error_deg=float(np.degrees(limb_errors(robot, teacher).mean())),
        follows=float(1 - (ours - theirs).var() / theirs.var()) if theirs.std() > _STIRS else np.nan,
        leg_amplitude=float(legs),
        arm_amplitude=float(arms),
        travel=(_way(robot) / _way(teacher)).real if abs(_way(teacher)) > _TRAVELS else np.nan,
    )
