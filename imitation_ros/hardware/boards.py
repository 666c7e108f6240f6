"""The interface between the relay and the vendor's driver, which is all that an owner has to write.

Write a class with the members of `Boards`, over the vendor's real-time mode, and give it to `imitate relay`
as MODULE:CLASS. Its constructor takes no arguments, and must do three things in this order:

1. Set the servos' targets to the present pose, as the vendor's `setpos` does, so that nothing jumps.
2. Set their gains and limits.
3. Switch them on.

The vendor's control cycle has a `period_ms` of 1. The boards must hold their last targets when no more are
written, since that is how the relay stops the robot. The relay is Python, and is not hard real time.
"""

from importlib import import_module
from typing import NamedTuple, Protocol

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError


class Reading(NamedTuple):
    """What the boards answered in one control cycle, in their own counts."""

    encoders: Array  # (21,) whole counts, in the order of the device IDs
    imu: Array  # (6,) channels 0-5 of the inertial board
    pads: Array  # (8,) channels 0-3 of the left foot's board, then of the right foot's
    battery: float  # channel 4 of the right foot's board
    answered: bool  # whether every board answered in this cycle; the counts of a silent one are old


class Boards(Protocol):
    """The joint and sensor boards. Servos are on, and hold their last target by themselves."""

    period_ms: int  # of the control cycle: 1, 2, 4, 5, 10 or 20

    def read(self) -> Reading:
        """Wait for the next control cycle, and return its answers. These calls are the robot's clock."""

    def write(self, targets: Array) -> None:
        """Set the position targets, (21,) whole counts, for the next cycle."""


def load_boards(name: str) -> Boards:
    """Call `MODULE:FACTORY` with no arguments. Raises InputError if there is no such thing."""
    module, _, factory = name.partition(":")
    try:
        create = getattr(import_module(module), factory)
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise InputError(f"cannot load {name!r} as MODULE:FACTORY from PYTHONPATH: {error}") from error
    return create()
