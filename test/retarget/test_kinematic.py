"""The kinematic retargeter, on generated motions."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from tasks import teacher

from imitation_ros.arrays import ease
from imitation_ros.mocap.human import heading, limb_directions, pair
from imitation_ros.retarget.kinematic import at_rate, retarget_kinematically
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.directions import angles_between
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.pose import Pose
from imitation_ros.robot.shapes import lowest_point

G1, RATE = load_robot("g1"), 30.0


def human(name):
    return at_rate(teacher(name).motion, RATE)


def standing(seconds=2.0):
    still = human("wave")
    frames = np.zeros(round(seconds * RATE) + 1, dtype=int)
    return replace(still, **{key: getattr(still, key)[frames] for key in ("points", "contacts", "certainty")})


def solved(motion, robot=G1):
    """The poses, once they have passed what holds for any motion."""
    kinematics = Kinematics(robot)
    pose = Pose(kinematics, retarget_kinematically(robot, motion))
    assert len(pose.angles) == len(motion.points)
    assert (pose.angles >= robot.lower - 1e-9).all() and (pose.angles <= robot.upper + 1e-9).all()
    assert (np.abs(np.diff(pose.angles, axis=0)) <= np.minimum(robot.speed / RATE, 0.5) + 1e-9).all()
    links = [shape.link for shape in robot.shapes]
    lowest, gaps = kinematics.along(
        pose.configuration,
        lambda at: (
            min(map(lowest_point, at.link_transforms(links), robot.shapes)),
            at.clearances(0.0)[0].min(initial=0),
        ),
    )
    assert min(lowest.min(), gaps.min()) > -0.005 * kinematics.leg_length
    return pose, lowest


def error_deg(pose, motion):
    return np.degrees(angles_between(limb_directions(pose.points), limb_directions(motion.points))).mean()


@pytest.mark.parametrize(("name", "most_deg"), [("g1", 3), ("hoap2", 4), ("op3", 10)])
def test_a_walk_keeps_its_feet_planted_and_covers_the_teachers_way(name, most_deg):
    motion, robot = human("walk"), load_robot(name)
    (pose, _), leg = solved(motion, robot), Kinematics(robot).leg_length
    slides = np.linalg.norm(np.diff(pose.soles, axis=0), axis=2)[motion.contacts[1:] & motion.contacts[:-1]]
    assert slides.mean() < 0.001 * leg and np.abs(pose.soles[..., 2][motion.contacts]).max() < 0.01 * leg
    ours, theirs = (np.ptp(pair(points, "hip")[..., 0]) for points in (pose.points, motion.points))
    assert ours / leg == pytest.approx(theirs / motion.leg_length, rel=0.1)
    assert error_deg(pose, motion) < most_deg


def test_a_jump_leaves_the_floor_by_the_teachers_share_of_a_leg():
    motion = standing()
    height = np.maximum(0.3 - 9.81 / 2 * (motion.times - 1) ** 2, 0)
    points = motion.points + height[:, None, None] * [0, 0, 1]
    _, lowest = solved(replace(motion, points=points, contacts=np.c_[height, height] == 0))
    assert lowest / Kinematics(G1).leg_length == pytest.approx(height / motion.leg_length, abs=0.03)


def test_a_turn_on_the_ball_of_a_foot_pivots_about_its_toe():
    motion = human("one_leg")
    motion = replace(motion.part(70, 90), contacts=np.tile([True, False], (20, 1)))
    toe, turns = motion.points[0, 3], np.outer(np.radians(90) * ease(np.linspace(0, 1, 20)), [0, 0, 1])
    points = (motion.points - toe) @ Rotation.from_rotvec(-turns).as_matrix() + toe
    pose, _ = solved(replace(motion, points=points))
    corners = pose.sole_corners()[0][:, 0]
    assert np.ptp(corners[:, :2].mean(axis=1), axis=0).max() < 0.003
    assert np.ptp(corners[:, 2:].mean(axis=1), axis=0).max() > 0.12
    assert np.degrees(np.ptp(heading(pose.points))) == pytest.approx(90, abs=8)


def test_on_tiptoe_the_heels_rise_and_the_toes_stay():
    motion = standing()
    points, pitches = motion.points.copy(), np.radians(30) * ease(motion.times - 0.5)
    toes = pair(points, "toe").copy()
    ankles = (pair(points, "ankle") - toes) @ Rotation.from_rotvec(np.outer(-pitches, [0, 1, 0])).as_matrix()
    points += (toes + ankles - pair(points, "ankle"))[:, :1]
    pair(points, "toe")[:] = toes
    corners = solved(replace(motion, points=points))[0].sole_corners()[0]
    assert np.ptp(corners[:, :, :2], axis=0).max() < 0.004
    assert corners[-1, :, 2:, 2] == pytest.approx(0.17 * np.sin(np.radians(30)), abs=0.02)


@pytest.mark.parametrize("pitch", [-90, 90], ids=["on the back", "face down"])
def test_a_lying_body_rests_on_the_floor(pitch):
    motion = standing(1.0)
    points = motion.points @ Rotation.from_euler("y", -pitch, degrees=True).as_matrix()
    points[..., 2] += 0.05 - points[..., 2].min()
    motion = replace(motion, points=points, contacts=~motion.contacts)
    pose, lowest = solved(motion)
    assert lowest.max() < 0.06 and error_deg(pose, motion) < 8


def test_arms_that_would_pass_through_the_body_stay_outside_it():
    motion = standing()
    points, shares = motion.points.copy(), ease(motion.times)[:, None, None]
    chest = (pair(points, "shoulder") + pair(points, "hip")).mean(axis=1, keepdims=True) / 2
    pair(points, "wrist")[:] += shares * (chest - pair(points, "wrist"))
    pose, _ = solved(replace(motion, points=points))
    assert np.ptp(pair(pose.points, "wrist"), axis=0).max() > 0.1


def test_a_limb_that_flips_between_two_frames_takes_several():
    motion = standing()
    points = motion.points.copy()
    for part in ("elbow", "wrist"):
        hanging = pair(points, part) - pair(points, "shoulder")
        pair(points, part)[30:] = (pair(points, "shoulder") + hanging[..., ::-1] * [-1, 1, 1])[30:]
    motion = replace(motion, points=points)
    pose, _ = solved(motion)
    assert angles_between(limb_directions(pose.points), limb_directions(points))[-1].max() < np.radians(10)
