"""The next motion to try: a plan by belief propagation, or babbling where it is safe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array, named_under, prefixed, resample
from imitation_ros.balance.feedforward import SWAY, TASKS
from imitation_ros.balance.flight import lowered
from imitation_ros.balance.limit import Limit
from imitation_ros.balance.pendulum import feedback_for
from imitation_ros.balance.reference import solve
from imitation_ros.balance.strain import limb_speeds
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.balance.tempo import eased, slowed
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.actions import LEANS, ActionSpace, unchanged
from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.inference import Deviations, Inferred, infer
from imitation_ros.imitation.safe_variants import gentle, weight_shifts
from imitation_ros.imitation.states import STEP_KNOTS, units
from imitation_ros.imitation.trial import Attempt
from imitation_ros.learning.babbling import smooth_noise
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.specimen import Specimen

MODES = {0: "gentle", 2: "full", 3: "plan", 4: "slower", 5: "low"}  # by their `wish` in a message
_LOW = 0.4  # of a jump's height, in the trial before the full one
_BABBLING_S = 0.5  # correlation time
_QUICKEST_S = 0.08  # over which babbling is smoothed, times the square of the robot's time scale
_SLOWER = (1.25, 1.12)  # open loop; and steered, where the feedforward does a part of the work
_NO_ROWS = np.zeros((0, 0))
_TROUBLE_S = (0.8, 0.2)  # before and after the trouble, the part that is slowed


@dataclass(frozen=True)
class PlannerSettings:
    """Parameters of the planner node. config/imitate.yaml explains them."""

    seed: int = 0
    stabilise: bool = True
    lean: bool = True
    message_components: int = 10
    lean_deviation: float = 0.2
    task_deviation: float = 0.03
    latent_deviation: float = 0.05
    pressure_deviation: float = 0.06
    error_deviation: float = 0.015
    teacher_deviation: float = 0.05
    residual_share: float = 1.0
    babbling_latent: float = 0.04
    babbling_lean: float = 0.08


@dataclass(frozen=True)
class Request:
    """What the coach asks of the planner.

    Attributes:
        mode: Babbling about a `gentle` or `full` version of `base`; a `plan`; a `slower` one;
            or `base` with `low` jumps.
        base: The whole motion, as last tried.
        trouble_s: When in `base` the robot last lost its balance, or NaN if it did not.
        avoid: The `failed_commands` that led to that. A plan that would repeat them is slowed.
        softer: How many times as far as described the servos sag, until a trial has identified them.
    """

    mode: str
    base: Trajectory
    trouble_s: float = float("nan")
    avoid: Array = field(default_factory=_NO_ROWS.copy)
    softer: float = 1.0

    def to_arrays(self) -> dict[str, Any]:
        """Named numbers, for a message."""
        wish = next(number for number, mode in MODES.items() if mode == self.mode)
        own = {"wish": wish, "trouble_s": self.trouble_s, "avoid": self.avoid}
        return own | {"softer": self.softer} | prefixed("base", self.base.to_arrays())

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Request":
        """The inverse of `to_arrays`."""
        base = Trajectory.from_arrays(named_under("base", arrays))
        avoid, softer = arrays.get("avoid", _NO_ROWS), float(arrays.get("softer", 1))
        return cls(MODES[int(arrays["wish"])], base, float(arrays["trouble_s"]), avoid, softer)


def _knots_to_slow(kinematics: Kinematics, request: Request) -> Array:
    """(knots,) a limit around the loss of balance or, if the robot only lagged, on the faster half."""
    targets, (early, late) = request.base.targets, _TROUBLE_S
    if np.isnan(request.trouble_s):
        speeds = limb_speeds(kinematics, targets).max(axis=1)
        return Limit.TRIAL_LIKENESS * (speeds >= np.median(speeds[np.isfinite(targets.teacher_times)]))
    around = (targets.times > request.trouble_s - early) & (targets.times < request.trouble_s + late)
    return Limit.TRIAL_BALANCE * around


def _requested(kinematics: Kinematics, request: Request, steered: bool) -> Trajectory:
    """The version of the motion that is requested. Only a gentle or a low one has been solved again."""
    base = request.base
    if request.mode == "gentle":
        return solve(kinematics, gentle(kinematics, base.targets), "balanced")
    if request.mode == "slower" or (request.mode == "low" and np.isfinite(request.trouble_s)):
        easier = eased if np.isfinite(request.trouble_s) else slowed
        base = easier(base, _knots_to_slow(kinematics, request), _SLOWER[steered]) or base
    return solve(kinematics, lowered(base.targets, _LOW), "balanced") if request.mode == "low" else base


class Planner:
    """Holds no memory of earlier requests, so that a resumed run goes on as an unbroken one would."""

    def __init__(self, robot: Robot, space: ActionSpace, settings: PlannerSettings) -> None:
        self._robot, self._space, self._settings = robot, space, settings
        self._width, self._leg = float(robot.feet[0].size.min()), Kinematics(robot).leg_length

    def propose(self, request: Request, knowledge: Knowledge, number: int) -> Attempt:
        """The attempt for trial `number`."""
        specimen = knowledge.specimen.softened(request.softer)
        kinematics = specimen.kinematics(self._robot)
        base = _requested(kinematics, request, bool(feedback_for(self._robot, specimen)))
        if request.mode in ("gentle", "full"):
            attempt = self._babbling(kinematics, base, specimen, request.mode == "gentle", number)
        else:
            inferred = None if request.mode == "low" else self.infer(knowledge, base.targets)
            attempt = self.realise(kinematics, base, specimen, inferred)
            attempt = replace(attempt, kind="babbling") if request.mode == "low" else attempt
        if request.mode == "plan" and attempt.repeats(request.avoid):
            return self.propose(replace(request, mode="slower"), knowledge, number)
        if not self._settings.stabilise:
            return replace(attempt, motion=replace(attempt.motion, feedback=None))
        return attempt

    def infer(self, knowledge: Knowledge, targets: Targets) -> Inferred | None:
        """The actions for `targets`, if there is a residual to plan against."""
        if not (knowledge.dynamics and len(knowledge.residual)):
            return None
        settings, width, sizes = self._settings, self._width / self._leg, [2, TASKS - 2, self._space.latents]
        lean = settings.lean * settings.lean_deviation * width
        deviations = Deviations(
            np.repeat([lean, settings.task_deviation, settings.latent_deviation], sizes),
            np.repeat(
                [settings.pressure_deviation * width, settings.error_deviation, settings.teacher_deviation],
                sizes,
            ),
        )
        share, components = settings.residual_share, settings.message_components
        return infer(
            self._robot, knowledge.dynamics, knowledge.residual, targets, deviations, share, components
        )

    def realise(
        self, kinematics: Kinematics, base: Trajectory, specimen: Specimen, inferred: Inferred | None
    ) -> Attempt:
        """`base`, solved again for `specimen` and for the pushes to be expected, with the feedforward.

        The solver moves the centre of mass and the footsteps until the pressure is centred in spite of them.
        """
        times, scale = base.targets.times, units(self._leg)
        actions = np.zeros((len(times), TASKS + self._space.latents))
        if inferred:
            actions = resample(times, times[::STEP_KNOTS], inferred.actions)
        fed = np.c_[actions[:, :TASKS] * scale, actions[:, TASKS:] @ self._space.directions]
        base = solve(kinematics, replace(base.targets, pushes=fed[:, SWAY]), "balanced", base.configurations)
        attempt = unchanged(kinematics, base, "planned", specimen)
        if not inferred:
            return attempt
        plan = attempt.motion
        plan = replace(plan, feedforward=resample(plan.times, times, fed)) if plan.feedback else plan
        predicted = inferred.states[:, :TASKS] * scale
        return replace(attempt, motion=plan, variances=inferred.variances, predicted=predicted)

    def _babbling(
        self, kinematics: Kinematics, base: Trajectory, specimen: Specimen, shifting: bool, number: int
    ) -> Attempt:
        """`base` with smooth noise and, if `shifting`, with the weight over each foot in turn."""
        settings, knots = self._settings, len(base.configurations)
        lean = settings.lean * settings.babbling_lean * self._width
        scale = np.repeat([settings.babbling_latent, lean], [self._space.latents, LEANS])
        noise = smooth_noise(
            np.random.default_rng([settings.seed, number]), knots, len(scale), _BABBLING_S / KNOT_S
        )
        offsets = 2 * np.tanh(noise / 2) * scale
        offsets = gaussian_filter1d(offsets, _QUICKEST_S * kinematics.time_scale**2 / KNOT_S, axis=0)
        if shifting:
            offsets[:, -1] += weight_shifts(kinematics, knots, tried=number > 1)
        return self._space.realise(kinematics, base, offsets, "babbling", specimen)
