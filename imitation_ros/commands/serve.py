"""Keep one robot balancing, and play the motions in a folder whenever a ROS node asks for one by name.

A physical robot is armed once, by its operator. It serves until Ctrl-C.

examples:
  imitate serve show --namespace /op3
  imitate serve show --backend real --port /dev/ttyUSB0
  ros2 service call /op3/motions/play/wave std_srvs/srv/Trigger

It offers up to 200 runs and sequence files that lie directly in the folder at start-up, and names any that
this robot may not play. In a service's name, anything but ASCII letters and digits becomes _. The topic
motions/play takes the exact name, also of a motion that has no service of its own.

A request is rejected while another motion plays, if its name is not in the list, if the robot is disarmed or
has fallen, or if the robot fails the checks of `imitate play`. Nothing is queued. A motion is aborted if the
robot is stopped, falls or backs out. It plays to its end if its caller dies. If the server ends or hangs, a
physical robot comes to a stance and is disarmed. Whoever can reach the robot's topics can ask for a motion.
"""

from argparse import ArgumentParser, Namespace

from imitation_ros.nodes.bringup.serve_graph import FOLDER, SERVE_OPTIONS, serve_graph
from imitation_ros.nodes.bringup.supervisor import run_graph
from imitation_ros.options import add_options, given_options


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("folder", metavar="FOLDER", help=FOLDER.help)
    add_options(parser, SERVE_OPTIONS)


def run(args: Namespace) -> int:
    """Start a backend and the server."""
    return run_graph(serve_graph(given_options(args, (FOLDER, *SERVE_OPTIONS))))
