"""What `imitate probe` and `imitate relax` share."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from imitation_ros.errors import InputError
from imitation_ros.options import add_options, option_values
from imitation_ros.runs.link_options import unitree_address
from imitation_ros.runs.options import ADDRESS_OPTIONS, PORT_OPTION, ROBOT_OPTIONS

if TYPE_CHECKING:
    from imitation_ros.hardware.dynamixel.bus import Bus
    from imitation_ros.hardware.dynamixel.encoders import Encoders
    from imitation_ros.hardware.unitree.address import Address
    from imitation_ros.robot.humanoid import Robot

_OPTIONS = (PORT_OPTION, *ADDRESS_OPTIONS, *ROBOT_OPTIONS)
configure = partial(add_options, options=_OPTIONS)


def located(args: Namespace) -> tuple["Robot", "Address | None"]:
    """The robot and, if it has Unitree's link, where it is. Raises InputError."""
    from imitation_ros.robot.description import load_robot

    values = option_values(args, _OPTIONS)
    robot = load_robot(values["robot"])
    return robot, unitree_address(values, robot)


def connection(args: Namespace, robot: "Robot") -> tuple["Encoders", Callable[[int], "Bus"]]:
    """The robot's encoders, and a function that opens its bus at a baud rate. Raises InputError."""
    from imitation_ros.hardware.dynamixel.bus import Bus
    from imitation_ros.hardware.dynamixel.encoders import Encoders
    from imitation_ros.hardware.dynamixel.port import open_port

    values = option_values(args, _OPTIONS)
    encoders = Encoders(robot, values["calibration"])
    if not values["port"]:
        raise InputError("give the robot's --port, such as /dev/ttyUSB0")
    return encoders, lambda baud: Bus(open_port(values["port"], baud), baud)
