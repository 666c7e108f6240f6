"""Rotation matrices, many at once."""

import numpy as np

from imitation_ros.arrays import Array, skew, unit


def about_axis(axis: int, angles: Array) -> Array:
    """Rotations (..., 3, 3) by `angles` (...) radians about x, y or z (`axis` 0, 1 or 2)."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.zeros((*np.shape(angles), 3, 3))
    matrices[..., axis, axis] = 1
    matrices[..., first, first] = matrices[..., second, second] = np.cos(angles)
    matrices[..., second, first] = np.sin(angles)
    matrices[..., first, second] = -matrices[..., second, first]
    return matrices


def cross(first: Array, second: Array) -> Array:
    """The cross product of vectors (..., 3); several times quicker than numpy's on a single frame."""
    after, before = [1, 2, 0], [2, 0, 1]
    return first.take(after, -1) * second.take(before, -1) - first.take(before, -1) * second.take(after, -1)


def frame_from(up: Array, left: Array) -> Array:
    """Rotations (..., 3, 3) whose columns point forward, as near to `left` as they can, and along `up`."""
    up = unit(up)
    forward = unit(cross(left, up))
    return np.stack([forward, cross(up, forward), up], axis=-1)


def rotate(rotations: Array, vectors: Array) -> Array:
    """`vectors` (..., 3) turned by `rotations` (..., 3, 3)."""
    return np.einsum("...ij,...j->...i", rotations, vectors)


def from_vectors(vectors: Array) -> Array:
    """Rotations (..., 3, 3) about rotation `vectors` (..., 3), by their length in radians."""
    angles = np.linalg.norm(vectors, axis=-1)[..., None, None]
    turn = skew(vectors)
    return np.eye(3) + np.sinc(angles / np.pi) * turn + np.sinc(angles / (2 * np.pi)) ** 2 / 2 * (turn @ turn)


def to_vectors(rotations: Array) -> Array:
    """The rotation vectors (..., 3) of `rotations` (..., 3, 3) of less than half a turn."""
    sines = (rotations[..., [2, 0, 1], [1, 2, 0]] - rotations[..., [1, 2, 0], [2, 0, 1]]) / 2
    cosine = (np.trace(rotations, axis1=-2, axis2=-1) - 1) / 2
    return unit(sines) * np.arctan2(np.linalg.norm(sines, axis=-1), cosine)[..., None]


def inverse(rotations: Array) -> Array:
    """The opposite of each of `rotations` (..., 3, 3)."""
    return np.swapaxes(rotations, -1, -2)


def best_rotation(shape: Array, seen: Array, weights: Array) -> Array:
    """The rotations (frames, 3, 3) that best turn `shape` onto `seen`, both centred and (frames, n, 3)."""
    left, _, right = np.linalg.svd(inverse(seen * weights[..., None]) @ shape)
    left[..., 2] *= np.linalg.det(left @ right)[:, None]
    return left @ right
