"""Payloads as users write them."""

import math
from collections.abc import Mapping

from imitation_ros.errors import InputError
from imitation_ros.robot.humanoid import Robot

HEAVIEST_KG = 100.0


def parse_payloads(robot: Robot, text: str) -> dict[str, float]:
    """Kilograms by joint name from `JOINT=KG`, several separated by commas. Raises InputError."""
    payloads: dict[str, float] = {}
    for entry in filter(None, (part.strip() for part in text.split(","))):
        joint, _, number = (part.strip() for part in entry.partition("="))
        try:
            kg = float(number)
        except ValueError:
            kg = math.nan
        if not 0 <= kg <= HEAVIEST_KG:
            raise InputError(f"a payload is JOINT=KG with 0 to {HEAVIEST_KG:g} kg, not {entry!r}")
        robot.joint_index(joint)
        payloads[joint] = payloads.get(joint, 0.0) + kg
    return payloads


def format_payloads(payloads: Mapping[str, float]) -> str:
    """The inverse of `parse_payloads`."""
    return ",".join(f"{joint}={kg:g}" for joint, kg in payloads.items())


def describe_payloads(payloads: Mapping[str, float]) -> str:
    """Such as `1.3 kg on the link of ELBOW`."""
    return " and ".join(f"{kg:g} kg on the link of {joint}" for joint, kg in payloads.items())
