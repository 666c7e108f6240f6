"""Converts the readings of an inertial unit into the root link's axes, wherever the unit is mounted.

Every device reports in the unit's *aligned axes*. These turn with `imu.link`, and point forward, left and up
when every joint is at 0. So they are the root link's axes unless a joint, such as a waist, lies in between.
"""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics, rotation_vector
from imitation_ros.robot.motion import Sample


def link_to_aligned(robot: Robot) -> Array:
    """(3, 3) the constant rotation from the axes of `imu.link` to the aligned axes."""
    return robot.model.at_zero(robot.imu.link)[:3, :3]


class ImuMount:
    """Accounts for the joints between the root link and the inertial unit. Give it the samples in order."""

    def __init__(self, robot: Robot) -> None:
        self._link, self._aligned_to_link = robot.imu.link, link_to_aligned(robot).T
        on_root = robot.model.mounts[self._link][0] == robot.urdf.root
        self._kinematics = None if on_root else Kinematics(robot)
        self.forget()

    def forget(self) -> None:
        """Do not take the joints' rates from the last sample."""
        self._last_time, self._last_rotation = np.inf, np.eye(3)

    def rotation(self, angles: Array) -> Array:
        """(3, 3) from the aligned axes to the root link's, at these joint angles."""
        if not self._kinematics:
            return np.eye(3)
        self._kinematics.update_joints(angles)
        return self._kinematics.link_transforms([self._link])[0, :3, :3] @ self._aligned_to_link

    def to_root(self, sample: Sample) -> Sample:
        """`sample` in the root link's axes, without the angular velocity that the joints add."""
        if not self._kinematics:
            return sample
        rotation = self.rotation(sample.angles)
        gyro = rotation @ sample.gyro
        if sample.time > self._last_time:
            gyro -= rotation_vector(rotation @ self._last_rotation.T) / (sample.time - self._last_time)
        self._last_time, self._last_rotation = sample.time, rotation
        up = rotation @ sample.up if len(sample.up) else sample.up
        return sample._replace(gyro=gyro, acceleration=rotation @ sample.acceleration, up=up)
