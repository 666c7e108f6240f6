"""Trials as the states and actions that the forward model knows, one step of `STEP_KNOTS` at a time.

A state is: the latent offset from the teacher as the encoders measure it; the measured lean, tilt included,
now and a step ago; and, over the step just ended, the two tipping rates and the centre of pressure, measured
from where the robot's model puts the base's ZMP. All are deviations from the base, so one forward model holds
for every moment of every motion, and need not extrapolate to poses that it has not seen.

Beside the actions, the model is given the support: which foot the base stands on. So it can learn that the
robot is more compliant on one leg than on two, and apply that to steps that no trial has reached.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import convolve1d, minimum_filter1d

from imitation_ros.arrays import Array
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.actions import ActionSpace, carried
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.specimen import Specimen

STEP_KNOTS = 2
_TIPPED = np.radians(3)  # beyond which the robot topples, whatever the action


@dataclass(frozen=True)
class Layout:
    """Where each quantity is in a state."""

    latents: int

    @property
    def size(self) -> int:
        """The numbers in a state."""
        return self.latents + 8

    @property
    def latent(self) -> range:
        """The latent offset."""
        return range(self.latents)

    @property
    def lean(self) -> range:
        """The lean a step ago, which is of the same moment as the pressure."""
        return range(self.latents + 2, self.latents + 4)

    @property
    def lean_change(self) -> Array:
        """(2, size) takes from a state how much the lean has changed in the last step."""
        return np.eye(2, self.size, self.latents) - np.eye(2, self.size, self.latents + 2)

    @property
    def tipping(self) -> range:
        """The tipping rates."""
        return range(self.size - 4, self.size - 2)

    @property
    def pressure(self) -> range:
        """The centre of pressure."""
        return range(self.size - 2, self.size)


def _over_steps(values: Array) -> Array:
    return convolve1d(values, [0.25, 0.5, 0.25], axis=0, mode="nearest")[::STEP_KNOTS]


def base_zmp(kinematics: Kinematics, base: Trajectory) -> Array:
    """(steps, 2) where the model puts the ZMP of `base`, from the support's middle."""
    body = TrajectoryKinematics(kinematics, base.configurations, KNOT_S)
    return _over_steps(body.from_support(body.zmp, base.targets.shares))


def supports(targets: Targets) -> Array:
    """(steps, 1) the support at each step: 1 on the left foot alone, -1 on the right, 0 on both alike."""
    return 2 * targets.shares[::STEP_KNOTS, :1] - 1


def leans_from(base: TrajectoryKinematics, body: TrajectoryKinematics, shares: Array) -> Array:
    """(knots, 2) how much further forward and left than `base` the centre of mass of `body` is."""
    return body.from_support(body.centres, shares) - base.from_support(base.centres, shares)


def _played_offsets(measured: Measurement, specimen: Specimen) -> Array:
    """(knots, joints) by which the trial's motion takes `specimen` away from the trial's base.

    That covers its actions, and what its commands got wrong about the robot. The balancer's corrections are
    left out, and so count as part of the plant: they correlate with the errors, which would bias the fit.
    """
    base, robot = measured.trial.attempt.base, measured.body.kinematics.robot
    times = base.targets.times[: len(measured.shares)]
    extra, offsets = (
        measured.trial.attempt.motion.at(times) - base.plan(robot, specimen).at(times),
        [],
    )
    follows, offset = KNOT_S / (KNOT_S + specimen.lag), np.zeros(len(robot.joints))
    for row in extra:
        offsets.append(offset := offset + follows * (row - offset))
    return np.array(offsets)


@dataclass(frozen=True)
class Episode:
    """A trial's `states` (steps, ds), the actions `commanded` between them, and which of those to trust."""

    states: Array
    commanded: Array
    trusted: Array

    def transitions(self) -> tuple[Array, Array, Array]:
        """States, actions and next states to learn from."""
        return self.states[:-1][self.trusted], self.commanded[self.trusted], self.states[1:][self.trusted]


def episode_of(measured: Measurement, space: ActionSpace, specimen: Specimen) -> Episode:
    """A trial as deviations from its base, for the robot that `specimen` describes."""
    shares, body, trajectory = measured.shares, measured.body, measured.trial.attempt.base
    kinematics = specimen.kinematics(body.kinematics.robot)
    planned = TrajectoryKinematics(kinematics, trajectory.configurations[: len(shares)], KNOT_S)
    moved = TrajectoryKinematics(kinematics, body.configurations, KNOT_S)
    offsets = _played_offsets(measured, specimen)
    along = space.encode(offsets)
    actions = np.c_[along, carried(planned, shares, offsets - along @ space.directions)][::STEP_KNOTS]
    commanded = np.c_[actions[1:], supports(trajectory.targets)[: len(actions) - 1]]
    latent = space.encode((moved.configurations - planned.configurations)[::STEP_KNOTS, ROOT:])
    tipped = moved.centres[:, 2:] * measured.knot_tilts[:, ::-1] * [1, -1]  # `moved` takes its sole for flat
    leans = _over_steps(leans_from(planned, moved, shares) + tipped)
    pressure = moved.from_support(measured.centre_of_pressure if measured.has_pads else moved.zmp, shares)
    sensed = np.c_[leans, _over_steps(np.c_[measured.tipping, pressure])]
    sensed[:, -2:] -= base_zmp(kinematics, trajectory)[: len(sensed)]
    reach = kinematics.robot.feet[0].size / 2  # a touchdown's impact would outweigh all other steps
    sensed[:, -2:] = np.clip(sensed[:, -2:], leans - reach, leans + reach)
    states = np.c_[latent, leans, np.r_[sensed[:1], sensed[:-1]]]
    trusted = minimum_filter1d(np.linalg.norm(measured.knot_tilts, axis=1) < _TIPPED, 3)[::STEP_KNOTS]
    return Episode(states, commanded, (trusted & np.r_[False, trusted[:-1]])[:-1])
