"""The camera: its rays, how it turns from picture to picture, and the cuts between its shots.

Panning and shaking are measured on the background. Carrying the camera along or zooming is not, and makes the
travel wrong. In front of a bare wall it is taken to stand still. A dissolve is not found as a cut.
"""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter, map_coordinates

from imitation_ros.arrays import Array, cross
from imitation_ros.mocap.kinematics import from_rotvec

FOCAL_LENGTH = 0.75  # of a picture's longer side: a phone's main lens
# From a level camera's axes to ones in which z is up, and someone who faces the camera faces x.
LEVEL = np.array([[0.0, 0.0, -1.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]])
_SMALL = 160  # pixels along the longer side of the pictures that are compared
_BLURS, _STEPS = (4.0, 1.0), 4  # in those pixels, from coarse to fine; and the Gauss-Newton steps at each
_SETTLED = 2e-4  # rad
_EDGE, _MOST_EDGES = 0.5, 600  # in grey levels a pixel; and how many such pixels are compared
_FEWEST_EDGES, _FEWEST_PARTS = 10, 5  # in a ninth of the picture; and how many ninths must have them
_BORDER, _AROUND_PERSON = 4, 10  # pixels that are left out
_SAME_SCENE = 0.4  # the least correlation of the aligned backgrounds


def to_rays(pixels: Array, size: tuple[int, int]) -> Array:
    """Complex `pixels` of a picture of `size`, as x + iy at a depth of 1."""
    return (pixels - complex(*size) / 2) / (FOCAL_LENGTH * max(size))


def projected(points: Array, size: tuple[int, int]) -> Array:
    """The complex pixels (...,) of `points` (..., 3) in the camera's axes."""
    return points[..., :2] @ [1, 1j] / points[..., 2] * FOCAL_LENGTH * max(size) + complex(*size) / 2


def _aligned(before: Array, after: Array, edges: Array, turn: Array) -> tuple[Array, float]:
    """The `turn` (3, 3) of directions from one grey picture to the next, refined; and their correlation."""
    size = before.shape[1], before.shape[0]
    down, right = np.gradient(before)
    rows, columns = np.nonzero(edges)
    at = rows[:: len(rows) // _MOST_EDGES + 1], columns[:: len(rows) // _MOST_EDGES + 1]
    rays = to_rays(at[1] + 1j * at[0], size)
    directions = np.c_[rays.real, rays.imag, np.ones(len(rays))]
    gradients = np.c_[right[at], down[at], -right[at] * rays.real - down[at] * rays.imag]
    slopes = cross(directions, gradients) * FOCAL_LENGTH * max(size)
    for _ in range(_STEPS):
        pixels = projected(directions @ turn.T, size)
        found = map_coordinates(after, [pixels.imag, pixels.real], order=1, mode="nearest")
        errors = found - before[at]
        weighted = slopes.T / (1 + (errors / (2 * np.median(abs(errors)) + _EDGE)) ** 2)
        step = -np.linalg.solve(weighted @ slopes + np.eye(3), weighted @ errors)
        turn = turn @ from_rotvec(step)
        if abs(step).max() < _SETTLED:
            break
    return turn, float(found @ before[at] / (np.linalg.norm(found) * np.linalg.norm(before[at]) + 1e-9))


class CameraWatch:
    """Aligns each picture's background with the last one's.

    Attributes:
        rotation: (3, 3) from the camera's axes to fixed ones. It is `LEVEL` at first.
    """

    def __init__(self) -> None:
        self.rotation, self._turn = LEVEL, np.eye(3)
        self._layers: list[Array] = []

    def see(self, picture: Image.Image, people: Sequence[Array]) -> bool:
        """Take the next picture, and the pixels of the `people` in the last. False if a cut lies between."""
        shrink = max(round(max(picture.size) / _SMALL), 1)
        grey = np.asarray(picture.reduce(shrink).convert("L"), np.float32)
        # Taking out the local mean takes out a change of exposure.
        layers = [
            gaussian_filter(grey, blur) - gaussian_filter(grey, 3 * blur, truncate=2) for blur in _BLURS
        ]
        before, self._layers = self._layers, layers
        if not before or before[0].shape != grey.shape or min(grey.shape) < 2 * _BORDER:
            return not before or before[0].shape == grey.shape
        background = np.zeros(grey.shape, bool)
        background[_BORDER:-_BORDER, _BORDER:-_BORDER] = True
        for pixels in people:
            places = np.c_[pixels.imag, pixels.real] / shrink
            box = np.array([places.min(axis=0) - _AROUND_PERSON, places.max(axis=0) + _AROUND_PERSON])
            (top, left), (bottom, right) = box.clip(0).astype(int)
            background[top:bottom, left:right] = False
        edges = background & (np.hypot(*np.gradient(before[-1])) > _EDGE)
        rows, columns = 3 * np.array(np.nonzero(edges)) // np.array(grey.shape)[:, None]
        if (np.bincount(3 * rows + columns) >= _FEWEST_EDGES).sum() < _FEWEST_PARTS:
            return True  # on a bare wall, all that shows may be the person's shadow
        turn = self._turn  # a pan goes on
        for old, new in zip(before, layers, strict=True):
            turn, likeness = _aligned(old, new, edges, turn)
        self._turn = turn if likeness > _SAME_SCENE else np.eye(3)
        self.rotation = self.rotation @ self._turn.T
        return likeness > _SAME_SCENE
