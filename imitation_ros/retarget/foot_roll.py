"""How the teacher's foot lies on the floor: flat, on its heel or on its toe, and which way it points."""

from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, cross, ease, frame_from, norm, spans, unit
from imitation_ros.mocap.human import HumanMotion, across, bone, pair
from imitation_ros.mocap.kinematics import about_axis

_UP = np.array([0.0, 0, 1])
_FLAT_PITCH = np.radians([10, 45])  # the range of slopes from the ankle to the toe of a flat foot
# A planted foot's pitch counts as noise below the first, and in full from the second.
_ROLLING = np.radians([7, 18])
_STEEPEST, _ON_ITS_SIDE = np.radians([75, 50])  # pitch and roll beyond which a foot is not standing
_PLAY = np.radians(8)  # by which the teacher's planted foot may seem to turn before the robot's pivots


class FootRoll(NamedTuple):
    """Each array has the frames first, and then the left and the right foot.

    Attributes:
        rotations: (frames, 2, 3, 3) of the soles, as captured.
        planted: Whether a foot stands on the floor.
        pitches: Radians by which a planted foot's heel is raised or, if negative, its toe.
        yaws: Radians, its heading. While it is planted, that changes only in a pivot.
    """

    rotations: Array
    planted: Array
    pitches: Array
    yaws: Array


def _with_play(angles: Array) -> Array:
    """`angles` through a backlash: they change only once the input has moved by more than `_PLAY`."""
    if np.ptp(angles) < 2 * _PLAY:
        return np.full(len(angles), np.median(angles))
    held = angles.copy()
    for frame in range(1, len(angles)):
        held[frame] = min(max(held[frame - 1], angles[frame] - _PLAY), angles[frame] + _PLAY)
    return held


def _of_foot(human: HumanMotion, side: int) -> tuple[Array, Array, Array, Array]:
    points, down = human.points, human.contacts[:, side]
    ankle, toe = pair(points, "ankle")[:, side], pair(points, "toe")[:, side]
    along, length = unit(toe - ankle), float(np.median(norm(toe - ankle)))
    # A pointed foot is nearly in line with its shank, and then only the hips say which way is left.
    left = cross(along, unit(bone(points, "knee", "ankle")[:, side])) + 0.2 * unit(
        across(pair(points, "hip"))
    )
    sideways = cross(_UP, along)
    sideways = sideways * (sideways * unit(left)).sum(axis=1, keepdims=True) ** 3 + 0.2 * left * [1, 1, 0]
    yaw = np.unwrap(np.arctan2(-sideways[:, 0], sideways[:, 1]))
    slope = np.arctan2(-along[:, 2], along[:, 0] * np.cos(yaw) + along[:, 1] * np.sin(yaw))

    resting = down & (ankle[:, 2] <= np.median(ankle[down, 2])) if down.any() else down
    flat = float(np.clip(np.median(slope[resting]) if resting.any() else 0, *_FLAT_PITCH))
    up = cross(along, left)
    free = frame_from(up, cross(up, along)) @ about_axis(1, [-flat])
    planted = down & (np.abs(slope - flat) < _STEEPEST) & (np.abs(free[:, 2, 1]) < np.sin(_ON_ITS_SIDE))
    if not (planted.any() and resting.any()):
        return free, planted & False, 0 * yaw, yaw

    # An estimator's foot may tilt where it stands, so the end that goes up must also be seen to rise.
    heel_up, toe_up = (np.maximum(z[:, 2] - np.median(z[resting, 2]), 0) / length for z in (ankle, toe))
    pitch = np.clip(slope - flat, -2 * toe_up, 2 * heel_up)
    pitch *= ease((np.abs(pitch) - _ROLLING[0]) / np.ptp(_ROLLING))
    for first, end in spans(planted):
        yaw[first:end] = _with_play(yaw[first:end])
    return free, planted, pitch, yaw


def foot_roll(human: HumanMotion) -> FootRoll:
    """For each of the human's frames."""
    feet = (_of_foot(human, side) for side in range(2))
    return FootRoll(*(np.stack(both, axis=1) for both in zip(*feet, strict=True)))
