"""A body whose root has no translation, put back on its feet."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.mocap.contacts import ANKLE_HEIGHT, TOE_HEIGHT, feet_of

_PINNED = 0.002  # m that a root may move in a whole clip, and still have no translation
_BEARING = 0.008  # m above the lowest, at which a point of a foot has 1/e of its say in holding the body


def is_pinned(root: Array) -> bool:
    """Whether the point `root` (frames, 3) never moves."""
    return bool(np.ptp(root, axis=0).max() < _PINNED)


def anchoring(points: Array) -> Array:
    """(frames, 1, 3) the shifts that keep the lowest of the feet still on the floor. z is up."""
    feet = feet_of(points).reshape(len(points), 4, 3)
    heights = feet[..., 2] - np.tile([ANKLE_HEIGHT, TOE_HEIGHT], 2)
    lowest = heights.min(axis=1)
    says = np.exp((lowest[:, None] - heights) / _BEARING)
    says = says[1:] * says[:-1] + 1e-12
    slides = (says[:, None] @ np.diff(feet[..., :2], axis=0))[:, 0] / says.sum(axis=1, keepdims=True)
    return -np.c_[np.cumsum(np.r_[np.zeros((1, 2)), slides], axis=0), lowest - lowest[0]][:, None]
