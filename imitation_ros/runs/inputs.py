"""What a run reads, and must therefore never write over."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from imitation_ros.mocap.clip import ClipOptions, clip_files
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot


def input_files(options: Mapping[str, Any]) -> list[str | Path]:
    """The files and run folders that a run with these options of `imitate learn` reads."""
    beside = ClipOptions(**{name: options.get(name, "") for name in ("static", "asf", "names")})
    named = [options.get(name, "") for name in ("model", "experience", "from", "params", "calibration")]
    robot = load_robot(options.get("robot", DEFAULT_ROBOT))
    return [*clip_files(options.get("clip", ""), beside), *robot.files, *named]
