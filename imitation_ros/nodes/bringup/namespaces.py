"""The ROS namespace of a robot for which the user has chosen none.

Without a peer, a robot's nodes cannot be reached from the network, and its name will do. With a peer they
share a network with other robots, perhaps of the same make, so the address of the robot's host is used.

A robot whose controllers already have its name, such as /op3, gets /op3/imitation. A second robot that would
get the same namespace on one machine is refused. A simulated run never commands a physical robot, even in its
namespace.
"""

import re
from collections.abc import Sequence
from ipaddress import ip_address

from imitation_ros.nodes.bringup.confinement import route

_LONGEST_NAME = 24
_ON_A_NETWORK = re.compile(r"/robot(_\d+){4}")
_SHARED_BY_ALL_MAKES = "/hoap2"  # the default of earlier releases, which programs may still give
_BESIDE_CONTROLLERS = "/imitation"


def ros_name(robot_name: str) -> str:
    """The name of a description, as one valid part of a namespace."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", robot_name).strip("_")
    return (name if name[:1].isalpha() else f"robot_{name}".rstrip("_"))[:_LONGEST_NAME]


def network_namespace(peers: Sequence[str], robot_is_here: bool) -> str:
    """The namespace of a robot on this machine, or else on the first remote peer. Empty if there is none.

    Both ends arrive at the same name, since the robot's host uses its own address on the route to its peer.
    """
    for ours, theirs in map(route, peers):
        if not ip_address(theirs).is_loopback:
            return "/robot_" + (ours if robot_is_here else theirs).replace(".", "_")
    return ""


def local_namespace(robot_name: str, controllers: str = "") -> str:
    """The namespace of a robot with no peer. It differs from that of its ros2_control `controllers`."""
    namespace = f"/{ros_name(robot_name)}"
    return namespace + _BESIDE_CONTROLLERS * (namespace == controllers)


def is_default(namespace: str, robot_name: str) -> bool:
    """Whether `namespace` is one of the defaults for a robot of that name."""
    own = local_namespace(robot_name)
    named = own, own + _BESIDE_CONTROLLERS, _SHARED_BY_ALL_MAKES
    return namespace in named or bool(_ON_A_NETWORK.fullmatch(namespace))
