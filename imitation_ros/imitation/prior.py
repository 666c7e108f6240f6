"""The prior of the forward model: how the controller's tasks answer a feedforward, by their design."""

import numpy as np
from scipy.linalg import block_diag

from imitation_ros.arrays import Array
from imitation_ros.balance.feedforward import SWAY, TASKS
from imitation_ros.balance.pendulum import Pendulum, feedback_for
from imitation_ros.control.whole_body import DCM_RATE, HEIGHT_RATE, JOINT_RATE, SWING_RATE, TRUNK_RATE
from imitation_ros.imitation.states import CONTEXTS, STEP_S
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.learning.mixture.gaussian_mixture import GaussianMixture
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.specimen import Specimen

_NOISE = 0.005  # of a state in a step, between two trials of one plan


def designed_slopes(robot: Robot, specimen: Specimen, latents: int) -> Array:
    """(size, 2 size + 3) the next state from a state, an action and the context.

    Each error decays as a first-order lag with the mean delay of its task. Open loop, only a push acts.
    """
    rates = np.repeat([0, HEIGHT_RATE, SWING_RATE, TRUNK_RATE, JOINT_RATE], [2, 1, 3, 3, latents]) / 2
    gains, size = np.ones(len(rates)), TASKS + latents
    if feedback_for(robot, specimen):
        kinematics = specimen.kinematics(robot)
        kinematics.update(kinematics.stance)
        rates[SWAY], gains[SWAY] = DCM_RATE / Pendulum(kinematics.centre()[2]).time_constant, 1 / DCM_RATE
    else:
        rates[:], gains[SWAY.stop :] = np.inf, 0
    kept = np.exp(-rates * STEP_S)
    return np.c_[np.diag(kept), np.diag(gains * (kept - 1)), np.zeros((size, CONTEXTS))]


def designed_model(slopes: Array) -> ForwardModel:
    """The model of one component with these `slopes`, for as long as no two trials can be compared."""
    size, inputs = slopes.shape
    factor = block_diag(np.eye(inputs), _NOISE * np.eye(size))
    factor[inputs:, :inputs] = slopes
    return ForwardModel(GaussianMixture(np.zeros(1), np.zeros((1, len(factor))), factor[None]), size)
