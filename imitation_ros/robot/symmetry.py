"""The mirror image of a robot's pose, found from its joints' axes."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.body import PARTS
from imitation_ros.errors import InputError
from imitation_ros.robot.extremities import find_extremities
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.pose import Pose

ACROSS = np.array([1.0, -1.0, 1.0])  # mirrors a point from left to right. Its opposite mirrors an axis.
_COUNTERPARTS = (("left_leg", "right_leg"), ("left_arm", "right_arm"), ("torso", "torso"))
_PROBE = 0.3  # rad by which each joint is turned, to check the image
_ASYMMETRY = 0.05  # leg lengths


def mirrored_points(points: Array) -> Array:
    """The mirror image of joint centres (..., 14, 3), in which left and right change places."""
    return np.roll(points, len(PARTS), axis=-2) * ACROSS


class Symmetry:
    """Pairs each joint that imitates with its counterpart. The others are left as they are."""

    def __init__(self, kinematics: Kinematics) -> None:
        """Raises InputError if the robot's two sides are not alike."""
        robot, self._stance = kinematics.robot, kinematics.robot.stance
        unlike = InputError(f"{robot.name} cannot mirror a motion, since its left and right sides differ")
        kinematics.update(kinematics.stance)
        turns = kinematics.link_transforms([joint.link for joint in robot.urdf.joints])[:, :3, :3]
        axes = np.einsum("jxy,jy->jx", turns, [robot.model.bodies[j.link].axis for j in robot.urdf.joints])
        self._from, self._signs = np.arange(len(axes)), np.ones(len(axes))
        neck, *wrists = (part.joints if part else np.zeros(0, int) for part in find_extremities(kinematics))
        limbs = [(robot.segments[a], robot.segments[b]) for a, b in _COUNTERPARTS]
        for left, right in (*limbs, (neck, neck), *[wrists] * (len(wrists[0]) == len(wrists[1]))):
            if len(left) != len(right):
                raise unlike
            self._from[left], self._from[right] = right, left
            self._signs[left] = self._signs[right] = np.sign((-ACROSS * axes[left] * axes[right]).sum(axis=1))
        probes = robot.stance + _PROBE * np.eye(len(axes))[np.concatenate(list(robot.segments.values()))]
        roots = np.tile(kinematics.stance[:ROOT], (len(probes), 1))
        own, image = (Pose(kinematics, np.c_[roots, poses]).points for poses in (probes, self.of(probes)))
        if np.abs(mirrored_points(own) - image).max() > _ASYMMETRY * kinematics.leg_length:
            raise unlike

    def of(self, angles: Array) -> Array:
        """The mirror image of `angles` (..., joints). It may leave a joint's range."""
        return self._stance + self._signs * (angles - self._stance)[..., self._from]
