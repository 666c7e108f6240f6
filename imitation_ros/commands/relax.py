"""Let a robot go limp. It collapses unless you hold it, or it hangs from a hoist.

Dynamixel servos lose their torque. A Unitree robot's built-in controller is released, and its motors damp.
No other command does that: each leaves the robot holding its pose. End any run first.
It asks before it acts. L2+R2 on a G1's remote releases the built-in controller too.

examples:
  imitate relax --robot op3 --port /dev/ttyUSB0
  imitate relax --robot g1 --interface enp3s0
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from typing import TYPE_CHECKING

from imitation_ros.commands import _link
from imitation_ros.errors import ImitationError, InputError

if TYPE_CHECKING:
    from imitation_ros.hardware.unitree.address import Address
    from imitation_ros.robot.humanoid import Robot


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    _link.configure(parser)
    parser.add_argument("--held", action="store_true", help="the robot is held or hoisted, so do not ask")


def _confirmed() -> bool:
    print("Hold the robot, then type `relax`: ", end="", flush=True)
    return sys.stdin.readline().strip().lower() == "relax"


def _require_held(args: Namespace) -> None:
    if not (args.held or (sys.stdin.isatty() and _confirmed())):
        raise InputError("nothing was changed; hold the robot, and type `relax` when asked or give --held")


def _relax_bus(args: Namespace, robot: "Robot") -> str:
    from imitation_ros.hardware.dynamixel.bus import finish
    from imitation_ros.hardware.dynamixel.chain import Chain

    encoders, open_bus = _link.connection(args, robot)
    with closing(open_bus(encoders.bus.baud)) as bus:
        _require_held(args)
        limp = finish(Chain(encoders, bus).relax())
    if not limp.all():
        raise ImitationError(f"{encoders.named(~limp)} has not confirmed it, and may be stiff or unpowered")
    return "every servo is limp"


def _relax_unitree(args: Namespace, robot: "Robot", address: "Address") -> str:
    from imitation_ros.hardware.unitree.network import Network
    from imitation_ros.hardware.unitree.relax import relax

    with closing(Network(address)) as network:
        _require_held(args)
        released = relax(robot, network)
    return f"the built-in controller ({released}) has let go, and " * bool(released) + "every motor damps"


def run(args: Namespace) -> int:
    """Exit status 0 if the robot is limp."""
    robot, address = _link.located(args)
    print(f"relaxed: {_relax_unitree(args, robot, address) if address else _relax_bus(args, robot)}")
    return 0
