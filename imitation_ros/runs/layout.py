"""The names of the files in a run folder. It imports no numpy, so that `imitate --help` stays instant."""

import re
from pathlib import Path

FORMAT = 1
MANIFEST, SUMMARY, TABLE = "run.json", "summary.json", "trials.csv"
MOTION, UNSAFE_MOTION = "motion.csv", "best_attempt_NOT_SAFE_TO_PLAY.csv"
TEACHER, REFERENCE, KNOWLEDGE = "teacher.npz", "reference.npz", "knowledge.npz"
ROBOT, URDF, MESHES, TRIALS = "robot.yaml", "robot.urdf", "robot_meshes", "trials"
PARAMETERS = "params.yaml"
REPORT, ANIMATION, RECORDING = "report.html", "animation.gif", "recording"

UNFINISHED = "it is not finished"  # the outcome of a run that has none yet
EXPORT_FORMATS = ("hoap", "tracker")
_STORED = (MANIFEST, SUMMARY, TABLE, MOTION, UNSAFE_MOTION, TEACHER, REFERENCE, KNOWLEDGE, ROBOT, URDF,
           PARAMETERS)  # fmt: skip
_OF_A_TRIAL = re.compile(r"\d{3,}(\.npz|_commands\.csv|_sensors\.csv)")
_OF_A_BAG = re.compile(rf"({RECORDING}(-\d+)?)/(metadata\.yaml|\1\.mcap)")


def trial_files(folder: Path) -> list[Path]:
    """The files of the trials of the run in `folder`."""
    return sorted(path for path in (folder / TRIALS).glob("*") if _OF_A_TRIAL.fullmatch(path.name))


def stored_files(folder: Path) -> list[Path]:
    """The files that make up the run in `folder`, the manifest first."""
    meshes = sorted((folder / MESHES).glob("[0-9][0-9][0-9].stl"))
    return [folder / name for name in _STORED if (folder / name).is_file()] + meshes + trial_files(folder)


def written_files(folder: Path) -> list[Path]:
    """`stored_files`, then what we made of the run: its report, animation and recordings."""
    bags = (p for p in folder.glob(f"{RECORDING}*/*") if _OF_A_BAG.fullmatch(f"{p.parent.name}/{p.name}"))
    views = [path for path in (folder / REPORT, folder / ANIMATION, *bags) if path.is_file()]
    return stored_files(folder) + views
