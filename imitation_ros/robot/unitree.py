"""A robot behind Unitree's low-level DDS topics."""

from collections.abc import Mapping
from dataclasses import dataclass

from imitation_ros.arrays import Array

SLOTS = 35  # motors in each of its messages


@dataclass(frozen=True)
class UnitreeLink:
    """Where a robot's motors are in the messages, and which hardware its description fits.

    Attributes:
        slots: (joints,) the index of each joint's motor.
        misfits: For each known value of `mode_machine`, how that hardware differs from the description.
            The text is empty for one that fits.
        hottest_casing: Degrees Celsius, and
        hottest_winding: the same.
        lowest_charge: Per cent.
    """

    slots: Array
    misfits: Mapping[int, str]
    hottest_casing: float
    hottest_winding: float
    lowest_charge: float
