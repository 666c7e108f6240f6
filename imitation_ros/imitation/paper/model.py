"""The forward model: a Gaussian mixture over the transitions of all the trials so far."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.paper.features import transitions
from imitation_ros.imitation.paper.latent import Latent
from imitation_ros.imitation.paper.settings import PaperSettings
from imitation_ros.imitation.trial import Trial
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.robot.specimen import Specimen


class PaperModel:
    """Takes trials one by one, falls included, and identifies nothing."""

    def __init__(self, latent: Latent, settings: PaperSettings) -> None:
        self._latent, self._settings = latent, settings
        self._trials: list[tuple[Array, Array, Array]] = []

    def __len__(self) -> int:
        return len(self._trials)

    def add(self, trial: Trial) -> None:
        """Take one more trial."""
        self._trials.append(transitions(self._latent, trial))

    def fit(self) -> Knowledge:
        """It has no dynamics until the bootstrap is over. The same trials and seed give the same answer."""
        settings, described = self._settings, Specimen.described(self._latent.kinematics.robot)
        if len(self) < settings.bootstrap:
            return Knowledge(described, None)
        states, actions, following = map(np.concatenate, zip(*self._trials, strict=True))
        rng = np.random.default_rng([settings.seed, len(self)])
        dynamics = ForwardModel.fit(
            states, actions, following, rng, shrinkage=settings.shrinkage, max_size=settings.most_components
        )
        return Knowledge(described, dynamics)
