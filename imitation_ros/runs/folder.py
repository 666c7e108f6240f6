"""Reading a run folder. docs/formats.md describes its files."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from imitation_ros.errors import InputError
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Trial
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Motion
from imitation_ros.robot.payloads import parse_payloads
from imitation_ros.runs.layout import (
    FORMAT,
    MANIFEST,
    MOTION,
    REFERENCE,
    ROBOT,
    SUMMARY,
    TABLE,
    TEACHER,
    TRIALS,
    trial_files,
)
from imitation_ros.runs.motion_csv import read_motion
from imitation_ros.runs.storage import read_arrays, read_json
from imitation_ros.tables import read_table
from imitation_ros.text import about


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
        if not isinstance(self.manifest.get("settings"), dict) and self.manifest.get("format") in (
            None,
            FORMAT,
        ):
            raise InputError(f"{path} is not a run folder: its {MANIFEST} is not ours")
        if (found := self.manifest.get("format")) != FORMAT:
            raise InputError(f"{path} has format {found}, and this release reads format {FORMAT}")

    @cached_property
    def summary(self) -> dict[str, Any]:
        """`success`, `trials`, `falls`, `outcome` and more."""
        return read_json(self.path / SUMMARY)

    @property
    def simulated(self) -> bool:
        """Whether its trials were made in our simulator."""
        return bool(self.manifest["settings"].get("backend", "sim") == "sim")

    @property
    def simulated_here(self) -> bool:
        """Whether that simulator was started with the run, whose settings then hold its load and flaws."""
        return self.simulated and self.manifest["settings"].get("machine") != "workstation"

    def table(self) -> list[dict[str, str]]:
        """The rows of `trials.csv`."""
        if not self.summary["trials"]:
            return []
        with about(self.path / TABLE):
            return [row for _, row in read_table(self.path / TABLE, ["trial"])]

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
        count = sum(path.suffix == ".npz" for path in trial_files(self.path))
        return [self.trial(number) for number in range(1, count + 1)]

    def motion(self) -> Motion:
        """The accepted motion. Raises InputError if there is none."""
        if not self.summary["success"]:
            raise InputError(f"{self.path} has no motion that is safe to play: {self.summary['outcome']}")
        motion = read_motion(self.path / MOTION, self.robot())
        accepted = self.trial(self.summary["best_trial"]).attempt.motion
        # The plan and the feedback are kept with the trial. They do not apply to an edited motion.csv.
        same = motion.angles.shape == accepted.angles.shape and np.allclose(
            motion.angles, accepted.angles, atol=1e-4
        )
        return motion.with_balance(accepted.balance_arrays()) if same else motion

    def payloads(self) -> dict[str, float]:
        """The load that it was learned with, in kilograms by joint: as simulated, or else as weighed."""
        robot, settings = self.robot(), self.manifest["settings"]
        if self.simulated_here:
            return {name: kg for name, kg in parse_payloads(robot, settings.get("payload", "")).items() if kg}
        weighed = {link: kg for link, kg in self.summary["extra_mass_kg"].items() if kg > 0}
        return {joint.name: weighed[joint.link] for joint in robot.urdf.joints if joint.link in weighed}

    @property
    def specimen(self) -> int:
        """The seed of the simulated robot's flaws; 0 if it had none, or was not simulated here."""
        return int(self.manifest["settings"].get("specimen", 0))

    def require_robot(self, robot: Robot) -> None:
        """Raise InputError unless the run was made on `robot`."""
        if (own := self.robot()).fingerprint != robot.fingerprint:
            raise InputError(f"{self.path} was made on another robot, {own.name}")
