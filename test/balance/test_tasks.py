from types import SimpleNamespace

import numpy as np
import pytest
from tasks import KINEMATICS, first_trial, reference

from imitation_ros.balance.banded import change_of
from imitation_ros.balance.constraints import constraints
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.objectives import nearness, traction, travel
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.tasks.floor import CentredZmp, ZmpInside
from imitation_ros.balance.tasks.linearisation import Linearisation
from imitation_ros.balance.tasks.teacher import ChestTwist, Lurch
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.learning.babbling import smooth_noise
from imitation_ros.robot.directions import TRUNK, directions

TWISTING = SimpleNamespace(rates=np.eye(25)[3], twist=lambda angles: angles[:, 3])


@pytest.fixture(scope="module")
def nudged():
    """The reference, a tiny smooth step, and the reference after that step."""
    start, columns = reference().configurations, KINEMATICS.body_columns
    steps = np.zeros((len(start), 31))
    steps[:, columns] = 1e-6 * smooth_noise(np.random.default_rng(0), len(start), len(columns), 4)
    moved = np.array(list(map(KINEMATICS.integrate, start, steps)))
    before, after = (Linearisation(KINEMATICS, rows, reference().targets) for rows in (start, moved))
    return before, steps[:, columns], after


def lurch(at):
    """With the robot's own limbs, so that they fix the heading, and an upright trunk to lurch from."""
    wanted = directions(at.points)
    wanted[:, TRUNK] = [0, 0, 1]
    return [Lurch(wanted, 0.2)]


@pytest.mark.parametrize(
    ("tasks", "tolerance"),
    [
        (lambda at: list(constraints(KINEMATICS, at.targets, 1.0))[:-4], 1e-4),  # those on the joints
        (lambda at: list(constraints(KINEMATICS, at.targets, 1.0))[-4:-1], 1e-3),  # those on the soles
        (lambda at: nearness(KINEMATICS, at.targets, at.angles, at.soles, 0 * at.zmp)[:-1], 1e-3),
        (travel, 1e-3),
        (lambda at: [ChestTwist(TWISTING, at.targets.twists)], 1e-4),
        (lurch, 0.01),  # it takes a lean for its sine
        # These take how the momentum changes with the pose at one end of each move, which is near enough.
        (lambda at: traction(KINEMATICS, at.targets), 0.05),
        (lambda at: [CentredZmp(), ZmpInside(share=0.5)], 0.05),
    ],
)
def test_linearisations_agree_with_finite_differences(nudged, tasks, tolerance):
    before, step, after = nudged
    for task in tasks(before):
        residual = task.residual(before)
        actual = task.residual(after).values - residual.values
        assert np.linalg.norm(change_of(residual, step) - actual) <= tolerance * np.linalg.norm(actual)


def test_the_zmp_of_a_swaying_body_is_that_of_a_cart_on_a_table():
    times = np.arange(100) * 0.01
    path = np.tile(KINEMATICS.stance, (100, 1))
    path[:, 0] += 0.01 * np.sin(5 * times)
    body = TrajectoryKinematics(KINEMATICS, path, 0.01)
    expected = body.centres[:, 0] + body.centres[:, 2] / 9.81 * 0.25 * np.sin(5 * times)
    assert body.zmp[1:-1, 0] == pytest.approx(expected[1:-1], abs=1e-5)


def test_the_zmp_is_where_pybullet_presses():
    measured = Measurement(KINEMATICS, first_trial())
    assert measured.steady.mean() > 0.8
    misses = np.linalg.norm(measured.body.zmp - measured.centre_of_pressure, axis=1)[measured.steady]
    assert np.median(misses) < 0.002


def test_the_floor_leaves_no_wrench_for_the_root():
    trajectory = reference()
    body = TrajectoryKinematics(KINEMATICS, trajectory.configurations, KNOT_S)
    knot = np.flatnonzero(trajectory.targets.shares.max(axis=1) == 1)[40]
    speed, change = (
        body.velocities[knot : knot + 2].mean(axis=0),
        np.diff(body.velocities, axis=0)[knot] / KNOT_S,
    )
    needed = KINEMATICS.generalised_forces(trajectory.configurations[knot], speed, change)
    supplied = np.einsum(
        "fw,fwv->v", body.sole_wrenches(trajectory.targets.shares)[knot], body.sole_jacobians[knot]
    )
    assert supplied[:6] == pytest.approx(needed[:6], abs=0.05)
