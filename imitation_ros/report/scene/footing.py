"""How the robot stands: its soles, the pressure on them, and the polygon that supports it."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics

CORNERS = 8
_LOADED = 0.02  # of the robot's weight: a foot with less is in the air
_TOUCHING = 0.06  # sole widths above the lowest loaded corner, within which a corner is on the floor
_TOUCHING_UNWEIGHED = 0.02  # the same in leg lengths, without pads. Joint zeros put that between two soles.


def _hull(points: list[complex]) -> list[complex]:
    """The convex hull, anticlockwise. Unlike Qhull, this takes the two corners that a tipping sole leaves."""
    ordered, hull = sorted(points, key=lambda point: (point.real, point.imag)), []
    for side in (ordered, ordered[::-1]):
        chain: list[complex] = []
        for point in side:
            while len(chain) > 1 and ((chain[-1] - chain[-2]).conjugate() * (point - chain[-1])).imag <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    return hull or ordered


@dataclass(frozen=True)
class Footing:
    """Positions in the world, in metres, for each of several frames.

    Attributes:
        soles: (frames, 2, 4, 3) the corners of each tread.
        pads: (frames, pads, 3) in the order of `Robot.pad_names`.
        loads: (frames, pads) each pad's share of the robot's weight.
        centre: (frames, 2) the centre of pressure. NaN where no pad is loaded.
        polygon: (frames, `CORNERS`, 2) the support polygon, its last corner repeated. NaN likewise.
    """

    soles: Array
    pads: Array
    loads: Array
    centre: Array
    polygon: Array

    @classmethod
    def of(cls, kinematics: Kinematics, transforms: Array, pressures: Array) -> "Footing":
        """From the transforms (frames, links, 4, 4) of the URDF's links, and newtons (frames, pads)."""
        feet, links = kinematics.robot.feet, kinematics.robot.urdf.links
        marks = np.array([np.insert(foot.outline, 3, 1, axis=1) for foot in feet])
        placed = marks @ np.swapaxes(transforms[:, [links.index(foot.link) for foot in feet], :3], 2, 3)
        soles, pads = placed[:, :, :4], placed[:, :, 4:].reshape(*pressures.shape, 3)
        loads = np.maximum(pressures, 0) / (kinematics.mass * GRAVITY)
        weighed = loads.reshape(len(loads), 2, len(feet[0].pads)).sum(axis=2) > _LOADED
        loaded = weighed if loads.size else np.ones_like(weighed)  # without pads, height alone tells
        heights = np.where(loaded[..., None], soles[..., 2], np.inf)
        near = _TOUCHING * feet[0].size[1] if loads.size else _TOUCHING_UNWEIGHED * kinematics.leg_length
        touching = heights < heights.min(axis=(1, 2), keepdims=True) + near
        polygon = np.full((len(pads), CORNERS), complex(np.nan, np.nan))
        for row, corners, down in zip(polygon, soles[..., 0] + 1j * soles[..., 1], touching, strict=True):
            if hull := _hull(corners[down].tolist()):
                row[:] = hull + hull[-1:] * (CORNERS - len(hull))
        total = np.where(weighed.any(axis=1), loads.sum(axis=1), np.nan)
        centre = np.einsum("kp,kpx->kx", loads, pads[..., :2]) / total[:, None]
        return cls(soles, pads, loads, centre, np.stack([polygon.real, polygon.imag], axis=-1))
