"""Run the real backend alone, on the robot's machine, for runs started with --machine workstation.

examples:
  imitate bridge --port /dev/ttyUSB0 --calibration my_robot.yaml --peer 192.0.2.20

The workstation names this machine as its first --peer. Both then use a namespace made of this machine's
address, such as /robot_192_0_2_10. With `ros2 launch`, give backend:=real machine:=robot.

On one machine it needs no --peer. That keeps a G1's link up between runs, and with it the robot's remote.
"""

from argparse import Namespace
from functools import partial

from imitation_ros.nodes.bringup.backend_graph import backend_graph
from imitation_ros.nodes.bringup.supervisor import run_graph
from imitation_ros.options import add_options, option_values
from imitation_ros.runs.options import BACKEND_OPTIONS

_CHOSEN = ("port", "baud", "interface", "domain", "robot", "calibration", "peer", "namespace", "params")
OPTIONS = tuple(option for option in BACKEND_OPTIONS if option.name in _CHOSEN)
configure = partial(add_options, options=OPTIONS)


def run(args: Namespace) -> int:
    """Serve until Ctrl-C."""
    graph = backend_graph(option_values(args, OPTIONS) | {"backend": "real", "machine": "robot"}, [])
    print(f"starting the bridge in the namespace {graph.namespace}", flush=True)
    return run_graph(graph)
