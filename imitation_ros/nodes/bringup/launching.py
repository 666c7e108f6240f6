"""A graph as a ROS 2 launch description. Only launch files import this, as only they have `launch`.

A launch file takes each option as `name:=value`, and refuses any other name. One that includes it may have
arguments of its own, and may pass those on under their own names.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, LogInfo, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node

from imitation_ros.errors import unknown_name
from imitation_ros.nodes.bringup.graph import Graph, NodeSpec
from imitation_ros.nodes.bringup.parameter_file import parameter_files
from imitation_ros.options import Option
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


def _arguments_of_includer() -> Sequence[tuple[Any, Any]]:
    """The names and values that are passed to the launch file being loaded, by `ros2 launch` or a parent.

    launch puts them into one scope with all of a parent's own arguments. Only the action that includes the
    file knows which were meant for it, and launch offers no way to that action but the call stack.
    """
    callers = (caller.frame.f_locals.get("self") for caller in inspect.stack(context=0))
    return next((c.launch_arguments for c in callers if isinstance(c, IncludeLaunchDescription)), ())


def _require_known(passed: Sequence[tuple[Any, Any]], names: Sequence[str], context: Any) -> None:
    """Raise InputError for an argument that would be ignored. A parent may pass on its own as they are."""

    def text(substitutions: Any) -> str:
        return perform_substitutions(context, normalize_to_list_of_substitutions(substitutions))

    for key, value in passed:
        parts = value if isinstance(value, list | tuple) else [value]
        forwarded = [text(part.variable_name) for part in parts if isinstance(part, LaunchConfiguration)]
        if text(key) not in (*names, *forwarded):
            raise unknown_name("launch argument", text(key), names)


def launch_description(
    options: Sequence[Option], build: Callable[[Mapping[str, Any]], Graph]
) -> LaunchDescription:
    """An argument for each option, and the nodes of the graph that `build` makes of those given."""
    passed, given = _arguments_of_includer(), list[Option]()

    def note_given(context: Any) -> None:
        """Runs before the arguments are declared, which fills in the defaults."""
        _require_known(passed, [option.name for option in options], context)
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
