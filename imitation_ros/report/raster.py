"""Pictures of solids, made by casting parallel rays. templates/raycast.js does the same in the page."""

from collections.abc import Iterator

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.scene.figure import BOX, SPHERE

_AMBIENT, _DIRECT, _HEADLAMP = 0.42, 0.42, 0.36  # shares of the light
_FLUSH = 3e-4  # m: of two faces this close, the first is shown, so that they do not flicker
_SHADOW = 34  # opacity, of 255


def camera_rays(yaw: float, pitch: float, scale: float, at: Array, size: tuple[int, int]) -> Array:
    """(4, 4) from a pixel's column, row and depth to the world: `scale` metres a pixel, about `at`."""
    right = np.array([-np.sin(yaw), np.cos(yaw), 0])
    ahead = -np.array([np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), np.sin(pitch)])
    across, rays = np.c_[right, np.cross(ahead, right)] * scale, np.eye(4)
    rays[:3] = np.c_[across, ahead, at - across @ size / 2]
    return rays


def _entries(kind: int, origins: Array, way: Array) -> tuple[Array, Array]:
    """Depths and normals where rays from `origins` (3, rays) enter a unit solid. A miss has depth NaN."""
    slabs = {BOX: range(3), SPHERE: ()}.get(kind, (2,))
    enter, leave = np.full(origins.shape[1], -np.inf), np.full(origins.shape[1], np.inf)
    normals = np.zeros_like(origins)
    if kind != BOX:
        curved = slice(3 if kind == SPHERE else 2)
        start, along = origins[curved], way[curved]
        middle = -(along @ start) / (along @ along)
        spread = middle**2 - ((start**2).sum(axis=0) - 0.25) / (along @ along)
        half = np.sqrt(np.where(spread < 0, np.nan, spread))
        enter, leave = middle - half, middle + half
        normals[curved] = start + along[:, None] * enter
    for axis in slabs:
        middle, half = -origins[axis] / way[axis], 0.5 / abs(way[axis])
        normals[:, middle - half > enter] = -way[axis] * np.eye(3)[:, [axis]]
        enter, leave = np.maximum(enter, middle - half), np.minimum(leave, middle + half)
    return np.where(enter <= leave, enter, np.nan), normals


def _hits(
    kinds: Array, solids: Array, rays: Array, size: tuple[int, int]
) -> Iterator[tuple[Array, Array, Array, Array]]:
    """For each solid: the rows and columns of the pixels that it covers, with depths and own normals."""
    local = np.linalg.solve(solids, rays[None])
    for kind, to_solid, to_pixel in zip(kinds, local[:, :3], np.linalg.inv(local)[:, :2], strict=True):
        reach = np.abs(to_pixel[:, :3]).sum(axis=1) / 2
        (left, top), (right, bottom) = np.clip(to_pixel[:, 3] + [-reach, reach + 1], 0, size).astype(int)
        rows, columns = np.mgrid[top:bottom, left:right].reshape(2, -1)
        way = np.where(np.abs(to_solid[:, 2]) < 1e-9, 1e-9, to_solid[:, 2])
        depths, normals = _entries(kind, to_solid[:, :2] @ np.array([columns, rows]) + to_solid[:, 3:], way)
        met = ~np.isnan(depths)
        yield rows[met], columns[met], depths[met], normals[:, met].T


def paint(
    kinds: Array, solids: Array, colours: Array, rays: Array, light: Array, size: tuple[int, int]
) -> Array:
    """(rows, columns, 4) RGBA bytes of `solids` (n, 4, 4) and their shadows on z = 0. The rest is clear.

    `light` points towards the light, and `size` is columns, then rows.
    """
    image, nearest = np.zeros((*size[::-1], 4), np.uint8), np.full(size[::-1], np.inf)
    from_light = rays - np.outer(rays[:, 2], rays[2] / rays[2, 2])
    from_light[:3, 2] = -light
    for rows, columns, _, _ in _hits(kinds, solids, from_light, size):
        image[rows, columns, 3] = _SHADOW
    hits = zip(_hits(kinds, solids, rays, size), np.linalg.inv(solids[:, :3, :3]), colours, strict=True)
    for (rows, columns, depths, normals), inverse, colour in hits:
        seen = depths < nearest[rows, columns] - _FLUSH
        pixels, normals = (rows[seen], columns[seen]), unit(normals[seen] @ inverse)
        shades = _AMBIENT + _DIRECT * np.maximum(normals @ light, 0) - _HEADLAMP * normals @ rays[:3, 2]
        nearest[pixels], image[(*pixels, 3)] = depths[seen], 255
        image[(*pixels, slice(3))] = np.clip(255 * np.outer(shades, colour), 0, 255)
    return image
