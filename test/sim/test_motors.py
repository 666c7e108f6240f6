"""Motors that take gains and a torque, against closed forms and the rigid-body equations."""

import numpy as np
import pinocchio as pin
import pytest
from scipy.integrate import solve_ivp

from imitation_ros.control.device import Command
from imitation_ros.robot.description import load_robot
from imitation_ros.sim.bullet import STEP_S, bullet
from imitation_ros.sim.world import Variation, World

G1 = load_robot("g1")
MOTORS, NONE = G1.motors, np.zeros(len(G1.joints))
WRIST = G1.joint_index("left_wrist_roll_joint")
AT_WRIST = np.arange(len(NONE)) == WRIST
HELD = Command(G1.stance, NONE, MOTORS.stiffness, MOTORS.damping, NONE)


def afloat(specimen=0):
    world = World(G1, variation=Variation(specimen=specimen))
    bullet.setGravity(0, 0, 0, world._client)
    bullet.resetBasePositionAndOrientation(world._body, (0, 0, 3), (0, 0, 0, 1), world._client)
    return world


def at_wrist(step=0.0, stiffness=0.0, damping=0.0, torque=0.0):
    own = G1.stance + step, 0, stiffness, damping, torque
    return Command(*(np.where(AT_WRIST, value, held) for value, held in zip(own, HELD.terms, strict=True)))


def wrist_response(world, command, steps):
    """(3, steps) its encoder's angle, its speed and its torque."""
    rows = []
    for _ in range(steps):
        world.step(command)
        rows.append([values[WRIST] for values in (world.encoder_angles(), *world.speeds_and_torques())])
    return np.transpose(rows)


def inertia():
    """The mass matrix in the stance, with the rotors."""
    model = G1.model.pinocchio()
    upper = np.triu(pin.crba(model, model.createData(), np.r_[0, 0, 0, 0, 0, 0, 1, G1.stance]))
    return upper + np.triu(upper, 1).T + np.diag(np.r_[np.zeros(6), MOTORS.rotor_inertia])


def test_torques_accelerate_the_joints_as_the_mass_matrix_with_its_rotors_says():
    wanted = np.random.default_rng(0).choice([-1, 1], len(NONE)) * 50.0
    matrix = inertia()
    root = -np.linalg.solve(matrix[:6, :6], matrix[:6, 6:] @ wanted)
    torques = matrix[6:] @ np.r_[root, wanted] + MOTORS.dry_friction * np.sign(wanted)
    assert (np.abs(torques) < G1.torque).all()
    (world := afloat()).step(Command(G1.stance, NONE, NONE, NONE, torques))
    assert world.speeds_and_torques()[0] / STEP_S == pytest.approx(wanted, rel=0.05)


def test_a_joint_follows_its_law_with_friction_once_the_command_has_arrived():
    (world := afloat()).step(HELD)
    angles, _, torques = wrist_response(world, at_wrist(0.5, 10, 0.1, 1.0), 105)
    late, mass = round(G1.servo_lag / STEP_S), inertia()[6 + WRIST, 6 + WRIST]
    assert np.abs(torques[:late]).max() < 0.01 and torques[late] > 5

    def law(_, x):
        friction = MOTORS.dry_friction[WRIST] * np.tanh(x[1] / 0.01) + MOTORS.viscous_friction[WRIST] * x[1]
        return x[1], (1.0 + 10 * (0.5 - x[0]) - 0.1 * x[1] - friction) / mass

    exact = solve_ivp(law, (0, 0.2), [0, 0], "LSODA", STEP_S * np.arange(1, 101)).y[0]
    assert angles[late:] == pytest.approx(exact, abs=0.035) and angles.max() > 0.62


@pytest.mark.parametrize("specimen", [0, 1])
@pytest.mark.parametrize(("stiffness", "damping"), [(500, 0.1), (300, 20), (1000, 10)])
def test_the_lightest_joint_comes_to_rest_at_extreme_gains(specimen, stiffness, damping):
    angles, speeds, _ = wrist_response(afloat(specimen), at_wrist(0.2, stiffness, damping), 200)
    assert angles[-1] == pytest.approx(0.2, abs=0.005) and np.abs(speeds[-20:]).max() < 0.1


def test_torque_fades_with_speed_and_the_range_ends_in_a_hard_stop():
    angles, speeds, torques = wrist_response(afloat(), at_wrist(torque=100.0), 80)
    peak, full, top = G1.torque[WRIST], MOTORS.full_torque_speed[WRIST], G1.speed[WRIST]
    # At full speed the fading torque only just overcomes the friction.
    slope = peak / (top - full)
    fastest = (slope * top - MOTORS.dry_friction[WRIST]) / (slope + MOTORS.viscous_friction[WRIST])
    assert torques.max() == pytest.approx(peak) and speeds[20] == pytest.approx(fastest, rel=0.01)
    assert angles[-1] == pytest.approx(G1.upper[WRIST], abs=top * STEP_S)


def test_a_flawed_motor_has_its_own_strength_and_play_that_its_encoder_does_not_see():
    world, gaps = afloat(2), []
    flaws = world.flaws
    for torque in (0.2, -0.2):  # too little to overcome the friction
        torques = wrist_response(world, at_wrist(torque=torque), 60)[2]
        assert torques[-1] == pytest.approx(torque * flaws.strength[WRIST], rel=0.01)
        gaps.append((world.encoder_angles() + flaws.zeros - world.angles())[WRIST])
    assert flaws.play[WRIST] > 1e-3 and gaps == pytest.approx([flaws.play[WRIST], -flaws.play[WRIST]])
