"""Trials as the states and actions that the forward model knows, one step of `STEP_KNOTS` at a time.

A state is: the latent offset from the teacher as the encoders measure it; the measured lean, now and a step
ago; and, over the step just ended, the two tipping rates and the centre of pressure from the support's middle.
The forward model's action is the commanded action, then the base's own ZMP by the robot's model. That is given,
not chosen, and lets one model hold for every moment of every motion.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import convolve1d, minimum_filter1d

from imitation_ros.arrays import Array
from imitation_ros.balance.dynamics import Sweep
from imitation_ros.balance.script import KNOT_S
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
    sweep = Sweep(kinematics, base.configurations, KNOT_S)
    return _over_steps(sweep.from_support(sweep.zmp, base.script.shares))


def transitions(
    kinematics: Kinematics, space: ActionSpace, measured: Measurement
) -> tuple[Array, Array, Array]:
    """A trial's states (steps, ds), actions (steps - 1, da), and which of its transitions to trust.

    `kinematics` holds the masses that the robot had in that trial.
    """
    attempt, shares, sweep = measured.trial.attempt, measured.shares, measured.sweep
    knots = len(shares)
    base = attempt.base.configurations[:knots]
    # Leans are differences, which hardly depend on the masses, so the measurement's own model serves.
    planned = Sweep(sweep.kinematics, base, KNOT_S)
    leans = (sweep.from_support(sweep.centres, shares) - planned.from_support(planned.centres, shares))[
        ::STEP_KNOTS
    ]
    latent = space.encode((sweep.configurations - base)[::STEP_KNOTS, ROOT:])
    sensed = np.c_[
        leans, _over_steps(np.c_[measured.tipping, sweep.from_support(measured.centre_of_pressure, shares)])
    ]
    states = np.c_[latent, leans, np.r_[sensed[:1], sensed[:-1]]]
    commanded = np.c_[space.encode(attempt.joint_offsets), attempt.leans][:knots:STEP_KNOTS]
    actions = np.c_[commanded[1:], base_zmp(kinematics, attempt.base)[: len(states) - 1]]
    trusted = minimum_filter1d(measured.trusted, 3)[::STEP_KNOTS]
    return states, actions, trusted[:-1] & np.r_[False, trusted[:-2]][: len(actions)]
