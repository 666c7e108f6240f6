"""The names of the files in a run folder. It imports no numpy, so that `imitate --help` stays instant."""

import re
from pathlib import Path

FORMAT = 4
MANIFEST, SUMMARY, TABLE = "run.json", "summary.json", "trials.csv"
MOTION, UNSAFE_MOTION = "motion.csv", "best_attempt_NOT_SAFE_TO_PLAY.csv"
TEACHER, REFERENCE, KNOWLEDGE = "teacher.npz", "reference.npz", "knowledge.npz"
ROBOT, URDF, MESHES, TRIALS = "robot.yaml", "robot.urdf", "robot_meshes", "trials"
REPORT, ANIMATION, RECORDING = "report.html", "animation.gif", "recording"
SEQUENCE, STANCE = "sequence.yaml", "stance.npz"
# By option, the run's copy of the file that it names.
COPIES = {"params": "params.yaml", "calibration": "robot_calibration.yaml"}
# Those that an older run's copy may name, and that no node has any more.
RETIRED_PARAMETERS = ("tipping_deviation", "lean_change_deviation", "learn_steps")
# By option, the folder with the run's copies of the trials of the run that it names.
EARLIER_TRIALS = {"from": "trials_from", "experience": "trials_experience"}

EXPORT_FORMATS = ("hoap", "tracker")
_FIXED_NAMES = (MANIFEST, SUMMARY, TABLE, MOTION, UNSAFE_MOTION, TEACHER, REFERENCE, KNOWLEDGE, ROBOT, URDF,
                 REPORT, STANCE)  # fmt: skip
_TRIAL_FILE = re.compile(r"\d{3,}(\.npz|_commands\.csv|_sensors\.csv)")
_BAG_FILE = re.compile(rf"({RECORDING}(-\d+)?)/(metadata\.yaml|\1\.mcap)")


def is_sequence(path: str | Path) -> bool:
    """Whether `path` is meant as a sequence file."""
    return Path(path).suffix.lower() in (".yaml", ".yml") and not Path(path).is_dir()


def trial_name(number: int, suffix: str = ".npz") -> str:
    """The name of a file of trial `number`, counted from 1."""
    return f"{number:03}{suffix}"


def trial_files(folder: Path) -> list[Path]:
    """The files of the trials that `folder` holds."""
    return sorted(path for path in folder.glob("*") if _TRIAL_FILE.fullmatch(path.name))


def reserved_files(folder: Path, settings: dict[str, object]) -> list[Path]:
    """The files in `folder` whose names a run with these `settings` writes to, the manifest first."""
    named = [*_FIXED_NAMES, *(name for option, name in COPIES.items() if settings.get(option))]
    named += [SEQUENCE] * bool(settings.get("rehearsed"))
    tables = [TRIALS, *(name for option, name in EARLIER_TRIALS.items() if settings.get(option))]
    return [
        *(folder / name for name in named if (folder / name).is_file()),
        *sorted((folder / MESHES).glob("[0-9][0-9][0-9].stl")),
        *(path for name in tables for path in trial_files(folder / name)),
    ]


def recordings(folder: Path) -> list[Path]:
    """The files of the bags in `folder`."""
    return [p for p in folder.glob(f"{RECORDING}*/*") if _BAG_FILE.fullmatch(f"{p.parent.name}/{p.name}")]
