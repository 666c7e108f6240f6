"""Reading a run folder. The docstring of the package `runs` specifies its files."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from imitation_ros.arrays import Array, named_under, prefixed
from imitation_ros.balance.plan import with_balance
from imitation_ros.errors import InputError, os_errors_as_input
from imitation_ros.imitation.coach import Outcome
from imitation_ros.imitation.faults import Cause, Fault
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Trial
from imitation_ros.robot.comparison import difference
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Motion, Readings
from imitation_ros.robot.payloads import parse_payloads
from imitation_ros.runs import layout
from imitation_ros.runs.clearance import Clearance
from imitation_ros.runs.layout import MANIFEST, MOTION, REFERENCE, ROBOT, SUMMARY, TABLE, TEACHER, TRIALS
from imitation_ros.runs.manifest import Manifest, run_files
from imitation_ros.runs.migration import faults_from, outcome_from
from imitation_ros.runs.motion_csv import read_motion
from imitation_ros.runs.results import Figures, RunResult
from imitation_ros.runs.storage import read_arrays, read_json
from imitation_ros.runs.stored_arrays import current_trajectory, current_trial, is_current_trial
from imitation_ros.tables import read_table
from imitation_ros.text import about

_ROUNDING = 1e-4  # radians and seconds, in a motion.csv that a spreadsheet has saved


def _count_trials(folder: Path) -> int:
    return sum(path.suffix == ".npz" for path in layout.trial_files(folder))


def _same_commands(first: Motion, second: Motion) -> bool:
    ours, theirs = (np.c_[motion.times, motion.angles] for motion in (first, second))
    return ours.shape == theirs.shape and bool(np.abs(ours - theirs).max() < _ROUNDING)


class RunFolder:
    """A run, finished or not."""

    def __init__(self, path: str | Path) -> None:
        """Raises InputError if `path` is no run folder, or one from a later release."""
        self.path = Path(path)
        self._migrated: dict[Path, dict[str, Array]] = {}  # since migrating a trial takes a solve
        with os_errors_as_input():
            if not (self.path / MANIFEST).is_file():
                raise InputError(f"{path} is not a run folder: it has no {MANIFEST}")
        document = read_json(self.path / MANIFEST)
        with about(f"{path} is not a run folder that we can read: {MANIFEST}"):
            self.manifest = Manifest.parse(document)

    @property
    def settings(self) -> dict[str, Any]:
        """The options that made the run. One of an earlier release lacks the later options."""
        return self.manifest.settings

    @cached_property
    def summary(self) -> dict[str, Any]:
        """`success`, `safe_to_play`, `trials`, `falls`, `outcome` and more."""
        summary: dict[str, Any] = {"left_out": [], "tempo": 1.0, "slowed": []} | read_json(
            self.path / SUMMARY
        )
        # Format 1 called every accepted motion safe.
        return summary | {"safe_to_play": Clearance.of(summary, self.simulated).safe}

    @property
    def outcome(self) -> Outcome:
        """Whether the run has ended, and why."""
        code = self.summary.get("outcome_code")
        return Outcome[code.upper()] if code else outcome_from(self.summary["outcome"])

    @property
    def result(self) -> RunResult:
        """The gist of the `summary`, typed."""
        summary, best = self.summary, self.summary["best_trial"]
        return RunResult(
            outcome=self.outcome,
            safe_to_play=self.clearance.safe,
            rehearsed=self.rehearsed,
            trials=summary["trials"],
            falls=summary["falls"],
            duration_s=summary.get("duration_s"),
            figures=Figures.of(summary.get("figures", {})),
            faults=tuple(self.faults(best) if best else ()),
            left_out=tuple(summary["left_out"]),
        )

    def faults(self, number: int) -> list[Fault]:
        """Why trial `number` was not accepted, worst first."""
        if "trial_faults" not in self.summary:
            return faults_from(self.table()[number - 1]["faults"])
        stored = self.summary["trial_faults"][number - 1]
        return [Fault(Cause[fault["code"].upper()], fault["text"], fault["limb"]) for fault in stored]

    @property
    def lost_balance(self) -> bool:
        """Whether the worst fault of its best attempt is one of balance."""
        best = self.summary["best_trial"]
        return bool(best) and any(fault.of_balance for fault in self.faults(best)[:1])

    @property
    def replays(self) -> dict[str, int]:
        """On how many flawed specimens the accepted motion `held`, `of` how many."""
        return dict(self.summary.get("flawed_specimens", {"held": 0, "of": 0}))

    @property
    def clearance(self) -> Clearance:
        """Whether a physical robot may play `motion()`, and why. Raises InputError."""
        return Clearance.EDITED if self.edited else Clearance.of(self.summary, self.simulated)

    @property
    def simulated(self) -> bool:
        """Whether the robot that it was made for is one of our simulator."""
        return bool(self.settings.get("backend", "sim") == "sim")

    @property
    def rehearsed(self) -> bool:
        """Whether its trials were made on the identified model of that robot, and not on the robot."""
        return bool(self.settings.get("rehearsed"))

    @property
    def simulated_here(self) -> bool:
        """Whether the run started its own simulator, so that its settings give the load and the flaws."""
        return self.simulated and self.settings.get("machine") != "workstation"

    def table(self) -> list[dict[str, str]]:
        """The rows of `trials.csv`."""
        if not self.summary["trials"]:
            return []
        with about(self.path / TABLE):
            return [row for _, row in read_table(self.path / TABLE, ["trial"])]

    @cached_property
    def _robot(self) -> Robot:
        return load_robot(self.path / ROBOT)

    def robot(self) -> Robot:
        """The robot as it was described when the run was made."""
        return self._robot

    def teacher(self) -> Teacher:
        """What was imitated."""
        return Teacher.from_arrays(read_arrays(self.path / TEACHER))

    def reference(self) -> Reference:
        """What retargeting made of the teacher."""
        return Reference.from_arrays(current_trajectory(read_arrays(self.path / REFERENCE)))

    def stance(self) -> Readings | None:
        """What a physical or flawed robot sensed in its stance before the first trial, if that was stored."""
        path = self.path / layout.STANCE
        return Readings(**read_arrays(path)) if path.is_file() else None

    def trial_path(self, number: int, suffix: str = ".npz") -> Path:
        """A file of trial `number`, counted from 1."""
        return self.path / TRIALS / layout.trial_name(number, suffix)

    def trial(self, number: int) -> Trial:
        """Trial `number`, counted from 1. Raises InputError."""
        return self._read_trial(self.trial_path(number))

    @property
    def trial_count(self) -> int:
        """The number of finished trials, without reading them."""
        return _count_trials(self.path / TRIALS)

    def trials(self) -> list[Trial]:
        """Every finished trial, in order."""
        return self._trials_in(self.path / TRIALS)

    def _trials_in(self, folder: Path) -> list[Trial]:
        return [self._read_trial(folder / layout.trial_name(k + 1)) for k in range(_count_trials(folder))]

    def _read_trial(self, path: Path) -> Trial:
        arrays = self._migrated.get(path) or read_arrays(path)
        if not is_current_trial(arrays):
            arrays = self._migrated[path] = current_trial(self.robot(), arrays)
        return Trial.from_arrays(
            {**arrays, **prefixed("base", current_trajectory(named_under("base", arrays)))}
        )

    def earlier_trials(self, option: str) -> list[Trial]:
        """The trials that this run took from the one that its `from` or `experience` option names."""
        if not (source := self.settings.get(option)):
            return []
        if self.manifest.format == 1:  # which kept no copies
            return RunFolder(source).trials()
        return self._trials_in(self.path / layout.EARLIER_TRIALS[option])

    def copy_of(self, option: str) -> str:
        """The run's copy of the file that its `params` or `calibration` option names, if it had one.

        Format 1 kept no copy of a calibration, so there the user's own file stands in.
        """
        copy = self.path / layout.COPIES[option]
        return str(copy.resolve() if copy in run_files(self.path) else self.settings.get(option, ""))

    def accepted_trial(self) -> Trial:
        """The trial whose commands are the run's result. Raises InputError if there is none."""
        if not self.summary["success"]:
            raise InputError(f"{self.path} has no motion that is safe to play: {self.summary['outcome']}")
        return self.trial(self.summary["best_trial"])

    def sensed(self) -> Readings:
        """What the robot itself sensed in the accepted trial or, if `rehearsed`, in the experience's."""
        return (self.earlier_trials("experience")[-1] if self.rehearsed else self.accepted_trial()).readings

    def is_accepted(self, motion: Motion) -> bool:
        """Whether `motion` has the accepted trial's commands, at their times."""
        return _same_commands(self.accepted_trial().attempt.motion, motion)

    @property
    def edited(self) -> bool:
        """Whether `motion.csv` differs from the motion that was accepted. Raises InputError."""
        path = self.path / MOTION
        return (
            self.summary["success"]
            and path.is_file()
            and not self.is_accepted(read_motion(path, self.robot()))
        )

    def motion(self) -> Motion:
        """The accepted `Plan` or, if `motion.csv` is edited, that table. Raises InputError without one."""
        accepted, motion = self.accepted_trial().attempt.motion, read_motion(self.path / MOTION, self.robot())
        return with_balance(motion, accepted.balance_arrays()) if _same_commands(accepted, motion) else motion

    def payloads(self) -> dict[str, float]:
        """The load that it was learned with, in kilograms by joint: as simulated, or else as weighed."""
        robot, settings = self.robot(), self.settings
        if self.simulated_here:
            return {name: kg for name, kg in parse_payloads(robot, settings.get("payload", "")).items() if kg}
        weighed = {link: kg for link, kg in self.summary["extra_mass_kg"].items() if kg > 0}
        return {joint.name: weighed[joint.link] for joint in robot.urdf.joints if joint.link in weighed}

    @property
    def specimen(self) -> int:
        """The seed of the simulated robot's flaws; 0 if it had none, or was not simulated here."""
        return int(self.settings.get("specimen", 0))

    def require_robot(self, robot: Robot, drives: bool = True) -> None:
        """Raise InputError unless the run was made with this description, as `difference` compares them."""
        if differs := difference(own := self.robot(), robot, drives):
            raise InputError(
                f"{self.path} was made on another robot: {robot.path} differs from its {own.name} in "
                f"{differs}; give --robot {own.path}, or learn the clip again"
            )
