"""Iterative learning control on the plan: the next one makes up for the errors that its steps repeat."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.limit import Limit
from imitation_ros.balance.reference import solve
from imitation_ros.balance.support import flat
from imitation_ros.balance.targets import KNOT_S, swings_of
from imitation_ros.balance.tasks.floor import Footsteps
from imitation_ros.balance.tempo import lengthened
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.steps import steps_of, swing_direction
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import Verdict
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.pose import Pose

NO_STEP_ERRORS = np.zeros((0, 2))
_TRIALS = 3  # the newest, in all of which an error must show
_GAIN = 0.8  # of an error, that the next plan makes up for
_SLIGHT, _LARGEST = 0.015, 0.15  # leg lengths: errors that are all left alone, and the largest correction
_UNSTEADY_S = 0.3  # before a loss of balance, from which the steps say nothing of the plan
_HIGHER = 1.3
_COST = 30.0  # per leg length. It outweighs imitation and the teacher's stride, but not balance.


def _errors(measured: Measurement, trouble_s: float) -> Array:
    """(swings, 2) as for `repeated_errors`, of one trial. NaN for a step that was not taken in balance."""
    swings = swings_of(measured.trial.attempt.base.targets.contacts)
    errors = np.full((len(swings), 2), np.nan)
    for step in steps_of(measured):
        if step.planned and not step.planned.land_s > trouble_s - _UNSTEADY_S:
            nearest = np.argmin([abs(lands * KNOT_S - step.planned.land_s) for _, lands, _ in swings])
            errors[nearest] = step.overshoot, step.overrun_s
    return errors


def repeated_errors(kinematics: Kinematics, attempts: Sequence[tuple[Trial, Verdict]]) -> Array:
    """(swings, 2) the metres by which each step of one motion overshoots, and the seconds that it overruns.

    Each is the least over the newest `attempts` that got so far, or 0 if they differ in sign.
    """
    if not attempts or attempts[-1][0].attempt.base.targets.contacts.all():
        return NO_STEP_ERRORS
    errors = np.array([_errors(Measurement(kinematics, t), v.trouble_s) for t, v in attempts[-_TRIALS:]])
    return np.nan_to_num(np.maximum(np.fmin.reduce(errors), 0) + np.minimum(np.fmax.reduce(errors), 0))


def with_time_to_land(base: Trajectory, errors: Array) -> Trajectory:
    """`base`, not yet solved again, with each swing that overran by most of a knot longer by as much.

    A swing is lengthened only once: if it still overruns, it does not lack time.
    """
    extra = np.zeros(len(base.configurations))
    for (first, end, _), overrun_s in zip(swings_of(base.targets.contacts), errors[:, 1], strict=False):
        if Limit.LATE_LANDING not in base.targets.limits[first:end]:
            extra[first:end] = max(round(_GAIN * overrun_s / KNOT_S), 0) / (end - first)
    return (lengthened(base, extra, Limit.LATE_LANDING) or base) if extra.any() else base


def with_steps_corrected(kinematics: Kinematics, base: Trajectory, prior: str, errors: Array) -> Trajectory:
    """The solved `base`, solved again with each landing moved against its error.

    The last step is left alone, since it ends in the stance.
    """
    swings, leg = swings_of(base.targets.contacts)[:-1], kinematics.leg_length
    if not (np.abs(errors[: len(swings), 0]) > _SLIGHT * leg).any():
        return base
    soles = Pose(kinematics, base.configurations).soles[..., :2]
    apart, costs = soles[:, 0] - soles[:, 1], np.zeros((len(soles), 1))
    for (first, lands, foot), overshoot in zip(swings, errors[:, 0], strict=False):
        way = swing_direction(flat(soles[lands, foot] - soles[first - 1, foot]), leg)
        shift = -way * np.clip(_GAIN * overshoot, -_LARGEST * leg, _LARGEST * leg)
        apart[lands] += (1 - 2 * foot) * np.array([shift.real, shift.imag])
        costs[lands] = _COST / leg
    return solve(kinematics, base.targets, prior, base.configurations, [Footsteps(apart, cost=costs)])


def with_higher_steps(base: Trajectory) -> Trajectory:
    """`base`, not yet solved again, with its feet asked to clear the floor by more."""
    return replace(base, targets=replace(base.targets, lifts=_HIGHER * base.targets.lifts))
