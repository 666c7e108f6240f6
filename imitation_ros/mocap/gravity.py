"""Which way is truly up in a capture whose world is tilted, as by a tilted camera.

A person who stands keeps their centre of mass over their feet, on average, and their resting feet are level.
"""

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.mocap.contacts import (
    LANDED_HEIGHT,
    MASS_SHARES,
    REST_SPEED,
    belt_velocity,
    feet_of,
    resting,
)
from imitation_ros.mocap.filters import velocity
from imitation_ros.mocap.human import leg_length, pair
from imitation_ros.mocap.rotations import frame_from

LEAST_TILT = np.radians(7.5)  # on a level floor, the estimate is up to about this far off
_MOST_TILT = np.radians(35)
_STRAIGHT, _UPRIGHT = 0.8, 0.6  # of the leg's length from hip to ankle; and the cosine of the body to z
_LEAST_STANDING = 0.25  # of the frames
_PRESSURE = np.array([0.65, 0.35])  # the centre of pressure in a foot, between its ankle and its toe
_BALANCE = np.radians(2.5)  # the deviation of that estimate
# Metres, means and deviations: foot over foot, and ankle over toe.
_LEVEL, _FOOT_DROP = ((0.0, 0.012), (0.05, 0.025))
_GRAVITY, _SPEED_SIGMA_S = 9.81, 0.1
_CONTRADICTED = 1.0  # squared deviations, by which the feet may fit the file's own vertical better
_HANDS_DOWN = 0.25  # leg lengths above the ankles, below which a wrist may bear weight
_ROUNDS = 4


def to_vertical(up: Array) -> Array:
    """The rotation (3, 3) that turns `up` to z, about a horizontal axis or nearly so."""
    return frame_from(up, np.array([0.0, 1.0, 0.0])).T


def _lean(points: Array, rate: float, supports: Array) -> Array:
    """(2,) the mean slope from the feet that `supports` (frames, 2) marks to the centre of mass.

    What a change of speed needs is taken out, since a person leans into it.
    """
    used, centre = supports.any(axis=1), MASS_SHARES @ points
    shares = supports[used] / supports[used].sum(axis=1, keepdims=True)
    under = (shares[:, None] @ (_PRESSURE @ feet_of(points)[used]))[:, 0]
    lines, speeds = centre[used] - under, velocity(centre, rate, _SPEED_SIGMA_S) - belt_velocity(points, rate)
    first, last = np.flatnonzero(used)[[0, -1]]
    acceleration = (speeds[last] - speeds[first])[:2] * rate / (last - first + 1)
    return lines[:, :2].mean(axis=0) / lines[:, 2].mean() - acceleration / _GRAVITY


def _foot_rows(points: Array, flat: Array) -> Array:
    """(rows, 3) equations of unit noise, [factors, value], in the slope of the true vertical."""
    feet, rows = feet_of(points), [np.zeros((0, 3))]
    both = feet[flat[:, 0] & flat[:, 1]].mean(axis=2)
    for vectors, (mean, deviation) in (
        (both[:, 0] - both[:, 1], _LEVEL),
        (feet[flat][:, 0] - feet[flat][:, 1], _FOOT_DROP),
    ):
        # Frames repeat the same error, so all together count as one measurement.
        rows.append(np.c_[vectors[:, :2], mean - vectors[:, 2]] / deviation / np.sqrt(max(len(vectors), 1)))
    return np.concatenate(rows)


def _on_the_floor(points: Array, rate: float) -> Array:
    """As `resting`; but the higher foot may be down too, if it is as low as it ever gets."""
    feet = feet_of(points)
    still = np.linalg.norm(velocity(feet, rate, _SPEED_SIGMA_S), axis=-1) < REST_SPEED
    low = feet[..., 2] < np.percentile(feet[..., 2], 10, axis=0) + LANDED_HEIGHT
    beside = np.abs(unit((feet[:, 0] - feet[:, 1]).mean(axis=1))[:, 2]) < np.sin(_MOST_TILT)
    return resting(points, rate) | (still & low & beside[:, None, None])


def _balances_as_it_is(points: Array, rate: float, standing: Array) -> bool:
    """Whether the file's own vertical will do. It will not if a foot hangs still beside the other."""
    down, maybe = (
        (rests(points, rate) & standing[:, None, None]).sum(axis=2) > 0 for rests in (resting, _on_the_floor)
    )
    if not down.any() or (maybe & ~down).any(axis=1).mean() > 0.5:
        return False
    return bool(np.linalg.norm(_lean(points, rate, down)) < np.tan(LEAST_TILT))


def find_vertical(points: Array, rate: float) -> Array:
    """The rotation (3, 3) that sets joint centres (frames, 14, 3) upright. None is made on weak evidence."""
    hips, ankles = pair(points, "hip"), pair(points, "ankle")
    body = unit(MASS_SHARES @ points - ankles.mean(axis=1))
    straight = np.linalg.norm(hips - ankles, axis=-1).max(axis=1) > _STRAIGHT * leg_length(points)
    hands = ((pair(points, "wrist") - ankles.mean(axis=1, keepdims=True))[..., 2]).min(axis=1)
    standing = straight & (body[:, 2] > _UPRIGHT) & (hands > _HANDS_DOWN * leg_length(points))
    if standing.mean() < _LEAST_STANDING or _balances_as_it_is(points, rate, standing):
        return np.eye(3)
    rotation = np.eye(3)
    for _ in range(_ROUNDS):
        turned = points @ rotation.T
        rests = _on_the_floor(turned, rate) & standing[:, None, None]
        if rests.any(axis=(1, 2)).mean() < _LEAST_STANDING:
            return np.eye(3)
        feet = _foot_rows(turned, rests[..., 0] & rests[..., 1])
        rows = np.r_[feet, np.c_[np.eye(2), _lean(turned, rate, rests[..., 0] | rests[..., 1])] / _BALANCE]
        slope = np.linalg.lstsq(rows[:, :2], rows[:, 2], rcond=None)[0]
        before, rotation = rotation, to_vertical(np.r_[slope, 1] @ rotation)
    # Someone who leans on a wall has level feet in the world as it is.
    tilted, as_it_is = (np.square(feet @ np.r_[s, -1]).sum() for s in (slope, before[:2, 2] / before[2, 2]))
    return (
        rotation if rotation[2, 2] < np.cos(LEAST_TILT) and tilted < as_it_is + _CONTRADICTED else np.eye(3)
    )
