"""The `feet` section of a description."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.robot.entries import checked_numbers, checked_section, one_of

FEET = ("left", "right")
_OUTWARD = 0.4  # of the furthest pad's way from the middle, that each must come, lengthwise and across


@dataclass(frozen=True)
class Foot:
    """A rectangular sole. `centre` (3,) of the tread and `pads` (4 or 0, 2) are in the frame of `link`."""

    link: str
    centre: Array
    size: Array
    pad_names: tuple[str, ...]
    pads: Array


def at_four_corners(pads: Array) -> bool:
    """Whether `pads` (n, 2) are four, one each at the front and the back of the left and the right."""
    offsets = pads - pads.mean(axis=0)
    outward = (np.abs(offsets) > _OUTWARD * np.abs(offsets).max(axis=0)).all()
    return bool(len(pads) == len(np.unique(np.sign(offsets), axis=0)) == 4 and outward)


def _foot(side: str, entry: Any, links: Sequence[str]) -> Foot:
    entry = checked_section(f"feet.{side}", entry, ("link", "centre", "size"), optional=["pads"])
    named, pads = entry.get("pads") or {}, np.zeros((0, 2))
    if named and not at_four_corners(
        pads := checked_numbers(f"feet.{side}.pads", list(named.values()), (4, 2))
    ):
        raise InputError(f"feet.{side}.pads must lie one toward each corner of the sole")
    return Foot(
        one_of("link", entry["link"], links),
        checked_numbers(f"feet.{side}.centre", entry["centre"], (3,)),
        checked_numbers(f"feet.{side}.size", entry["size"], (2,), positive=True),
        tuple(map(str, named)),
        pads,
    )


def read_feet(entry: Any, links: Sequence[str]) -> tuple[Foot, ...]:
    """The left foot, then the right. Raises InputError."""
    feet = tuple(_foot(side, checked_section("feet", entry, FEET)[side], links) for side in FEET)
    if len(feet[0].pads) != len(feet[1].pads):
        raise InputError("give pads for both feet, or for neither")
    return feet
