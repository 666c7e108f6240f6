"""Soles on the floor. A horizontal place is a complex number, x + iy, and a heading one of length 1."""

from collections.abc import Sequence
from typing import NamedTuple

from imitation_ros.arrays import Array

_INSIDE = 1e-12  # m


class Footprint(NamedTuple):
    """Where a sole's centre is, and which way the sole points."""

    place: complex
    heading: complex

    @classmethod
    def of(cls, place: Array, rotation: Array) -> "Footprint":
        """From a place (2 or 3,) and a rotation (3, 3)."""
        heading = complex(rotation[0, 0], rotation[1, 0])
        return cls(flat(place), heading / (abs(heading) or 1))

    def local(self, place: complex) -> complex:
        """How far `place` is ahead of the sole's centre, and to its left."""
        return (place - self.place) / self.heading

    def world(self, local: complex) -> complex:
        """The inverse of `local`."""
        return self.place + local * self.heading


def flat(vector: Array) -> complex:
    """The horizontal part of a vector (2 or 3,)."""
    return complex(vector[0], vector[1])


def in_box(point: complex, least: complex, most: complex) -> complex:
    """The point nearest to `point` in the rectangle with these corners."""
    return complex(min(max(point.real, least.real), most.real), min(max(point.imag, least.imag), most.imag))


def in_disc(point: complex, radius: float) -> complex:
    """The point nearest to `point` within `radius` of the origin."""
    return point * radius / abs(point) if abs(point) > radius else point


def middle_of(feet: Sequence[Footprint], left_share: float = 0.5) -> Footprint:
    """Between the first and the last of `feet`, at this share of the way to the first."""
    left, right = feet[0], feet[-1]
    place = left_share * left.place + (1 - left_share) * right.place
    heading = left_share * left.heading + (1 - left_share) * right.heading
    return Footprint(place, heading / (abs(heading) or 1))


def share_toward(feet: Sequence[Footprint], point: complex) -> float:
    """How far `point` lies along the way from the last of `feet` to the first, from 0 to 1."""
    apart = feet[0].place - feet[-1].place
    return min(max(((point - feet[-1].place) / apart).real, 0.0), 1.0) if apart else 1.0


def supported(point: complex, feet: Sequence[Footprint], corner: complex) -> complex:
    """The point of the support polygon of one or two `feet` that is nearest to `point`, or nearly.

    `corner` is half a sole's length and width. The polygon is swept by a sole on its way from foot to foot.
    """
    within = 0j
    for _ in range(3 if len(feet) > 1 else 1):  # alternating projections
        sole = middle_of(feet, share_toward(feet, point - within))
        within = in_box(sole.local(point), -corner, corner) * sole.heading
        if abs(sole.place + within - point) < _INSIDE:
            break
    return sole.place + within
