from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from tasks import KINEMATICS, ROBOT, reference, reference_of, teacher

from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.limit import Limit, decoded
from imitation_ros.balance.schedule import make_targets
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.balance.tempo import MOST_LOCAL_SLOWDOWN, MOST_SLOWDOWN, slowed, stretches
from imitation_ros.robot.motion import require_playable


@pytest.mark.parametrize(
    ("name", "prior"), [("one_leg", "balanced"), ("one_leg", "copy"), ("squat", "balanced")]
)
def test_a_reference_keeps_its_constraints(name, prior):
    trajectory = reference(name, prior)
    motion, contacts = trajectory.plan(ROBOT), trajectory.targets.contacts > 0
    require_playable(ROBOT, motion)
    assert motion.angles[[0, -1]] == pytest.approx(np.array([ROBOT.stance] * 2))
    imitated = motion.teacher_times[np.isfinite(motion.teacher_times)]
    assert imitated[[0, -1]] == pytest.approx([0, teacher(name).motion.duration])
    body = TrajectoryKinematics(KINEMATICS, trajectory.configurations, KNOT_S)
    assert np.abs(body.soles[contacts][:, 2]).max() < 3e-4
    assert np.abs(body.sole_rotations[contacts][:, 2, :2]).max() < 3e-3
    assert np.abs(np.diff(body.soles, axis=0)[contacts[1:] & contacts[:-1]]).max() < 3e-4
    for configuration in trajectory.configurations:
        KINEMATICS.update(configuration)
        assert (KINEMATICS.clearances(0.01, floor=True)[0] > 0).all()


@pytest.mark.parametrize(("prior", "inside"), [("balanced", True), ("copy", False)])
def test_only_the_balanced_prior_keeps_the_zmp_on_the_sole(prior, inside):
    trajectory = reference("one_leg", prior)
    body, shares = (
        TrajectoryKinematics(KINEMATICS, trajectory.configurations, KNOT_S),
        trajectory.targets.shares,
    )
    offsets = body.from_support(body.zmp, shares)[shares.max(axis=1) == 1]
    assert (np.abs(offsets) < ROBOT.feet[0].size / 4).all() == inside


@given(st.integers(0, 2**16))
def test_any_contacts_become_steps_that_a_robot_can_take(seed):
    human, rng = teacher("squat").motion, np.random.default_rng(seed)
    contacts = np.repeat(rng.random((len(human.points), 2)) < 0.6, rng.integers(1, 20), axis=0)[
        : len(human.points)
    ]
    targets = make_targets(
        KINEMATICS, replace(human, contacts=contacts), np.tile(ROBOT.stance, (len(contacts), 1))
    )
    assert targets.contacts.any(axis=1).all()
    assert (targets.contacts[1:] * targets.contacts[:-1]).any(axis=1).all()
    assert targets.contacts[[0, -1]].all()
    assert targets.shares.sum(axis=1) == pytest.approx(1)
    assert not (targets.shares * (1 - targets.contacts)).any()


def tempo(trajectory):
    times = trajectory.targets.teacher_times
    return KNOT_S / np.diff(times[np.isfinite(times)])


def test_only_what_is_too_fast_is_slowed():
    assert tempo(reference("wave")) == pytest.approx(1, abs=0.02)
    human = teacher("wave").motion
    frames = np.r_[np.zeros(60, dtype=int), : len(human.points) : 20, np.full(60, -1)]
    hurried = replace(human, points=human.points[frames], contacts=human.contacts[frames])
    slowdowns = tempo(trajectory := reference_of(hurried))
    (stretch,) = stretches(trajectory.targets)
    limit, joint = decoded(stretch.limit, ROBOT.joints)
    assert limit is Limit.SPEED and "arm" in joint
    assert (stretch.end_s - stretch.start_s) * (stretch.factor - 1) == pytest.approx(
        len(slowdowns) * KNOT_S - hurried.duration, abs=KNOT_S
    )
    assert slowdowns.max() > 1.2
    assert slowdowns[np.r_[:15, -15:0]] == pytest.approx(1, abs=0.02)


def test_slowing_stops_at_its_limits():
    trajectory = reference("squat")
    for _ in range(12):
        trajectory = slowed(trajectory, np.ones(len(trajectory.configurations), dtype=bool)) or trajectory
    assert 1.3 < tempo(trajectory).mean() <= MOST_SLOWDOWN
    assert tempo(trajectory).max() <= MOST_LOCAL_SLOWDOWN


def test_a_motion_carries_its_contacts_attitude_and_centre_of_mass():
    trajectory = reference()
    plan, at_knots = trajectory.plan(ROBOT), trajectory.configurations
    assert (plan.contacts[::2] == trajectory.targets.contacts).all()
    # At a knot, a quadratic B-spline is this mean of its control points.
    smoothed = [
        Rotation.from_quat(at_knots[k : k + 3, 3:7]).mean([1, 6, 1]).as_quat()
        for k in range(len(at_knots) - 2)
    ]
    assert np.abs((plan.attitudes[2:-2:2] * smoothed).sum(axis=1)) == pytest.approx(1)
    KINEMATICS.update(at_knots[90])
    assert plan.centres[180] == pytest.approx(
        np.average(KINEMATICS.link_centres(), 0, KINEMATICS.masses), abs=1e-5
    )
