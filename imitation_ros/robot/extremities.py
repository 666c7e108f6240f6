"""The joints of the neck and the wrists, which lie outside a description's segments.

They are up to three joints in a row beyond each arm, and between the shoulders. A neck that carries the
inertial unit stays still.
"""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array, frame_from, norm, unit
from imitation_ros.mocap.centres import elbow_axes
from imitation_ros.mocap.human import across, bone, chest_axes, pair, pairs
from imitation_ros.robot.kinematics import TWIST, Kinematics

_INDEPENDENT = 0.3  # the least singular value of a chain's axes; a joint that adds none is a jaw or a finger
_ALONG = 0.8  # the cosine with the forearm from which a joint twists it


@dataclass(frozen=True)
class Extremity:
    """The joints that turn a head or a hand. Vectors are in the frame of the link that carries them.

    Attributes:
        base: That link.
        joints: (n,) their indices, from the base outward.
        axes: (n, 3) their axes in the stance.
        rest: (3, 3) the head's or the hand's axes in the stance, as `HumanMotion.orientations` has them.
    """

    base: str
    joints: Array
    axes: Array
    rest: Array


def find_extremities(kinematics: Kinematics) -> list[Extremity | None]:
    """One for each of `EXTREMITIES`, or None where the robot has no joint to turn it.

    In the stance the head is taken to face forward, and each thumb the way that its elbow bends.
    """
    robot, bodies = kinematics.robot, kinematics.robot.model.bodies
    links, every = [joint.link for joint in robot.urdf.joints], np.arange(len(robot.joints))
    kinematics.update_joints(robot.stance)
    points, axes = kinematics.points, kinematics.link_jacobians()[1 + every, 3:, TWIST + every]
    places = kinematics.link_transforms(links)[:, :3, 3]
    # Joints that share a motor are a gripper's, or would turn something else as well.
    free = np.setdiff1d(every[~robot.couplings[0].any(axis=0)], np.concatenate(list(robot.segments.values())))

    # An inertial unit that turns would only add noise to the estimate of the trunk.
    idle = [joint for joint in free if robot.imu.link not in robot.urdf.below(links[joint])]

    def carried_by(link: str) -> list[int]:
        return [joint for joint in idle if bodies[links[joint]].parent == link]

    def chain_from(candidates: list[int], rest: Array) -> Extremity | None:
        chain: list[int] = []
        while len(candidates) == 1 and np.linalg.matrix_rank(axes[chain + candidates], _INDEPENDENT) > len(
            chain
        ):
            chain += candidates
            candidates = carried_by(links[chain[-1]])
        if not chain:
            return None
        base = bodies[links[chain[0]]].parent
        frame = kinematics.link_transforms([base])[0, :3, :3]
        return Extremity(base, np.array(chain), axes[chain] @ frame, frame.T @ rest)

    chest, shoulders = chest_axes(points), pair(points, "shoulder")
    offsets = (places - shoulders.mean(axis=0)) @ chest / norm(across(shoulders))
    trunk = [robot.urdf.root, *(links[joint] for joint in robot.segments["torso"])]
    necks = [
        j for link in trunk for j in carried_by(link) if offsets[j, 2] > -0.5 and abs(offsets[j, 1]) < 0.2
    ]
    necks.sort(key=lambda joint: -len(carried_by(links[joint])))
    found = [chain_from(necks[:1], np.eye(3))]
    forearms = unit(bone(points, "elbow", "wrist"))
    hinges = elbow_axes(chest, *pairs(points, "shoulder", "elbow", "wrist"))
    for arm, forearm, hinge in zip(("left_arm", "right_arm"), forearms, hinges, strict=True):
        wrists = [joint for own in robot.segments[arm][-1:] for joint in carried_by(links[own])]
        hand = chain_from(wrists, frame_from(-forearm, hinge))
        is_jaw = hand and len(hand.joints) == 1 and abs(axes[hand.joints[0]] @ forearm) < _ALONG
        found.append(None if is_jaw else hand)
    return found
