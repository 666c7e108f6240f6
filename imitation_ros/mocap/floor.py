"""The unit, the vertical and the floor of a capture, worked out from the body in it."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.errors import InputError
from imitation_ros.mocap.centres import USUAL_LEG
from imitation_ros.mocap.contacts import ANKLE_HEIGHT, TOE_HEIGHT, feet_of, planted_heights, resting
from imitation_ros.mocap.gravity import find_vertical, to_vertical
from imitation_ros.mocap.human import pair
from imitation_ros.mocap.rotations import frame_from

UNITS = {
    "m": 1.0,
    "dm": 0.1,
    "cm": 0.01,
    "mm": 0.001,
    "inch": 0.0254,
    "1/0.45 inch": 0.0254 / 0.45,
}  # in metres
SURE_LEG_RANGE = (0.72, 1.0)  # m: a skeleton may have any scale, so only an adult's leg shows a unit
LEG_RANGE = (0.4, 1.2)  # m: from a small child to a very tall adult
ON_ZERO = (-0.05, 0.15)  # m: where the lowest joint is when the floor is at zero
MAX_SLOPE = np.radians(6)  # steeper ground is a ramp or stairs, not a calibration error
MIN_SPREAD = 0.3  # m: standard deviation of the footprints below which they show no slope
FIT_TOLERANCE = 0.015  # m


@dataclass(frozen=True)
class Floor:
    """A level floor at z = 0 in a capture that is already in metres with z up.

    Attributes:
        rotation_to_level: (3, 3).
        height: Of the floor after that rotation, in metres.
        planted: (side, ankle or toe) the height of each above the floor in a flat foot.
    """

    rotation_to_level: Array
    height: float
    planted: Array

    @property
    def slope(self) -> float:
        """Radians by which the capture's floor was tilted."""
        return float(np.arccos(min(self.rotation_to_level[2, 2], 1.0)))

    def level(self, positions: Array) -> Array:
        """`positions` (..., 3) over the level floor."""
        return positions @ self.rotation_to_level.T - [0, 0, self.height]


def find_unit(leg_length: float, is_skeleton: bool, claimed: str = "") -> tuple[str, float]:
    """The name and the metres of the unit in which a leg is `leg_length` long.

    It is the `claimed` unit if that makes the leg a human's, else the one that makes it most usual.
    A skeleton in no known unit is scaled to a usual adult. Markers raise InputError instead.
    """
    if not leg_length > 1e-9:
        raise InputError("no full body: its legs have no length")
    units = UNITS if is_skeleton else {name: UNITS[name] for name in ("m", "cm", "mm", "inch")}
    likeliest = min(units, key=lambda name: abs(np.log(leg_length * units[name] / USUAL_LEG)))
    for name, (least, most) in (
        (claimed.lower(), LEG_RANGE),
        (likeliest, SURE_LEG_RANGE if is_skeleton else LEG_RANGE),
    ):
        if least < leg_length * units.get(name, 0) < most:
            return name, units[name]
    if is_skeleton:
        return "unknown (scaled to an adult)", USUAL_LEG / leg_length
    raise InputError(f"no full body: legs {leg_length:.4g} long are not human in {', '.join(units)}")


def find_up(points: Array, usual: int | None) -> tuple[str, Array]:
    """The vertical's name ("+y") and a rotation (3, 3) that turns it to z, from joint centres in metres.

    It is the axis along which the body mostly stands, unless the body lies on the zero plane of the
    format's `usual` axis.
    """
    along = unit((pair(points, "shoulder") + pair(points, "hip") - 2 * pair(points, "ankle")).sum(axis=1))
    mean = along.mean(axis=0)
    axis = int(np.abs(mean).argmax())
    sign = 1 if mean[axis] > 0 else -1

    def rests_on_zero(heights: Array) -> bool:
        lowest = heights.min(axis=1)
        return bool(((lowest > ON_ZERO[0]) & (lowest < ON_ZERO[1])).mean() > 0.8)

    if (
        usual is not None
        and rests_on_zero(points[..., usual])
        and not rests_on_zero(sign * points[..., axis])
    ):
        axis, sign = usual, 1
    up, left = sign * np.eye(3)[axis], np.eye(3)[(axis + 2) % 3]
    return f"{'+' if sign > 0 else '-'}{'xyz'[axis]}", frame_from(up, left).T


def find_floor(points: Array, rate: float) -> Floor:
    """The plane on which the feet come to rest, from joint centres (frames, 14, 3) in metres, z up."""
    upright = find_vertical(points, rate)
    feet, rests = feet_of(points) @ upright.T, resting(points @ upright.T, rate)
    gradient = _gradient(feet, rests) if rests.any() else np.zeros(2)
    if np.linalg.norm(gradient) > np.tan(MAX_SLOPE):
        gradient = np.zeros(2)
    rotation = to_vertical(np.r_[-gradient, 1.0])
    planted = planted_heights(feet @ rotation.T, rests)
    height = float((planted - [ANKLE_HEIGHT, TOE_HEIGHT]).mean(axis=0).min())
    return Floor(rotation @ upright, height, planted - height)


def _gradient(feet: Array, rests: Array) -> Array:
    """The floor's rise (2,) along x and y, by a robust fit with one height for each ankle and toe."""
    _, side, part = np.nonzero(rests)
    spots = feet[rests]
    places = spots[:, :2] - spots[:, :2].mean(axis=0)
    variances, directions = np.linalg.eigh(places.T @ places / len(places))
    directions = directions[:, variances > MIN_SPREAD**2]
    design = np.column_stack([np.eye(4)[2 * side + part], places @ directions])
    weights = np.ones(len(spots))
    for _ in range(8):
        solution = np.linalg.lstsq(design * weights[:, None], spots[:, 2] * weights, rcond=None)[0]
        weights = 1 / np.hypot(1, (design @ solution - spots[:, 2]) / FIT_TOLERANCE)
    return directions @ solution[4:]
