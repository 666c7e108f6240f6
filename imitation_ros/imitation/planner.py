"""The next motion to try: a plan by belief propagation, or babbling where it is safe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array, named_under, prefixed, resample
from imitation_ros.balance.flight import lowered
from imitation_ros.balance.limit import Limit
from imitation_ros.balance.reference import solve
from imitation_ros.balance.strain import limb_speeds
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.tempo import eased, slowed
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.actions import LEANS, ActionSpace, envelope
from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.residual import residual_at
from imitation_ros.imitation.safe_variants import gentle, shortened, weight_shifts
from imitation_ros.imitation.states import STEP_KNOTS, Layout, base_zmp, supports
from imitation_ros.imitation.step_learning import NO_STEP_ERRORS, with_steps_corrected, with_time_to_land
from imitation_ros.imitation.trial import Attempt
from imitation_ros.learning.babbling import smooth_noise
from imitation_ros.learning.belief_propagation import infer_actions
from imitation_ros.learning.evidence import Evidence
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics

MODES = ("gentle", "shortened", "full", "plan", "slower", "low")
_LOW = 0.4  # of a jump's height, in the trial before the full one
_BABBLING_S = 0.5  # correlation time
_QUICKEST_S = 0.08  # actions are smoothed over this: babbling has not excited quicker ones
_CANDIDATES = 8
_NO_ROWS = np.zeros((0, 0))
_TROUBLE_S = (0.8, 0.2)  # before and after the trouble, the part that is slowed


@dataclass(frozen=True)
class PlannerSettings:
    """Parameters of the planner node. Deviations of lengths are in sole widths."""

    seed: int = 0
    prior: str = "balanced"
    stabilise: bool = True
    lean: bool = True
    message_components: int = 10
    latent_deviation: float = 0.05
    teacher_deviation: float = 0.3
    lean_deviation: float = 0.6
    pressure_deviation: float = 0.06
    tipping_deviation: float = 0.3
    lean_change_deviation: float = 0.05
    residual_share: float = 0.8
    babbling_latent: float = 0.04
    babbling_lean: float = 0.08
    learn_steps: bool = True


@dataclass(frozen=True)
class Request:
    """What the coach asks of the planner.

    Attributes:
        mode: Babbling about a `gentle`, `shortened` or `full` version of `base`; a `plan`; a `slower` one;
            or `base` with `low` jumps.
        base: The whole motion, as last tried.
        trouble_s: When in `base` the robot last lost its balance, or NaN if it did not.
        avoid: (rows, joints) the commands that led to that. A plan that would repeat them is slowed.
        step_errors: (swings, 2) the `repeated_errors` of the steps of `base`.
    """

    mode: str
    base: Trajectory
    trouble_s: float = float("nan")
    avoid: Array = field(default_factory=_NO_ROWS.copy)
    step_errors: Array = field(default_factory=NO_STEP_ERRORS.copy)

    def to_arrays(self) -> dict[str, Any]:
        """Named numbers, for a message."""
        own = {"wish": MODES.index(self.mode), "trouble_s": self.trouble_s, "avoid": self.avoid}
        return own | {"step_errors": self.step_errors} | prefixed("base", self.base.to_arrays())

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Request":
        """The inverse of `to_arrays`."""
        base = Trajectory.from_arrays(named_under("base", arrays))
        avoid, step_errors = arrays.get("avoid", _NO_ROWS), arrays.get("step_errors", NO_STEP_ERRORS)
        return cls(MODES[int(arrays["wish"])], base, float(arrays["trouble_s"]), avoid, step_errors)


def _knots_to_slow(kinematics: Kinematics, request: Request) -> Array:
    """(knots,) a limit around the loss of balance or, if the robot only lagged, on the faster half."""
    targets, (early, late) = request.base.targets, _TROUBLE_S
    if np.isnan(request.trouble_s):
        speeds = limb_speeds(kinematics, targets).max(axis=1)
        return Limit.TRIAL_LIKENESS * (speeds >= np.median(speeds[np.isfinite(targets.teacher_times)]))
    around = (targets.times > request.trouble_s - early) & (targets.times < request.trouble_s + late)
    return Limit.TRIAL_BALANCE * around


def _at_knots(actions: Array, base: Trajectory, time_scale: float) -> Array:
    """`actions`, one for each step, smoothed and with a row for each knot of `base`."""
    knots = np.arange(len(base.configurations))
    return gaussian_filter1d(
        resample(knots, knots[::STEP_KNOTS], actions), _QUICKEST_S * time_scale**2 / KNOT_S, axis=0
    )


class Planner:
    """Holds no memory of earlier requests, so that a resumed run goes on as an unbroken one would."""

    def __init__(self, robot: Robot, space: ActionSpace, settings: PlannerSettings) -> None:
        self._robot, self._space, self._settings = robot, space, settings
        self._layout, self._width = Layout(space.latents), float(robot.feet[0].size.min())

    def _deviations(self, latent: float, lean: float) -> Array:
        return np.repeat([latent, lean * self._width * self._settings.lean], [self._space.latents, LEANS])

    def propose(self, request: Request, knowledge: Knowledge, number: int) -> Attempt:
        """The attempt for trial `number`."""
        specimen, model = knowledge.specimen, knowledge.dynamics
        kinematics = specimen.kinematics(self._robot)
        base = self._base(kinematics, request)
        zmp, support = base_zmp(kinematics, base), supports(base.targets)
        actions, variances = np.zeros((len(zmp), self._space.latents + LEANS)), _NO_ROWS
        if model and request.mode not in ("gentle", "full"):
            residual = residual_at(knowledge.residual, base.targets.phases[::STEP_KNOTS])
            actions, variances = self._infer(model, zmp, support, residual)
        kind = "planned" if request.mode in ("plan", "slower") else "babbling"
        if kind == "babbling" and request.mode != "low":
            actions = self._babble(
                model, actions, zmp, support, np.random.default_rng([self._settings.seed, number])
            )
            variances = _NO_ROWS
        actions = _at_knots(actions, base, kinematics.time_scale)
        if request.mode == "gentle":
            actions[:, -1] += weight_shifts(kinematics, len(actions), tried=number > 1)
        attempt = self._space.realise(kinematics, base, actions, kind, variances, specimen)
        if request.mode == "plan" and attempt.repeats(request.avoid):
            return self.propose(replace(request, mode="slower"), knowledge, number)
        if not self._settings.stabilise:
            return replace(attempt, motion=replace(attempt.motion, feedback=None))
        return attempt

    def _base(self, kinematics: Kinematics, request: Request) -> Trajectory:
        """The version of the motion that is requested, solved again for the masses that are known."""
        base = request.base
        if request.mode == "gentle":
            return solve(kinematics, gentle(kinematics, base.targets), "balanced")
        if request.mode == "shortened":
            base = shortened(base, request.trouble_s)
        elif request.mode == "slower" or (request.mode == "low" and np.isfinite(request.trouble_s)):
            easier = eased if np.isfinite(request.trouble_s) else slowed
            base = easier(base, _knots_to_slow(kinematics, request)) or base
        if request.mode == "low":
            return solve(kinematics, lowered(base.targets, _LOW), "balanced")
        learns = self._settings.learn_steps and request.mode in ("plan", "slower")
        prior, errors = self._settings.prior, request.step_errors if learns else NO_STEP_ERRORS
        base = with_time_to_land(base, errors)
        # This solve takes the last correction of the footsteps out again, so that they do not add up.
        base = solve(kinematics, base.targets, prior, base.configurations)
        return with_steps_corrected(kinematics, base, prior, errors)

    def _infer(self, model: ForwardModel, zmp: Array, support: Array, residual: Array) -> tuple[Array, Array]:
        """Actions (steps, latents + 2) and their variances, given the teacher and the aim of staying up."""
        settings, layout, steps = self._settings, self._layout, len(zmp)
        # The ZMP of a balanced base is already the one to aim for. That of a copy must be centred.
        wanted = np.zeros_like(zmp) if settings.prior == "balanced" else -zmp
        wanted = wanted - settings.residual_share * residual
        evidence = [
            Evidence.observations(
                layout.size, layout.latent, np.zeros((steps, layout.latents)), settings.teacher_deviation
            ),
            Evidence.dynamics(layout.size, layout.tipping, settings.tipping_deviation, steps),
            Evidence(
                layout.lean_change, np.zeros((steps, LEANS)), settings.lean_change_deviation * self._width
            ),
            Evidence.observations(
                layout.size,
                layout.pressure,
                np.r_[wanted[:1], wanted[:-1]],
                settings.pressure_deviation * self._width,
            ),
        ]
        free = self._deviations(settings.latent_deviation, settings.lean_deviation)
        free = envelope(steps * STEP_KNOTS)[STEP_KNOTS::STEP_KNOTS] * free
        plan = infer_actions(
            model,
            initial_mean=np.zeros(layout.size),
            initial_deviation=0.0,
            action_means=np.c_[np.zeros_like(free), support[:-1]],
            action_deviations=np.pad(free, ((0, 0), (0, 1))),
            evidence=evidence,
            components=settings.message_components,
        )
        return np.pad(plan.actions[:, :-1], ((1, 0), (0, 0))), plan.action_variances[:, :-1]

    def _babble(
        self, model: ForwardModel | None, about: Array, zmp: Array, support: Array, rng: np.random.Generator
    ) -> Array:
        """`about` plus smooth noise: of a few draws, the one with the most novelty for its risk."""
        steps, size = about.shape
        scale = self._deviations(self._settings.babbling_latent, self._settings.babbling_lean)
        noise = smooth_noise(rng, steps, _CANDIDATES * size, _BABBLING_S / KNOT_S / STEP_KNOTS)
        candidates = about[:, None] + 2 * np.tanh(noise.reshape(steps, _CANDIDATES, size) / 2) * scale
        if model is None:
            return candidates[:, 0]
        states, (novelty, risk) = np.zeros((_CANDIDATES, self._layout.size)), np.zeros((2, _CANDIDATES))
        for own, given, feet in zip(candidates[1:], zmp, support, strict=False):
            actions = np.c_[own, np.full(_CANDIDATES, feet)]
            novelty += model.novelty(states, actions)
            states = model.predict(states, actions)[0]
            risk = np.maximum(risk, np.abs(states[:, self._layout.pressure] + given).max(axis=1))
        return candidates[:, np.argmax(novelty / np.maximum(risk, self._width / 4))]
