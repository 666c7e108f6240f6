"""What a URDF cannot say about its motors, taken from a shipped robot of which it is a variant."""

from collections import Counter
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.resources import shipped_robots
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.limits import placeholders
from imitation_ros.yaml_files import parse_yaml

_SAME_PLACE = 0.03  # of the distance from the root to the furthest joint
_OTHER_GEAR = np.log(1.4)  # top speeds that differ by more than a maker's margin below the no-load speed


class Relative(NamedTuple):
    """A shipped robot with motors, and the entries of a description that a variant takes from it.

    Attributes:
        regeared: For each joint with another gear, the shipped joint whose motor it is taken to have.
    """

    name: str
    entries: dict[str, Any]
    regeared: dict[str, str]


def _axes(robot: Robot, joints: tuple[str, ...]) -> Array:
    """(2, joints, 3) a point on each joint's axis, and its direction, with every joint at 0."""
    links = [robot.urdf.joints[robot.joint_index(name)].link for name in joints]
    frames = [(robot.model.at_zero(link)[:3], robot.model.bodies[link].axis) for link in links]
    return np.stack([(frame[:, 3], frame[:, :3] @ axis) for frame, axis in frames], axis=1)


def _is_variant(robot: Robot, shipped: Robot) -> bool:
    """Other robots have the same plain joint names, so the axes must also be in the same places."""
    if not set(robot.joints) <= set(shipped.joints):
        return False
    (ours, directions), (theirs, _) = _axes(robot, robot.joints), _axes(shipped, robot.joints)
    apart = np.linalg.norm(np.cross(ours - theirs, directions), axis=1)
    return bool(apart.max() < _SAME_PLACE * np.linalg.norm(theirs, axis=1).max())


def _like_motors(robot: Robot, shipped: Robot) -> list[int]:
    """For each joint, the shipped joint of its name or, with another gear, that with the nearest limits."""
    limits, found = np.log(np.c_[shipped.torque, shipped.speed]), []
    for joint in robot.urdf.joints:
        own, gaps = shipped.joint_index(joint.name), np.abs(limits - np.log([joint.torque, joint.speed]))
        known = not placeholders(joint) and joint.name not in robot.unknown_limits.get("velocity", ())
        found.append(int(gaps.sum(axis=1).argmin()) if known and gaps[own, 1] > _OTHER_GEAR else own)
    return found


def _by_joint(joints: tuple[str, ...], values: Array) -> dict[str, float]:
    usual = Counter(values.tolist()).most_common(1)[0][0]
    return {"default": usual} | {
        name: v for name, v in zip(joints, values.tolist(), strict=True) if v != usual
    }


def find_relative(robot: Robot) -> Relative | None:
    """The shipped robot with motors that has all of `robot`'s joints, if there is one."""
    for name, path in shipped_robots().items():
        document = parse_yaml(path.read_bytes())
        if "motors" not in document or not _is_variant(robot, shipped := load_robot(name)):
            continue
        assert shipped.motors
        joints, alike = robot.joints, _like_motors(robot, shipped)
        named, figures = [shipped.joint_index(joint) for joint in joints], asdict(shipped.motors)
        motors = {
            key: _by_joint(joints, figures[key][named if key in ("stiffness", "damping") else alike])
            for key in document["motors"]
            if key != "rate"
        }
        entries = {
            "limits": {
                "effort": _by_joint(joints, shipped.torque[alike]),
                "velocity": _by_joint(joints, shipped.speed[alike]),
            },
            "servo_lag": shipped.servo_lag,
            "imu": document["imu"] | {"link": robot.imu.link},
            "motors": {"rate": document["motors"]["rate"], **motors},
        }
        if link := document.get("unitree"):
            entries["unitree"] = link | {"slots": {joint: link["slots"][joint] for joint in joints}}
        pairs = zip(joints, alike, named, strict=True)
        return Relative(name, entries, {joint: shipped.joints[k] for joint, k, own in pairs if k != own})
    return None
