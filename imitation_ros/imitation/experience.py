"""What is learned from the trials so far: the identified robot and the forward model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from imitation_ros.arrays import Array, named_under, prefixed
from imitation_ros.balance.pendulum import feedback_for
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.identification.identify import identify, same_robot, same_weight
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.prior import designed_model, designed_slopes
from imitation_ros.imitation.residual import NO_RESIDUAL, differences, residual_of
from imitation_ros.imitation.states import Episode, episode_of
from imitation_ros.imitation.trial import Trial
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.learning.mixture.selection import require_learner
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.specimen import Specimen

_MOST_TRIALS = 5  # the newest, so that a fit takes no longer as a run goes on
_MOST_GENTLE = 2
_LEAST_TRANSITIONS = 30
_TRANSITIONS_A_COMPONENT = 60  # with fewer, a component's slopes are noise, which a plan exploits


@dataclass(frozen=True)
class LearnerSettings:
    """Parameters of the forward_model node."""

    seed: int = 0
    learner: str = "ipra"
    identify: bool = True
    weigh: bool = True
    most_components: int = 8

    def __post_init__(self) -> None:
        """A wrong name must not wait for the first mixture, which is fitted only after several trials."""
        require_learner(self.learner)


@dataclass(frozen=True)
class Knowledge:
    """What the trials have taught.

    Attributes:
        specimen: The robot as identified.
        dynamics: The forward model. None before any attempt at a whole motion.
        residual: The errors that this run's attempts have in common; see `residual_of`.
    """

    specimen: Specimen
    dynamics: ForwardModel | None
    residual: Array = field(default_factory=NO_RESIDUAL.copy)

    @property
    def extra_masses(self) -> Array:
        """(1 + joints,) kilograms by which each link is heavier than its model."""
        return self.specimen.extra_masses

    def to_arrays(self) -> dict[str, Any]:
        """Named numbers, for a message or a file."""
        return (
            self.specimen.to_arrays()
            | {"residual": self.residual}
            | prefixed("dynamics", self.dynamics.to_arrays() if self.dynamics else {})
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Knowledge":
        """The inverse of `to_arrays`."""
        dynamics = named_under("dynamics", arrays)
        return cls(
            Specimen.from_arrays(arrays),
            ForwardModel.from_arrays(dynamics) if dynamics else None,
            arrays["residual"],
        )


class Experience:
    """Takes trials one by one, and fits what they teach."""

    def __init__(self, robot: Robot, space: ActionSpace, settings: LearnerSettings) -> None:
        self._robot, self._nominal, self._space, self._settings = robot, Kinematics(robot), space, settings
        self.trials: list[Measurement] = []

    def __len__(self) -> int:
        return len(self.trials)

    def add(self, trial: Trial) -> None:
        """Take one more trial, of this run or an earlier one."""
        self.trials.append(Measurement(self._nominal, trial))

    def _identify(self, sources: Collection[int]) -> Specimen:
        """From the newest trials of these runs, and the newest gentle ones, which show the robot best."""
        if not self._settings.identify:
            return Specimen.described(self._robot)
        trials = sorted(self._of(sources), key=lambda measured: -measured.trial.source)
        gentle = [measured for measured in trials if measured.trial.attempt.kind == "babbling"]
        kept = [m for m in trials if m in trials[-_MOST_TRIALS:] or m in gentle[-_MOST_GENTLE:]]
        return identify(kept, self._settings.weigh)[0]

    def _of(self, sources: Collection[int]) -> list[Measurement]:
        return [measured for measured in self.trials if measured.trial.source in sources]

    def _pooled(self) -> tuple[Specimen, list[int]]:
        """The robot by the newest run and the earlier ones that had the same robot and load; and those runs.

        A run that relied on earlier ones, with no gentle trial, shows too little to differ but in weight.
        """
        sources = sorted({measured.trial.source for measured in self.trials})
        alone = [self._identify([source]) for source in sources]
        alike, judge = sources[:1], 0
        for later, source in enumerate(sources[1:], 1):
            relied = all(m.trial.attempt.kind == "planned" for m in self._of([sources[judge]]))
            if (same_weight if relied else same_robot)(self._robot, alone[judge], alone[later]):
                alike.append(source)
                judge = later if relied else judge
        return self._identify(alike) if len(alike) > 1 else alone[0], alike

    def _episodes(self, source: int, specimen: Specimen) -> list[Episode]:
        """A run's newest attempts at the whole motion that were steered, or not, as the next will be."""
        steered = bool(feedback_for(self._robot, specimen))
        trials = [m for m in self._of([source]) if m.trial.attempt.kind != "babbling"]
        trials = [m for m in trials if bool(m.trial.attempt.motion.feedback) == steered][-_MOST_TRIALS:]
        episodes = [episode_of(measured, self._space, specimen) for measured in trials]
        return [episode for episode in episodes if np.isfinite(episode.states).any()]

    def fit(self) -> Knowledge:
        """What is known now. The same trials and seed give the same answer."""
        if not self.trials:
            return Knowledge(Specimen.described(self._robot), None)
        specimen, sources = self._pooled()
        runs = {source: episodes for source in sources if (episodes := self._episodes(source, specimen))}
        if not runs:
            return Knowledge(specimen, None)
        slopes = designed_slopes(self._robot, specimen, self._space.latents)
        dynamics, transitions = designed_model(slopes), np.concatenate(list(map(differences, runs.values())))
        if len(transitions) >= _LEAST_TRANSITIONS:
            settings, rng = self._settings, np.random.default_rng([self._settings.seed, len(self)])
            most = max(min(settings.most_components, len(transitions) // _TRANSITIONS_A_COMPONENT), 1)
            states, actions, following = np.split(transitions, [len(slopes), -len(slopes)], axis=1)
            dynamics = ForwardModel.fit(
                states, actions, following, rng, learner=settings.learner, max_size=most, slopes=slopes
            )
        return Knowledge(specimen, dynamics, residual_of(runs[0]) if 0 in runs else NO_RESIDUAL)
