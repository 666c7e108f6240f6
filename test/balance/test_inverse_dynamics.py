"""The equations of motion, and the whole-body quadratic program on them."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from imitation_ros.balance.goal import StandingGoals
from imitation_ros.balance.inverse_dynamics import InverseDynamics, Wanted
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.dynamics import Dynamics
from imitation_ros.robot.kinematics import ROOT, TWIST, Kinematics

G1 = load_robot("g1")
KINEMATICS, JOINTS = Kinematics(G1), len(G1.joints)
WEIGHT = KINEMATICS.mass * 9.81
TORQUES = (-0.9 * G1.torque, 0.9 * G1.torque)
GOAL = StandingGoals(KINEMATICS, G1.stance).goal


def wanted(rng=None, size=0.0):
    shapes = (2, 6), 3, 2, 3, JOINTS
    accelerations = [rng.normal(0, size, shape) if rng else np.zeros(shape) for shape in shapes]
    return Wanted(*accelerations, 0.0, np.array([[0, 1, 0], [-1, 0, 0]]) / 0.7, np.zeros(3))


@pytest.mark.parametrize("name", ["g1", "hoap2"])  # the second's joints are not in Pinocchio's order
def test_the_soles_accelerate_as_finite_differences_of_the_kinematics_say(name):
    robot, rng, step = load_robot(name), np.random.default_rng(0), 1e-4
    kinematics, dynamics = Kinematics(robot), Dynamics(robot)
    velocity, acceleration = rng.normal(0, 1, (2, TWIST + len(robot.joints)))
    start = kinematics.integrate(kinematics.stance, 0.3 * acceleration)
    path = [kinematics.integrate(start, velocity * t + acceleration * t**2 / 2) for t in (-step, 0, step)]
    soles, centres = kinematics.along(np.array(path), lambda at: (at.soles, at.centre()))
    dynamics.move(start, velocity)
    found = (dynamics.contact_jacobian @ acceleration + dynamics.contact_drift).reshape(2, 6)
    assert found[:, :3] == pytest.approx(np.diff(soles, 2, axis=0)[0] / step**2, abs=1e-3)
    assert dynamics.mass_velocity == pytest.approx((centres[2] - centres[0]) / (2 * step), abs=1e-5)
    forces = kinematics.generalised_forces(start, velocity, acceleration)
    assert dynamics.gravity() == pytest.approx(
        kinematics.generalised_forces(start, 0 * velocity, 0 * velocity)
    )
    assert dynamics.inertia @ acceleration + dynamics.bias == pytest.approx(forces, abs=1e-8)


def test_at_rest_the_soles_share_the_weight_and_the_torques_do_gravitys_virtual_work():
    (dynamics := Dynamics(G1)).move(KINEMATICS.stance, np.zeros(TWIST + JOINTS))
    solution = InverseDynamics(dynamics).solve(G1.stance, np.zeros(JOINTS), TORQUES, wanted(), GOAL)
    assert solution.wrenches[:, 2] == pytest.approx([WEIGHT / 2] * 2, rel=0.01)
    assert np.abs(solution.acceleration).max() < 0.05
    bend = (
        1e-5
        * G1.stance
        * np.isin(np.arange(JOINTS), np.r_[G1.segments["left_leg"], G1.segments["right_leg"]])
    )
    poses = np.array([KINEMATICS.standing(G1.stance + share * bend) for share in (0, 1)])
    (centres,) = KINEMATICS.along(poses, lambda at: (at.centre(),))
    assert solution.torques @ bend == pytest.approx(WEIGHT * np.diff(centres[:, 2])[0], rel=0.02)


@pytest.mark.parametrize("seed", range(20))
def test_whatever_is_asked_the_solution_obeys_the_dynamics_the_floor_and_the_motors(seed):
    rng, dynamics = np.random.default_rng(seed), Dynamics(G1)
    contacts = np.array([[1.0, 1], [1, 0], [0, 1]])[seed % 3]
    angles = np.clip(G1.stance + rng.normal(0, 0.1, JOINTS), G1.lower, G1.upper)
    turn = Rotation.from_rotvec([0, 0, rng.uniform(-3, 3)]).as_quat()
    configuration, velocity = np.r_[KINEMATICS.stance[:3], turn, angles], rng.normal(0, 1, TWIST + JOINTS)
    dynamics.move(configuration, velocity)
    goal = GOAL._replace(contacts=contacts, shares=contacts / contacts.sum())
    solution = InverseDynamics(dynamics).solve(angles, velocity[TWIST:], TORQUES, wanted(rng, 100), goal)

    KINEMATICS.update(configuration)
    floor = np.einsum("fw,fwv->v", solution.wrenches, KINEMATICS.sole_jacobians())
    headings = np.arctan2(KINEMATICS.sole_rotations[:, 1, 0], KINEMATICS.sole_rotations[:, 0, 0])
    needed = KINEMATICS.generalised_forces(configuration, velocity, solution.acceleration) - floor
    needed[TWIST:] += G1.motors.rotor_inertia * solution.acceleration[TWIST:]
    assert needed == pytest.approx(np.r_[np.zeros(TWIST), solution.torques], abs=1e-3)
    assert (np.abs(solution.torques) <= G1.torque).all()
    for wrench, heading, down in zip(solution.wrenches, headings, contacts, strict=True):
        (x, y, load), (roll, pitch, _) = Rotation.from_rotvec([0, 0, -heading]).apply(wrench.reshape(2, 3))
        assert -1e-3 < load < (np.inf if down else 1e-3)
        assert (np.abs([x, y, pitch, roll]) <= load * np.r_[0.5, 0.5, G1.feet[0].size / 2] + 1e-2).all()


def test_a_joint_that_runs_at_its_limit_is_braked_whatever_its_task_asks():
    knee, dynamics, velocity = G1.joint_index("left_knee_joint"), Dynamics(G1), np.zeros(TWIST + JOINTS)
    configuration, velocity[TWIST + knee] = KINEMATICS.stance.copy(), -2.0
    configuration[ROOT + knee] = G1.lower[knee] + 0.05
    dynamics.move(configuration, velocity)
    asked = wanted()._replace(joints=-50.0 * (np.arange(JOINTS) == knee))
    solution = InverseDynamics(dynamics).solve(configuration[ROOT:], velocity[TWIST:], TORQUES, asked, GOAL)
    assert solution.acceleration[TWIST + knee] > 30
