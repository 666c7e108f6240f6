"""Stop the robot now. Its servos hold their pose until it is armed again.

From another machine this takes a second or two. Ctrl-C in the run's own terminal is quicker.
"""

from argparse import Namespace

from imitation_ros.bringup.backend_graph import OPERATOR_OPTIONS, operator_graph
from imitation_ros.bringup.claim import stop_directly
from imitation_ros.bringup.options import option_values
from imitation_ros.commands import _operator
from imitation_ros.control.states import CONFIRMATIONS

configure = _operator.configure


def run(args: Namespace) -> int:
    """Try the quick way to a bridge on this machine, then the service."""
    values = option_values(args, OPERATOR_OPTIONS)
    if stop_directly(operator_graph("stop", values).namespace) and not values["peer"]:
        print(CONFIRMATIONS["stop"])
        return 0
    return _operator.call("stop", args)
