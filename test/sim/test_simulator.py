from dataclasses import astuple

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from tasks import KINEMATICS, ROBOT

from imitation_ros.control.attitude import TIPPED
from imitation_ros.errors import InputError
from imitation_ros.robot.motion import Motion
from imitation_ros.robot.payloads import parse_payloads
from imitation_ros.sim.bullet import STEP_S
from imitation_ros.sim.replays import mishaps, variations
from imitation_ros.sim.sensors import pad_forces
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation, World


def moving(seconds, **offsets):
    end = ROBOT.stance.copy()
    for name, offset in offsets.items():
        end[ROBOT.joint_index(name)] += offset
    return Motion.of(np.array([0, seconds]), np.array([ROBOT.stance, end]))


TOPPLING = moving(0.5, lleg_joint_5=-0.3, rleg_joint_5=-0.3)


@pytest.mark.parametrize(
    ("payloads", "variation", "extra"),
    [({}, Variation(), 0), ({"rarm_joint_4": 1.0}, Variation(), 1.0), ({}, Variation(torso_mass=1.5), 1.188)],
)
def test_the_pads_carry_the_weight(payloads, variation, extra):
    readings = Simulator(ROBOT, payloads, variation).run(moving(0.1))
    assert readings.pressures.sum(axis=1).mean() == pytest.approx((KINEMATICS.mass + extra) * 9.81, rel=0.005)
    assert np.linalg.norm(readings.acceleration.mean(axis=0)) == pytest.approx(9.81, abs=0.1)


def test_pads_give_the_centre_of_pressure_and_never_pull():
    forces = pad_forces(ROBOT, np.array([[40, 40 * 0.02, 40 * -0.01], [10, 10 * 0.058, 0]])).reshape(2, 4)
    assert forces[0] @ ROBOT.feet[0].pads / 40 == pytest.approx([0.02, -0.01])
    assert forces[1] == pytest.approx([5, 5, 0, 0])


def step_response(joint, size, steps, **payloads):
    world, index, angles = World(ROBOT, payloads), ROBOT.joint_index(joint), []
    for _ in range(steps):
        world.step(moving(1, **{joint: size}).angles[1])
        angles.append(world.angles()[index] - ROBOT.stance[index])
    return np.array(angles)


def test_servos_lag_and_are_limited_in_speed_and_torque():
    assert step_response("head_joint_1", 0.1, 20)[-1] == pytest.approx(0.1 * (1 - np.exp(-1)), rel=0.03)
    assert np.diff(step_response("head_joint_1", 1.0, 50)).max() / STEP_S == pytest.approx(4.76, rel=0.02)
    assert step_response("rarm_joint_2", -1.2, 200)[-1] < -1.1
    assert step_response("rarm_joint_2", -1.2, 200, rarm_joint_5=3.0)[-1] > -0.9


def test_one_seed_gives_one_result_whatever_came_before():
    simulator = Simulator(ROBOT)
    first = simulator.run(moving(0.2), seed=3)
    simulator.run(TOPPLING)
    assert np.array_equal(first.pressures, simulator.run(moving(0.2), seed=3).pressures)
    assert not np.array_equal(first.pressures, simulator.run(moving(0.2), seed=4).pressures)


def test_a_trial_ends_once_tipping_is_certain():
    simulator = Simulator(ROBOT)
    readings = simulator.run(TOPPLING)
    assert simulator.fallen
    pitch = Rotation.from_quat(simulator.world.root_pose()[3:]).as_rotvec()[1]
    assert TIPPED < pitch - 0.3 < 2 * TIPPED  # the gyro lags, and saturates
    assert not simulator.world.floor_contact()[1]
    assert np.abs(readings.gyro).max() <= ROBOT.imu.gyro_range


def test_a_bow_that_saturates_the_gyro_is_no_fall():
    simulator = Simulator(ROBOT)
    shares = np.linspace(0, 1, 30)
    bow = moving(1, body_joint_1=0.7, lleg_joint_5=0.1, rleg_joint_5=0.1).at(3 * shares**2 - 2 * shares**3)
    readings = simulator.run(Motion.of(shares * 0.45, bow))
    assert readings.gyro[:, 1].max() == ROBOT.imu.gyro_range
    assert not simulator.fallen


def test_replays_cover_the_spread_and_report_falls():
    robots = variations(10, 0.1, seed=0)
    for factors in zip(*(astuple(robot)[:3] for robot in robots), strict=True):
        assert np.histogram(factors, 10, (0.9, 1.1))[0].tolist() == [1] * 10
    assert list(mishaps(ROBOT, moving(0.1), {}, robots[:2])) == ["", ""]
    assert all(mishaps(ROBOT, TOPPLING, {}, robots[:2]))


def test_payloads_are_read_or_refused():
    assert parse_payloads(ROBOT, "rarm_joint_4=0.5, rarm_joint_4 = 1") == {"rarm_joint_4": 1.5}
    for text in ("rarm_joint_4", "rarm_joint_4=-1", "rarm_joint_4=nan", "tail=1"):
        with pytest.raises(InputError):
            parse_payloads(ROBOT, text)


def test_a_flawed_servo_that_is_described_as_rigid_still_nears_its_top_speed():
    world, joint = World(ROBOT, variation=Variation(specimen=3)), ROBOT.joint_index("rarm_joint_3")
    target, angles = ROBOT.stance + np.eye(len(ROBOT.joints))[joint], []
    for _ in range(100):
        world.step(target)
        angles.append(world.angles()[joint])
    world.close()
    assert np.diff(angles).max() / STEP_S == pytest.approx(0.95 * ROBOT.speed[joint], rel=0.1)


def test_a_robot_that_has_not_moved_since_it_settled_is_not_stood_up_again():
    fresh, reset = Simulator(ROBOT), Simulator(ROBOT)
    reset.loop.reset()
    changes = reset.world.changes
    reset.loop.reset()
    assert reset.world.changes == changes
    first, second, third = (each.run(moving(0.2, lleg_joint_5=0.05)) for each in (fresh, reset, reset))
    assert np.array_equal(first.pressures, second.pressures) and np.array_equal(first.gyro, third.gyro)
