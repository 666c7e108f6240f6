"""Run the robot's end of the link, on the computer that reaches its boards, until Ctrl-C.

imitation_ros/hardware/boards.py says what the boards' class must do. The relay is not hard real time.

examples:
  imitate relay my_boards:Boards --port /dev/ttyS0 --calibration my_robot.yaml
  imitate relay my_boards:Boards --listen 7600 --calibration my_robot.yaml
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from imitation_ros.options import add_options, option_values
from imitation_ros.runs.options import BAUD_OPTION, ROBOT_OPTIONS

OPTIONS = (BAUD_OPTION, *ROBOT_OPTIONS)


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("boards", metavar="MODULE:FACTORY", help="your driver of the vendor's interface")
    line = parser.add_mutually_exclusive_group(required=True)
    line.add_argument("--port", metavar="URL", help="the serial line to the bridge")
    line.add_argument("--listen", type=int, metavar="PORT", help="or a loopback TCP port, for an SSH tunnel")
    add_options(parser, OPTIONS)


def run(args: Namespace) -> int:
    """Serve bridges, one after another."""
    from imitation_ros.hardware.boards import load_boards
    from imitation_ros.hardware.hoap2.calibration import load_calibration
    from imitation_ros.hardware.hoap2.relay import Relay
    from imitation_ros.hardware.lines import ListeningLine, SerialLine
    from imitation_ros.robot.description import load_robot

    values = option_values(args, OPTIONS)
    calibration = load_calibration(load_robot(values["robot"]), values["calibration"])
    line = SerialLine(args.port, values["baud"]) if args.listen is None else ListeningLine(args.listen)
    with closing(line):
        relay = Relay(load_boards(args.boards), calibration)
        print(f"the relay is at --port {line.url}", flush=True)
        while True:
            line.write(relay.step(line.read()))
