"""A graph as a ROS 2 launch description. Only launch files import this, as only they have `launch`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from imitation_ros.bringup.graph import Graph, NodeSpec, Option
from launch import LaunchDescription


def _action(node: NodeSpec, graph: Graph) -> Node:
    def on_exit(event: Any, context: Any) -> list[Any]:
        if context.is_shutdown or not node.essential:
            return []
        if (node.name, event.returncode) != (graph.leader, 0):
            # Raising is the one way to give `ros2 launch` a failing exit status.
            raise RuntimeError(
                f"the {node.name} node ended with status {event.returncode}, which ends the run"
            )
        return [Shutdown(reason=f"the {node.name} node has finished")]

    parameters = {
        name: ParameterValue(value, value_type=type(value)) for name, value in node.parameters.items()
    }
    return Node(
        package=node.package,
        executable=node.executable or f"{node.name}_node",
        namespace=graph.namespace,
        parameters=[*graph.parameter_files, *([parameters] if parameters else [])],
        arguments=list(node.arguments),
        remappings=list(node.remappings),
        additional_env=dict(graph.environment),
        output="screen",
        on_exit=on_exit,
    )


def launch_description(
    options: Sequence[Option], build: Callable[[Mapping[str, Any]], Graph]
) -> LaunchDescription:
    """An argument for each option, and the nodes of the graph that `build` makes from their values."""

    def start(context: Any) -> list[Any]:
        graph = build({o.name: o.parse(context.launch_configurations[o.name]) for o in options})
        return [LogInfo(msg=f"namespace: {graph.namespace}"), *(_action(node, graph) for node in graph.nodes)]

    arguments = [
        DeclareLaunchArgument(
            option.name,
            default_value=str(option.default).lower()
            if isinstance(option.default, bool)
            else str(option.default),
            description=option.help,
            choices=option.choices or None,
        )
        for option in options
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
