"""Legs, feet and meshes that are unlike the testbot's, as makers ship them."""

from dataclasses import replace
from xml.etree.ElementTree import SubElement

import makers
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from imitation_ros import learn
from imitation_ros.balance.reference import make_reference
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.retarget.retargeters import retarget
from imitation_ros.robot.describe.document import draft
from imitation_ros.robot.describe.soles import largest_rectangle
from imitation_ros.robot.describe.text import checks, yaml_text
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import ROOM, Kinematics
from imitation_ros.robot.meshes import mesh_of
from imitation_ros.robot.motion import Motion
from imitation_ros.robot.solids import origin_of, pose, set_origin
from imitation_ros.robot.standing import standing_fault
from imitation_ros.sim.simulator import Simulator

TRUE = load_robot("testbot")


def drafted(xml, folder):
    found = draft(makers.write(xml, folder / "bot.urdf"), folder / "bot.yaml")
    (folder / "bot.yaml").write_text(yaml_text(found))
    assert not standing_fault(found.robot)
    return found


def learns_a_squat(robot, folder):
    write_example(folder / "clip.bvh", "squat")
    run = learn(folder / "clip.bvh", robot.path, out=folder / "run", flawed=0, trials=1, retargeter="direct")
    return run.summary["success"] and run.summary["figures"]["leg_amplitude"] > 0.8


def foot_shapes(xml):
    return [makers.named(xml, "link", f"{side}Foot").find("collision") for side in "LR"]


def test_five_joint_legs_stand_level_and_squat(tmp_path):
    robot = drafted(makers.with_five_joint_legs(makers.plain()), tmp_path).robot
    kinematics = Kinematics(robot)
    kinematics.update(kinematics.stance)
    assert kinematics.sole_rotations == pytest.approx(np.array([np.eye(3)] * 2), abs=2e-3)
    assert learns_a_squat(robot, tmp_path)

    splayed = robot.stance.copy()
    splayed[[robot.joint_index("LHipRoll"), robot.joint_index("RHipRoll")]] = 0.16, -0.1
    fault = standing_fault(replace(robot, stance=splayed))
    assert "from parallel" in fault and "signs" not in fault


def test_five_joint_legs_take_no_step_that_the_teacher_does_not(tmp_path):
    def steps(xml):
        for side in "LR":  # knees too stiff for the squat, which makes a wider stance worth trying
            makers.named(xml, "joint", f"{side}Knee").find("limit").set("upper", "0.8")
        robot = drafted(xml, tmp_path).robot
        angles = retarget(robot, human.points, human.rate, "direct").angles
        return (make_reference(Kinematics(robot), human, angles, "copy").targets.contacts == 0).any()

    write_example(tmp_path / "clip.bvh", "squat")
    human = load_motion(tmp_path / "clip.bvh", 0, 1.2)
    lower_legs = [2, 3, 9, 10]  # ankles and toes, which now stand far apart
    human.points[:, lower_legs, 1] *= 3
    assert steps(makers.plain())
    assert not steps(makers.with_five_joint_legs(makers.plain()))


def test_the_ranges_guessed_for_slanted_hips_let_the_thighs_pass_the_horizontal(tmp_path):
    robot = drafted(makers.with_slanted_hips_and_no_ranges(makers.plain()), tmp_path).robot
    for leg in ("left_leg", "right_leg"):
        hip = robot.segments[leg][:3]
        axes = [robot.model.bodies[robot.urdf.joints[joint].link].axis for joint in hip[:2]]
        turns = np.stack(np.meshgrid(*np.linspace(robot.lower[hip[:2]], robot.upper[hip[:2]], 60).T), -1)
        first, second = (Rotation.from_rotvec(np.outer(turns[..., k], axes[k])) for k in range(2))
        assert ((first * second).apply([0, 0, -1]) @ [np.sin(2), 0, -np.cos(2)]).max() > np.cos(0.05)
    assert (robot.upper - robot.lower).max() < np.radians(210)
    assert learns_a_squat(robot, tmp_path)


@pytest.mark.parametrize("placed_for_up_axis", [False, True])
def test_collada_meshes_lie_on_their_links_whichever_way_the_urdf_means_them(tmp_path, placed_for_up_axis):
    robot = drafted(makers.with_collada(makers.plain(), tmp_path / "bot", placed_for_up_axis), tmp_path).robot
    for ours, true in zip(load_robot(robot.path).urdf.visuals, TRUE.urdf.visuals, strict=True):
        assert mesh_of(ours).bounds == pytest.approx(mesh_of(true).bounds, abs=1e-5)
    assert robot.feet[0].size == pytest.approx(TRUE.feet[0].size, abs=0.002)


def test_a_narrow_foot_gets_no_wider_a_sole(tmp_path):
    xml = makers.plain()
    for shape in foot_shapes(xml):
        shape.find("geometry/box").set("size", "0.2 0.015 0.02")
    assert drafted(xml, tmp_path).robot.feet[0].size == pytest.approx([0.2, 0.015], abs=0.001)


def test_a_sole_that_slopes_with_the_joints_at_zero_stands_flat(tmp_path):
    xml = makers.plain()
    for shape in foot_shapes(xml):
        set_origin(shape, origin_of(shape) @ pose(rpy=(0.17, 0, 0)))
    robot = drafted(xml, tmp_path).robot
    kinematics = Kinematics(robot)
    kinematics.update(kinematics.stance)
    box = next(shape for shape in robot.shapes if shape.link == "LFoot")
    assert (kinematics.link_transforms(["LFoot"])[0] @ box.origin)[2, 2] == pytest.approx(1, abs=1e-5)
    assert robot.feet[0].size == pytest.approx(TRUE.feet[0].size, abs=0.002)


def test_weak_ankles_bear_the_weight_nearer_to_their_axes(tmp_path):
    xml = makers.plain()
    for side in "LR":
        makers.named(xml, "joint", f"{side}AnklePitch").find("limit").set("effort", "1.5")
    found = drafted(xml, tmp_path)
    assert found.robot.feet[0].size[0] < TRUE.feet[0].size[0] and "too weak" in " ".join(checks(found))


def test_point_masses_on_damped_joints_do_not_throw_the_simulated_robot(tmp_path):
    xml = makers.plain()
    for inertia in xml.iter("inertia"):
        inertia.attrib = dict.fromkeys(inertia.attrib, "0")
    for joint in xml.findall("joint"):
        SubElement(joint, "dynamics", damping="5")
    robot = drafted(xml, tmp_path).robot
    readings = Simulator(robot).run(Motion.of(np.array([0.0, 0.3]), np.tile(robot.stance, (2, 1))))
    assert readings.angles[-1] == pytest.approx(robot.stance, abs=0.01)


def test_a_shoulder_whose_origin_is_in_the_chest_is_no_elbow(tmp_path):
    xml = makers.plain()
    for side, outward in (("L", 1), ("R", -1)):
        for name, along in (("ShoulderPitch", -0.3), ("ShoulderRoll", 0.3)):
            joint = makers.named(xml, "joint", side + name)
            set_origin(joint, origin_of(joint) @ pose((0, along * outward, 0)))
    robot = drafted(xml, tmp_path).robot
    assert robot.segments["left_arm"].tolist() == TRUE.segments["left_arm"].tolist()


def test_rounding_errors_do_not_shrink_a_rectangular_sole():
    corners = np.array([[x, y] for x in (-0.118, -0.001, 0.001, 0.118) for y in (-0.05, 0.05)])
    for seed in range(6):
        middle, size = largest_rectangle(
            corners + np.random.default_rng(seed).normal(0, 1e-15, corners.shape)
        )
        assert np.r_[middle, size] == pytest.approx([0, 0, 0.236, 0.1], abs=1e-6)


def test_a_shin_that_is_built_near_the_floor_needs_less_room_from_it(tmp_path):
    xml = makers.plain()
    shin = makers.named(xml, "joint", "LKnee").find("child").get("link")
    ankle = origin_of(makers.named(xml, "joint", "LAnklePitch"))
    set_origin(ball := SubElement(makers.named(xml, "link", shin), "collision"), ankle)
    SubElement(SubElement(ball, "geometry"), "sphere", radius="0.04")
    kinematics = Kinematics(drafted(xml, tmp_path).robot)
    kinematics.update(kinematics.stance)
    room = ROOM * kinematics.leg_length
    assert kinematics.points[2, 2] - 0.04 < room < kinematics.clearances(room, floor=True)[0].min()
