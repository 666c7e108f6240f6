"""Where the robot is, from its joint angles and the foot that it stands on."""

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.robot.kinematics import Kinematics


def _yaw_only(rotation: Array) -> Array:
    cosine, sine = rotation[:2, 0] / max(np.hypot(*rotation[:2, 0]), 1e-9)
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])


def leg_odometry(
    kinematics: Kinematics, angles: Array, bearing: Array, attitudes: Array | None = None
) -> Array:
    """Configurations (frames, 7 + joints) in which the bearing sole stays put on the floor.

    Args:
        kinematics: The robot.
        angles: (frames, joints) radians. The first frame's feet lie about the origin, facing +x.
        bearing: (frames,) 0 where the left foot bears the weight, 1 where the right does.
        attitudes: (frames, 3, 3) the root's rotation less its heading. By default the bearing sole is flat.
    """
    positions, rotations = np.zeros((len(angles), 3)), np.zeros((len(angles), 3, 3))
    places, headings = np.zeros((2, 3)), np.array([np.eye(3)] * 2)
    for frame, (row, foot) in enumerate(zip(angles, bearing, strict=True)):
        kinematics.update_joints(row)
        soles, sole_rotations = kinematics.soles, kinematics.sole_rotations
        attitude = sole_rotations[foot].T if attitudes is None else attitudes[frame]
        rotations[frame] = rotation = headings[foot] @ _yaw_only(attitude @ sole_rotations[foot]).T @ attitude
        if frame == 0:
            places[foot, :2] = (rotation @ (soles[foot] - soles.mean(axis=0)))[:2]
        positions[frame] = places[foot] - rotation @ soles[foot]
        places[1 - foot, :2] = (positions[frame] + rotation @ soles[1 - foot])[:2]
        headings[1 - foot] = _yaw_only(rotation @ sole_rotations[1 - foot])
    return np.c_[positions, Rotation.from_matrix(rotations).as_quat(), angles]
