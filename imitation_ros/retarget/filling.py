"""Missing joint centres of a human, filled in by a `PoseModel`."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.body import PARTS, SIDES
from imitation_ros.mocap.human import pair
from imitation_ros.mocap.kinematics import between
from imitation_ros.retarget.pose_model import PoseModel
from imitation_ros.retarget.views import human_view, view_directions
from imitation_ros.robot.directions import DIRECTIONS, chest_rotation

_BONES = {
    "thigh": ("hip", "knee"),
    "shank": ("knee", "ankle"),
    "foot": ("ankle", "toe"),
    "upperarm": ("shoulder", "elbow"),
    "forearm": ("elbow", "wrist"),
}
_NEXT = {"thigh": "shank", "shank": "foot", "upperarm": "forearm"}


def _length(points: Array, bone: str) -> float:
    """As a median over the frames and both sides. NaN if the bone is never seen."""
    start, end = (pair(points, part) for part in _BONES[bone])
    lengths = np.linalg.norm(end - start, axis=-1)
    return float(np.median(seen)) if len(seen := lengths[np.isfinite(lengths)]) else np.nan


def fill_in(model: PoseModel, points: Array) -> Array:
    """Joint centres (frames, 14, 3) with each NaN replaced by what the model expects from the other joints.

    Bones keep the lengths that they have elsewhere in `points`. A frame that lacks a hip or a shoulder has
    no chest to see the limbs from, and is left as it is.
    """
    filled, chest = points.copy(), chest_rotation(np.nan_to_num(points))
    chest[np.isnan(pair(points, "hip") + pair(points, "shoulder")).any(axis=(1, 2))] = np.nan
    limbs = view_directions(model.reconstruct(human_view(points))) @ np.swapaxes(chest, -1, -2)
    for bone, (start, end) in _BONES.items():
        length, root = _length(points, bone), pair(filled, start)
        guess = root + length * limbs[:, [DIRECTIONS.index(side + bone) for side in SIDES]]
        if bone in _NEXT:
            beyond = pair(points, PARTS[PARTS.index(end) + 1])
            bridged = between(root, beyond, guess, length, _length(points, _NEXT[bone]))
            guess = np.where(np.isfinite(bridged), bridged, guess)
        pair(filled, end)[:] = np.where(np.isfinite(pair(points, end)), pair(points, end), guess)
    return filled
