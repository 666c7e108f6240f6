"""All that the trials so far have taught: the links' masses, and the forward model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from imitation_ros.arrays import Array, named_under, prefixed
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.masses import extra_masses, weighing_rows
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.states import Episode, base_zmp
from imitation_ros.imitation.trial import Trial
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.robot.description import Robot
from imitation_ros.robot.kinematics import Kinematics

_SAME_WEIGHT = 0.01  # two runs whose robots weigh the same within this share carried the same load
_LEAST_TRANSITIONS = 30
_TRANSITIONS_A_COMPONENT = 60  # with fewer, a component's slopes are noise, and a plan leans on them


@dataclass(frozen=True)
class LearnerSettings:
    """Parameters of the forward_model node."""

    seed: int = 0
    learner: str = "ipra"
    weigh: bool = True
    most_components: int = 8


@dataclass(frozen=True)
class Knowledge:
    """`extra_masses` (links,) in kilograms, and the dynamics, None while there are too few transitions."""

    extra_masses: Array
    dynamics: ForwardModel | None

    def to_arrays(self) -> dict[str, Any]:
        """Named numbers, for a message or a file."""
        return {"extra_masses": self.extra_masses} | prefixed(
            "dynamics", self.dynamics.to_arrays() if self.dynamics else {}
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Knowledge":
        """The inverse of `to_arrays`."""
        dynamics = named_under("dynamics", arrays)
        return cls(arrays["extra_masses"], ForwardModel.from_arrays(dynamics) if dynamics else None)


class Experience:
    """Takes trials one by one, and fits what they teach."""

    def __init__(self, robot: Robot, space: ActionSpace, settings: LearnerSettings) -> None:
        self._nominal, self._space, self._settings = Kinematics(robot), space, settings
        self.trials: list[tuple[Trial, Array, Episode]] = []

    def __len__(self) -> int:
        return len(self.trials)

    def add(self, trial: Trial) -> None:
        """Take one more trial, of this run or an earlier one."""
        measured = Measurement(self._nominal, trial)
        self.trials.append((trial, weighing_rows(measured), Episode.of(measured, self._space)))

    def _weigh(self, sources: set[int]) -> Array:
        rows = [rows for trial, rows, _ in self.trials if trial.source in sources]
        return extra_masses(rows if self._settings.weigh else [], self._nominal.masses)

    def _masses_by_source(self) -> dict[int, Array]:
        """Runs that weigh the same as the newest are weighed together, and the others each alone."""
        alone = {source: self._weigh({source}) for source in {trial.source for trial, *_ in self.trials}}
        newest = alone[min(alone)].sum()
        alike = {
            s for s, extra in alone.items() if abs(extra.sum() - newest) < _SAME_WEIGHT * self._nominal.mass
        }
        return alone | dict.fromkeys(alike, self._weigh(alike)) if len(alike) > 1 else alone

    def fit(self) -> Knowledge:
        """What is known now. The same trials and seed give the same answer."""
        if not self.trials:
            return Knowledge(np.zeros_like(self._nominal.masses), None)
        masses = self._masses_by_source()
        robots = {source: Kinematics(self._nominal.robot, extra) for source, extra in masses.items()}
        parts = [
            episode.transitions(base_zmp(robots[t.source], t.attempt.base)) for t, _, episode in self.trials
        ]
        states, actions, following = (np.concatenate(part) for part in zip(*parts, strict=True))
        if len(states) < _LEAST_TRANSITIONS:
            return Knowledge(masses[min(masses)], None)
        settings, rng = self._settings, np.random.default_rng([self._settings.seed, len(self)])
        most = max(min(settings.most_components, len(states) // _TRANSITIONS_A_COMPONENT), 1)
        dynamics = ForwardModel.fit(states, actions, following, rng, learner=settings.learner, max_size=most)
        return Knowledge(masses[min(masses)], dynamics)
