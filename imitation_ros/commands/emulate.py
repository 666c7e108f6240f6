"""Run a simulated robot behind its own link, on a pseudo-terminal or on loopback, until Ctrl-C.

It prints the options that reach it: --port, or for a G1 --interface and --domain.

examples:
  imitate emulate --listen 7600 --payload rarm_joint_4=0.8
  imitate emulate --fault corrupt=0.02 --fault unplug=2.5
  imitate emulate --robot op3 --specimen 1 --fault heat=4
  imitate emulate --robot g1 --domain 7 --fault builtin=0

faults of a share of all frames:  corrupt, drop; on a serial line split; on a HOAP-2 duplicate
faults after seconds of motion:   unplug, battery, jam, push; on a HOAP-2 freeze, stall;
                                  on a Dynamixel bus freeze, silent, error, heat, power, intruder;
                                  on a G1 error, heat, intruder, builtin, key
"""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from imitation_ros.errors import InputError
from imitation_ros.hardware.unitree.address import LOOPBACK
from imitation_ros.options import Option, add_options, option_values
from imitation_ros.runs.link_options import unitree_address
from imitation_ros.runs.options import ADDRESS_OPTIONS, ROBOT_OPTIONS

OPTIONS = (
    Option("payload", "", "mass added to the link that a joint moves", metavar="JOINT=KG", repeats=True),
    Option("fault", "", "a fault to inject; see below", metavar="KIND=NUMBER", repeats=True),
    Option("specimen", 0, "seed of the robot's flaws, 0 for none", metavar="N"),
    Option("seed", 0, "seed of the noise and the faults", metavar="N"),
    Option("baud", 0, "pass bytes no faster than a serial line of this rate", metavar="RATE"),
    Option("speed", 1.0, "the robot's clock over the wall clock, at most", metavar="FACTOR"),
    Option("patient", False, "let the robot's clock wait for a late bridge, on a busy machine"),
    Option("log", "", "a new CSV file for every target that reaches the servos", metavar="FILE"),
    *ROBOT_OPTIONS,
    *ADDRESS_OPTIONS,
)


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("--listen", type=int, metavar="PORT", help="a loopback TCP port; 0 for any free one")
    add_options(parser, OPTIONS)


def run(args: Namespace) -> int:
    """Serve bridges, one after another."""
    from imitation_ros.hardware.dynamixel.emulator import DynamixelEmulator
    from imitation_ros.hardware.dynamixel.encoders import Encoders
    from imitation_ros.hardware.emulator import Scenario
    from imitation_ros.hardware.faults import parse_faults
    from imitation_ros.hardware.hoap2.calibration import load_calibration
    from imitation_ros.hardware.hoap2.emulator import Hoap2Emulator
    from imitation_ros.hardware.lines import ListeningLine, TerminalLine
    from imitation_ros.robot.description import load_robot
    from imitation_ros.robot.payloads import parse_payloads

    values, say = option_values(args, OPTIONS), partial(print, flush=True)
    robot = load_robot(values["robot"])
    if robot.unitree:
        values["interface"] = values["interface"] or LOOPBACK
    if address := unitree_address(values, robot):
        from imitation_ros.hardware.unitree.emulator import UnitreeEmulator

        if args.listen is not None:
            raise InputError(f"{robot.name} takes no --listen; it is reached by --interface and --domain")
        kind: Any = UnitreeEmulator
    else:
        kind = DynamixelEmulator if robot.dynamixel else Hoap2Emulator
        calibration = (Encoders if robot.dynamixel else load_calibration)(robot, values["calibration"])
    faults = parse_faults(values["fault"], kind.FAULTS)
    payloads = parse_payloads(robot, values["payload"])
    if not values["speed"]:
        raise InputError("speed must be above 0")
    with ExitStack() as stack:
        if not address:
            line = TerminalLine() if args.listen is None else ListeningLine(args.listen)
            stack.enter_context(closing(line))
        log = stack.enter_context(Path(values["log"]).open("x", 1, "utf-8")) if values["log"] else None
        scenario = Scenario(payloads, faults, values["specimen"], values["seed"], values["baud"], say, log)
        emulator = kind(robot, address, scenario) if address else kind(calibration, scenario)
        if address:
            line = stack.enter_context(closing(emulator.line))
        say(f"an emulated {robot.name} is at {address or f'--port {line.url}'}")
        return emulator.run(line, values["speed"], values["patient"])
