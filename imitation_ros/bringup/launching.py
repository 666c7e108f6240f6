"""A graph as a ROS 2 launch description. Only launch files import this, as only they have `launch`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from imitation_ros.bringup.graph import Graph, NodeSpec
from imitation_ros.bringup.options import Option
from imitation_ros.bringup.parameter_file import parameter_files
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

    return Node(
        package=node.package,
        executable=node.executable or f"{node.name}_node",
        namespace=graph.namespace,
        parameters=parameter_files(node, graph),
        arguments=list(node.arguments),
        remappings=list(node.remappings),
        additional_env=dict(graph.environment),
        output="screen",
        on_exit=on_exit,
    )


def launch_description(
    options: Sequence[Option], build: Callable[[Mapping[str, Any]], Graph]
) -> LaunchDescription:
    """An argument for each option, and the nodes of the graph that `build` makes of those given."""

    given: list[Option] = []

    def note_given(context: Any) -> None:
        """Runs before the arguments are declared, which fills in the defaults."""
        given[:] = [option for option in options if option.name in context.launch_configurations]

    def start(context: Any) -> list[Any]:
        graph = build({o.name: o.parse(context.launch_configurations[o.name]) for o in given})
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
    return LaunchDescription(
        [OpaqueFunction(function=note_given), *arguments, OpaqueFunction(function=start)]
    )
