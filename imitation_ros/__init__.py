"""Teach a humanoid a human's motion from motion capture, without falling.

`api` defines the names that are exported here. Each package imports only from those above it in this table,
and from the small modules beside this one:

    learning, gpcca  Mixtures, belief propagation, the two-link arm and GPCCA, with no robot.
    mocap            From any capture, video or live stream to a human motion.
    robot            Descriptions, kinematics and tables of angles; the tasks and limits on one pose.
    retarget         From a human pose to a posture, and from a clip to a kinematic reference.
    balance          Plans and the pendulum; the tasks on a whole trajectory; the trajectory solver and the
                     solvers of one cycle.
    control          The loop, with its estimator, balancer, guards, arming and stops; the live mirror.
    sim, hardware    The devices of that loop.
    imitation        Identifying, planning and judging. It imports neither `sim` nor `hardware`.
                     `imitation.course.Course` runs the whole course of trials.
    runs, report     Making, playing, exporting and showing run folders.
    nodes, commands  The ROS nodes with their graphs, and the command line. No package above imports ROS.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from imitation_ros.api import (
        Exported,
        InputError,
        Item,
        Outcome,
        Played,
        RunFolder,
        RunResult,
        export,
        join,
        learn,
        load_clip,
        play,
        retarget_clip,
    )

__all__ = [
    "Exported",
    "InputError",
    "Item",
    "Outcome",
    "Played",
    "RunFolder",
    "RunResult",
    "export",
    "join",
    "learn",
    "load_clip",
    "play",
    "retarget_clip",
]


def __getattr__(name: str) -> Any:
    """These are imported on first use, so that `imitate --help` and every node start without them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from imitation_ros import api

    return getattr(api, name)
