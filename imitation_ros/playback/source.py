"""What `imitate play` is given, as a motion that a backend takes."""

from pathlib import Path

import numpy as np

from imitation_ros.errors import InputError
from imitation_ros.hardware.hoap2.encoders import Encoders
from imitation_ros.hardware.hoap2.vendor_file import read_vendor_file
from imitation_ros.mocap.formats.text import read_lines, require_file
from imitation_ros.robot.description import Robot
from imitation_ros.robot.motion import SAMPLE_S, Motion, limit_speed, require_playable
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.motion_csv import read_motion


def _read(source: Path, robot: Robot) -> Motion:
    if source.is_dir():
        run = RunFolder(source)
        if run.robot().fingerprint != robot.fingerprint:
            raise InputError(f"{source} was learned for another robot; add --robot {run.robot().path}")
        return run.motion()
    try:
        require_file(source)
        names_joints = any(
            robot.joints[0] in text.lower() and "time" in text.lower() for _, text in read_lines(source)[:5]
        )
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    if names_joints:
        return read_motion(source, robot)
    encoders = Encoders(robot)
    return read_vendor_file(source).motion(encoders)


def load_playable(source: Path, robot: Robot) -> tuple[Motion, int]:
    """Read an accepted run, a `motion.csv` or a vendor file.

    Returns:
        The motion with a row every `SAMPLE_S`, and the number of its own rows that were too fast.

    Raises:
        InputError: It cannot be read, was not accepted, or leaves a joint's range.
    """
    motion = _read(source, robot)
    reach = np.diff(motion.times)[:, None] * robot.speed
    too_fast = int((np.abs(np.diff(motion.angles, axis=0)) > reach * 1.001).any(axis=1).sum())
    furthest = np.maximum(robot.lower - motion.angles, motion.angles - robot.upper).max(axis=1).argmax()
    try:
        # On its own first, since limiting the speed could hide a row that is out of range.
        require_playable(robot, Motion.of(motion.times[[furthest]], motion.angles[[furthest]]))
        limited = Motion.of(motion.times, limit_speed(robot, motion.times, motion.angles))
        require_playable(robot, limited)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    # Two rows at least, since a single one would be a live target.
    times = np.arange(max(np.ceil(motion.duration / SAMPLE_S - 1e-6), 1) + 1) * SAMPLE_S
    return Motion.of(times, limited.at(times)), too_fast
