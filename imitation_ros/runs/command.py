"""The shell command that repeats a run."""

import shlex
from typing import Any

from imitation_ros.resources import shipped_robots
from imitation_ros.robot.description import load_robot
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import PARAMETERS, ROBOT

# The options that say where a physical robot is.
WHERE_OPTIONS = ("port", "baud", "controllers", "calibration", "machine", "peer", "namespace")
_INCIDENTAL = ("clip", "out", "overwrite", "resume", "realtime", "rviz", "record")
_UNSAID = {"machine": "both", "baud": 115_200, "backend": "sim"}  # defaults that would only be noise


def _robot_of(run: RunFolder) -> str:
    """What `--robot` takes for it. A user's file may have changed, so the run's own copy stands in."""
    name = run.manifest["settings"].get("robot", "")
    ships = name in shipped_robots() and load_robot(name).fingerprint == run.robot().fingerprint
    return str(name if ships else run.path.resolve() / ROBOT)


def learn_command(run: RunFolder, **changes: Any) -> str:
    """`imitate learn` with the run's settings, and `changes` to them, into a new folder."""
    settings = {"flawed": 0, **run.manifest["settings"], "robot": _robot_of(run)}
    if (copy := run.path.resolve() / PARAMETERS).is_file():
        settings["params"] = str(copy)
    settings |= changes
    words = ["imitate", "learn", str(settings.get("clip", ""))]
    for name, value in settings.items():
        if (value or name == "flawed") and name not in _INCIDENTAL and value != _UNSAID.get(name):
            flag = "--" + name.replace("_", "-")
            words += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    return shlex.join(words)


def resume_command(run: RunFolder, *more: str) -> str:
    """`imitate learn --resume`, with the options that say where a physical robot is."""
    settings, words = run.manifest["settings"], ["imitate", "learn", "--resume", str(run.path.resolve())]
    for name in WHERE_OPTIONS:
        if settings.get(name) and settings[name] != _UNSAID.get(name):
            words += [f"--{name}", str(settings[name])]
    return shlex.join([*words, *more])
