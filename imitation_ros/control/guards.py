"""The signs on which the loop stops a robot, or does not yet call it ready.

While the balancer steers, its own tests for a fall replace these: a lean from both feet, or feet that have
ceased to carry the robot.
"""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.estimator import StateEstimator
from imitation_ros.control.states import Cause
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Sample
from imitation_ros.robot.standing import stance_torques

_LYING, _LEVEL = np.radians(30), np.radians(8)  # of the more level sole: fallen beyond, standing within
_WEIGHT_SHARES = (0.6, 2.0)  # of the bare robot's weight, on the pads of one that stands
_BLOCKED = np.radians(14)  # between a joint and its target, beyond a sound servo's lag and sag
_STANCE_SLACK = np.radians(6)  # for backlash, a payload, and the sag of servos that are described as rigid
_SAG_FACTOR = 2.5  # on the described sag: a sound servo may have half its stiffness, under a heavier robot
_MOTOR_LOAD = 0.15  # of its peak torque, that a motor may bear in the stance with a payload


def lying(estimate: StateEstimator) -> bool:
    """Whether neither sole is anywhere near level."""
    return estimate.slope > _LYING


def fall(estimate: StateEstimator) -> Cause | None:
    """Why a robot that stood on its own feet counts as fallen, if it does."""
    if estimate.attitude.tipped:
        return Cause.TIPPED
    return Cause.NOT_UPRIGHT if lying(estimate) else None


def fall_while_homing(estimate: StateEstimator, gravity_when_armed: Array) -> Cause | None:
    """The same for one that may be held in the air, where its soles turn but its trunk does not."""
    turned = estimate.gravity @ gravity_when_armed < np.cos(_LYING / 2)
    return Cause.NOT_UPRIGHT if turned and lying(estimate) else None


def blocked_joint(robot: Robot, sample: Sample, driven: Array) -> str:
    """The name of a joint that does not follow its target, or nothing."""
    drives = robot.servos or robot.motors
    sound = robot.speed * robot.servo_lag + (robot.torque / drives.stiffness if drives else 0)
    errors = (np.abs(sample.command - sample.angles) - sound) * driven
    return robot.joints[errors.argmax()] if errors.max() > _BLOCKED else ""


def stance_tolerance(robot: Robot) -> Array:
    """(joints,) how far each joint of a sound robot may be from the stance while it is commanded there."""
    sag = np.abs(stance_torques(Kinematics(robot))) / robot.servos.stiffness if robot.servos else 0.0
    if robot.motors:
        sag = _MOTOR_LOAD * robot.torque / robot.motors.stiffness
    return np.full(len(robot.joints), _STANCE_SLACK) + _SAG_FACTOR * sag


def not_on_its_feet(estimate: StateEstimator) -> Cause | None:
    """Why the robot does not count as standing yet, if it does not."""
    if estimate.weight_share <= _WEIGHT_SHARES[0] or estimate.weight_share >= _WEIGHT_SHARES[1]:
        return Cause.UNLOADED
    return Cause.NOT_LEVEL if estimate.slope > _LEVEL else None
