"""A person's joints from a live camera, a picture at a time and with no look ahead.

There is no fit, which would need later pictures: the joints are the network's own, levelled and smoothed.
"""

import math

import numpy as np
from PIL import Image

from imitation_ros.arrays import Array, frame_from, unit
from imitation_ros.body import POINTS
from imitation_ros.mocap.completion import STANDING_LEGS
from imitation_ros.mocap.gravity import to_vertical
from imitation_ros.mocap.human import across, feet_of, leg_length, leg_reach, pair
from imitation_ros.mocap.mass import MASS_SHARES
from imitation_ros.mocap.video.camera import LEVEL
from imitation_ros.mocap.video.keypoints import LEGS, merged
from imitation_ros.mocap.video.tracking import Tracker

_MEMORY, _RECENT = 60, 10  # pictures: over which left and right are kept apart, and the legs are judged
_SMOOTHING_S, _VERTICAL_S = 0.05, 5.0  # time constants
_FORGET_S = 1.0  # without a person, after which the next one starts afresh
_HIDDEN = 0.2  # the visibility below which a joint is sent as lost
_STRAIGHT, _LEG = 0.9, 0.8  # of a leg's length from hip to ankle; and the metres of a leg that is not seen
_ARMS = [POINTS.index(side + part) for side in "lr" for part in ("elbow", "wrist")]


class LiveBody:
    """Follows one person: the first who is found, or the number `person` from the left."""

    def __init__(self, person: int = 0) -> None:
        self._tracker, self._seen_at = Tracker(person, _MEMORY), -math.inf
        self._points, self._up, self._standing_s = np.zeros((len(POINTS), 3)), np.array([0.0, 0.0, 1.0]), 0.0
        self._known = np.zeros(len(POINTS), bool)

    def see(self, time: float, picture: Image.Image) -> Array:
        """(14, 3) in metres with z up, for the picture at `time` seconds. NaN for what is not in view."""
        self._tracker.see(time, picture)
        if (track := self._tracker.favoured) is None:
            return np.full((len(POINTS), 3), np.nan)
        elapsed_s, self._seen_at = max(time - self._seen_at, 1e-3), time
        if elapsed_s > _FORGET_S:
            self._standing_s, self._known[:] = 0.0, False
        seen = merged(track.looks())[0]
        self._points += -math.expm1(-elapsed_s / _SMOOTHING_S) * (
            seen.poses[-1, : len(POINTS)] @ LEVEL.T - self._points
        )
        has_legs = seen.has_legs()[-_RECENT:].mean() > 0.5
        self._follow_vertical(has_legs, min(elapsed_s, _FORGET_S))
        points = self._points @ to_vertical(self._up).T
        if not has_legs:  # the network invents them
            facing = frame_from(np.array([0.0, 0.0, 1.0]), across(pair(points, "hip")))
            points[np.sort([0, 7, *LEGS])] = _LEG * STANDING_LEGS @ facing.T
        points[:, 2] -= feet_of(points[None])[..., 2].min()
        # The mirror can fill in only a joint that it has had once.
        visible = seen.visibility[-1, : len(POINTS)] >= _HIDDEN
        self._known |= visible
        hidden = np.intersect1d(np.flatnonzero(self._known & ~visible), _ARMS + LEGS * bool(has_legs))
        points[hidden] = np.nan
        return points

    def _follow_vertical(self, has_legs: bool, elapsed_s: float) -> None:
        """Over seconds, someone who stands has their weight above their feet, and their trunk upright."""
        points = self._points
        if not has_legs:
            up = (pair(points, "shoulder") - pair(points, "hip")).sum(axis=0)
        elif leg_reach(points) > _STRAIGHT * leg_length(points):
            up = MASS_SHARES @ points - feet_of(points[None]).mean(axis=(0, 1, 2))
        else:
            return
        self._standing_s = min(self._standing_s + elapsed_s, max(_VERTICAL_S, elapsed_s))
        self._up = unit(self._up + elapsed_s / self._standing_s * (unit(up) - self._up))
