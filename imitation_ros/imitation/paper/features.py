"""A trial as the paper's states and actions.

A state is the latent posture, then the gyro's two horizontal axes, then four pressure differences: front less
rear and left less right, on each foot. They are 0 for a foot in the air, and for one that is evenly loaded.
An action is the latent point that is to be reached in the next state.
"""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.paper.latent import Latent
from imitation_ros.imitation.trial import Trial
from imitation_ros.robot.feet import pad_sides
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import ROOT
from imitation_ros.robot.motion import SAMPLE_S, Readings

STEP_KNOTS = 4  # 0.16 s. A motion of 10 s then has 63 steps, as the paper's has.
GYRO_AXES, PRESSURE_DIFFERENCES = 2, 4
_STEP_SAMPLES = round(STEP_KNOTS * KNOT_S / SAMPLE_S)


def pressure_differences(robot: Robot, pressures: Array) -> Array:
    """(samples, 4) of `pressures` (samples, pads), as shares of the first sample's load."""
    sides = pad_sides(robot.feet).reshape(2, -1, 2)
    differences = np.einsum("nfp,fpx->nfx", pressures.reshape(len(pressures), 2, -1), sides)
    return differences.reshape(-1, PRESSURE_DIFFERENCES) / pressures[0].sum()


def states_of(latent: Latent, readings: Readings) -> Array:
    """(steps, size + 6) until the motion's end or the fall. Gyro and pads are averaged over each step."""
    steps = min(len(readings.times[::_STEP_SAMPLES]), len(latent.teacher[::STEP_KNOTS]))
    ends = np.arange(steps) * _STEP_SAMPLES
    pressures = pressure_differences(latent.kinematics.robot, readings.pressures)
    dynamic = np.c_[readings.gyro[:, :GYRO_AXES], pressures]
    within = np.maximum(ends[:, None] - np.arange(_STEP_SAMPLES), 0)
    return np.c_[latent.encode(readings.angles[ends]), dynamic[within].mean(axis=1)]


def transitions(latent: Latent, trial: Trial) -> tuple[Array, Array, Array]:
    """States, actions and next states."""
    states, attempt = states_of(latent, trial.readings), trial.attempt
    actions = latent.encode(attempt.base.configurations[:, ROOT:] + attempt.joint_offsets)[::STEP_KNOTS]
    return states[:-1], actions[1 : len(states)], states[1:]
