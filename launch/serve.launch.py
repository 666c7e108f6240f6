"""Play motions on request. The arguments are the options of `imitate serve`; `--show-args` lists them."""

from imitation_ros.nodes.bringup.launching import launch_description
from imitation_ros.nodes.bringup.serve_graph import FOLDER, SERVE_OPTIONS, serve_graph
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    """The same graph as `imitate serve` starts."""
    return launch_description((FOLDER, *SERVE_OPTIONS), serve_graph)
