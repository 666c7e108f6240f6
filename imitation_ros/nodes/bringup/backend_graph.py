"""The options that choose a backend, and the graph that joins it to the nodes that command it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from imitation_ros.errors import InputError
from imitation_ros.nodes.bringup.claim import Claim, local_backends
from imitation_ros.nodes.bringup.confinement import confined
from imitation_ros.nodes.bringup.graph import Graph, NodeSpec, node_spec, private_namespace
from imitation_ros.nodes.bringup.namespaces import is_default, local_namespace, network_namespace, ros_name
from imitation_ros.nodes.bringup.viewers import viewer_count, viewer_nodes
from imitation_ros.options import with_defaults
from imitation_ros.runs.link_options import unitree_address
from imitation_ros.runs.options import BACKEND_OPTIONS, BAUD_OPTION, radius_of

if TYPE_CHECKING:
    from imitation_ros.robot.humanoid import Robot

# The value of `--backend` that each node stands for.
BACKEND_OF = {
    "sim": "sim",
    "hoap2_bridge": "real",
    "dynamixel": "real",
    "unitree": "real",
    "ros2_control": "ros2_control",
}
_ONLY_FOR = {
    "payload": "sim",
    "specimen": "sim",
    "port": "real",
    "interface": "real",
    "domain": "real",
    "calibration": "real",
    "controllers": "ros2_control",
}


def peer_list(peers: str) -> list[str]:
    """The hosts in a value of `PEER_OPTION`."""
    return [host.strip() for host in peers.split(",") if host.strip()]


def node_environment(peers: str) -> dict[str, str]:
    """Variables for every node. ROS then listens and looks on this machine and toward `peers` alone."""
    return {"OPENBLAS_NUM_THREADS": "1", "PYTHONUNBUFFERED": "1"} | confined(peer_list(peers))


def _robot_namespace(values: Mapping[str, Any], robot: "Robot") -> str:
    elsewhere = values["machine"] == "workstation"
    if on_network := network_namespace(peer_list(values["peer"]), robot_is_here=not elsewhere):
        return on_network
    if elsewhere:  # With no peer its backend runs on this machine, and may have a peer of its own.
        for backend in local_backends():
            if backend.robot == ros_name(robot.name) and is_default(backend.namespace, backend.robot):
                return backend.namespace
    return local_namespace(robot.name, values["controllers"] and private_namespace(values["controllers"]))


def _namespace(values: Mapping[str, Any], robot: "Robot") -> str:
    if values["namespace"] or (values["backend"], values["machine"]) == ("sim", "both"):
        return private_namespace(values["namespace"])
    return _robot_namespace(values, robot) + "_sim" * (values["backend"] == "sim")


def _backend(values: Mapping[str, Any], robot: "Robot") -> list[NodeSpec]:
    """The backend's node, unless it runs on another machine."""
    from imitation_ros.hardware.dynamixel.encoders import Encoders
    from imitation_ros.hardware.hoap2.calibration import load_calibration, require_link
    from imitation_ros.robot.limits import unknown_in_words
    from imitation_ros.robot.payloads import parse_payloads
    from imitation_ros.robot.stored_urdf import require_nothing_ignored

    backend, elsewhere = values["backend"], values["machine"] == "workstation"
    for name, its_backend in _ONLY_FOR.items():
        if values[name] and backend != its_backend:
            raise InputError(f"--{name} is for the {its_backend} backend, and the backend is {backend}")
        if values[name] and elsewhere:
            raise InputError(f"the backend runs on the robot's machine, so give the {name} there")
    if values["radius"] and elsewhere:
        raise InputError("the backend runs on the robot's machine, so give the radius there")
    if values["radius"]:
        radius_of(values["radius"])
    if backend == "real":
        require_link(robot)
    if elsewhere:
        return []
    if backend == "sim":
        parse_payloads(robot, values["payload"])
        return [
            node_spec("sim", BACKEND_OPTIONS, {**values, "realtime": values["realtime"] or values["rviz"]})
        ]
    require_nothing_ignored(robot.source.xml, robot.path)
    if robot.unknown_limits:
        raise InputError(
            f"{robot.path} has only placeholders or guesses for {unknown_in_words(robot.unknown_limits)}; "
            "give the true ones under `limits` before it drives a physical robot"
        )
    if backend == "ros2_control":
        if not values["controllers"]:
            raise InputError("the ros2_control backend needs --controllers: their namespace, or / for none")
        own = {"controllers": private_namespace(values["controllers"]), "radius": values["radius"]}
        return [NodeSpec(backend, own)]
    if unitree_address(values, robot):
        return [node_spec("unitree", BACKEND_OPTIONS, values)]
    if not values["port"]:
        raise InputError(
            "the real backend needs a port: the robot's, or the one that `imitate emulate` prints"
        )
    if robot.dynamixel:
        if values["baud"] != BAUD_OPTION.default:
            raise InputError(
                "a Dynamixel bus runs at the `dynamixel.baud` of its description, so give no --baud"
            )
        Encoders(robot, values["calibration"])
        return [node_spec("dynamixel", BACKEND_OPTIONS, values)]
    if values["baud"] < int(BAUD_OPTION.default):
        raise InputError(f"the link needs {BAUD_OPTION.default} baud or more")
    load_calibration(robot, values["calibration"])
    return [node_spec("hoap2_bridge", BACKEND_OPTIONS, values)]


def backend_graph(given: Mapping[str, Any], commanders: Sequence[NodeSpec], leader: str = "") -> Graph:
    """The chosen backend and `commanders`, or those of them that run on this machine.

    Options of `BACKEND_OPTIONS` that are not `given` take their defaults.

    Raises:
        InputError: An option is wrong. No node has started by then.
    """
    from imitation_ros.robot.description import load_robot
    from imitation_ros.robot.standing import require_standing
    from imitation_ros.runs.tuning import default_file, read_tuning

    values = with_defaults(BACKEND_OPTIONS, given)
    robot = load_robot(values["robot"])
    namespace = _namespace(values, robot)
    read_tuning(values["params"], namespace, given.get("method", "default"))
    nodes = _backend(values, robot)
    require_standing(robot)
    if nodes:
        Claim(namespace).close()
    if values["machine"] == "robot":
        leader = ""
    else:
        nodes += commanders
    common: dict[str, Any] = {
        "robot": str(robot.path),
        "backend": values["backend"],
        "onlookers": viewer_count(values),
    }
    if values["use_sim_time"]:  # else a parameter file may set it
        common["use_sim_time"] = True
    nodes = [
        node if node.executable else replace(node, parameters={**node.parameters, **common}) for node in nodes
    ]
    nodes += viewer_nodes(values, robot, nodes)
    if values["backend"] != "sim" and os.isatty(0):
        nodes.append(NodeSpec("console", {"outlives_runs": values["machine"] != "both"}, essential=False))
    files = (default_file(), *([values["params"]] if values["params"] else []))
    return Graph(
        nodes, namespace, leader, files, node_environment(values["peer"]), values["backend"] != "sim"
    )
