"""The delay from a command to the motors, from the torques that they report.

A motor obeys an older command than the newest. So its torque falls short of the newest one's demand by the
delay times the rate at which the commanded part of that demand changes.
"""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from imitation_ros.imitation.identification.least_squares import robust_weights, solve
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import SAMPLE_S, Readings

_PRIOR_S = 0.01  # the deviation of the described delay
_SMOOTHING = 3  # samples
_NOISE = 0.003  # of the peak torque


def command_delay(robot: Robot, trials: Sequence[Readings]) -> float:
    """Seconds. Only the joints outside the legs are used, since the controller leaves their gains alone."""
    assert robot.motors
    joints = np.setdiff1d(
        range(len(robot.joints)), np.r_[robot.segments["left_leg"], robot.segments["right_leg"]]
    )
    parts = []
    for trial in trials:
        commanded = (
            trial.demands + robot.motors.stiffness * trial.angles + robot.motors.damping * trial.speeds
        )
        rates = gaussian_filter1d(commanded, _SMOOTHING, axis=0, order=1, mode="nearest") / SAMPLE_S
        shortfalls = gaussian_filter1d(trial.demands - trial.torques, _SMOOTHING, axis=0)
        rows = np.stack([rates, shortfalls - robot.servo_lag * rates], axis=2) / (
            _NOISE * robot.torque[:, None]
        )
        parts.append(rows[:: 2 * _SMOOTHING, joints].reshape(-1, 2))
    rows, excess = np.concatenate(parts), np.zeros(1)
    for _ in range(5):  # a motor that saturates falls short for another reason
        excess = solve(rows * robust_weights(rows, excess)[:, None], np.array([_PRIOR_S]))
    return max(robot.servo_lag + float(excess[0]), 0.0)
