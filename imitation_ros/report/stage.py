"""The teacher and the trials of a run, side by side on one clock."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.targets import Targets
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.trial import Trial
from imitation_ros.mocap.human import pair
from imitation_ros.report.scene.replay import FRAME_S, Replay
from imitation_ros.report.scene.surfaces import Surface, box_corners, figure_surfaces, robot_surfaces
from imitation_ros.report.scene.teacher import at_robot_size, mannequin
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import HOLD_S
from imitation_ros.runs.folder import RunFolder

YAW, PITCH = np.radians(28), np.radians(14)  # of the camera: from straight ahead, and above level
LIGHT = (0.42, 0.22, 0.88)  # towards it
FALLEN = (0.9, 0.2, 0.17)  # the colour that is mixed into a falling robot's
_ROAM = 0.2  # the camera follows a figure that moves further than this share of the robot's height
EYE = 0.33  # of a picture's span: the height at which the camera looks
_TALLEST = 0.8  # of the span, for a figure's height
ARROW = (0.4, 0.07)  # of the span: how far before the root link a shove's arrow begins and ends
_FAR_S = 1e4


class Notice(NamedTuple):
    """Words shown from one frame of a take until another. `kind` is `shove`, `recovery` or `wait`."""

    kind: str
    first: int
    end: int
    text: str


@dataclass(frozen=True)
class Take:
    """One panel's content.

    Attributes:
        outcome: How it ended, in a few words.
        mood: `good`, `bad` or empty.
        transforms: (frames, parts, 4, 4) of the parts that carry `surfaces`.
        shown: (ticks,) the frame to show at each tick of the stage's clock.
        focus: (frames, 2) where the camera looks.
        falls_from: The frame at which a fall begins; past the last one if there is none.
        markers: (frames, markers, 3) a capture's own, NaN where hidden.
        push: (3,) the direction of its shove in the world, if it has one.
        ticks: (frames,) only for a take with a clock of its own: the stage's tick that each frame is at.
    """

    title: str
    outcome: str
    mood: str
    surfaces: list[Surface]
    transforms: Array
    shown: Array
    focus: Array
    falls_from: int
    markers: Array | None = None
    replay: Replay | None = None
    measured: Measurement | None = None
    notices: tuple[Notice, ...] = ()
    push: Array = field(default_factory=lambda: np.zeros(3))
    ticks: Array | None = None

    @property
    def trial(self) -> Trial | None:
        """The trial that it shows, if any."""
        return self.measured.trial if self.measured else None

    def notice_at(self, frame: int) -> Notice | None:
        """The first of those that apply."""
        return next((notice for notice in self.notices if notice.first <= frame < notice.end), None)


def span_of(takes: Sequence[Take]) -> float:
    """Metres across a square picture that holds every frame of `takes`."""
    spans, right = [], np.array([-np.sin(YAW), np.cos(YAW)])
    for take in takes:
        corners = box_corners(take.surfaces, take.transforms)
        reach = np.abs((corners[..., :2] - take.focus[:, None, None]) @ right).max()
        spans += [2 * float(reach), float(corners[..., 2].max()) / _TALLEST]
    return max(spans)


def _phases(targets: Targets) -> tuple[Array, Array] | None:
    """Matching times of a trial and the teacher, extrapolated beyond the window. None for babbling."""
    inside = np.isfinite(targets.teacher_times)
    if not inside.any():
        return None
    own, teacher = (
        np.r_[t[0] - _FAR_S, t, t[-1] + _FAR_S]
        for t in (targets.times[inside], targets.teacher_times[inside])
    )
    return own, teacher


def _followed(places: Array, slack: float) -> Array:
    """(frames, 2) a point that moves only to stay within `slack` of `places`."""
    focus = np.zeros_like(places)
    for frame in range(1, len(places)):
        focus[frame] = np.clip(focus[frame - 1], places[frame] - slack, places[frame] + slack)
    return focus


def _frames(times: Array, count: int) -> Array:
    return np.clip(np.round(times / FRAME_S), 0, count - 1).astype(int)


def sentence(words: str) -> str:
    """`words` with a capital."""
    return words[:1].upper() + words[1:]


class Stage:
    """The panels of a run. Each is shown at the same moment of the teacher's motion as the best trial.

    Attributes:
        rows: Those of `trials.csv`.
        best: The number of the accepted trial, or else of the best one. 0 if there is none.
    """

    def __init__(self, run: RunFolder) -> None:
        self.run, self.rows, self.kinematics = run, run.table(), Kinematics(run.robot())
        self.best: int = run.summary["best_trial"] or 0
        self.reference, self.human = run.reference(), run.teacher().motion
        robot = self.kinematics.robot
        self._surfaces, self._takes = robot_surfaces(robot), dict[int, Take]()
        self._bodies = [robot.urdf.links.index(link) for link in robot.model.bodies]
        self._best_trial = run.trial(self.best) if self.best else None
        targets = (self._best_trial.attempt.base if self._best_trial else self.reference.trajectory).targets
        longest = max(
            [targets.times[-1], *(float(r["duration_s"]) for r in self.rows if r["kind"] == "babbling")]
        )
        self.clock = np.arange(round((longest + HOLD_S) / FRAME_S) + 1) * FRAME_S
        self._teacher_times = np.interp(self.clock, *(_phases(targets) or (self.clock, self.clock)))

        human = at_robot_size(self.human, self.kinematics)
        times = np.arange(np.ceil(human.duration / FRAME_S) + 1) * FRAME_S
        points = resample(times, human.times, human.points)
        nearest = np.minimum(np.round(times * human.rate), len(human.points) - 1).astype(int)
        figure, transforms = mannequin(points)
        standing = Replay.planned(self.kinematics, self.kinematics.stance[None])
        self._slack = _ROAM * float(
            box_corners(self._surfaces, standing.transforms[0, self._bodies])[..., 2].max()
        )
        self.teacher = Take(
            "Teacher", f"{human.duration:.1f} s of motion, at the robot's size", "", figure_surfaces(figure),
            transforms, _frames(self._teacher_times, len(times)),
            _followed(pair(points, "hip").mean(axis=1)[:, :2], self._slack),
            len(times), human.markers[nearest],
        )  # fmt: skip

    @property
    def cast(self) -> list[int]:
        """The takes that stand beside the teacher: the first trial and the best, or the reference alone."""
        return sorted({min(len(self.rows), 1), self.best or len(self.rows)})

    def beside_teacher(self, numbers: Sequence[int]) -> list[Take]:
        """The teacher, and then the takes `numbers`."""
        return [self.teacher, *map(self.take, numbers)]

    def take(self, number: int) -> Take:
        """Trial `number` as the robot sensed it. Number 0 is the reference as it was planned."""
        if number not in self._takes:
            self._takes[number] = self._trial(number) if number else self._plan()
        return self._takes[number]

    def _plan(self) -> Take:
        planned = self.reference.trajectory
        return self.robot_take(Replay.planned(self.kinematics, planned.configurations), planned.targets)

    def _trial(self, number: int) -> Take:
        row = self.rows[number - 1]
        trial = self._best_trial if self._best_trial and number == self.best else self.run.trial(number)
        title = "First trial" if number == 1 else f"Trial {number}, {row['kind']}"
        if row["accepted"] == "1":
            title, outcome, mood = f"Learned motion, trial {number}", "Stayed up", "good"
        else:
            title = f"Best attempt, trial {number}" if number == self.best > 1 else title
            outcome, mood = sentence(self.run.faults(number)[0].text), "bad" if trial.fell else ""
        measured = Measurement(self.kinematics, trial)
        take = self.robot_take(Replay.of(self.kinematics, trial, measured), trial.attempt.base.targets)
        frames = len(take.transforms)
        falls_from = round(min(float(row["balanced_s"]) / FRAME_S, frames - 1)) if trial.fell else frames
        if trial.backed_out:  # its senses cannot tell a push from an error of its own, so no shove is named
            first = min(round(trial.backed_out_s / FRAME_S), frames - 1)
            take = replace(take, notices=(Notice("recovery", first, frames, "Backing out"),))
        return replace(
            take, title=title, outcome=outcome, mood=mood, falls_from=falls_from, measured=measured
        )

    def robot_take(self, replay: Replay, targets: Targets | None = None) -> Take:
        """With the reference's caption, for the caller to replace. Without `targets`, on its own clock."""
        frames, transforms = len(replay.tilts), replay.transforms[:, self._bodies]
        shown = np.arange(frames)
        if targets:
            phases = _phases(targets)
            shown = _frames(np.interp(self._teacher_times, *phases[::-1]) if phases else self.clock, frames)
            shown[-1] = frames - 1  # so that a fall in a longer lead-out is seen too
        focus = _followed(transforms[:, 0, :2, 3], self._slack)
        caption = "Reference", "As planned, never played", ""
        return Take(*caption, self._surfaces, transforms, shown, focus, frames, replay=replay)
