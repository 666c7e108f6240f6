"""Which way is up, and how far the soles have tipped."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from imitation_ros.control.attitude import AttitudeEstimator
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S, Sample

HOAP2, OP3 = load_robot(), load_robot("op3")
UP = np.array([0.0, 0.0, 1.0])


def test_the_attitude_survives_a_saturated_gyro():
    imu, step_s, rate, shown = HOAP2.imu, 0.01, 2 * HOAP2.imu.gyro_range, 0.0
    estimator, bow = AttitudeEstimator(Kinematics(HOAP2)), np.zeros(len(HOAP2.joints))
    bow[[HOAP2.joint_index(f"{side}leg_joint_3") for side in "lr"]] = -1
    upright = Rotation.from_quat(estimator.kinematics.stance[3:7]).inv().apply(UP)
    for step in range(31):  # a bow of 60 degrees over flat soles
        up = Rotation.from_rotvec([0, -rate * step_s * step, 0]).apply(upright)
        shown += (1 - np.exp(-2 * np.pi * imu.gyro_bandwidth * step_s)) * (rate * bool(step) - shown)
        gyro, angles = np.array([0, min(shown, imu.gyro_range), 0]), HOAP2.stance + bow * rate * step_s * step
        estimator.update(Sample(step * step_s, angles, gyro, 9.81 * up, np.zeros(0), angles), step_s)
    assert estimator.up == pytest.approx(up, abs=np.radians(1)) and np.hypot(*estimator.tilt) < np.radians(1)


def test_without_pads_a_foot_that_turns_as_it_lifts_is_no_tilt():
    estimator, pitched = AttitudeEstimator(Kinematics(OP3)), np.zeros(20)
    for name, degrees in (("l_hip_pitch", -15), ("l_knee", 30), ("l_ank_pitch", -5)):
        pitched[OP3.joint_index(name)] = np.radians(degrees)
    for step, share in enumerate(np.linspace(0, 1, 50)):
        angles = OP3.stance + share * pitched
        estimator.update(Sample(step * SAMPLE_S, angles, np.zeros(3), 9.81 * UP, np.zeros(0), angles))
    assert estimator.foot == 1 and np.degrees(np.hypot(*estimator.tilt)) < 0.5


def test_a_foot_that_lands_on_its_heel_and_rolls_flat_leaves_no_tilt():
    estimator, knee, ankle = AttitudeEstimator(Kinematics(OP3)), np.zeros(20), np.zeros(20)
    for name, degrees in (("l_hip_pitch", -15), ("l_knee", 30), ("l_ank_pitch", 15)):
        knee[OP3.joint_index(name)] = np.radians(degrees)
    ankle[OP3.joint_index("r_ank_pitch")], rising = np.radians(10), np.linspace(0, 1, 20)
    poses = [-s * knee + s * ankle for s in rising] + [(2 * s - 1) * knee + ankle for s in rising]
    feet = []
    for step, pose in enumerate(poses + [knee + (1 - s) * ankle for s in rising]):
        angles = OP3.stance + pose  # under a trunk that never turns
        estimator.update(Sample(step * SAMPLE_S, angles, np.zeros(3), 9.81 * UP, np.zeros(0), angles))
        feet.append(estimator.foot)
    assert (feet[19], feet[-1]) == (0, 1) and np.degrees(np.hypot(*estimator.tilt)) < 1.5
