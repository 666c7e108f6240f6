"""Which of the options that say where a physical robot is belong to which link."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from imitation_ros.errors import InputError
from imitation_ros.hardware.unitree.address import Address, checked_address
from imitation_ros.runs.options import ADDRESS_OPTIONS, BAUD_OPTION

if TYPE_CHECKING:
    from imitation_ros.robot.humanoid import Robot


def unitree_address(values: Mapping[str, Any], robot: "Robot") -> Address | None:
    """Where the robot is, or None if it has another link. Raises InputError for another link's option."""
    if not robot.unitree:
        for name in (option.name for option in ADDRESS_OPTIONS if values[option.name]):
            raise InputError(f"--{name} is for a Unitree robot such as --robot g1, and this is {robot.name}")
        return None
    for name in ("port", "baud", "calibration"):
        if values.get(name) and values[name] != BAUD_OPTION.default:
            raise InputError(f"{robot.name} takes no --{name}; it is reached by --interface and --domain")
    return checked_address(values["interface"], values["domain"])
