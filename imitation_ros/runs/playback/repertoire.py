"""The motions in a folder that `imitate serve` offers."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from imitation_ros.errors import InputError, os_errors_as_input
from imitation_ros.robot.comparison import difference
from imitation_ros.robot.description import load_robot
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import MANIFEST, MOTION, is_sequence
from imitation_ros.runs.permission import require_cleared
from imitation_ros.runs.rehearsal import kept_rehearsal
from imitation_ros.runs.sequence import Sequence

MOST_MOTIONS = 200


def require_servable(run: RunFolder, options: Mapping[str, Any]) -> None:
    """Raise InputError unless the robot that `options` locate may play `run`, and can give it up midway."""
    run.accepted_trial()
    if run.edited:
        raise InputError(f"{run.path / MOTION} has been edited, so it has no plan to cancel from")
    if options.get("backend", "sim") != "sim":
        require_cleared(run, options)


def _open(entry: Path, given: Mapping[str, Any], say: Callable[[str], None]) -> RunFolder:
    source = Sequence([entry]) if is_sequence(entry) else RunFolder(entry)
    if given.get("robot"):
        (source.basis if isinstance(source, Sequence) else source).require_robot(load_robot(given["robot"]))
    physical = given.get("backend", "sim") != "sim"
    run = kept_rehearsal(source, say, physical) if isinstance(source, Sequence) else source
    require_servable(run, given)
    return run


@os_errors_as_input()
def repertoire(folder: Path, given: Mapping[str, Any], say: Callable[[str], None]) -> dict[str, RunFolder]:
    """By name, the runs and the sequences that lie directly in `folder`. `say` is told of any that is unfit.

    Raises:
        InputError: There is none, or they are for several robots and the options `given` name none.
    """
    if not folder.is_dir() or (folder / MANIFEST).exists():
        raise InputError(f"{folder} must be a folder that holds runs or sequence files")
    visible = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    entries = [entry for entry in visible if (entry / MANIFEST).is_file() or is_sequence(entry)]
    if len(entries) > MOST_MOTIONS:
        raise InputError(f"{folder} holds {len(entries)} motions; the limit is {MOST_MOTIONS}")
    motions: dict[str, RunFolder] = {}
    for entry in entries:
        name = entry.stem if is_sequence(entry) else entry.name
        try:
            if name in motions or not name.isprintable():
                raise InputError("its name is taken, or is not plain text")
            motions[name] = _open(entry, given, say)
        except InputError as error:
            say(f"Not serving {entry.name!r}: {error}")
    if not motions:
        raise InputError(f"{folder} holds no run or sequence that this robot may play")
    first, *others = motions.values()
    for other in (run for run in others if difference(first.robot(), run.robot())):
        raise InputError(f"{first.path} and {other.path} are for different robots; give --robot")
    return motions
