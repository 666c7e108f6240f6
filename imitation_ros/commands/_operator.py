"""What `imitate arm`, `imitate stop` and `imitate reset` share."""

from argparse import ArgumentParser, Namespace

from imitation_ros.bringup.backend_graph import OPERATOR_OPTIONS, operator_graph
from imitation_ros.bringup.options import add_options, option_values


def configure(parser: ArgumentParser) -> None:
    """Add the arguments that say where the robot is."""
    add_options(parser, OPERATOR_OPTIONS)


def call(service: str, args: Namespace) -> int:
    """Call the robot's service of that name."""
    from imitation_ros.bringup.supervisor import run_graph

    return run_graph(operator_graph(service, option_values(args, OPERATOR_OPTIONS)))
