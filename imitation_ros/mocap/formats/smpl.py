"""SMPL, SMPL-H and SMPL-X parameters on a skeleton of our own, so that no body model is needed.

Rotations are relative to a T-pose with x to the left, y up and z forward. The body's shape is not used.

Estimators encode a rotation in many ways. The numbers narrow the choice down, since only the right encoding
gives unit quaternions or orthonormal axes. Of those left, such as rows against columns, the one that gives
the most human pose is taken.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, frame_from, norm, transposed
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import Capture, thinned
from imitation_ros.mocap.formats.joint_arrays import SMPL
from imitation_ros.mocap.kinematics import Skeleton, from_rotvec
from imitation_ros.mocap.rig import Rig

# name: (parent, offset in metres), in round figures for an adult
_JOINTS = {
    "pelvis": ("", (0, 0, 0)),
    "{}hip": ("pelvis", (0.07, -0.09, 0)),
    "spine1": ("pelvis", (0, 0.11, -0.03)),
    "{}knee": ("{}hip", (0.03, -0.39, 0)),
    "spine2": ("spine1", (0, 0.14, 0.01)),
    "{}ankle": ("{}knee", (-0.01, -0.41, -0.04)),
    "spine3": ("spine2", (0, 0.06, 0.02)),
    "{}foot": ("{}ankle", (0.03, -0.06, 0.12)),
    "neck": ("spine3", (0, 0.21, -0.04)),
    "{}collar": ("spine3", (0.08, 0.12, -0.03)),
    "head": ("neck", (0, 0.08, 0.05)),
    "{}shoulder": ("{}collar", (0.1, 0.03, -0.01)),
    "{}elbow": ("{}shoulder", (0.26, -0.01, -0.03)),
    "{}wrist": ("{}elbow", (0.25, 0.01, 0)),
}
SKELETON = Skeleton.symmetric(_JOINTS, ("left_", "right_"), left_axis=0)
NAMES = SKELETON.names  # the first 22 joints of every such model, in its order
_TIPS = {"crown": ("head", (0, 0.15, 0)), "{}knuckle": ("{}wrist", (0.08, 0, 0))}
_WITH_TIPS = Skeleton.symmetric(_JOINTS | _TIPS, ("left_", "right_"), left_axis=0)
# The pelvis in the body model's own frame, about whose origin EasyMocap turns it: SMPL's, and SMPL-X's.
REST_PELVISES = np.array([[0, -0.23, 0.03], [0, -0.35, 0.01]])
_STIFF = [name.split("_")[-1] not in ("hip", "knee", "shoulder", "elbow", "wrist") for name in NAMES[1:]]
_STIFF_RANGE = 0.6  # rad, beyond which the spine, the collars and the feet are strained
_MAX_STRAIN = 30.0  # a deep squat with twisted thighs reaches about 12
_MAX_MISFIT = 0.2  # of lengths and dot products, since a network's raw output is not normalised
# A translation is not in metres if the stiller foot slides by this much a frame, and by this many times as
# much as it would in centimetres or millimetres.
_SLIDE_M, _SLIDE_RATIO = 0.02, 10


class Encoding(NamedTuple):
    """One way of writing a rotation."""

    title: str
    width: int  # numbers a joint
    order: tuple[int, ...] = (0, 1, 2, 3, 4, 5)  # of a quaternion's x, y, z and w, or of two rows of a matrix
    by_columns: bool = False  # whether those two are columns instead

    def split(self, values: Array, joints: int) -> Array:
        """(frames, joints, n) the numbers in `order`, for the first `joints` in `values` (frames, ...)."""
        return values.reshape(len(values), -1, self.width)[:, :joints, self.order]

    def misfit(self, values: Array, joints: int) -> float:
        """How far most of the rotations are from unit quaternions, or from orthonormal axes."""
        vectors = self.split(values, joints).reshape(-1, *((1, 4) if self.width == 4 else (2, 3)))
        errors = np.abs(vectors @ transposed(vectors) - np.eye(vectors.shape[1])).max(axis=(1, 2))
        return float(np.percentile(errors, 75))

    def matrices(self, values: Array, joints: int) -> Array:
        """(frames, joints, 3, 3) the rotations of the first `joints`."""
        values = self.split(values, joints)
        if self.width == 3:
            return from_rotvec(values)
        if self.width == 4:
            quaternions = np.where(values.any(axis=-1, keepdims=True), values, [0, 0, 0, 1]).reshape(-1, 4)
            return Rotation.from_quat(quaternions).as_matrix().reshape(*values.shape[:-1], 3, 3)
        third, second, first = np.moveaxis(frame_from(values[..., :3], values[..., 3:]), -1, 0)
        return np.stack([first, second, -third], axis=-1 if self.by_columns else -2)


ROTATION_VECTORS, _MATRICES = Encoding("", 3, (0, 1, 2)), Encoding("matrices", 9)
_NORMALISED = (
    _MATRICES,
    Encoding("matrices by columns", 9, by_columns=True),
    Encoding("6D rows", 6),
    Encoding("6D columns", 6, by_columns=True),
    Encoding("6D as 3 by 2", 6, (0, 2, 4, 1, 3, 5), by_columns=True),
    Encoding("quaternions x y z w", 4, (0, 1, 2, 3)),
    Encoding("quaternions w x y z", 4, (1, 2, 3, 0)),
)


def strain(rotations: Array) -> float:
    """How unlike a human's the `rotations` (frames, 21, 3, 3) of the joints after the root are.

    Knees and elbows bend one way, arms mostly hang, and no joint is far from its rest for long.
    """
    vectors = Rotation.from_matrix(rotations.reshape(-1, 3, 3)).as_rotvec().reshape(len(rotations), -1, 3)
    knees, elbows, shoulders = (vectors[:, _both(joint) - 1] for joint in ("knee", "elbow", "shoulder"))
    flexions, raised = np.c_[knees[..., 0], elbows[..., 1] * [-1, 1]], shoulders[..., 2] * [1, -1]
    terms = (
        0.1 * vectors**2,
        np.maximum(norm(vectors[:, _STIFF]) - _STIFF_RANGE, 0) ** 2,
        np.minimum(flexions, 0) ** 2 - 0.1 * flexions,
        knees[..., 1:] ** 2,
        0.02 * raised,
    )
    return float(sum(term.sum() for term in terms)) / len(rotations)


def _both(joint: str) -> Array:
    return NAMES.index("left_" + joint) + np.arange(2)


def encodings_of(values: Array, joints: int) -> list[Encoding]:
    """The encodings that `values` (frames, ...) could be in, if a frame has `joints` or more."""

    def has_room(encoding: Encoding) -> bool:
        return values[0].size % encoding.width == 0 and values[0].size >= joints * encoding.width

    possible = list(filter(has_room, _NORMALISED))
    fitting = [encoding for encoding in possible if encoding.misfit(thinned(values), joints) < _MAX_MISFIT]
    shaped = [encoding for encoding in possible if values.shape[2:] == (encoding.width,)]
    return fitting or shaped or list(filter(has_room, [ROTATION_VECTORS]))


def decode(values: Array, has_root: bool = True) -> tuple[Array, Encoding]:
    """The rotations (frames, joints, 3, 3) of an SMPL body's 22 joints, or of the 21 after its root.

    Raises:
        InputError: `values` (frames, ...) are not such rotations in any encoding.
    """
    joints = len(NAMES) - (not has_root)
    if not values.size or values.ndim < 2 or not np.isfinite(values).all():
        raise InputError(f"its rotations, of shape {values.shape}, are not finite numbers for each frame")
    if not (encodings := encodings_of(values, joints)):
        raise InputError(
            f"its rotations, of shape {values.shape}, are not those of an SMPL body's {joints} joints as "
            "rotation vectors, quaternions, 6D or matrices"
        )
    some = thinned(values)
    strains = {encoding: strain(encoding.matrices(some, joints)[:, has_root:]) for encoding in encodings}
    best = min(strains, key=strains.__getitem__)
    in_degrees = best is ROTATION_VECTORS and np.abs(best.split(some, joints)[:, has_root:]).max() > 4 * np.pi
    if in_degrees or not strains[best] <= _MAX_STRAIN:
        raise InputError(
            "its rotations give no pose that a human can take. They must be in SMPL's order of joints, each "
            "relative to its parent, and in radians"
        )
    return best.matrices(values, joints), best


def decode_root(values: Array, body: Encoding) -> Array:
    """(frames, 1, 3, 3) from a root's rotations (frames, ...), encoded as the `body`'s if their size fits."""
    size = values[0].size if values.ndim > 1 and values.size and np.isfinite(values).all() else 0
    for encoding in (body, ROTATION_VECTORS, _MATRICES):
        if encoding.width == size:
            return encoding.matrices(values, 1)
    raise InputError(f"its root's rotations, of shape {values.shape}, are not written as its body's are")


def smpl_capture(rotations: Array, translation: Array | None, remark: str, of_pelvis: bool = True) -> Capture:
    """A capture with no rate yet. The translation's unit and pivot are those that keep the feet stillest.

    Args:
        rotations: (frames, 22, 3, 3).
        translation: (frames, 3) in metres, centimetres or millimetres.
        remark: How the file holds them, for the format's name.
        of_pelvis: False if the translation may be that of the body model's origin, as EasyMocap's is.
    """
    moves = np.zeros((len(rotations), 3)) if translation is None else translation
    if moves.size != 3 * len(rotations) or moves.shape[-1] != 3 or not np.isfinite(moves).all():
        raise InputError("its rotations and its translation are not finite numbers for the same frames")
    joints, moves = SKELETON.place(np.zeros((len(rotations), 3)), rotations).origins, moves.reshape(-1, 1, 3)

    def slide(root: Array) -> float:
        return norm(np.diff(joints[:, _both("foot")] + root, axis=0)).min(axis=1).sum() / len(joints)

    rescaled = min(moves / 100, moves / 1000, key=slide)
    root = rescaled if slide(moves) > max(_SLIDE_M, _SLIDE_RATIO * slide(rescaled)) else moves
    if not of_pelvis:
        root = min(root, *(root + rotations[:, :1] @ pelvis for pelvis in REST_PELVISES), key=slide)
    title, names = f"SMPL ({remark})" if remark else "SMPL", SMPL.names(len(NAMES))
    parents = _WITH_TIPS.parents

    def turn(bone: int) -> Array:
        return rotations[:, parents[bone]] if bone else np.eye(3)

    rig = Rig(_WITH_TIPS.names, parents, _WITH_TIPS.offsets, turn)
    return Capture(title, 0.0, names, joints + root, is_skeleton=True, unit="m", calibrated=False, rig=rig)
