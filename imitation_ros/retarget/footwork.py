"""Where a robot's hips and soles go when it moves as a human does, with no regard for balance.

The limbs' directions alone would let a planted foot slide, since the robot has other proportions. So each
contact is pinned first, and the hips follow from the contacts.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, ease, matvec, norm, spans, transposed, unit
from imitation_ros.mocap.filters import bridged, smooth
from imitation_ros.mocap.human import HumanMotion, across, bone, pair
from imitation_ros.mocap.kinematics import about_axis, from_rotvec
from imitation_ros.retarget.foot_roll import foot_roll
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.pose import corners_of, outline_of

_FADE_S = 0.2  # in which a swinging foot forgets how it was moved to be pinned
_HIPS_S = 0.04  # over which the hips' path is smoothed
_CLEARANCE, _RISING_S = 0.02, 0.1  # leg lengths by which a swinging sole clears the floor, and how soon


@dataclass(frozen=True)
class Footwork:
    """In metres, with the floor at z = 0.

    Attributes:
        hips: (frames, 3) the point between the hips.
        corners: (frames, 2, 4, 3) of the left and the right sole, the front ones first.
        planted: (frames, 2) whether a foot is on the floor.
        on_heel: (frames, 2) whether it rests on its heel. Otherwise its toe is down.
        nearness: (frames, 2) 1 for a planted foot, fading to 0 with the time to its nearest contact.
    """

    hips: Array
    corners: Array
    planted: Array
    on_heel: Array
    nearness: Array


def _rolled(corners: Array, on_heel: Array) -> Array:
    """(frames, 2) the path of the centre of a sole that rolls and pivots on its heel or toe without slip.

    `corners` (frames, 4, 3) are from that centre.
    """
    toe, heel = corners[:, :2].mean(axis=1), corners[:, 2:].mean(axis=1)
    heeled = (on_heel[1:] | on_heel[:-1])[:, None]
    moves = -np.where(heeled, np.diff(heel, axis=0), np.diff(toe, axis=0))
    return np.cumsum(np.vstack([np.zeros(3), moves]), axis=0)[:, :2]


def _hips(wanted: Array, soles: Array, rolled: Array, planted: Array, rate: float) -> Array:
    """(frames, 3) the `wanted` path, shifted so that `soles`, which are from the hips, move as `rolled`."""
    misses = rolled - soles - wanted[:, None]
    staying = (planted[1:] & planted[:-1])[..., None]
    slips = (np.diff(misses, axis=0) * staying).sum(axis=1) / np.maximum(staying.sum(axis=1), 1)
    shifts = np.cumsum(np.vstack([np.zeros(3), slips]), axis=0)
    # A leg can bend but not stretch, so the hips are as low as the lower of the two contacts asks.
    heights = np.where(planted, misses[..., 2], np.inf).min(axis=1)
    standing = np.isfinite(heights)
    shifts[:, 2] = bridged(heights, standing) if standing.any() else 0
    return wanted + smooth(shifts, _HIPS_S * rate)


def footwork(kinematics: Kinematics, human: HumanMotion) -> Footwork:
    """For each of the human's frames. The hips begin above the origin."""
    kinematics.update(kinematics.stance)
    own, points, leg = kinematics.points, human.points, kinematics.leg_length
    ankles = across(pair(points, "hip"))[:, None] * np.array([[0.5], [-0.5]])
    ankles = unit(ankles) * norm(across(pair(own, "hip"))) / 2
    for ends in (("hip", "knee"), ("knee", "ankle")):
        ankles = ankles + unit(bone(points, *ends)) * norm(bone(own, *ends))[:, None]
    below = matvec(transposed(kinematics.sole_rotations), kinematics.soles - pair(own, "ankle"))

    free, planted, pitches, yaws = foot_roll(human)
    rotations, away_s = free.copy(), np.full(planted.shape, np.inf)
    for side in np.flatnonzero(planted.any(axis=0)):
        away_s[:, side] = distance_transform_edt(~planted[:, side]) / human.rate
        settled = about_axis(2, yaws[:, side]) @ about_axis(1, pitches[:, side])
        turns = Rotation.from_matrix(settled @ transposed(free[:, side])).as_rotvec()
        turns = bridged(turns, planted[:, side]) * np.exp(-away_s[:, [side]] / _FADE_S)
        rotations[:, side] = from_rotvec(turns) @ free[:, side]
    nearness, soles = np.exp(-away_s / _FADE_S), ankles + matvec(rotations, below)
    corners = corners_of(kinematics.robot) @ transposed(rotations)
    on_heel = rotations[..., 2, 0] > 1e-6
    # The heights of the soles' centres at which the feet just touch the floor.
    touching = -matvec(outline_of(kinematics.robot), rotations[..., 2, :]).min(axis=2)
    rolled = np.dstack(
        [np.stack([_rolled(corners[:, s], on_heel[:, s]) for s in range(2)], axis=1), touching]
    )

    wanted = pair(points, "hip").mean(axis=1) * leg / human.leg_length
    hips = _hips(wanted - wanted[0] * [1, 1, 0], soles, rolled, planted, human.rate)
    soles += hips[:, None]
    for side in np.flatnonzero(planted.any(axis=0)):
        shifts = rolled[:, side] - soles[:, side]
        for first, end in spans(planted[:, side]):
            shifts[first:end, :2] -= shifts[first:end, :2].mean(axis=0)
        soles[:, side] += bridged(shifts, planted[:, side]) * nearness[:, [side]]
    soles[..., 2] = np.maximum(soles[..., 2], touching + _CLEARANCE * leg * ease(away_s / _RISING_S))
    return Footwork(hips, soles[:, :, None] + corners, planted, on_heel, nearness)
