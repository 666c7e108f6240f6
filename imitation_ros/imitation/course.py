"""The course of trials, as the coach node, `imitation_ros.learn` and the benchmarks all run it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.actions import ActionSpace, unchanged
from imitation_ros.imitation.coach import CoachSettings, Judged, next_request, reason_to_stop
from imitation_ros.imitation.experience import Experience, Knowledge, LearnerSettings
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.trial import Attempt, Trial
from imitation_ros.imitation.verdict import judge
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.retarget.reach import Reach
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Motion
from imitation_ros.robot.specimen import Specimen

Play = Callable[[Attempt, int], Trial]  # executes an attempt as the trial with that number
Rehearse = Callable[[Motion, Specimen], int]  # on how many flawed specimens with that one's load it holds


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
        held: On how many flawed specimens the accepted motion stayed up; None until `seek_margin` has run.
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
        self._reach = Reach(self._kinematics, teacher)
        self._learner, self._settings, self._careful, self._experienced = (
            learner,
            settings,
            careful,
            bool(earlier),
        )
        self.history: list[Judged] = []
        self.knowledge: Knowledge | None = None
        self.held: int | None = None
        self._dead_end = ""
        self._untold = [replace(t, source=source) for source, trials in enumerate(earlier, 1) for t in trials]
        if not careful:  # else the robot is weighed first, since it may lack the load of those runs
            self._tell_earlier()

    def _tell_earlier(self) -> None:
        while self._untold:
            self._learner.tell(self._untold.pop(0))

    @property
    def outcome(self) -> str:
        """Why the course is over, or nothing."""
        return reason_to_stop(self.history, self._settings) or self._dead_end

    def judge(self, trial: Trial) -> Judged:
        """Add a trial to the history, without learning from it."""
        self.history.append(
            (trial, judge(Measurement(self._kinematics, trial), self._reach.teacher, self._reach))
        )
        return self.history[-1]

    def add(self, trial: Trial) -> Judged:
        """Judge a trial of this run, and learn from it."""
        self._tell_earlier()
        self._learner.tell(trial)
        return self.judge(trial)

    def run(self, play: Play) -> Iterator[Judged]:
        """Each further trial, once it has been judged."""
        while not self.outcome:
            number = len(self.history) + 1
            request = next_request(
                self.history, self._start, self._settings, self._experienced, self._careful
            )
            if request:
                self.knowledge = self._learner.fit()
            attempt = (
                self._learner.plan(request, number) if request else unchanged(self._kinematics, self._start)
            )
            if attempt.kind != "babbling" and any(
                attempt.repeats(t.failed_commands) for t, _ in self.history
            ):
                self._dead_end = "the next plan would only repeat one that lost its balance"
            else:
                yield self.add(play(attempt, number))

    def seek_margin(self, play: Play, rehearse: Rehearse) -> Iterator[Judged]:
        """Once a motion is accepted: one more trial, if a slower version holds on more flawed specimens.

        If that one is not accepted, the first is played again, so that a run ends with its result.
        """
        accepted = [trial for trial, verdict in self.history if verdict.accepted]
        knowledge, number = self._learner.fit(), len(self.history) + 1
        self.held = rehearse(accepted[-1].attempt.motion, knowledge.specimen)
        sought = accepted[0] is not self.history[-1][0]  # before the run was resumed
        # A motion that holds on none lacks more than time: it must be fitted to the robot that plays it.
        if sought or self.held in (0, self._settings.flawed) or number >= self._settings.trials:
            return
        attempt = self._learner.plan(Request("slower", accepted[-1].attempt.base), number)
        if (held := rehearse(attempt.motion, knowledge.specimen)) > self.held:
            self.knowledge = knowledge
            judged = self.add(play(attempt, number))
            self.held = held if judged[1].accepted else self.held
            yield judged
            if not judged[1].accepted:
                yield self.add(play(accepted[-1].attempt, number + 1))
