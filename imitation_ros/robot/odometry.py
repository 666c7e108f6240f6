"""Where the robot is, from its joint angles and the foot that it stands on. It knows nothing of slipping."""

import math

import numpy as np
import pinocchio as pin
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.robot.kinematics import Kinematics, quaternion


def _heading(rotation: Array) -> float:
    return math.atan2(rotation[1, 0], rotation[0, 0])


class LegOdometry:
    """Pins the bearing sole to the floor, and moves the pin when the other foot takes the weight.

    At the first update the feet lie about the origin, facing +x.

    Attributes:
        position: (3,) of the root link.
        rotation: (3, 3) of the root link.
    """

    def __init__(self, kinematics: Kinematics) -> None:
        self.position, self.rotation = kinematics.stance[:3], np.eye(3)
        self._foot, self._heading, self._pin = -1, 0.0, np.zeros(3)
        self._soles, self._sole_rotations = kinematics.soles, kinematics.sole_rotations

    def update(
        self, kinematics: Kinematics, foot: int, attitude: Array | None = None, pivot: float = 0.0
    ) -> None:
        """Take the next pose.

        Args:
            kinematics: At the measured angles, with the root link at the origin.
            foot: The one that bears the weight: 0 left, 1 right.
            attitude: (3, 3) the root's rotation less its heading. By default the bearing sole is flat.
            pivot: Radians by which the bearing sole has turned on the floor since the last update.
        """
        if self._foot not in (foot, -1):
            self._pin = (self.position + self.rotation @ self._soles[foot]) * [1, 1, 0]
            self._heading = _heading(self.rotation @ self._sole_rotations[foot])
        self._soles, self._sole_rotations = kinematics.soles, kinematics.sole_rotations
        sole, self._heading = self._sole_rotations[foot], self._heading + pivot
        attitude = sole.T if attitude is None else attitude
        yaw = self._heading - _heading(attitude @ sole)
        self.rotation = pin.exp3(np.array([0.0, 0.0, yaw])) @ attitude
        if self._foot == -1:
            self._pin = self.rotation @ (self._soles[foot] - self._soles.mean(axis=0)) * [1, 1, 0]
        self._foot, self.position = foot, self._pin - self.rotation @ self._soles[foot]

    def root_pose(self) -> Array:
        """(7,) position and quaternion (x, y, z, w) of the root link."""
        return np.concatenate([self.position, quaternion(self.rotation)])


def leg_odometry(
    kinematics: Kinematics,
    angles: Array,
    bearing: Array,
    attitudes: Array | None = None,
    pivots: Array | float = 0.0,
) -> Array:
    """Configurations (frames, 7 + joints) from `angles` (frames, joints) and a `LegOdometry`.

    `bearing` (frames,), `attitudes` (frames, 3, 3) and `pivots` (frames,) are the arguments of its `update`.
    """
    odometry, positions, rotations = LegOdometry(kinematics), [], []
    for frame, (row, foot, pivot) in enumerate(zip(angles, bearing, pivots + 0 * bearing, strict=True)):
        kinematics.update_joints(row)
        odometry.update(kinematics, foot, None if attitudes is None else attitudes[frame], pivot)
        positions.append(odometry.position)
        rotations.append(odometry.rotation)
    return np.c_[positions, Rotation.from_matrix(rotations).as_quat(), angles]
