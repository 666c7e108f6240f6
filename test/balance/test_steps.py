"""Steps that a robot with soft servos can take."""

from copy import copy
from dataclasses import replace

import numpy as np
from tasks import KINEMATICS, reference, teacher

from imitation_ros.arrays import resample, spans
from imitation_ros.balance.agility import agility
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S, Targets, knots_in
from imitation_ros.balance.tempo import with_time_to_step
from imitation_ros.retarget.likeness import compare
from imitation_ros.robot.kinematics import Kinematics


def test_quick_steps_are_given_time_and_the_rest_keeps_its_tempo():
    contacts, times = np.ones((100, 2)), np.arange(100) * KNOT_S
    contacts[10:20, 0] = contacts[22:32, 1] = 0
    pairs = np.zeros((100, 2))
    slow = with_time_to_step(
        Targets(times, pairs, np.zeros((100, 3)), contacts, pairs, times * 0, pairs, times * 0),
        agility(KINEMATICS),
    )
    ((lifts, lands),), ((other_lifts, _),) = (spans(foot == 0) for foot in slow.contacts.T)
    assert lands - lifts == knots_in(agility(KINEMATICS).swing_s) > 10
    assert other_lifts - lands == knots_in(agility(KINEMATICS).double_support_s)
    assert np.allclose(np.diff(slow.teacher_times[-50:]), KNOT_S, rtol=0.01)


def test_a_foot_lands_slowly():
    trajectory = reference()
    soles = TrajectoryKinematics(KINEMATICS, trajectory.configurations, KNOT_S).soles
    speeds = [
        np.linalg.norm(soles[lands, foot] - soles[lands - 1, foot]) / KNOT_S
        for foot in range(2)
        for _, lands in spans(trajectory.targets.contacts[:, foot] == 0)
    ]
    assert speeds and max(speeds) < 0.04


def test_slower_or_laggier_joints_need_longer_steps():
    robot, usual = KINEMATICS.robot, agility(KINEMATICS)
    sluggish = copy(robot)
    vars(sluggish)["speed"] = robot.speed / 2
    slow, laggy = (agility(Kinematics(each)) for each in (sluggish, replace(robot, servo_lag=0.1)))
    assert slow.swing_s > usual.swing_s + 0.1 and slow.double_support_s == usual.double_support_s
    assert laggy.swing_s > usual.swing_s + 0.1 and laggy.double_support_s > usual.double_support_s


def test_a_walk_keeps_the_teachers_tempo_and_stride_with_its_feet_apart():
    trajectory, human = reference("walk"), teacher("walk").motion
    targets, body = trajectory.targets, TrajectoryKinematics(KINEMATICS, trajectory.configurations, KNOT_S)
    inside = np.isfinite(targets.teacher_times)
    assert np.ptp(targets.times[inside]) < 1.1 * human.duration
    wanted = resample(targets.teacher_times[inside], human.times, human.points)
    assert compare(body.points[inside], wanted).travel > 0.8
    widths = (body.soles[:, 0, 1] - body.soles[:, 1, 1])[targets.contacts.all(axis=1)]
    assert widths.min() > 0.8 * agility(KINEMATICS).width
