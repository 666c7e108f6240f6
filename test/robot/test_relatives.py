"""A variant of a shipped robot with motors is described with those motors."""

from xml.etree import ElementTree

import makers
import numpy as np
import pytest

from imitation_ros.cli import main
from imitation_ros.robot.comparison import difference
from imitation_ros.robot.description import load_robot

G1 = load_robot("g1")
ABSENT = ["waist_roll_joint", "waist_pitch_joint"]
ABSENT += [f"{side}_wrist_{axis}_joint" for side in ("left", "right") for axis in ("pitch", "yaw")]


def described(xml, folder):
    makers.write(xml, folder / "variant.urdf")
    assert main(["describe", str(folder / "variant.urdf"), "--out", str(folder / "variant.yaml")]) == 0
    return load_robot(folder / "variant.yaml")


def test_a_variant_with_fewer_joints_and_another_gear_takes_the_shipped_figures(tmp_path, capsys):
    xml = ElementTree.parse(G1.urdf.path).getroot()
    for name in ABSENT:
        makers.named(xml, "joint", name).set("type", "fixed")
    makers.named(xml, "joint", "left_ankle_pitch_joint").find("limit").attrib.update(
        effort="35", velocity="30"
    )
    for side in ("left", "right"):
        limit = makers.named(xml, "joint", f"{side}_hip_pitch_joint").find("limit")
        limit.attrib.update(effort="139", velocity="20")
    robot, said = described(xml, tmp_path), capsys.readouterr().out
    assert "joints of the g1 that ships" in said and "left_hip_pitch_joint has another gear" in said
    own = [G1.joint_index(name) for name in robot.joints]
    alike = [G1.joint_index(name.replace("hip_pitch", "knee")) for name in robot.joints]
    assert len(own) == 23 and robot.unitree.slots.tolist() == own
    assert [mode for mode, misfit in robot.unitree.misfits.items() if not misfit] == [10]
    assert robot.torque == pytest.approx(G1.torque[alike]) and robot.speed == pytest.approx(G1.speed[alike])
    assert np.array_equal(robot.motors.dry_friction, G1.motors.dry_friction[alike])
    assert np.array_equal(robot.motors.stiffness, G1.motors.stiffness[own])
    assert (robot.servo_lag, robot.imu.gyro_range) == (G1.servo_lag, G1.imu.gyro_range)


def test_a_larger_robot_with_the_same_joint_names_takes_nothing(tmp_path):
    robot = described(makers.resized(ElementTree.parse(G1.urdf.path).getroot(), 1.2, 2), tmp_path)
    assert robot.joints == G1.joints and robot.motors is None and robot.unitree is None


def test_a_run_does_not_hold_for_other_gains(tmp_path):
    text = G1.path.read_text().replace("../../urdf/g1.urdf", str(G1.urdf.path))
    (tmp_path / "soft.yaml").write_text(text.replace("default: 300", "default: 200"))
    assert difference(G1, load_robot(tmp_path / "soft.yaml")) == "the motors"
