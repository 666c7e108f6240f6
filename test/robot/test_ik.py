from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import lsq_linear
from scipy.spatial.transform import Rotation
from tasks import KINEMATICS, ROBOT

from imitation_ros.robot.directions import PICK
from imitation_ros.robot.ik import converge, solve_ik
from imitation_ros.robot.kinematics import ROOT, TWIST
from imitation_ros.robot.pose import Pose
from imitation_ros.robot.tasks.joints import Couplings, Posture
from imitation_ros.robot.tasks.limbs import Clearance, Heading, KneeBend, Pointing, limb_costs
from imitation_ros.robot.tasks.limits import JointRange, JointStep
from imitation_ros.robot.tasks.placement import CentreOfMass, PointPositions, RootPose, SolePoses, pose_cost
from imitation_ros.robot.tasks.soles import LevelSoles, SoleHeights, SolePositions

SIZE = TWIST + len(ROBOT.joints)
RANGE = JointRange(ROBOT.lower, ROBOT.upper)


def near_stance(seed, spread):
    return KINEMATICS.integrate(KINEMATICS.stance, np.random.default_rng(seed).normal(0, spread, SIZE))


def tasks_met_by(configuration):
    pose = Pose(KINEMATICS, configuration)
    rotation = Rotation.from_quat(configuration[3:ROOT]).as_matrix()
    return {
        "soles": SolePoses(pose.soles, pose.sole_rotations, cost=pose_cost(30, [3, 2, 1])),
        "root": RootPose(configuration[:3], rotation, cost=pose_cost([0, 1, 2], 1)),
        "centre": CentreOfMass(KINEMATICS.centre(), cost=np.array([10, 10, 1])),
        "posture": Posture(configuration[ROOT:], cost=0.1),
    }


TASKS = [
    *tasks_met_by(near_stance(0, 0.3)).values(),
    Pointing(np.ones((11, 3)), cost=limb_costs(1, 2, 3, 4)),
    Heading(1.0),
    KneeBend(0.1),
    PointPositions(PICK["wrist"], 0.3, cost=np.arange(3)),
    SolePositions(tolerance=0.01),
    SoleHeights(0.1, one_sided=True),
    LevelSoles(),
]


@pytest.mark.parametrize("task", TASKS, ids=lambda task: type(task).__name__)
def test_a_task_on_a_trajectory_is_the_task_on_each_of_its_poses(task):
    path = np.array([near_stance(seed, 0.3) for seed in range(3)])
    whole = task.residual(Pose(KINEMATICS, path, KINEMATICS.body_columns))
    jacobians = np.broadcast_to(whole.jacobians, (*whole.values.shape, len(KINEMATICS.body_columns)))
    for configuration, values, jacobian in zip(path, whole.values, jacobians, strict=True):
        single = task.residual(Pose(KINEMATICS, configuration, KINEMATICS.body_columns))
        assert np.allclose(single.values, values) and np.allclose(single.jacobians, jacobian)


@pytest.mark.parametrize(
    "task", [*TASKS, Clearance(gap=0.2, within=0.05)], ids=lambda task: type(task).__name__
)
@pytest.mark.parametrize("columns", [np.arange(SIZE), np.r_[4, TWIST + 2 : SIZE]])
def test_jacobians_equal_finite_differences(task, columns):
    configuration = near_stance(1, 0.3)
    step = np.zeros(SIZE)
    step[columns] = np.random.default_rng(2).normal(0, 1e-6, len(columns))
    here, before, after = (
        task.residual(Pose(KINEMATICS, KINEMATICS.integrate(configuration, sign * step), columns))
        for sign in (0, -1, 1)
    )
    assert np.abs(here.values).max() > 0.01
    tolerance = 1e-8 if isinstance(task, Clearance) else 1e-11  # distances are found by iteration
    assert here.jacobians @ step[columns] == pytest.approx((after.values - before.values) / 2, abs=tolerance)


def test_steps_converge_on_the_pose_that_meets_every_task():
    goal = near_stance(3, 0.1)
    tasks = [*tasks_met_by(goal).values(), Couplings(cost=100)]
    found, cost = converge(Pose(KINEMATICS, KINEMATICS.stance), tasks, [], 1e-9, 1e-8, most_steps=8)
    assert found == pytest.approx(goal, abs=1e-6) and cost < 1e-12


@pytest.mark.parametrize(("pull", "expected"), [(0.05, 0.05), (1.0, 0.19), (-1.0, -0.19)])
def test_an_error_within_the_tolerance_is_free_and_the_excess_is_charged(pull, expected):
    """Beyond the tolerance, the least of (x - 1)^2 + 9 (x - 0.1)^2 is at 0.19."""
    first = np.eye(len(ROBOT.joints))[0]
    tasks = [Posture(ROBOT.stance + pull * first), Posture(ROBOT.stance, cost=3.0, tolerance=0.1)]
    assert solve_ik(Pose(KINEMATICS, KINEMATICS.stance), tasks)[TWIST:] == pytest.approx(
        expected * first, abs=1e-6
    )


def test_a_step_within_limits_equals_scipys_bounded_least_squares():
    tasks, columns = tasks_met_by(near_stance(4, 0.6)).values(), np.arange(TWIST, SIZE)
    pose = Pose(KINEMATICS, KINEMATICS.stance, columns)
    step = solve_ik(pose, tasks, [RANGE, JointStep(0.4)], damping=0.01)
    values, jacobians, _ = zip(*(task.residual(pose) for task in tasks), strict=True)
    bounds = np.maximum(ROBOT.lower - ROBOT.stance, -0.4), np.minimum(ROBOT.upper - ROBOT.stance, 0.4)
    rows, wanted = np.vstack([*jacobians, 0.1 * np.eye(len(columns))]), -np.r_[*values, 0 * columns]
    assert step[columns] == pytest.approx(lsq_linear(rows, wanted, bounds, "bvls").x, abs=1e-6)
    assert np.abs(step).max() == pytest.approx(0.4) and not step[:TWIST].any()


def test_the_gain_is_the_share_of_the_error_that_a_step_removes():
    task = Posture(ROBOT.stance + 0.2, cost=5.0, gain=0.25)
    assert solve_ik(Pose(KINEMATICS, KINEMATICS.stance), [task])[TWIST:] == pytest.approx(0.05)
    assert not solve_ik(Pose(KINEMATICS), [replace(task, angles=ROBOT.stance * np.nan)]).any()


def test_a_joint_outside_its_range_may_return_but_goes_no_further():
    pose = Pose(KINEMATICS, np.r_[KINEMATICS.stance[:ROOT], ROBOT.upper + 0.1])
    for change, expected in ((1.0, 0.0), (-0.05, -0.05)):
        step = solve_ik(pose, [Posture(pose.angles + change, cost=1.0)], [RANGE])
        assert step[TWIST:] == pytest.approx(expected, abs=1e-7)
