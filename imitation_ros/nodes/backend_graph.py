"""The options that choose a backend, and the graph that joins it to the nodes that command it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from imitation_ros.errors import InputError
from imitation_ros.nodes.graph import Graph, NodeSpec, Option, environment, node_spec, private_namespace
from imitation_ros.resources import share_path

BACKEND_OPTIONS = (
    Option("backend", "sim", "what executes the motion", choices=("sim", "real")),
    Option("robot", "hoap2", "a robot that ships, or a robot's YAML description", metavar="FILE"),
    Option("payload", "", "simulator only: mass added to the link that a joint moves", ("sim",),
           metavar="JOINT=KG", repeats=True),
    Option("seed", 0, "seed of the sensor noise and of the learner's choices", ("sim", "coach", "forward_model", "planner"),
           metavar="N"),
    Option("realtime", False, "simulate at a speed that can be watched", ("sim",)),
    Option("namespace", "", "the ROS namespace of the nodes (default: one that no other run has)"),
    Option("params", "", "a ROS parameter file, read after config/imitate.yaml", metavar="FILE"),
)  # fmt: skip


def backend_graph(values: Mapping[str, Any], commanders: Sequence[NodeSpec], leader: str = "") -> Graph:
    """The chosen backend and `commanders`, each told the robot. Raises InputError before any node starts."""
    from imitation_ros.robot.description import load_robot
    from imitation_ros.sim.payloads import parse_payloads

    robot = load_robot(values["robot"])
    parse_payloads(robot, values["payload"])
    if values["backend"] != "sim":
        raise InputError("only the sim backend exists")
    nodes = [node_spec("sim", BACKEND_OPTIONS, values), *commanders]
    nodes = [
        node if node.executable else replace(node, parameters={**node.parameters, "robot": str(robot.path)})
        for node in nodes
    ]
    files = (str(share_path("config", "imitate.yaml")), *([values["params"]] if values["params"] else []))
    return Graph(nodes, private_namespace(values["namespace"]), leader, files, environment())
