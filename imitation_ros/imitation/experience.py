"""What is learned from the trials so far: the identified robot and the forward model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from imitation_ros.arrays import Array, named_under, prefixed
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.identification.identify import identify, same_robot
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.prior import pendulum_slopes
from imitation_ros.imitation.residual import NO_RESIDUAL, residual_of
from imitation_ros.imitation.states import Layout, episode_of
from imitation_ros.imitation.trial import Trial
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.specimen import Specimen

_MOST_TRIALS = 5  # the newest, so that a fit takes no longer as a run goes on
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


@dataclass(frozen=True)
class Knowledge:
    """What the trials have taught.

    Attributes:
        specimen: The robot as identified.
        dynamics: The forward model. None while there are too few transitions.
        residual: What both left unexplained in the last attempt at the whole motion; see `residual_of`.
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

    def _identify(self, sources: set[int]) -> tuple[Specimen, list[Measurement]]:
        trials = [measured for measured in self.trials if measured.trial.source in sources]
        trials = sorted(trials, key=lambda measured: -measured.trial.source)[-_MOST_TRIALS:]
        if not self._settings.identify:
            return Specimen.described(self._robot), trials
        return identify(trials, self._settings.weigh)

    def _pooled(self) -> tuple[Specimen, list[Measurement]]:
        """The newest run's trials, with those of each earlier run that had the same robot and load."""
        newest, *earlier = sorted({measured.trial.source for measured in self.trials})
        alone = self._identify({newest})
        alike = [
            source for source in earlier if same_robot(self._robot, alone[0], self._identify({source})[0])
        ]
        return self._identify({newest, *alike}) if alike else alone

    def fit(self) -> Knowledge:
        """What is known now. The same trials and seed give the same answer."""
        if not self.trials:
            return Knowledge(Specimen.described(self._robot), None)
        specimen, trials = self._pooled()
        if trials[-1].trial.readings.has_torques:  # whole-body control leaves no lean to plan
            return Knowledge(specimen, None)
        episodes = [episode_of(measured, self._space, specimen) for measured in trials]
        parts = [episode.transitions() for episode in episodes]
        states, actions, following = (np.concatenate(part) for part in zip(*parts, strict=True))
        if len(states) < _LEAST_TRANSITIONS:
            return Knowledge(specimen, None)
        settings, rng = self._settings, np.random.default_rng([self._settings.seed, len(self)])
        most = max(min(settings.most_components, len(states) // _TRANSITIONS_A_COMPONENT), 1)
        layout = Layout(self._space.latents)
        slopes = pendulum_slopes(layout, self._robot, specimen)
        dynamics = ForwardModel.fit(
            states, actions, following, rng, learner=settings.learner, max_size=most, slopes=slopes
        )
        whole = [
            (measured, episode)
            for measured, episode in zip(trials, episodes, strict=True)
            if measured.trial.source == 0 and measured.trial.attempt.kind != "babbling"
        ]
        return Knowledge(
            specimen, dynamics, residual_of(*whole[-1], dynamics, layout) if whole else NO_RESIDUAL
        )
