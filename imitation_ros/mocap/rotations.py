"""Rotation matrices, many at once."""

import numpy as np

from imitation_ros.arrays import Array, unit


def about_axis(axis: int, angles: Array) -> Array:
    """Rotations (..., 3, 3) by `angles` (...) radians about x, y or z (`axis` 0, 1 or 2)."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.zeros((*np.shape(angles), 3, 3))
    matrices[..., axis, axis] = 1
    matrices[..., first, first] = matrices[..., second, second] = np.cos(angles)
    matrices[..., second, first] = np.sin(angles)
    matrices[..., first, second] = -matrices[..., second, first]
    return matrices


def frame_from(up: Array, left: Array) -> Array:
    """Rotations (..., 3, 3) whose columns point forward, as near to `left` as they can, and along `up`."""
    up = unit(up)
    forward = unit(np.cross(left, up))
    return np.stack([forward, np.cross(up, forward), up], axis=-1)


def rotate(rotations: Array, vectors: Array) -> Array:
    """`vectors` (..., 3) turned by `rotations` (..., 3, 3)."""
    return np.einsum("...ij,...j->...i", rotations, vectors)
