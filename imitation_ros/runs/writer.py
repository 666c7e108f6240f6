"""Writing a run folder, so that a kill at any moment loses at most the trial under way."""

import fcntl
import math
import os
import platform
import shutil
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from importlib import metadata
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np

from imitation_ros.balance.limit import decoded
from imitation_ros.balance.targets import Targets
from imitation_ros.balance.tempo import stretches
from imitation_ros.control.states import State
from imitation_ros.errors import InputError
from imitation_ros.imitation.coach import Judged, Outcome, best_of
from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import FIGURES
from imitation_ros.outputs import writing_to
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Readings
from imitation_ros.runs import layout
from imitation_ros.runs.clearance import Clearance
from imitation_ros.runs.destination import require_free, staging
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.inputs import input_files, sources_hash
from imitation_ros.runs.manifest import Manifest, editing, enter, run_files
from imitation_ros.runs.motion_csv import write_motion
from imitation_ros.runs.robot_copy import copy_robot
from imitation_ros.runs.storage import write_arrays, write_csv, write_json

_PACKAGES = ("imitation_ros", "numpy", "scipy", "pybullet", "pin", "rclpy")
_MOST_OLDER = 8  # trials that an experience hands on from its own: the newest, and the newest gentle ones
_COLUMNS = ("trial", "kind", "fell", "accepted", "ending", "direction", "faults", "duration_s", "balanced_s",
            *FIGURES)  # fmt: skip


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


def _copy_inputs(settings: Mapping[str, Any], folder: Path) -> None:
    """Copy what resuming or playing the run will need again, since the originals may change."""
    for option, name in layout.COPIES.items():
        if settings.get(option):
            shutil.copyfile(settings[option], folder / name)
    for option, name in layout.EARLIER_TRIALS.items():
        if settings.get(option):
            (folder / name).mkdir()
            for number, trial in enumerate(_handed_on(RunFolder(settings[option]), option), 1):
                write_arrays(folder / name / layout.trial_name(number), trial.to_arrays())


def _handed_on(run: RunFolder, option: str) -> list[Trial]:
    """The trials that a new run takes from `run`, the oldest first.

    For `from`, they end with the accepted one. An `experience` includes that of `run` itself, with a
    `source` that is higher by 1, so that it adds up from run to run.
    """
    if option == "from":
        return run.trials()[: run.summary["best_trial"]]
    older = run.earlier_trials(option) if run.manifest.format > 1 and not run.rehearsed else []
    gentle = [trial for trial in older if trial.attempt.kind == "babbling"][-_MOST_OLDER // 2 :]
    kept = {id(trial) for trial in (*gentle, *older[-_MOST_OLDER // 2 :])}
    return [*(replace(t, source=t.source + 1) for t in older if id(t) in kept), *run.trials()]


def _row(number: int, judged: Judged) -> list[Any]:
    """A trial's cells under `_COLUMNS`."""
    trial, verdict = judged
    ending = "backed_out" if trial.backed_out and trial.ending == State.DONE else trial.ending
    words = int(trial.fell), int(verdict.accepted), ending, verdict.direction, verdict.text
    figures = trial.attempt.motion.duration, verdict.balanced_s, *map(verdict.figures.get, FIGURES)
    cells = ("" if figure is None or math.isnan(figure) else f"{figure:.3f}" for figure in figures)
    return [number, trial.attempt.kind, *words, *cells]


def _slowed(robot: Robot, targets: Targets) -> list[dict[str, Any]]:
    """The summary's entry for each stretch that is slower than was asked."""
    entries = []
    for stretch in stretches(targets):
        limit, joint = decoded(stretch.limit, robot.joints)
        figures = {name: round(getattr(stretch, name), 2) for name in ("start_s", "end_s", "factor")}
        entries.append(figures | {"limit": limit.name.lower(), "joint": joint})
    return entries


class RunWriter(RunFolder):
    """A run folder that this process alone may add to."""

    def __init__(self, path: str | Path) -> None:
        super().__init__(path)
        self._handle = _lock(self.path)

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
        require_free(path, settings, overwrite, input_files(settings))
        with writing_to(path):
            path.mkdir(parents=True, exist_ok=True)
        handle = _lock(path)
        try:
            with staging(path) as draft:
                Manifest(
                    format=layout.FORMAT,
                    settings=dict(settings), versions=_versions(), sources=sources_hash(settings), files=[],
                ).write(draft)  # fmt: skip
                copy_robot(robot, draft)
                _copy_inputs(settings, draft)
                write_arrays(draft / layout.TEACHER, teacher.to_arrays())
                write_arrays(draft / layout.REFERENCE, reference.to_arrays())
                with closing(cls(draft)) as empty:
                    empty.conclude([], Outcome.UNFINISHED)
                enter(draft, *layout.reserved_files(draft, dict(settings)))
        finally:
            os.close(handle)
        return cls(path)

    def amend(self, settings: Mapping[str, Any]) -> None:
        """Store the settings that a resumed run has changed."""
        with editing(self.path) as self.manifest:
            self.manifest.settings |= settings

    def record_link(self, link: Mapping[str, str]) -> None:
        """Store what identifies the physical robot, unless the run has that already."""
        with editing(self.path) as self.manifest:
            self.manifest.link = self.manifest.link or dict(link)

    def store_knowledge(self, knowledge: Knowledge) -> None:
        """Store the model behind the next trial."""
        enter(self.path, self.path / layout.KNOWLEDGE)
        write_arrays(self.path / layout.KNOWLEDGE, knowledge.to_arrays())

    def store_stance(self, readings: Readings) -> None:
        """Store what the robot sensed in its stance, by which a later run can recognise it."""
        enter(self.path, self.path / layout.STANCE)
        write_arrays(self.path / layout.STANCE, vars(readings))

    def add(self, number: int, trial: Trial) -> None:
        """Store a trial. The CSV files are for people. The `.npz` is what is read back, so it comes last."""
        enter(self.path, *(self.trial_path(number, end) for end in (".npz", "_commands.csv", "_sensors.csv")))
        self._write_commands(number, trial)
        self._write_sensors(number, trial)
        write_arrays(self.trial_path(number), trial.to_arrays())

    def complete(self, number: int, trial: Trial) -> None:
        """Write those CSV files of a stored trial that are missing or cut short."""
        for suffix, rows, write in (
            ("_commands.csv", trial.attempt.motion.times, self._write_commands),
            ("_sensors.csv", trial.readings.times, self._write_sensors),
        ):
            path = self.trial_path(number, suffix)
            if not path.exists() or path.read_bytes().count(b"\n") <= len(rows):
                write(number, trial)

    def _write_commands(self, number: int, trial: Trial) -> None:
        write_motion(self.trial_path(number, "_commands.csv"), self.robot(), trial.attempt.motion)

    def _write_sensors(self, number: int, trial: Trial) -> None:
        robot, readings = self.robot(), trial.readings
        sensed = [readings.times, readings.angles, readings.gyro, readings.acceleration, readings.pressures]
        inertial = [f"{sensor}_{axis}" for sensor in ("gyro", "acceleration") for axis in "xyz"]
        header = ["time", *robot.joints, *inertial, *robot.pad_names]
        if readings.has_torques:
            sensed.append(readings.torques)
            header += [f"{joint}_torque" for joint in robot.joints]
        rows = (map("{:.5f}".format, row) for row in np.column_stack(sensed).tolist())
        write_csv(self.trial_path(number, "_sensors.csv"), header, rows)

    def conclude(
        self, history: Sequence[Judged], outcome: Outcome, notes: Mapping[str, Any] | None = None
    ) -> None:
        """Update the table, the motion and, last, the summary from `history`.

        `notes` are further entries of the summary.
        """
        write_csv(self.path / layout.TABLE, _COLUMNS, starmap(_row, enumerate(history, 1)))
        best = best_of(history)
        success = bool(best and best[1].accepted)
        if best:
            name = layout.MOTION if success else layout.UNSAFE_MOTION
            enter(self.path, self.path / name)
            write_motion(self.path / name, self.robot(), best[0].attempt.motion)
        if success and self.path / layout.UNSAFE_MOTION in run_files(self.path):
            (self.path / layout.UNSAFE_MOTION).unlink(missing_ok=True)
        notes = {**({"rehearsed": True} if self.rehearsed else {}), **(notes or {})}
        self.summary = {
            "format": self.manifest.format,
            "success": success,
            "safe_to_play": Clearance.of({"success": success, **notes}, self.simulated).safe,
            "outcome": outcome.text(history),
            "outcome_code": outcome.name.lower(),
            "trials": len(history),
            "falls": sum(trial.fell for trial, _ in history),
            "backed_out": sum(trial.backed_out and not trial.fell for trial, _ in history),
            "best_trial": next((n for n, judged in enumerate(history, 1) if judged is best), None),
            "faults": [fault.text for fault in best[1].faults] if best else [],
            "trial_faults": [
                [{"code": f.cause.code, "text": f.text, "limb": f.limb} for f in verdict.faults]
                for _, verdict in history
            ],
            "left_out": list(history[-1][1].left_out) if history else [],
            "tempo": float(best[0].attempt.base.targets.tempo) if best else self.settings.get("tempo", 1.0),
            "slowed": _slowed(self.robot(), best[0].attempt.base.targets) if best else [],
            "duration_s": round(best[0].attempt.motion.duration, 2) if best else None,
            "figures": {name: round(value, 3) for name, value in best[1].figures.items()} if best else {},
            "fell_at": [
                {"trial": number, "time_s": round(verdict.balanced_s, 2), "direction": verdict.direction}
                for number, (trial, verdict) in enumerate(history, 1)
                if trial.fell
            ],
            "extra_mass_kg": {},
            **notes,
        }
        write_json(self.path / layout.SUMMARY, self.summary)
