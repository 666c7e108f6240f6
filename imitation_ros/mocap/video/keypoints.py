"""One person's landmarks through a shot, with left and right put back where the network exchanged them."""

from itertools import product
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.body import POINTS, SIDES
from imitation_ros.mocap.video.network import OTHER_SIDE

LEGS = [POINTS.index(side + part) for side in SIDES for part in ("knee", "ankle", "toe")]
_ANKLES, _IN_VIEW = [POINTS.index(side + "ankle") for side in SIDES], 0.4
_ARMS = np.isin(np.arange(len(OTHER_SIDE)), [4, 5, 6, 11, 12, 13])
# In metres of movement, summed over the points: the costs of a frame that is exchanged, and of beginning or
# ending an exchange. They keep legs that pass each other in a side view from being taken for one.
_EXCHANGED_M, _SWITCH_M = 0.03, 0.3
_EXCHANGED_WEIGHT = 0.1  # of a look that had left and right exchanged, beside one that had not


class Keypoints(NamedTuple):
    """The 16 landmarks in the camera's axes: x right, y down and z ahead."""

    rays: Array  # (frames, ..., 16) complex: x + iy of each point's ray at z = 1
    poses: Array  # (frames, ..., 16, 3) the network's own estimate, in metres from the hips
    visibility: Array  # (frames, ..., 16)

    def directions(self) -> Array:
        """(frames, ..., 16, 3) the rays as vectors whose z is 1."""
        return np.stack([self.rays.real, self.rays.imag, np.ones(self.rays.shape)], axis=-1)

    def has_legs(self) -> Array:
        """(frames, ...) whether an ankle is in view."""
        return self.visibility[..., _ANKLES].max(axis=-1) > _IN_VIEW

    def distances(self) -> Array:
        """(frames, ...) the hips' depth at which each pose best covers its rays."""
        weights = self.visibility / self.visibility.sum(axis=-1, keepdims=True)
        flat = self.poses[..., :2] @ [1, 1j]
        sizes = [
            (weights * abs(values - (weights * values).sum(axis=-1, keepdims=True)) ** 2).sum(axis=-1)
            for values in (flat, self.rays)
        ]
        return np.sqrt(sizes[0] / sizes[1])


def _exchanged(places: Array, others: Array) -> Array:
    """(frames, looks): where to take `others` for `places` (frames, looks, n), so that they move least."""
    states = np.array(list(product((False, True), repeat=places.shape[1])))
    options = np.where(states[..., None], others[:, None], places[:, None])
    own = abs(options - options.mean(axis=2, keepdims=True)).sum(axis=(2, 3)) + _EXCHANGED_M * states.sum(
        axis=1
    )
    switches = _SWITCH_M * (states[:, None] != states).sum(axis=2)
    costs, origins = own[0], []
    for before, now, cost in zip(options, options[1:], own[1:], strict=False):
        totals = costs + switches + abs(now[:, None] - before).sum(axis=(2, 3))
        costs = cost + totals.min(axis=1)
        origins.append(totals.argmin(axis=1))
    path = [costs.argmin()]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return states[path[::-1]]


def merged(looks: Keypoints) -> tuple[Keypoints, Array]:
    """The mean of several `looks` (frames, looks, ...) at each frame, and (frames,) where one was exchanged.

    A network that takes the front for the back exchanges the labels and reverses the depth.
    """
    places = looks.rays * np.median(looks.distances())
    exchanged = np.zeros(places.shape, bool)
    for half in (_ARMS, ~_ARMS):
        exchanged[..., half] = _exchanged(places[..., half], places[..., OTHER_SIDE[half]])[..., None]
    weights = np.where(exchanged, _EXCHANGED_WEIGHT, 1)
    weights /= weights.sum(axis=1, keepdims=True)
    rays, visibility = (
        (weights * np.where(exchanged, values[..., OTHER_SIDE], values)).sum(axis=1)
        for values in (looks.rays, looks.visibility)
    )
    poses = np.where(exchanged[..., None], looks.poses[:, :, OTHER_SIDE] * [1, 1, -1], looks.poses)
    return Keypoints(rays, (weights[..., None] * poses).sum(axis=1), visibility), exchanged.max(axis=(1, 2))
