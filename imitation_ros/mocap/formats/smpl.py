"""SMPL, SMPL-H and SMPL-X rotations on a skeleton of our own, so that no body model is needed.

Rotations are relative to a T-pose with x to the left, y up and z forward. The body's shape is not used.
"""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.mocap.rotations import from_vectors, rotate

# name: (parent, offset in metres), in round figures for an adult. The right side mirrors the left.
_JOINTS = {
    "pelvis": ("", (0, 0, 0)),
    "hip": ("pelvis", (0.07, -0.09, 0)),
    "spine1": ("pelvis", (0, 0.11, -0.03)),
    "knee": ("hip", (0.03, -0.39, 0)),
    "spine2": ("spine1", (0, 0.14, 0.01)),
    "ankle": ("knee", (-0.01, -0.41, -0.04)),
    "spine3": ("spine2", (0, 0.06, 0.02)),
    "foot": ("ankle", (0.03, -0.06, 0.12)),
    "neck": ("spine3", (0, 0.21, -0.04)),
    "collar": ("spine3", (0.08, 0.12, -0.03)),
    "head": ("neck", (0, 0.08, 0.05)),
    "shoulder": ("collar", (0.1, 0.03, -0.01)),
    "elbow": ("shoulder", (0.26, -0.01, -0.03)),
    "wrist": ("elbow", (0.25, 0.01, 0)),
}
_SIDED = ("hip", "knee", "ankle", "foot", "collar", "shoulder", "elbow", "wrist")
_ORDER = [(side, name) for name in _JOINTS for side in (("left_", "right_") if name in _SIDED else ("",))]
NAMES = tuple(side + name for side, name in _ORDER)  # the first 22 joints of every such model, in its order
_PARENTS = [side * (_JOINTS[name][0] in _SIDED) + _JOINTS[name][0] for side, name in _ORDER]
_OFFSETS = np.array(
    [np.multiply(_JOINTS[name][1], [1 - 2 * (side == "right_"), 1, 1]) for side, name in _ORDER]
)


def joint_positions(rotation_vectors: Array, translation: Array) -> Array:
    """(frames, 22, 3) from each joint's rotation (frames, 22, 3) and the pelvis's place (frames, 3)."""
    rotations, positions = from_vectors(rotation_vectors), np.repeat(translation[:, None], len(NAMES), axis=1)
    for joint, parent in enumerate(map(NAMES.index, _PARENTS[1:]), start=1):
        positions[:, joint] = positions[:, parent] + rotate(rotations[:, parent], _OFFSETS[joint])
        rotations[:, joint] = rotations[:, parent] @ rotations[:, joint]
    return positions
