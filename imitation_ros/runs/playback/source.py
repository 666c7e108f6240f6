"""What `imitate play` is given, whether a physical robot may play it, and the motion that a backend takes."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from imitation_ros.balance.plan import with_balance
from imitation_ros.errors import InputError
from imitation_ros.hardware.hoap2.encoders import Encoders
from imitation_ros.hardware.hoap2.vendor_file import VendorFile, read_vendor_file
from imitation_ros.imitation.coach import CoachSettings
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.limiter import limit_speed
from imitation_ros.robot.motion import SAMPLE_S, Motion, require_playable
from imitation_ros.robot.specimen import Specimen
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import MOTION, TRIALS
from imitation_ros.runs.manifest import holds_run
from imitation_ros.runs.motion_csv import read_motion
from imitation_ros.runs.permission import require_cleared
from imitation_ros.runs.playback.export import needs_its_run
from imitation_ros.runs.tracker_file import is_tracker_row
from imitation_ros.sim.replays import rehearse
from imitation_ros.tables import LARGEST_BYTES, is_header
from imitation_ros.text import about, require_file, stream_lines

_UNSAFE_MARK = "not_safe_to_play"
_TITLE_LINES = 1000  # a motion.csv has its header within this many lines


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
        accepted = run.summary["success"] and run.trial_path(run.summary["best_trial"], "_commands.csv")
        if not (path == accepted and run.is_accepted(read_motion(path, run.robot()))):
            raise InputError(f"{source} is not safe to play: it is not of a trial that its run accepted")
        return run
    return None


def read_source(source: Path, robot: Robot) -> Motion | VendorFile:
    """Read an accepted run, a `motion.csv` or a vendor file, as it is. Raises InputError."""
    if run := run_of(source):
        run.require_robot(robot)
        return run.accepted_trial().attempt.motion if _is_trial_table(source) else run.motion()
    with about(source):
        require_file(source, LARGEST_BYTES)
        if any(is_tracker_row(line) for _, line in islice(stream_lines(source), 1)):
            raise InputError(
                "it is a kinematic reference for a tracker, which no robot may play; "
                "learn its clip with `imitate learn`, and play that run's folder"
            )
        has_header = any(is_header(line, "time") for line in islice(stream_lines(source), _TITLE_LINES))
    return read_motion(source, robot) if has_header or not robot.motor_counts else read_vendor_file(source)


def _is_trial_table(source: Path) -> bool:
    return source.is_file() and source.resolve().name != MOTION


def require_safe(source: Path, content: Motion | VendorFile, options: Mapping[str, Any]) -> None:
    """Raise InputError unless the physical robot that `options` locate may play what `read_source` gave.

    A table of angles that no run made has yet to pass `require_robust`.
    """
    if run := run_of(source):
        require_cleared(run, options)
    elif np.isfinite(content.teacher_times).any() if isinstance(content, Motion) else needs_its_run(content):
        raise InputError(
            f"{source} is not safe to play on a physical robot: outside its run it has no verdict, "
            "no feedback and no load to check. Play the run's folder, or fit that to this robot first: "
            "imitate learn --from RUN"
        )


def require_robust(source: Path, robot: Robot, motion: Motion) -> None:
    """Raise InputError unless a motion that no run made holds on every flawed specimen, as a run must."""
    count = CoachSettings.flawed
    if (held := rehearse(robot, count, motion, Specimen.described(robot))) < count:
        raise InputError(
            f"{source} is not safe to play on a physical robot: "
            f"it holds on {held} of {count} flawed specimens"
        )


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
    balance = motion.balance_arrays() | {"resumes": np.ones(())} if motion.balance_arrays() else {}
    return with_balance(Motion.of(times, limited.at(times)), balance), too_fast
