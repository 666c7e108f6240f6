"""The functions at the top of the package. They need no ROS."""

import logging
from pathlib import Path
from typing import Any

from imitation_ros.errors import os_errors_as_input
from imitation_ros.mocap.clip import NO_OPTIONS, ClipOptions
from imitation_ros.report.closing import report_or_folder
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.in_process import train
from imitation_ros.runs.retargeting import KinematicReference, retarget_file


def learn(clip: str | Path | None = None, robot: str | Path | None = None, **options: Any) -> RunFolder:
    """Learn a motion in simulation, as `imitate learn` does, and return the run whether it learned or not.

    Its `summary["success"]` tells which, and `motion()` is the accepted motion. The lines that the command
    prints go to the logger `imitation_ros`, at the level INFO.

    Args:
        clip: A capture file. A run that is resumed, or that starts `from_` another, needs none.
        robot: The name of a robot that ships, or a YAML description. By default the HOAP-2.
        **options: Those of `imitate learn` that need no ROS, such as `start`, `end`, `out`, `seed`, `trials`
            and `experience`. `--from` is `from_`, and `payload` may be kilograms by joint name.

    Raises:
        InputError: A file or an option cannot be used.
    """
    path = train({"clip": clip, "robot": robot, **options})
    report_or_folder(path, logging.getLogger("imitation_ros").info)
    return RunFolder(path)


@os_errors_as_input()
def retarget_clip(
    clip: str | Path,
    robot: str | Path = DEFAULT_ROBOT,
    start: float | None = None,
    end: float | None = None,
    options: ClipOptions = NO_OPTIONS,
) -> KinematicReference:
    """A kinematic reference for a tracker, as from `imitate retarget`. It is not balanced.

    Args:
        clip: A capture file, or a video.
        robot: The name of a robot that ships, or a YAML description.
        start: The first second of the clip that is wanted.
        end: The last.
        options: What the file does not say.

    Raises:
        InputError: A file or an option cannot be used.
    """
    say = logging.getLogger("imitation_ros").info
    return retarget_file(str(clip), load_robot(str(robot)), (start, end), options, say)
