from dataclasses import replace
from xml.etree.ElementTree import SubElement

import makers
import numpy as np
import pytest
from device_rigs import Hoap2Rig
from mocap.captures import degrees_turned
from mocap.gestures import FLEXION, NOD, PAN, PRONATION, RATE, turn, write_bvh

from imitation_ros.errors import InputError
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.mocap.clip import load_motion
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.retarget.extremities import with_extremities
from imitation_ros.retarget.kinematic import retarget_kinematically
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.directions import angles_between, directions, robot_points
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.motion import require_driven, require_playable
from imitation_ros.robot.solids import origin_of
from imitation_ros.runs.setup import ReferenceSettings, load_reference


@pytest.fixture(scope="module")
def human(tmp_path_factory):
    return load_motion(write_bvh(tmp_path_factory.mktemp("gesture") / "a.bvh"))


def retargeted(name, human):
    robot = load_robot(name)
    limbs = DirectRetargeter(robot).retarget(human.points)
    return robot, limbs, with_extremities(Kinematics(robot), human, limbs)


def degrees_of(robot, angles):
    return dict(zip(robot.joints, np.degrees(angles.T), strict=True))


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("op3", {"head_pan": PAN}),
        ("hoap2", {"head_joint_1": PAN, "larm_joint_5": PRONATION, "rarm_joint_5": -PRONATION}),
        ("g1", {"left_wrist_roll_joint": PRONATION, "right_wrist_roll_joint": -PRONATION}),
        ("g1", {"left_wrist_yaw_joint": -FLEXION, "right_wrist_yaw_joint": FLEXION}),
    ],
)
def test_each_joint_takes_the_humans_angle(human, name, wanted):
    robot, _, angles = retargeted(name, human)
    for joint, degrees in wanted.items():
        assert np.abs(degrees_of(robot, angles)[joint] - degrees).mean() < 5, joint


def test_a_head_nods_the_right_way_whichever_way_its_axis_points(human):
    for name, joint, sign in (("op3", "head_tilt", -1), ("hoap2", "head_joint_2", 1)):
        robot, _, angles = retargeted(name, human)
        assert np.polyfit(NOD, sign * degrees_of(robot, angles)[joint], 1)[0] == pytest.approx(1, abs=0.15)


def test_the_kinematic_palms_face_as_the_humans_do(human):
    kinematics = Kinematics(load_robot("g1"))
    rows = retarget_kinematically(kinematics.robot, human)
    links = ["pelvis", "left_palm", "right_palm"]
    (frames,) = kinematics.along(rows, lambda at: (at.link_transforms(links)[:, :3, :3],))
    # The maker's palm has its fingers along x and its thumb along z.
    hands = frames[:, :1].swapaxes(2, 3) @ frames[:, 1:] @ turn("Y", -90)[0]
    assert degrees_turned(hands, human.orientations[:, 1:]).mean() < 10


def test_a_bent_wrist_leaves_the_forearms_direction_as_it_was(human):
    bent = replace(human, orientations=human.orientations @ turn("Y", 40)[0])
    robot, *both = retargeted("g1", bent)
    assert np.abs(degrees_of(robot, both[1])["left_wrist_pitch_joint"]).mean() > 30
    before, after = (directions(robot_points(Kinematics(robot), angles)) for angles in both)
    assert np.degrees(angles_between(before, after)).max() < 2


@pytest.mark.parametrize("name", ["g1", "op3", "hoap2"])
def test_wild_or_missing_orientations_stay_within_range_and_speed(human, name):
    wild = human.orientations @ turn("ZYX", *np.random.default_rng(0).uniform(-180, 180, (3, 91)))[:, None]
    wild[60:] = np.nan
    robot, limbs, angles = retargeted(name, replace(human, orientations=wild))
    free = np.setdiff1d(np.arange(len(robot.joints)), np.concatenate(list(robot.segments.values())))
    assert ((robot.lower <= angles) & (angles <= robot.upper)).all()
    assert (np.abs(np.diff(angles, axis=0)) * RATE < 0.51 * robot.speed)[:, free].all()
    np.testing.assert_allclose(angles[-1], limbs[-1], atol=1e-6)


def test_a_plan_turns_them_between_two_stances_and_a_link_need_not_drive_them(human):
    robot = load_robot("hoap2")
    trajectory = load_reference(ReferenceSettings(retargeter="direct"), Teacher.of(human), print).trajectory
    plan = trajectory.plan(robot)
    require_playable(robot, plan)
    assert np.abs(trajectory.configurations[[0, 1, -2, -1], ROOT:] - robot.stance).max() < 1e-3
    assert np.ptp(degrees_of(robot, plan.angles)["head_joint_1"]) == pytest.approx(np.ptp(PAN), rel=0.1)
    rig = Hoap2Rig(robot).arm()  # whose link has no field for the head or the hands
    rig.play(plan)
    assert rig.loop.state == "done"
    driven = rig.loop.device.driven.copy()
    driven[robot.joint_index("larm_joint_4")] = False
    with pytest.raises(InputError, match="larm_joint_4"):
        require_driven(robot, plan.angles, driven)


def test_a_makers_joints_are_found_from_the_tree_but_not_a_jaw_or_a_gripper(human, tmp_path):
    xml = makers.plain()
    trunk = makers.named(xml, "joint", "LShoulderPitch").find("parent").get("link")
    shoulders = origin_of(makers.named(xml, "joint", "LShoulderPitch"))[2, 3]
    for parent, child, xyz, rpy, axis in [
        (trunk, "a", (0, 0, shoulders + 0.05), (np.pi / 2, 0, 0), "0 0 -1"),  # it nods first, and then pans
        ("a", "b", (0, 0.02, 0), (0, 0, 0), "0 1 0"),
        ("b", "jaw", (0.02, 0, 0), (0, 0, 0), "0 0 1"),
        ("LForearm", "c", (0, 0, -0.14), (0, np.pi / 2, 0), "1 0 0"),
        ("RForearm", "gripper", (0, 0, -0.14), (0, 0, 0), "0 1 0"),
    ]:
        joint = makers.attach(xml, parent, child, "revolute", xyz, rpy)
        SubElement(joint, "axis", xyz=axis)
        SubElement(joint, "limit", lower="-1.5", upper="1.5", effort="1", velocity="6")
        makers.named(xml, "link", child).append(makers.named(xml, "link", "LForearm").find("inertial"))
    makers.write(xml, tmp_path / "bot.urdf")
    description = load_robot("testbot").path.read_text().replace("../../urdf/testbot.urdf", "bot.urdf")
    (tmp_path / "bot.yaml").write_text(description)
    robot, _, angles = retargeted(str(tmp_path / "bot.yaml"), human)
    made = degrees_of(robot, angles)
    for joint, degrees in {"to_a": NOD, "to_b": PAN, "to_c": PRONATION}.items():
        assert np.abs(made[joint] - degrees).mean() < 5, joint
    assert not made["to_jaw"].any() and not made["to_gripper"].any()
