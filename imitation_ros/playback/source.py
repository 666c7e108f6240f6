"""What `imitate play` is given, as a motion that a backend takes."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

import numpy as np

from imitation_ros.errors import InputError
from imitation_ros.hardware.hoap2.encoders import Encoders
from imitation_ros.hardware.hoap2.vendor_file import VendorFile, read_vendor_file
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import SAMPLE_S, Motion, limit_speed, require_playable
from imitation_ros.runs.destination import holds_run
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import MOTION, TRIALS
from imitation_ros.runs.motion_csv import read_motion
from imitation_ros.tables import LARGEST_BYTES, is_header
from imitation_ros.text import about, require_file, stream_lines

_UNSAFE_MARK = "not_safe_to_play"
_TITLE_LINES = 1000  # within which a motion.csv has its header


def run_of(source: Path) -> RunFolder | None:
    """The run whose accepted motion `source` is, as a folder or as one of its files; None if of no run.

    Raises:
        InputError: `source` is a motion that its run did not accept.
    """
    if source.is_dir():
        return RunFolder(source)
    path = source.resolve()
    if _UNSAFE_MARK in f"{source.name} {path.name}".lower():
        raise InputError(f"{source} is not safe to play: its run did not accept it")
    if path.name == MOTION and holds_run(path.parent):
        return RunFolder(path.parent)
    if path.parent.name == TRIALS and holds_run(path.parents[1]):
        run = RunFolder(path.parents[1])
        if not (run.summary["success"] and path == run.trial_path(run.summary["trials"], "_commands.csv")):
            raise InputError(f"{source} is not safe to play: it is not of a trial that its run accepted")
        return run
    return None


def read_source(source: Path, robot: Robot) -> Motion | VendorFile:
    """Read an accepted run, a `motion.csv` or a vendor file, as it is. Raises InputError."""
    if run := run_of(source):
        if run.robot().fingerprint != robot.fingerprint:
            raise InputError(f"{source} was learned for another robot; add --robot {run.robot().path}")
        if source.is_dir() or source.resolve().name == MOTION:
            return run.motion()
    with about(source):
        require_file(source, LARGEST_BYTES)
        has_header = any(is_header(line, "time") for line in islice(stream_lines(source), _TITLE_LINES))
    return read_motion(source, robot) if has_header or not robot.motor_counts else read_vendor_file(source)


def to_playable(
    content: Motion | VendorFile, robot: Robot, pulse_factors: Mapping[str, float] | None = None
) -> tuple[Motion, int]:
    """What `read_source` gave, with a row every `SAMPLE_S`, and the number of its rows that were too fast.

    A vendor file's counts are read with `pulse_factors`, where these differ from the description's.

    Raises:
        InputError: It leaves a joint's range.
    """
    motion = content.motion(Encoders(robot, pulse_factors)) if isinstance(content, VendorFile) else content
    reach = np.diff(motion.times)[:, None] * robot.speed
    too_fast = int((np.abs(np.diff(motion.angles, axis=0)) > reach * 1.001).any(axis=1).sum())
    furthest = np.maximum(robot.lower - motion.angles, motion.angles - robot.upper).max(axis=1).argmax()
    # On its own first, since limiting the speed could hide a row that is out of range.
    require_playable(robot, Motion.of(motion.times[[furthest]], motion.angles[[furthest]]))
    limited = Motion.of(motion.times, limit_speed(robot, motion.times, motion.angles))
    require_playable(robot, limited)
    # Two rows at least, since a single one would be a live target.
    times = np.arange(max(np.ceil(motion.duration / SAMPLE_S - 1e-6), 1) + 1) * SAMPLE_S
    return Motion.of(times, limited.at(times)).with_balance(motion.balance_arrays()), too_fast
