"""Training pairs made from a clip alone."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.retarget.pose_model import key_rows
from imitation_ros.retarget.views import human_view
from imitation_ros.robot.description import SEGMENTS, Robot


def key_frame_pairs(robot: Robot, points: Array) -> tuple[Array, Array]:
    """The human's view and the robot's angles at the frames of `points` that some segment needs.

    They are solved in the clip's order, each from the one before, so that neighbours share a branch.
    """
    view = human_view(points)
    keys = np.unique(np.concatenate([key_rows(view, segment) for segment in SEGMENTS]))
    return view[keys], DirectRetargeter(robot).retarget(points[keys])
