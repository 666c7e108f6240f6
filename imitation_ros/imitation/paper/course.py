"""The paper's course of trials: refit, infer and execute, until a trial is accepted or none is left."""

from collections.abc import Iterator

from imitation_ros.imitation.coach import Judged, Outcome
from imitation_ros.imitation.course import Course, Play
from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.paper.exploration import PaperPlanner
from imitation_ros.imitation.paper.latent import Latent
from imitation_ros.imitation.paper.model import PaperModel
from imitation_ros.imitation.paper.settings import PaperSettings
from imitation_ros.imitation.planner import Request
from imitation_ros.imitation.trial import Attempt, Trial


class PaperLearner:
    """The paper's `Learner`, in this process."""

    def __init__(self, latent: Latent, settings: PaperSettings) -> None:
        self._model, self._planner = PaperModel(latent, settings), PaperPlanner(latent, settings)

    def tell(self, trial: Trial) -> None:
        """Take one more trial."""
        self._model.add(trial)

    def fit(self) -> Knowledge:
        """What all the trials told so far teach."""
        self._knowledge = self._model.fit()
        return self._knowledge

    def plan(self, request: Request, number: int) -> Attempt:
        """The attempt for trial `number`, after `fit`."""
        return self._planner.propose(request, self._knowledge, number)


class PaperCourse(Course):
    """Falls are its data, so it gives up on none of them, and it never slows or shortens the motion."""

    @property
    def outcome(self) -> Outcome:
        """Why the course is over, or else `UNFINISHED`."""
        if any(verdict.accepted for _, verdict in self.history):
            return Outcome.LEARNED
        return Outcome.BUDGET_SPENT if len(self.history) >= self._settings.trials else Outcome.UNFINISHED

    def run(self, play: Play) -> Iterator[Judged]:
        """Each further trial, once it has been judged."""
        while self.outcome is Outcome.UNFINISHED:
            number, self.knowledge = len(self.history) + 1, self._learner.fit()
            yield self.add(play(self._learner.plan(Request("plan", self._start), number), number))
