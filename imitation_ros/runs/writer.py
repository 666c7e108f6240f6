"""Writing a run folder, so that a kill at any moment loses at most the trial under way."""

import csv
import fcntl
import math
import os
import platform
import secrets
import shutil
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from imitation_ros.errors import InputError
from imitation_ros.imitation.coach import Judged, merit
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import FIGURES
from imitation_ros.robot.description import Robot
from imitation_ros.runs import folder as names
from imitation_ros.runs.destination import MANIFEST, require_free
from imitation_ros.runs.files import replacing, write_arrays, write_json
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.motion_csv import write_motion

UNFINISHED = "it is not finished"
_PACKAGES = ("imitation_ros", "numpy", "scipy", "pybullet", "pin", "rclpy")


def _lock(path: Path) -> int:
    """Hold the folder until this process ends."""
    handle = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(handle)
        raise InputError(f"another run is writing to {path}") from None
    return handle


def _versions() -> dict[str, str]:
    found = {name: dist.version for name in _PACKAGES for dist in metadata.distributions(name=name)}
    return {"python": platform.python_version(), **found}


def _copy_robot(robot: Robot, path: Path) -> None:
    """Keep the description with the run. Meshes stay where they are, so their paths become absolute."""
    (path / "robot.urdf").write_text(robot.urdf.with_absolute_meshes(), encoding="utf-8")
    description = yaml.safe_load(robot.path.read_bytes()) | {"urdf": "robot.urdf"}
    (path / names.ROBOT).write_text(yaml.safe_dump(description, sort_keys=False), encoding="utf-8")


class RunWriter(RunFolder):
    """A run folder that this process alone may add to."""

    def __init__(self, path: str | Path) -> None:
        super().__init__(path)
        self._handle, self._robot = _lock(self.path), self.robot()

    def close(self) -> None:
        """Let another process have the folder."""
        os.close(self._handle)

    @classmethod
    def create(
        cls,
        path: Path,
        settings: Mapping[str, Any],
        robot: Robot,
        teacher: Teacher,
        reference: Reference,
        overwrite: bool = False,
    ) -> "RunWriter":
        """A new run, which appears whole or not at all. Raises InputError if `path` is taken."""
        require_free(path, overwrite)
        target = path.resolve()
        staging = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
        (staging / names.TRIALS).mkdir(parents=True)
        try:
            write_json(
                staging / MANIFEST, {"format": names.FORMAT, "settings": settings, "versions": _versions()}
            )
            _copy_robot(robot, staging)
            write_arrays(staging / names.TEACHER, teacher.to_arrays())
            write_arrays(staging / names.REFERENCE, reference.to_arrays())
            draft = cls(staging)
            draft.conclude([], UNFINISHED)
            draft.close()
            if overwrite and (target / MANIFEST).is_file():
                os.close(_lock(target))
                shutil.rmtree(target)
            staging.rename(target)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        return cls(path)

    def add(self, number: int, trial: Trial) -> None:
        """Store a trial. The `.npz` is what is read back; the CSV files are for people."""
        robot, readings = self._robot, trial.readings
        write_arrays(self.trial_path(number), trial.to_arrays())
        write_motion(self.trial_path(number, "_commands.csv"), robot, trial.attempt.motion)
        inertial = [f"{sensor}_{axis}" for sensor in ("gyro", "acceleration") for axis in "xyz"]
        with self.trial_path(number, "_sensors.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerow(
                ["time", *robot.joints, *inertial, *robot.pad_names]
            )
            np.savetxt(file, np.column_stack(list(vars(readings).values())), fmt="%.5f", delimiter=",")

    def conclude(
        self, history: Sequence[Judged], outcome: str, extra_masses: Mapping[str, float] | None = None
    ) -> None:
        """Bring the table, the motion and, last, the summary up to date with `history`."""
        self._write_table(history)
        success = bool(history) and history[-1][1].accepted
        wholes = [judged for judged in history if judged[0].attempt.kind != "babbling"]
        best = history[-1] if success else max(wholes, key=merit, default=None)
        if best:
            with replacing(self.path / (names.MOTION if success else names.UNSAFE_MOTION)) as partial:
                write_motion(partial, self._robot, best[0].attempt.motion)
        if success:
            (self.path / names.UNSAFE_MOTION).unlink(missing_ok=True)
        self.summary = {
            "format": names.FORMAT,
            "success": success,
            "safe_to_play": success,
            "outcome": outcome,
            "trials": len(history),
            "falls": sum(trial.fell for trial, _ in history),
            "best_trial": next((n for n, judged in enumerate(history, 1) if judged is best), None),
            "faults": list(best[1].faults) if best else [],
            "duration_s": round(best[0].attempt.motion.duration, 2) if best else None,
            "figures": {name: round(value, 3) for name, value in best[1].figures.items()} if best else {},
            "fell_at": [
                {"trial": number, "time_s": round(verdict.balanced_s, 2), "direction": verdict.direction}
                for number, (trial, verdict) in enumerate(history, 1)
                if trial.fell
            ],
            "extra_mass_kg": dict(extra_masses or {}),
        }
        write_json(self.path / names.SUMMARY, self.summary)

    def _write_table(self, history: Sequence[Judged]) -> None:
        with (
            replacing(self.path / names.TABLE) as partial,
            partial.open("w", newline="", encoding="utf-8") as file,
        ):
            rows = csv.writer(file, lineterminator="\n")
            words = ["trial", "kind", "fell", "accepted", "ending", "direction", "faults"]
            rows.writerow([*words, "duration_s", "balanced_s", *FIGURES])
            for number, (trial, verdict) in enumerate(history, 1):
                figures = [
                    trial.attempt.motion.duration,
                    verdict.balanced_s,
                    *map(verdict.figures.get, FIGURES),
                ]
                rows.writerow(
                    [number, trial.attempt.kind, int(trial.fell), int(verdict.accepted), trial.ending]
                    + [verdict.direction, "; ".join(verdict.faults)]
                    + ["" if value is None or math.isnan(value) else f"{value:.3f}" for value in figures]
                )
