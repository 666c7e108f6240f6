"""The shell command that repeats a run."""

import shlex
from collections.abc import Mapping
from typing import Any

from imitation_ros.resources import shipped_robots
from imitation_ros.robot.comparison import difference
from imitation_ros.robot.description import load_robot
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import COPIES, ROBOT
from imitation_ros.runs.options import WHERE_OPTIONS

_INCIDENTAL = ("clip", "out", "overwrite", "resume", "realtime", "rviz", "record", "rehearsed")
_DEFAULTS = {
    "machine": "both",
    "baud": 115_200,
    "backend": "sim",
    "tempo": 1.0,
    "method": "default",
}  # defaults that are left out of the command


def _flags(settings: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in settings.items():
        if (value or name == "flawed") and name not in _INCIDENTAL and value != _DEFAULTS.get(name):
            flag = "--" + name.replace("_", "-")
            given = [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
            words += [flag] if value is True else given
    return words


def _robot_of(run: RunFolder) -> str:
    """What `--robot` takes for it. A user's file may have changed, so the run's own copy stands in."""
    name = run.settings.get("robot", "")
    ships = name in shipped_robots() and not difference(load_robot(name), run.robot())
    return str(name if ships else run.path.resolve() / ROBOT)


def learn_command(run: RunFolder, **changes: Any) -> str:
    """`imitate learn` with the run's settings, and `changes` to them, into a new folder."""
    settings = {"flawed": 0, **run.settings, "robot": _robot_of(run)}
    settings |= {option: run.copy_of(option) for option in COPIES} | changes
    if settings.get("method") == "paper":  # which takes no prior
        settings["prior"] = ""
    return shlex.join(["imitate", "learn", str(settings.get("clip", "")), *_flags(settings)])


def repeat_command(run: RunFolder) -> str:
    """The command that makes the run again."""
    return shlex.join(["imitate", "join", run.settings["clip"]]) if run.rehearsed else learn_command(run)


def resume_command(run: RunFolder, *more: str) -> str:
    """`imitate learn --resume`, with the options that say where a physical robot is."""
    where = {name: run.settings.get(name) for name in WHERE_OPTIONS if name not in COPIES}
    return shlex.join(["imitate", "learn", "--resume", str(run.path.resolve()), *_flags(where), *more])


def own_link_flags(run: RunFolder) -> list[str]:
    """The options that say where the run's own robot is. Its calibration comes from the run."""
    return _flags(
        {name: run.settings.get(name) for name in ("backend", *WHERE_OPTIONS) if name not in COPIES}
    )


def link_flags(run: RunFolder, given: Mapping[str, Any] | None = None) -> list[str]:
    """The options `given` that say where a physical robot is. Without them, those with placeholders."""
    robot = run.robot()
    if given:
        where = {name: given.get(name) for name in ("robot", "backend", *WHERE_OPTIONS)}
    elif robot.unitree:
        where = {"backend": "real", "interface": "INTERFACE"}
    elif robot.dynamixel or robot.motor_counts:
        where = {"backend": "real", "port": "PORT"}
    else:
        where = {"backend": "ros2_control", "controllers": "NAMESPACE"}
    return _flags(where)


def transfer_command(run: RunFolder, given: Mapping[str, Any] | None = None) -> str:
    """`imitate learn --from`, which fits the run's motion to the physical robot of `link_flags`."""
    return shlex.join(["imitate", "learn", "--from", str(run.path.resolve()), *link_flags(run, given)])
