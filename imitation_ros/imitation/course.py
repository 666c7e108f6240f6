"""The course of trials, as the coach node, `imitation_ros.learn` and the benchmarks all run it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.actions import ActionSpace, unchanged
from imitation_ros.imitation.coach import (
    UNKNOWN,
    CoachSettings,
    Judged,
    Known,
    Outcome,
    next_request,
    outcome_of,
    polishing,
)
from imitation_ros.imitation.experience import Experience, Knowledge, LearnerSettings
from imitation_ros.imitation.identification.weighing import softer_by
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.recognition import recognised
from imitation_ros.imitation.trial import Attempt, Trial
from imitation_ros.imitation.verdict import judge, reach_of
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Readings

Play = Callable[[Attempt, int], Trial]  # executes an attempt as the trial with that number


class Learner(Protocol):
    """The forward model and the planner, in this process or in their nodes."""

    def tell(self, trial: Trial) -> None:
        """Take one more trial."""

    def fit(self) -> Knowledge:
        """What all the trials told so far teach."""

    def plan(self, request: Request, number: int) -> Attempt:
        """The attempt for trial `number`, after `fit`."""


class LocalLearner:
    """A `Learner` in this process."""

    def __init__(
        self, robot: Robot, space: ActionSpace, model: LearnerSettings, planner: PlannerSettings
    ) -> None:
        self._experience, self._planner = Experience(robot, space, model), Planner(robot, space, planner)

    def tell(self, trial: Trial) -> None:
        """Take one more trial."""
        self._experience.add(trial)

    def fit(self) -> Knowledge:
        """What all the trials told so far teach."""
        self._knowledge = self._experience.fit()
        return self._knowledge

    def plan(self, request: Request, number: int) -> Attempt:
        """The attempt for trial `number`, after `fit`."""
        return self._planner.propose(request, self._knowledge, number)


class Course:
    """Plans, plays and judges trials until one is accepted, or there is reason to give up.

    Attributes:
        history: This run's trials with their verdicts.
        knowledge: The model behind the last plan; None before the first.
    """

    def __init__(
        self,
        robot: Robot,
        teacher: HumanMotion,
        start: Trajectory,
        learner: Learner,
        settings: CoachSettings,
        careful: bool = False,
        earlier: Sequence[Sequence[Trial]] = (),
    ) -> None:
        """`start` is the first motion to build on, and `earlier` has the trials of each run to learn from.

        If `careful`, a fall is costly, and a gentle trial comes before anything else.
        """
        self._kinematics, self._start = Kinematics(robot), start
        self._teacher, self._reach = teacher, reach_of(self._kinematics, teacher)
        self._learner, self._settings = learner, settings
        self._careful, self._experienced = careful, bool(earlier)
        self.history: list[Judged] = []
        self.knowledge: Knowledge | None = None
        self._would_repeat, self._known, self._softer = False, UNKNOWN, 1.0
        self._untold = [replace(t, source=source) for source, trials in enumerate(earlier, 1) for t in trials]
        if not careful:  # a physical robot may lack the load of those runs, so its first trial must weigh it
            self._tell_earlier()

    def meet(self, standing: Readings, before: Readings | None = None) -> bool:
        """Take what the robot senses in its stance, ahead of the first trial.

        Returns:
            Whether that agrees with what it sensed `before` the earlier trials, which then replace the
            gentle one.
        """
        robot = self._kinematics.robot
        if before and recognised(robot, before, standing):
            jumps = any(t.completed and t.attempt.base.targets.airborne.any() for t in self._untold)
            self._known = Known(robot=True, jumps=jumps)
            self._tell_earlier()
        elif robot.servos:
            self._softer = softer_by(self._kinematics, standing)
        return self._known.robot

    def _tell_earlier(self) -> None:
        while self._untold:
            self._learner.tell(self._untold.pop(0))

    @property
    def outcome(self) -> Outcome:
        """Why the course is over, or else `UNFINISHED`."""
        return Outcome.WOULD_REPEAT if self._would_repeat else outcome_of(self.history, self._settings)

    def judge(self, trial: Trial) -> Judged:
        """Add a trial to the history, without learning from it."""
        verdict = judge(Measurement(self._kinematics, trial), self._teacher, self._reach)
        self.history.append((trial, verdict))
        return self.history[-1]

    def add(self, trial: Trial) -> Judged:
        """Judge a trial of this run, and learn from it."""
        self._tell_earlier()
        self._learner.tell(trial)
        return self.judge(trial)

    def _next_attempt(self, number: int) -> Attempt:
        request = next_request(
            self.history, self._start, self._settings, self._experienced, self._careful, self._known
        )
        if not request:
            return unchanged(self._kinematics, self._start)
        self.knowledge = self._learner.fit()
        return self._learner.plan(request if self.history else replace(request, softer=self._softer), number)

    def run(self, play: Play) -> Iterator[Judged]:
        """Each further trial, once it has been judged."""
        while self.outcome is Outcome.UNFINISHED or polishing(self.history, self._settings):
            number = len(self.history) + 1
            attempt = self._next_attempt(number)
            failed = (trial.failed_commands for trial, _ in self.history)
            if attempt.kind != "babbling" and any(map(attempt.repeats, failed)):
                self._would_repeat = self.outcome is Outcome.UNFINISHED
                return
            yield self.add(play(attempt, number))
