"""The choice between retargeters, as the retarget node makes it."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError, unknown_name
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.retarget.easing import clip_trust, doubts, eased
from imitation_ros.retarget.latent_spaces import latent_spaces
from imitation_ros.retarget.model_file import load_model
from imitation_ros.retarget.pairs import key_frame_pairs
from imitation_ros.retarget.pose_model import PoseModel
from imitation_ros.retarget.views import human_view
from imitation_ros.robot.humanoid import SEGMENTS, Robot

RETARGETERS = ("gpcca", "direct")


@dataclass(frozen=True)
class Retargeted:
    """A robot's posture for each of a human's frames.

    Attributes:
        angles: (frames, joints) radians, within range.
        certainty: (frames, 5) from 0 to 1, for each of `SEGMENTS`.
        latent_spaces: What the function of that name returns. Empty for a retargeter that has none.
        notes: What the user should be told, a line each.
    """

    angles: Array
    certainty: Array
    latent_spaces: dict[str, Array]
    notes: tuple[str, ...] = ()


def retarget(
    robot: Robot, points: Array, rate: float, retargeter: str = "gpcca", model: str = ""
) -> Retargeted:
    """Retarget human joint centres (frames, 14, 3), `rate` frames a second.

    GPCCA is trained on key frames of `points`, unless `model` names a saved one. With a saved model, a
    segment eases to the stance wherever its pose is far from all that the model was trained on.

    Raises:
        InputError: The retargeter is unknown, or the model cannot be used.
    """
    if retargeter not in RETARGETERS:
        raise unknown_name("retargeter", retargeter, RETARGETERS)
    if retargeter == "direct":
        if model:
            raise InputError(f"the model {model} is for the gpcca retargeter; direct uses none")
        return Retargeted(DirectRetargeter(robot).retarget(points), np.ones((len(points), len(SEGMENTS))), {})
    poses = load_model(model, robot) if model else PoseModel.train(robot, *key_frame_pairs(robot, points))
    angles, certainty, paths = poses.to_robot(human_view(points))
    trust = clip_trust(certainty, rate) if model else np.ones_like(certainty)
    return Retargeted(
        eased(robot, angles, trust), certainty, latent_spaces(poses, paths), doubts(trust, rate)
    )
