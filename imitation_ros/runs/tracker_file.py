"""The table that trainers of RL trackers read: no header, and a row of the base's pose and the joints."""

import io

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import ROOT

TRACKER_HZ = 30


def tracker_joints(robot: Robot) -> list[str]:
    """The joints depth first from the root, as MuJoCo orders them. For the G1 that is the trackers' order."""
    names = {joint.link: joint.name for joint in robot.urdf.joints}
    return [names[link] for link in robot.urdf.below(robot.urdf.root) if link in names]


def in_tracker_order(robot: Robot, configurations: Array) -> Array:
    """(frames, 7 + joints) the base link's position and xyzw quaternion, then the `tracker_joints`."""
    mount = Rotation.from_matrix(robot.model.mounts[robot.base][1][:3, :3])
    turns = Rotation.from_quat(configurations[:, 3:ROOT]) * mount
    angles = np.clip(robot.coupled(configurations[:, ROOT:]), robot.lower, robot.upper)
    order = list(map(robot.joint_index, tracker_joints(robot)))
    return np.c_[configurations[:, :3], turns.as_quat(), angles[:, order]]


def tracker_text(rows: Array) -> str:
    """The file's content."""
    np.savetxt(table := io.StringIO(), rows, fmt="%.6f", delimiter=",")
    return table.getvalue()


def is_tracker_row(line: str) -> bool:
    """Whether `line` is numbers, with a unit quaternion where such a table has it."""
    try:
        numbers = np.array(line.split(","), dtype=float)
    except ValueError:
        return False
    return len(numbers) > ROOT and "." in line and bool(abs(np.linalg.norm(numbers[3:ROOT]) - 1) < 1e-4)
