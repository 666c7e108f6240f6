"""Run a simulated robot behind its own link, on a pseudo-terminal or on loopback, until Ctrl-C.

It prints the options that reach it: --port, or for a G1 --interface and --domain.

examples:
  imitate emulate --listen 7600 --payload rarm_joint_4=0.8
  imitate emulate --fault corrupt=0.02 --fault unplug=2.5
  imitate emulate --robot op3 --specimen 1 --fault heat=4
  imitate emulate --robot g1 --domain 7 --fault builtin=0

faults that spoil a share of all frames, as KIND=SHARE:
  corrupt, drop  on every link
  split          on a serial line
  duplicate      on a HOAP-2

faults that begin after so many seconds of motion and last for 3 s, as KIND=SECONDS:
  unplug, battery  the cable is out; the battery is low
  jam              the servos ignore their targets
  push             about a third of the robot's weight pushes its torso, for 0.3 s only
  freeze           HOAP-2, Dynamixel: the inertial unit's readings stand still
  stall            HOAP-2: a board does not answer
  silent, power    Dynamixel: a servo does not answer; the reset button cuts the servos' power
  error, heat      Dynamixel, G1: a knee reports a hardware error; it is too hot
  intruder         Dynamixel, G1: another program commands the motors
  builtin, key     G1: the built-in controller runs, from the start if SECONDS is 0; select is pressed

An emulated OP3 or G1 has an operator, who sets it down once it is armed and still, and picks it up after a
fall. The G1 starts on its hoist. What was accepted on its emulator does not play on a physical G1.

Unitree's own simulator, simulate_python of unitree_mujoco, can take this command's place. Set ROBOT = "g1"
and SIMULATE_DT = 0.002 in its config.py, reach it by --interface lo --domain 1, and hold the robot upright
until it is in its stance. It has no motion switcher and no battery. Its robot falls when a command ends,
since it applies the gains only when a command arrives.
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
