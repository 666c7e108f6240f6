"""Trials as the states and actions that the forward model knows, one step of `STEP_KNOTS` at a time.

A state is the error of each of the controller's tasks, and then the error of the posture along the teacher's
latent directions. An action is what the plan feeds forward on the same coordinates. Lengths are in leg
lengths. A plan that is played open loop has one error only: that of the centre of pressure, by the pads.

Beside the actions, the model is given the phase of contact, which it cannot choose.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter1d

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.feedforward import SWAY, TASKS, TRUNK
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.robot.motion import SAMPLE_S
from imitation_ros.robot.specimen import Specimen

STEP_KNOTS = 2
STEP_S = STEP_KNOTS * KNOT_S
CONTEXTS = 3
_TOUCHDOWN_S = 0.15  # before and after a foot lands
_PADS_S = 0.3  # over which they are smoothed, since they spike at every touchdown
_LARGEST = 0.15  # of an error. More is a loss of balance, which says nothing of how to do better.
_FALLING = np.radians(5)  # of tilt, from which the rest of a trial that fell is discarded


def units(leg_length: float) -> Array:
    """(9,) the metres or radians in one unit of each task's error."""
    return np.where(np.arange(TASKS) < TRUNK.start, leg_length, 1.0)


def contexts(targets: Targets) -> Array:
    """(steps, 3) the support, -1 on the right foot and 1 on the left; and how near a touchdown or jump is."""
    landing = (np.diff(targets.contacts, axis=0, prepend=1) > 0).any(axis=1)
    nearness = np.exp(-((distance_transform_edt(~landing) * KNOT_S / _TOUCHDOWN_S) ** 2)) * landing.any()
    return np.c_[2 * targets.shares[:, 0] - 1, nearness, targets.jumping][::STEP_KNOTS]


def task_errors(measured: Measurement, specimen: Specimen) -> Array:
    """(samples, 9) in metres and radians. NaN where the trial does not tell, or had been given up."""
    trial, base = measured.trial, measured.trial.attempt.base
    times = trial.readings.times
    errors = np.full((len(times), TASKS), np.nan)
    if len(trial.readings.errors):
        errors[:] = trial.readings.errors[:, :TASKS]
    elif measured.has_pads and not trial.attempt.motion.feedback:
        planned, knots = base.body(specimen.kinematics(measured.body.robot)), len(measured.shares)
        wanted = (planned.from_support(planned.zmp, base.targets.shares) + base.targets.pushes)[:knots]
        missed = measured.body.from_support(measured.centre_of_pressure, measured.shares) - wanted
        reach = measured.body.robot.feet[0].size / 2
        missed = gaussian_filter1d(np.clip(missed, -reach, reach), _PADS_S / KNOT_S, axis=0)
        errors[:] = 0
        errors[:, SWAY] = resample(times, base.targets.times[:knots], missed)
    errors[times > trial.backed_out_s] = np.nan
    if trial.fell:
        errors[np.flatnonzero(np.r_[True, np.linalg.norm(measured.tilts, axis=1) < _FALLING])[-1] :] = np.nan
    return errors


@dataclass(frozen=True)
class Episode:
    """A trial at the `phases` (steps,) of its motion: `states`, the `actions` in force, and `contexts`.

    A state is NaN where it is not known.
    """

    phases: Array
    states: Array
    actions: Array
    contexts: Array

    def at(self, phases: Array) -> "Episode":
        """The same trial at other phases, as those of a version of the motion that is slower."""
        return Episode(
            phases, *(resample(phases, self.phases, rows) for rows in list(vars(self).values())[1:])
        )


def episode_of(measured: Measurement, space: ActionSpace, specimen: Specimen) -> Episode:
    """A trial of the whole motion, on the robot that `specimen` describes."""
    readings, plan, targets = (
        measured.trial.readings,
        (attempt := measured.trial.attempt).motion,
        attempt.base.targets,
    )
    times, scale = targets.times[::STEP_KNOTS], units(measured.body.kinematics.leg_length)
    tasks, postures = task_errors(measured, specimen) / scale, 0 * readings.angles
    actions = np.zeros((len(times), TASKS + space.latents))
    actions[:, SWAY] = targets.pushes[::STEP_KNOTS] / scale[SWAY]
    if plan.feedback:
        postures = readings.angles + plan.feedback.zeros - resample(readings.times, plan.times, plan.postures)
    if len(plan.feedforward):
        fed = resample(times, plan.times, plan.feedforward)
        actions = np.c_[fed[:, :TASKS] / scale, space.encode(fed[:, TASKS:])]
    states = np.c_[tasks.clip(-_LARGEST, _LARGEST), space.encode(postures)]
    states = gaussian_filter1d(states, STEP_S / SAMPLE_S / 3, axis=0, mode="nearest", truncate=2)
    states = resample(times, readings.times, states)
    states[np.isnan(states).any(axis=1) | (times > readings.times[-1])] = np.nan
    return Episode(targets.phases[::STEP_KNOTS], states, actions, contexts(targets))
