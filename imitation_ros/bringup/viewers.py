"""The nodes that only watch a run: the displays and the recorder."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from imitation_ros.bringup.graph import NodeSpec
from imitation_ros.bringup.options import Option, Value
from imitation_ros.resources import share_path

if TYPE_CHECKING:
    from imitation_ros.robot.description import Robot

VIEWER_OPTIONS = (
    Option("rviz", False, "watch in rviz2; the simulator then runs in real time"),
    Option("record", False, "write the topics to a rosbag2 (MCAP): in the run folder, or else in runs/"),
)
_OWN_TF = (("/tf", "tf"), ("/tf_static", "tf_static"))  # so that two runs never share a tree of frames
_TF_HZ = 100.0  # above the rate of the samples, so that robot_state_publisher drops none


def displays(robot: "Robot", remappings: tuple[tuple[str, str], ...] = ()) -> list[NodeSpec]:
    """Our display node, which gets `remappings`, robot_state_publisher and rviz2. The run outlives each."""
    description: dict[str, Value] = {
        "robot_description": robot.urdf.with_absolute_meshes("file://"),
        "publish_frequency": _TF_HZ,
    }
    publisher, layout = "robot_state_publisher", ("-d", str(share_path("config", "imitate.rviz")))
    return [
        NodeSpec("display", {"robot": str(robot.path)}, remappings=remappings, essential=False),
        NodeSpec(publisher, description, publisher, publisher, remappings=_OWN_TF, essential=False),
        NodeSpec("rviz2", {}, "rviz2", "rviz2", layout, _OWN_TF, essential=False),
    ]


def viewer_nodes(values: Mapping[str, Any], robot: "Robot", watched: Sequence[NodeSpec]) -> list[NodeSpec]:
    """The nodes that `VIEWER_OPTIONS` ask for, beside the `watched` ones, whose remappings they follow."""
    remappings = tuple(remapping for node in watched for remapping in node.remappings)
    parameters = {"into_run": any(node.name == "coach" for node in watched)}
    recorder = NodeSpec("recorder", parameters, remappings=remappings)
    return [
        *(displays(robot, remappings) if values["rviz"] else []),
        *([recorder] if values["record"] else []),
    ]


def viewer_count(values: Mapping[str, Any]) -> int:
    """How many of those nodes listen to `joint_trajectory`, which each does once it is ready."""
    return sum(values[option.name] for option in VIEWER_OPTIONS)
