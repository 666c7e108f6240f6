"""What to try: the copy, random actions about it, and then constrained exploration by belief propagation."""

import numpy as np

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.paper.features import GYRO_AXES, PRESSURE_DIFFERENCES, STEP_KNOTS
from imitation_ros.imitation.paper.latent import Latent
from imitation_ros.imitation.paper.postures import attempt_of, freedom
from imitation_ros.imitation.paper.settings import PaperSettings
from imitation_ros.imitation.planner import Request
from imitation_ros.imitation.trial import Attempt
from imitation_ros.learning.babbling import smooth_noise
from imitation_ros.learning.belief_propagation import infer_actions
from imitation_ros.learning.evidence import Evidence
from imitation_ros.learning.forward_model import ForwardModel


class PaperPlanner:
    """Holds no memory of earlier trials, so that a resumed run goes on as an unbroken one would."""

    def __init__(self, latent: Latent, settings: PaperSettings) -> None:
        self._latent, self._settings = latent, settings

    def propose(self, _: Request, knowledge: Knowledge, number: int) -> Attempt:
        """The attempt for trial `number`. It is always at the whole motion, whatever was requested."""
        latent, settings = self._latent, self._settings
        if knowledge.dynamics:
            return attempt_of(latent, "planned", *self._infer(knowledge.dynamics))
        if number == 1:
            return attempt_of(latent, "reference", np.zeros_like(latent.teacher))
        rng = np.random.default_rng([settings.seed, number])
        noise = smooth_noise(rng, len(latent.teacher), latent.size, settings.babbling_s / KNOT_S)
        return attempt_of(latent, "babbling", noise * latent.per_coordinate(settings.babbling))

    def _infer(self, model: ForwardModel) -> tuple[Array, Array]:
        """Offsets (knots, size) from the teacher's latent, and the variances of the actions' beliefs."""
        latent, settings, size = self._latent, self._settings, model.state_size
        teacher = latent.teacher[::STEP_KNOTS]
        still = np.repeat([settings.gyro, settings.pressure], [GYRO_AXES, PRESSURE_DIFFERENCES])
        evidence = [
            Evidence.observations(
                size, range(latent.size), teacher, latent.per_coordinate(settings.observation)
            ),
            Evidence.dynamics(size, range(latent.size, size), still, len(teacher)),
        ]
        free = freedom(latent.copy.targets)[STEP_KNOTS::STEP_KNOTS] * latent.per_coordinate(settings.action)
        plan = infer_actions(model, np.pad(teacher[0], (0, len(still))), 0.0, teacher[1:], free, evidence)
        knots, offsets = np.arange(len(latent.teacher)), np.r_[teacher[:1], plan.actions] - teacher
        return resample(knots, knots[::STEP_KNOTS], offsets), plan.action_variances
