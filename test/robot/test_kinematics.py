import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tasks import KINEMATICS, ROBOT

from imitation_ros.robot.kinematics import ROOT, Kinematics, rotation_vector
from imitation_ros.robot.odometry import leg_odometry
from imitation_ros.sim.world import World

SEEDS = st.integers(0, 2**16)
NUDGE = 1e-6


def somewhere(seed):
    rng = np.random.default_rng(seed)
    return KINEMATICS.integrate(KINEMATICS.stance, rng.normal(0, 0.3, 31)), rng.normal(size=31)


def places(configuration):
    KINEMATICS.update(configuration)
    return KINEMATICS.points, KINEMATICS.soles, KINEMATICS.centre_of_mass()[0], KINEMATICS.sole_rotations


@given(SEEDS)
def test_jacobians_equal_finite_differences(seed):
    configuration, velocity = somewhere(seed)
    after, before = places(KINEMATICS.integrate(configuration, NUDGE * velocity)), places(configuration)
    points, soles = KINEMATICS.point_jacobians(), KINEMATICS.sole_jacobians()
    linear = points, soles[:, :3], KINEMATICS.centre_of_mass()[1]
    for jacobian, a, b in zip(linear, after, before, strict=False):
        assert jacobian @ velocity == pytest.approx((a - b) / NUDGE, abs=1e-4)
    assert soles[0, 3:] @ velocity == pytest.approx(
        rotation_vector(after[3][0] @ before[3][0].T) / NUDGE, abs=1e-3
    )


@given(SEEDS)
def test_differences_undo_integration(seed):
    configuration, velocity = somewhere(seed)
    path = np.array([configuration, KINEMATICS.integrate(configuration, 0.3 * velocity)])
    assert KINEMATICS.differences(path)[0] == pytest.approx(0.3 * velocity)


def test_extra_mass_moves_the_centre_as_a_weighted_mean():
    extra = np.eye(26)[1 + ROBOT.joint_index("rarm_joint_4")] * 2.0
    heavier = Kinematics(ROBOT, extra)
    heavier.update(somewhere(0)[0])
    expected = (KINEMATICS.masses + extra) @ heavier.link_centres() / (KINEMATICS.mass + 2)
    assert heavier.centre_of_mass()[0] == pytest.approx(expected)


@pytest.mark.parametrize(("roll", "apart"), [(0.0, True), (-0.2, False)])
def test_clearances_are_signed_and_their_jacobians_hold(roll, apart):
    configuration = KINEMATICS.stance.copy()
    configuration[ROOT + ROBOT.joint_index("lleg_joint_2")] = roll + 0.01
    configuration[ROOT + ROBOT.joint_index("lleg_joint_1")] = 0.1
    velocity = np.eye(31)[6 + ROBOT.joint_index("lleg_joint_2")]
    KINEMATICS.update(KINEMATICS.integrate(configuration, 1e-3 * velocity))
    moved = KINEMATICS.clearances(0.03)[0].min()
    KINEMATICS.update(configuration)
    distances, jacobians = KINEMATICS.clearances(0.03)
    assert (distances.min() > 0) == apart
    assert jacobians[distances.argmin()] @ velocity == pytest.approx(
        (moved - distances.min()) / 1e-3, rel=0.25
    )


def test_pybullet_stands_the_robot_where_pinocchio_does():
    assert World(ROBOT).root_pose() == pytest.approx(KINEMATICS.stance[:ROOT], abs=1e-5)


def test_odometry_keeps_the_bearing_sole_flat_and_still():
    angles = ROBOT.stance + np.random.default_rng(0).normal(0, 0.2, (6, 25))
    path = leg_odometry(KINEMATICS, angles, np.ones(6, dtype=int))
    first = places(path[0])
    for configuration in path:
        _, soles, _, rotations = places(configuration)
        assert soles[1] == pytest.approx([*first[1][1, :2], 0])
        assert rotations[1] == pytest.approx(np.eye(3))


def test_the_clearances_of_many_poses_are_those_of_each():
    poses = np.array([somewhere(seed)[0] for seed in range(70)])  # more than one batch
    rows, distances, jacobians = KINEMATICS.clearances_along(poses, 0.03, floor=True)
    least = KINEMATICS.least_clearances(poses, 0.03, floor=True)
    assert len(set(rows)) > 35
    for row, pose in enumerate(poses):
        KINEMATICS.update(pose)
        own, rates = KINEMATICS.clearances(0.03, floor=True)
        assert distances[rows == row] == pytest.approx(own, abs=1e-3)
        assert jacobians[rows == row] == pytest.approx(rates, abs=1e-2)
        assert least[row] == pytest.approx(own.min(initial=np.inf), abs=1e-3)
