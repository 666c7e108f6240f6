"""The true vertical of a capture whose world is tilted, as by a tilted camera.

Two planted feet are level, and so are successive footprints. A flat foot has a usual pitch, and a standing
person keeps their weight over their feet. A robust least-squares fit weighs this evidence, so that neither a
misplaced foot nor a lean against a wall tilts the result.

It is good to about 2 degrees, or 4 for someone who stands on one leg throughout. Someone who bounces
throughout, as in boxing, shows too little of the floor, and may be left 10 degrees off. An estimate is always
levelled, and a calibrated capture from about 5 degrees. A lean stays if it covers only a part of the clip, or
if levelling it would tip flat feet by about 10 degrees. A smaller one that lasts throughout is taken for a
tilt.
"""

from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, frame_from, norm, unit
from imitation_ros.mocap.anchoring import anchoring
from imitation_ros.mocap.contacts import (
    LANDED_HEIGHT,
    REST_SPEED,
    find_contacts,
    planted_heights,
    resting,
    straightest,
)
from imitation_ros.mocap.filters import denoised, smooth, velocity
from imitation_ros.mocap.human import bone, feet_of, heading, leg_length, leg_reach, limb_directions, pair
from imitation_ros.mocap.kinematics import about_axis
from imitation_ros.mocap.mass import MASS_SHARES, sole_centres, zero_moment_point

_RATE = 30.0  # Hz; faster captures are thinned to about this
_MAX_TILT = np.radians(35)  # between two feet that may be level, and so about the most that is corrected
_STRAIGHT, _UPRIGHT = 0.8, 0.6  # of the leg's length from hip to ankle; and the cosine of the body to z
_HANDS_DOWN = 0.25  # leg lengths above the ankles, below which a wrist may bear weight
_MIN_STANDING = 0.1  # of the frames
_SPEED_SIGMA_S, _SWAY_SIGMA_S = 0.1, 0.3
# Standard deviations of the kinds of evidence.
_LEVEL_M, _STRIDE_M = 0.01, 0.025  # of one foot over the other; and of a footprint over an earlier one
_FLAT_PITCH, _PITCH = np.radians(22), np.radians(8)  # of the line from ankle to toe; and the deviation
_BALANCE, _BALANCE_PER_BEND = np.radians(1.8), 0.05  # and its growth with the trunk's inclination
_UNEVEN_LOAD = 0.12  # of the distance between two planted feet, by which the ZMP may be off their middle
_STRIDE_S, _MIN_STRIDE = 1.0, 0.3  # s and m between two footprints that are compared
_STAYS = 0.05  # m: a foot that has moved less has taken no step
_HEEL_UP = np.radians(12)  # the pitch above its flattest, at which a foot is no longer flat
_HANGING = np.radians(9)  # of the line between two still feet in the first guess, if one is in the air
_OUTLIER = 2.5  # deviations, at which a measurement has a quarter of its weight
_MIN_INLIERS = 0.15  # share of a kind's measurements, below which that kind loses weight
_SIGNIFICANT = 2.2**2  # squared deviations from which a tilt is significant in a calibrated capture
_CONTRADICTED = 1.2  # squared deviations by which the feet may fit the file's own vertical better
_LARGE_TILT = np.radians(5)  # from which a fit is compared with one that starts at the file's vertical
_CLEARLY_BETTER = 2.0  # squared deviations by which that one must be better
_ROUNDS, _REWEIGHTINGS = 4, 8


class _Fit(NamedTuple):
    """A fitted vertical. The slopes and the equations are in the axes of the last round."""

    rotation: Array
    slope: Array
    file_slope: Array  # of the file's own vertical
    information: Array
    feet: list[Array]
    pitch: Array
    balance: list[Array]
    facing: float

    @property
    def misfit(self) -> float:
        return _misfit([*self.feet, self.pitch, *self.balance], self.slope)


def to_vertical(up: Array) -> Array:
    """The rotation (3, 3) that turns `up` to z, about a horizontal axis or nearly so."""
    return frame_from(up, np.array([0.0, 1.0, 0.0])).T


def find_vertical(points: Array, rate: float, calibrated: bool, rigid_feet: bool, pinned: Array) -> Array:
    """The rotation (3, 3) that sets joint centres (frames, 14, 3) upright, or the identity if unsure.

    Args:
        points: In metres, with z within about 35 degrees of the vertical.
        rate: Frames a second.
        calibrated: Whether the file's vertical was measured. If so, it is kept unless it is clearly wrong.
        rigid_feet: Whether the pitch of the feet is reliable. In keypoints from video it is not.
        pinned: (3,) the axes along which the root has no translation.
    """
    step = max(int(rate / _RATE), 1)
    points, rate = denoised(points, rate)[::step], rate / step
    standing = _standing(points)
    if standing.mean() < _MIN_STANDING:
        return np.eye(3)
    guess = _first_guess(points + anchoring(points, rate, pinned), rate, standing)
    fit = _refined(points, rate, standing, pinned, guess)
    # A still foot that hangs low can pass for planted, which gives a large tilt that fits badly.
    if fit and fit.misfit > _CLEARLY_BETTER and fit.rotation[2, 2] < np.cos(_LARGE_TILT):
        other = _refined(points, rate, standing, pinned, np.eye(3))
        fit = other if other and other.misfit < fit.misfit - _CLEARLY_BETTER else fit
    if fit is None:
        return np.eye(3)
    rotation, slope, file_slope, information, feet, pitch, _, facing = fit
    if calibrated and (slope - file_slope) @ information @ (slope - file_slope) < _SIGNIFICANT:
        return np.eye(3)
    # Someone who leans on a wall, forwards or sideways, has flat and level feet in the world as it is.
    feet, kept = feet + [pitch] * rigid_feet, slope
    for axis in about_axis(2, facing)[:2, :2].T:
        unturned = kept + axis * (axis @ (file_slope - kept))
        kept = unturned if _misfit(feet, unturned) < _misfit(feet, kept) - _CONTRADICTED else kept
    return to_vertical(np.r_[kept - slope, 1] @ rotation)


def _refined(points: Array, rate: float, standing: Array, pinned: Array, rotation: Array) -> _Fit | None:
    """Find contacts and fit the vertical in turns, from `rotation`. None if the feet are seldom down."""
    for _ in range(_ROUNDS):
        turned = points @ rotation.T
        turned += anchoring(turned, rate, pinned)
        rests = resting(turned, rate)
        down = find_contacts(turned, rate, planted_heights(feet_of(turned), rests)) & standing[:, None]
        if down.any(axis=1).mean() < _MIN_STANDING:
            return None
        flat = _flat(turned, down & rests.all(axis=2))
        # Anchoring puts every footprint at one height, whatever the vertical.
        feet = [_level_rows(turned, flat), _stride_rows(turned, rate, flat & ~pinned[2])]
        pitch, balance = _pitch_rows(turned, flat), _balance_rows(turned, rate, down)
        slope, information = _fit([*feet, pitch, *balance])
        file_slope = rotation[:2, 2] / rotation[2, 2]
        rotation = to_vertical(np.r_[slope, 1] @ rotation)
    facing = np.angle(np.exp(1j * heading(turned[standing])).sum())
    return _Fit(rotation, slope, file_slope, information, feet, pitch, balance, facing)


def _standing(points: Array) -> Array:
    """(frames,): where the person is on their feet, and not crouching or leaning on their hands."""
    ankles, leg = pair(points, "ankle"), leg_length(points)
    body = unit(MASS_SHARES @ points - ankles.mean(axis=1))
    straight = leg_reach(points) > _STRAIGHT * leg
    hands = (pair(points, "wrist") - ankles.mean(axis=1, keepdims=True))[..., 2].min(axis=1)
    return straight & (body[:, 2] > _UPRIGHT) & (hands > _HANDS_DOWN * leg)


def _pitches(points: Array) -> Array:
    """(frames, 2) radians by which each foot points down, from its ankle to its toe."""
    return np.arcsin(unit(bone(points, "toe", "ankle"))[..., 2])


def _flat(points: Array, still: Array) -> Array:
    """(frames, 2): those of the `still` feet whose heel is not raised."""
    pitches = _pitches(points)
    return still & (pitches < np.percentile(pitches[still], 25) + _HEEL_UP) if still.any() else still


def _first_guess(points: Array, rate: float, standing: Array) -> Array:
    """A rotation by balance alone, close enough to find contacts with.

    In a tilted world one planted foot is higher than the other, so a foot counts as down if it is still and
    as low as it ever gets. If the feet are not level afterwards, one was hanging, and no rotation is made.
    """
    soles = sole_centres(points)
    still = norm(velocity(soles, rate, _SPEED_SIGMA_S)) < REST_SPEED
    low = soles[..., 2] < np.percentile(soles[..., 2], 10, axis=0) + LANDED_HEIGHT
    apart = soles[:, 0] - soles[:, 1]
    level = np.abs(unit(apart)[:, 2]) < np.sin(_MAX_TILT)
    both = standing & _flat(points, still & low).all(axis=1) & level
    on_both = both.mean() > _MIN_STANDING
    used = both if on_both else standing
    up = unit(unit(MASS_SHARES @ points - soles.mean(axis=1))[used].mean(axis=0))
    return np.eye(3) if on_both and abs(np.median(unit(apart[both]) @ up)) > _HANGING else to_vertical(up)


# Each of these gives linear equations (rows, 3) in the slope of the true vertical, scaled to unit noise.
# A row holds two coefficients and the right-hand side.


def _level_rows(points: Array, flat: Array) -> Array:
    soles = sole_centres(points)[straightest(points, flat[:, 0] & flat[:, 1])]
    return (soles[:, 1] - soles[:, 0]) * [1, 1, -1] / _LEVEL_M


def _stride_rows(points: Array, rate: float, flat: Array) -> Array:
    found = []
    for side, frames in enumerate(map(np.flatnonzero, flat.T)):
        soles = np.c_[sole_centres(points[frames])[:, side], frames]
        later = np.searchsorted(frames, frames + _STRIDE_S * rate).clip(max=len(frames) - 1)
        found.append(soles[later] - soles)
    moves, waits = np.hsplit(np.concatenate(found), [3])
    lengths = np.linalg.norm(moves[:, :2], axis=1)
    # A foot that stays in place shows the drift in height, which must not count as slope.
    if (stays := (lengths < _STAYS) & (waits[:, 0] >= _STRIDE_S * rate)).any():
        moves[:, 2:] -= np.median(moves[stays, 2:] / waits[stays]) * waits
    strides = moves[lengths > _MIN_STRIDE]
    # Strides there and back must not cancel in a median, so all are taken in one direction.
    return strides * np.sign(strides @ strides[:1].sum(axis=0))[:, None] * [1, 1, -1] / _STRIDE_M


def _pitch_rows(points: Array, flat: Array) -> Array:
    forward = unit((bone(points, "ankle", "toe"))[flat][:, :2])
    return np.c_[forward, _pitches(points)[flat] - _FLAT_PITCH] / _PITCH


def _balance_rows(points: Array, rate: float, down: Array) -> list[Array]:
    """The slope from the feet that are `down` to the ZMP: forwards, and to the left."""
    used, soles = down.any(axis=1), sole_centres(points)[..., :2]
    zmp, height = zero_moment_point(points, rate)
    under = (down[..., None] * soles).sum(axis=1)[used] / down.sum(axis=1)[used, None]
    lean = smooth((zmp[used] - under) / height[used, None], _SWAY_SIGMA_S * rate, keep_trend=False)
    facing = heading(points[used])
    deviation = _BALANCE + _BALANCE_PER_BEND * np.arccos(limb_directions(points[used])[:, -1, 2:].clip(-1, 1))
    stance = (np.diff(soles, axis=1)[:, 0] * (down.all(axis=1) / height)[:, None])[used]
    kinds = []
    for angle in (facing, facing + np.pi / 2):
        axis = np.c_[np.cos(angle), np.sin(angle)]
        along, width = ((axis * vectors).sum(axis=1, keepdims=True) for vectors in (lean, stance))
        kinds.append(np.c_[axis, along] / np.hypot(deviation, _UNEVEN_LOAD * width))
    return kinds


def _errors(rows: Array, slope: Array) -> Array:
    return rows @ np.r_[slope, -1]


def _misfit(kinds: list[Array], slope: Array) -> float:
    """The sum of each kind's squared median error, which is capped for an outlier."""
    return sum(min(np.median(_errors(rows, slope)) ** 2, _OUTLIER**2) for rows in kinds if len(rows))


def _fit(kinds: list[Array]) -> tuple[Array, Array]:
    """The slope (2,) under a Geman-McClure loss, and its information matrix (2, 2).

    Frames repeat the same error, so all the rows of one kind together count as one measurement.
    """
    slope: Array = np.zeros(2)
    for _ in range(_REWEIGHTINGS):
        normal = np.zeros((2, 3))
        for rows in filter(len, kinds):
            weights = (1 + (_errors(rows, slope) / _OUTLIER) ** 2) ** -2
            normal += rows[:, :2].T * weights @ rows / max(weights.sum(), _MIN_INLIERS * len(rows))
        slope = np.linalg.lstsq(normal[:, :2], normal[:, 2], rcond=None)[0]
    return slope, normal[:, :2]
