"""How closely a robot's movement follows the teacher's."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array, unit
from imitation_ros.mocap.human import LIMBS, heading, leg_length, limb_directions, pair
from imitation_ros.robot.directions import angles_between, turned, turned_toward

_LEGS = [k for k, limb in enumerate(LIMBS) if limb.endswith(("thigh", "shank"))]
_ARMS = [k for k, limb in enumerate(LIMBS) if limb.endswith("arm")]
_MOVES, _STIRS = 0.12, 0.04  # deviations of direction from which a pair of limbs, or the body, is moving
_TRAVELS, _ROAMS = 0.4, 2.0  # leg lengths, from end to end and along the path
_RISES = 0.15  # leg lengths between the hips' lowest and highest, from which their height is judged
_FURTHER_LEAN = 1.5  # times the teacher's: a robot with flat feet needs that much to balance a squat
_TURNS, _LEAST_TURN = np.radians([60, 120])  # the least turn to judge, and the least range to divide by
_TWIST = np.radians(90)  # from side to side, that hips can make over planted feet
_SWAY_FRAMES = 10  # over which the hips' sway from step to step is smoothed out of the path


@dataclass(frozen=True)
class Likeness:
    """A figure is NaN where the teacher gives it nothing to measure.

    Attributes:
        limb_error_deg: Mean angle between the robot's and the teacher's limbs, whichever way each faces.
        follows: Share of the variation in the teacher's limb directions that the robot reproduces.
        leg_amplitude, arm_amplitude: Size of the robot's movement over the teacher's.
        travel: Distance covered toward where the teacher ends, in leg lengths, over the teacher's.
        path: The same along the teacher's whole path, which may be a circle.
        turn: 1 minus the error in the heading at the end, over the range of the teacher's.
        excursion: The feet's greatest progress toward the teacher's furthest place, as a share of it.
        height: The rise and fall of the hips over the lower foot, in leg lengths, over the teacher's.
    """

    limb_error_deg: float = np.nan
    follows: float = np.nan
    leg_amplitude: float = np.nan
    arm_amplitude: float = np.nan
    travel: float = np.nan
    path: float = np.nan
    turn: float = np.nan
    excursion: float = np.nan
    height: float = np.nan


def limb_errors(robot: Array, teacher: Array) -> Array:
    """(frames, 9) radians between the limbs of two bodies' points (frames, 14, 3)."""
    theirs = limb_directions(teacher)
    return angles_between(turned_toward(limb_directions(robot), theirs), theirs)


def turning(points: Array) -> Array:
    """(frames,) radians by which the hips have turned to the left since the first frame."""
    headings = np.unwrap(heading(points))
    return headings - headings[0]


def size_of_turn(headings: Array) -> float:
    """Radians from the first of `headings` to the last or, if more, their range beyond a hip twist."""
    return float(max(abs(headings[-1] - headings[0]), np.ptp(headings) - _TWIST))


def path_of(points: Array, part: str = "hip") -> Array:
    """(frames, 2) the midpoint of a pair of joints in leg lengths, ahead of and left of its start."""
    middle = pair(points, part).mean(axis=1)
    return turned(middle - middle[0], -heading(points[0]))[:, :2] / leg_length(points)


def lurch_of(trunks: Array, wanted: Array, headings: Array) -> Array:
    """(frames, 2) radians by which `trunks` (frames, 3) lean in a way that the `wanted` ones do not.

    Forward and sideways of the `headings` (frames,), a lean the same way is no lurch, even if it is smaller
    or somewhat greater.
    """
    ours, theirs = (
        turned(unit(up[:, :2]) * np.arccos(np.clip(up[:, 2:], -1, 1)), -headings) for up in (trunks, wanted)
    )
    furthest = _FURTHER_LEAN * theirs
    return turned(ours - np.clip(ours, np.minimum(furthest, 0), np.maximum(furthest, 0)), headings)


def _height(robot: Array, teacher: Array) -> float:
    ours, theirs = (
        np.ptp(pair(body, "hip")[..., 2].mean(axis=1) - pair(body, "ankle")[..., 2].min(axis=1))
        / leg_length(body)
        for body in (robot, teacher)
    )
    return float(ours / theirs) if theirs > _RISES else np.nan


def _excursion(robot: Array, teacher: Array) -> float:
    ours, theirs = (path_of(body, "ankle") for body in (robot, teacher))
    furthest = theirs[np.linalg.norm(theirs, axis=1).argmax()]
    return _progress(ours[[(ours @ furthest).argmax()]], furthest[None], _TRAVELS)


def variations(robot: Array, teacher: Array) -> tuple[Array, Array]:
    """Each body's limb directions (frames, 9, 3) about their means, with the heading taken out."""
    theirs = turned(limb_directions(teacher), -heading(teacher)[:, None])
    ours = turned_toward(limb_directions(robot), theirs)
    return ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)


def _progress(ours: Array, theirs: Array, least: float) -> float:
    """The moves `ours` (n, 2) along `theirs`, as a share of those. NaN if they add up to under `least`."""
    length = np.linalg.norm(theirs, axis=1).sum()
    return float((ours * unit(theirs)).sum() / length) if length > least else np.nan


def compare(robot: Array, teacher: Array) -> Likeness:
    """The likeness of two bodies' points (frames, 14, 3) at the same moments of a motion."""
    ours, theirs = variations(robot, teacher)
    legs, arms = (
        ours[:, k].std() / theirs[:, k].std() if theirs[:, k].std() > _MOVES else np.nan
        for k in (_LEGS, _ARMS)
    )
    paths, wanted = np.array([path_of(robot), path_of(teacher)]), turning(teacher)
    moves = np.diff(gaussian_filter1d(paths, _SWAY_FRAMES, axis=1, mode="nearest"), axis=1)
    off_course = abs(turning(robot)[-1] - wanted[-1]) / max(np.ptp(wanted), _LEAST_TURN)
    return Likeness(
        limb_error_deg=float(np.degrees(limb_errors(robot, teacher).mean())),
        follows=float(1 - (ours - theirs).var() / theirs.var()) if theirs.std() > _STIRS else np.nan,
        leg_amplitude=float(legs),
        arm_amplitude=float(arms),
        travel=_progress(paths[0, -1:], paths[1, -1:], _TRAVELS),
        path=_progress(moves[0], moves[1], _ROAMS),
        turn=float(1 - off_course) if size_of_turn(wanted) > _TURNS else np.nan,
        excursion=_excursion(robot, teacher),
        height=_height(robot, teacher),
    )
