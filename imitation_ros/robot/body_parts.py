"""Everyday names for a robot's links."""

import numpy as np

from imitation_ros.body import PARTS
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics

_BONES = {
    "leg": {"thigh": ("hip", "knee"), "shin": ("knee", "ankle"), "foot": ("ankle", "toe")},
    "arm": {"upper arm": ("shoulder", "elbow"), "forearm": ("elbow", "wrist")},
}


def body_parts(robot: Robot) -> dict[str, str]:
    """For every link, such as `left shin`: the bone of its limb that is nearest to it, or else `trunk`."""
    kinematics = Kinematics(robot)
    kinematics.update(kinematics.stance)
    points, centres = kinematics.points.reshape(2, len(PARTS), 3), kinematics.link_centres()[1:]
    names = {}
    for side, own in zip(("left", "right"), points, strict=True):
        for limb, bones in _BONES.items():
            middles = np.array(
                [own[[PARTS.index(end) for end in ends]].mean(axis=0) for ends in bones.values()]
            )
            for index in robot.segments[f"{side}_{limb}"]:
                nearest = np.linalg.norm(middles - centres[index], axis=1).argmin()
                names[robot.urdf.joints[index].link] = f"{side} {list(bones)[nearest]}"
    for link, body in robot.model.bodies.items():
        names.setdefault(link, names.get(body.parent, "trunk"))
    return {link: names[owner] for link, (owner, _) in robot.model.mounts.items()}
