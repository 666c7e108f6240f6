import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pybullet
import pytest
import tasks
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from imitation_ros.control.loop import ControlLoop
from imitation_ros.mocap.human import heading, limb_directions, pair
from imitation_ros.report.scene.figure import robot_figure, rods
from imitation_ros.report.scene.footing import Footing
from imitation_ros.report.scene.replay import Replay, posed_links
from imitation_ros.report.scene.teacher import at_robot_size, mannequin
from imitation_ros.resources import share_path
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Readings
from imitation_ros.sim.device import SimulatedDevice

ROBOTS = sorted(path.stem for path in share_path("config", "robots").glob("*.yaml"))
ROBOT, KINEMATICS = tasks.ROBOT, tasks.KINEMATICS
WEIGHT = KINEMATICS.mass * GRAVITY


@pytest.mark.parametrize("name", ROBOTS)
def test_check_urdf_accepts_the_robot(name):
    if not shutil.which("check_urdf"):
        pytest.skip("needs check_urdf, from Pinocchio's wheels or liburdfdom-tools")
    urdf = load_robot(name).urdf
    said = subprocess.run(["check_urdf", urdf.path], capture_output=True, text=True, check=True).stdout
    assert f"root Link: {urdf.root} " in said


@pytest.mark.parametrize("name", ROBOTS)
def test_solids_lie_where_pybullet_puts_the_visuals(name):
    robot, client = load_robot(name), pybullet.connect(pybullet.DIRECT)
    angles, where = np.random.default_rng(0).uniform(robot.lower, robot.upper), {"physicsClientId": client}
    body, expected = pybullet.loadURDF(str(robot.urdf.path), **where), []
    for index in range(pybullet.getNumJoints(body, **where)):
        if (joint := pybullet.getJointInfo(body, index, **where)[1].decode()) in robot.joints:
            pybullet.resetJointState(body, index, angles[robot.joint_index(joint)], **where)
    for _, link, _, _, _, position, turn, *_ in pybullet.getVisualShapeData(body, **where):
        frame = (
            ((0, 0, 0), (0, 0, 0, 1)) if link < 0 else pybullet.getLinkState(body, link, 0, 1, **where)[4:]
        )
        position, turn = pybullet.multiplyTransforms(*frame, position, turn)
        expected.append(np.r_[position, Rotation.from_quat(turn).as_matrix().ravel()])
    pybullet.disconnect(client)
    links = posed_links(Kinematics(robot), np.r_[0, 0, 0, 0, 0, 0, 1, angles][None])
    solids = robot_figure(robot).posed(links[0])[:, :3]
    axes = solids[..., :3] / np.linalg.norm(solids[..., :3], axis=1, keepdims=True)
    ours = np.c_[solids[..., 3], axes.reshape(-1, 9)]
    assert len(expected) > 10
    assert np.abs(np.array(expected)[:, None] - ours).max(axis=2).min(axis=1).max() < 1e-4


@given(st.lists(st.integers(-3, 3), min_size=6, max_size=6))
def test_a_rod_joins_its_ends_without_mirroring(numbers):
    start, end = np.reshape(numbers, (2, 3)).astype(float)
    rod = rods(start, end, 0.1)
    assert np.allclose(rod @ [[0, 0], [0, 0], [-0.5, 0.5], [1, 1]], np.c_[np.r_[start, 1], np.r_[end, 1]])
    assert np.linalg.det(rod) > 0


def test_the_teacher_starts_as_the_robot_does_wherever_it_was_captured():
    human = tasks.teacher().motion
    moved = human.points @ Rotation.from_euler("z", 2).as_matrix() + [3, -1, 0]
    shrunk = at_robot_size(replace(human, points=moved, markers=moved), KINEMATICS)
    assert np.allclose(shrunk.points, shrunk.markers)
    assert np.allclose([heading(shrunk.points[0]), *pair(shrunk.points[0], "ankle").mean(axis=0)[:2]], 0)
    assert np.allclose(limb_directions(shrunk.points)[..., 2], limb_directions(human.points)[..., 2])
    figure, transforms = mannequin(shrunk.points)
    robot = robot_figure(ROBOT).top(posed_links(KINEMATICS, KINEMATICS.stance[None]))
    assert np.allclose(np.linalg.norm(transforms[..., :3, :3], axis=-2), 1)
    assert 0.8 < figure.top(transforms[0]) / robot < 1.1


def footing(pressures, roll=0.0):
    transforms = posed_links(KINEMATICS, KINEMATICS.stance[None])
    transforms[..., :3, :] = Rotation.from_euler("x", roll).as_matrix() @ transforms[..., :3, :]
    return Footing.of(KINEMATICS, transforms, np.array([pressures], dtype=float))


def test_the_support_polygon_is_the_hull_of_the_loaded_soles():
    for pressures, feet in (([WEIGHT / 8] * 8, [0, 1]), ([0] * 4 + [WEIGHT / 4] * 4, [1])):
        found = footing(pressures)
        x, y = found.polygon[0].T
        area = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
        assert area == pytest.approx(ConvexHull(found.soles[0, feet, :, :2].reshape(-1, 2)).volume)
        assert found.loads.sum() == pytest.approx(1)


def test_footing_on_one_pad_on_an_edge_and_in_the_air():
    tipped = footing([0] * 4 + [WEIGHT, 0, 0, 0], roll=0.2)
    assert np.allclose(tipped.centre[0], tipped.pads[0, 4, :2])
    assert len(np.unique(tipped.polygon[0], axis=0)) == 2
    assert np.isnan(np.r_[footing([0] * 8).centre[0], footing([0] * 8).polygon[0].ravel()]).all()


@pytest.mark.parametrize("prior", ["copy", "balanced"])
def test_a_replay_agrees_with_the_true_pose_that_the_robot_cannot_sense(prior):
    device, samples, truth = SimulatedDevice(ROBOT), [], []

    def note(sample, in_trial):
        if in_trial:
            samples.append(sample)
            truth.append(device.world.root_pose())

    loop = ControlLoop(device, note)
    loop.reset()
    loop.play(tasks.reference(prior=prior).plan(ROBOT).nominal())
    while loop.moving:
        loop.turn()
    device.close()
    replay = Replay.sensed(KINEMATICS, Readings.of(samples))
    roots, truth = replay.transforms[:, ROBOT.urdf.links.index(ROBOT.urdf.root)], np.array(truth)
    truth = np.r_[truth[:-1:2], truth[-1:]]
    turns = (Rotation.from_matrix(roots[:, :3, :3]).inv() * Rotation.from_quat(truth[:, 3:])).magnitude()
    assert np.degrees(turns.max()) < 2.5
    assert np.linalg.norm(roots[:, :3, 3] - truth[:, :3], axis=1).max() < 0.015
    assert (np.degrees(replay.tilts[-1]) > 14) == (loop.state == "fallen") == (prior == "copy")
