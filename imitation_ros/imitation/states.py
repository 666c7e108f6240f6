"""Trials as the states and actions that the forward model knows, one step of `STEP_KNOTS` at a time.

A state is: the latent offset from the teacher as the encoders measure it; the measured lean, now and a
step ago; and, over the step just ended, the two tipping rates and the centre of pressure, measured from
where the robot's model puts the base's ZMP. All are departures from the base, so one forward model holds
for every moment of every motion, and need not be trusted about poses that it has not seen.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import convolve1d, minimum_filter1d

from imitation_ros.arrays import Array
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.robot.kinematics import ROOT, Kinematics

STEP_KNOTS = 2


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


@dataclass(frozen=True)
class Episode:
    """A trial's `states` (steps, ds), the actions `commanded` between them, and which of those to trust."""

    states: Array
    commanded: Array
    trusted: Array

    @classmethod
    def of(cls, measured: Measurement, space: ActionSpace) -> "Episode":
        """A trial's episode. Leans are differences from the base, so they hardly depend on the masses."""
        attempt, shares, body = measured.trial.attempt, measured.shares, measured.body
        base = TrajectoryKinematics(body.kinematics, attempt.base.configurations[: len(shares)], KNOT_S)
        leans = (body.from_support(body.centres, shares) - base.from_support(base.centres, shares))[
            ::STEP_KNOTS
        ]
        latent = space.encode((body.configurations - base.configurations)[::STEP_KNOTS, ROOT:])
        pressure = body.from_support(measured.centre_of_pressure, shares)
        sensed = np.c_[leans, _over_steps(np.c_[measured.tipping, pressure])]
        commanded = np.c_[space.encode(attempt.joint_offsets), attempt.leans][: len(shares) : STEP_KNOTS]
        trusted = minimum_filter1d(measured.trusted, 3)[::STEP_KNOTS]
        return cls(
            np.c_[latent, leans, np.r_[sensed[:1], sensed[:-1]]],
            commanded[1:],
            (trusted & np.r_[False, trusted[:-1]])[:-1],
        )

    def transitions(self, zmp: Array) -> tuple[Array, Array, Array]:
        """States, actions and next states to learn from, given the trial's `base_zmp`."""
        states = self.states.copy()
        states[1:, -2:] -= zmp[: len(self.commanded)]
        return states[:-1][self.trusted], self.commanded[self.trusted], states[1:][self.trusted]
