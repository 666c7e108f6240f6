"""An inertial unit that is turned on its link, or sits beyond a waist, as one in the root link's axes."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics, rotation_vector


class ImuMount:
    """Takes the readings of one unit in their order."""

    def __init__(self, robot: Robot) -> None:
        owner, mount = robot.model.mounts[robot.imu.link]
        self._links, self._rotation, self._time = [robot.imu.link], mount[:3, :3], np.inf
        self._kinematics = None if owner == robot.urdf.root else Kinematics(robot)

    def to_root(self, time: float, angles: Array, gyro: Array, acceleration: Array) -> tuple[Array, Array]:
        """The gyro and the accelerometer in the root's axes. What the waist adds to the gyro is taken out."""
        waist = np.zeros(3)
        if self._kinematics:
            self._kinematics.update_joints(angles)
            before, self._rotation = self._rotation, self._kinematics.link_transforms(self._links)[0, :3, :3]
            if time > self._time:
                waist = rotation_vector(self._rotation @ before.T) / (time - self._time)
            self._time = time
        return self._rotation @ gyro - waist, self._rotation @ acceleration
