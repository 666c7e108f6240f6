"""Reading a run folder. docs/formats.md describes its files."""

import csv
from functools import cached_property
from pathlib import Path
from typing import Any

from imitation_ros.errors import InputError
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Trial
from imitation_ros.robot.description import Robot, load_robot
from imitation_ros.robot.motion import Motion
from imitation_ros.runs.destination import MANIFEST
from imitation_ros.runs.files import read_arrays, read_json
from imitation_ros.runs.motion_csv import read_motion

FORMAT = 1
SUMMARY, TABLE = "summary.json", "trials.csv"
MOTION, UNSAFE_MOTION = "motion.csv", "best_attempt_NOT_SAFE_TO_PLAY.csv"
TEACHER, REFERENCE, KNOWLEDGE = "teacher.npz", "reference.npz", "knowledge.npz"
ROBOT, TRIALS = "robot.yaml", "trials"


class RunFolder:
    """A run, finished or not.

    Attributes:
        manifest: `format`, the `settings` that made the run, and the `versions` of what ran it.
    """

    def __init__(self, path: str | Path) -> None:
        """Raises InputError if `path` is no run folder, or one from a later release."""
        self.path = Path(path)
        if not (self.path / MANIFEST).is_file():
            raise InputError(f"{path} is not a run folder: it has no {MANIFEST}")
        self.manifest = read_json(self.path / MANIFEST)
        if (found := self.manifest.get("format")) != FORMAT:
            raise InputError(f"{path} has format {found}, and this release reads format {FORMAT}")

    @cached_property
    def summary(self) -> dict[str, Any]:
        """`success`, `trials`, `falls`, `outcome` and more."""
        return read_json(self.path / SUMMARY)

    def table(self) -> list[dict[str, str]]:
        """The rows of `trials.csv`."""
        with (self.path / TABLE).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def robot(self) -> Robot:
        """The robot as it was described when the run was made."""
        return load_robot(self.path / ROBOT)

    def teacher(self) -> Teacher:
        """What was imitated."""
        return Teacher.from_arrays(read_arrays(self.path / TEACHER))

    def reference(self) -> Reference:
        """What retargeting made of the teacher."""
        return Reference.from_arrays(read_arrays(self.path / REFERENCE))

    def trial_path(self, number: int, suffix: str = ".npz") -> Path:
        """A file of trial `number`, counted from 1."""
        return self.path / TRIALS / f"{number:03}{suffix}"

    def trial(self, number: int) -> Trial:
        """Trial `number`, counted from 1. Raises InputError."""
        return Trial.from_arrays(read_arrays(self.trial_path(number)))

    def trials(self) -> list[Trial]:
        """Every finished trial, in order."""
        count = len(list((self.path / TRIALS).glob("[0-9]*.npz")))
        return [self.trial(number) for number in range(1, count + 1)]

    def motion(self) -> Motion:
        """The accepted motion. Raises InputError if there is none."""
        if not self.summary["success"]:
            raise InputError(f"{self.path} has no motion that is safe to play: {self.summary['outcome']}")
        return read_motion(self.path / MOTION, self.robot())
