"""Keep one robot balancing, and play the motions in a folder whenever a ROS node asks for one by name.

A physical robot is armed once, by its operator. It serves until Ctrl-C.

examples:
  imitate serve show --namespace /op3
  imitate serve show --backend real --port /dev/ttyUSB0
  ros2 service call /op3/motions/play/wave std_srvs/srv/Trigger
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
