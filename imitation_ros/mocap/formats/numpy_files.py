"""`.npz` and `.npy`: SMPL-family parameters as AMASS and video estimators save them, or joint positions."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import MAX_BYTES, Capture, hide_lost, require_within_limits
from imitation_ros.mocap.formats import smpl
from imitation_ros.mocap.formats.joint_arrays import (
    HUMANML_FEATURES,
    SMPL,
    humanml_joints,
    layout_of,
    named_columns,
)

HOW_TO_CONVERT = (
    "it is a pickle, which can run any code, so it is never opened. If you trust it, save its arrays in the "
    "program that made it: numpy.savez('clip.npz', global_orient=..., body_pose=..., transl=..., fps=30). "
    "For GVHMR: numpy.savez('clip.npz', **torch.load('hmr4d_results.pt')['smpl_params_global'], fps=30)"
)
_RATES = ("mocap_framerate", "mocap_frame_rate", "fps", "frame_rate", "framerate")
_JOINTS = ("posed_joints", "joints", "joint_positions", "positions", "keypoints", "keypoints_3d", "arr_0")
_ROOT, _BODY, _WHOLE = (
    ("root_orient", "global_orient"),
    ("pose_body", "body_pose"),
    ("poses", "pose", "fullpose"),
)
_TRANSLATION = ("trans", "transl", "translation")
_ONLY_IN_AMASS = ("dmpls", "surface_model_type")
# Of GVHMR and Kimodo, and of HumanML3D, none of which states its rate.
_GENERATED_HZ, _HUMANML_HZ = (30.0, 20.0)
_DAMAGE = (ValueError, EOFError, OSError, MemoryError, TokenError, zipfile.BadZipFile, zlib.error)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        pickled = "pickle" in str(error) or "Python objects" in str(error)
        raise InputError(HOW_TO_CONVERT if pickled else "it is damaged, or is not a NumPy file") from None


def _numbers(name: str, values: Array) -> Array:
    """Without an axis for a batch of one."""
    if values.dtype.kind not in "fiu":
        raise InputError(f"its array {name} holds no numbers")
    return (values[0] if values.ndim > 2 and len(values) == 1 else values).astype(float)


def _rate(stated: Array | None, given: float, usual: float = 0.0) -> tuple[float, str]:
    """Frames a second, and a remark if that is only what its kind of file usually has."""
    if given:
        return given, ""
    if stated is not None and stated.size:
        return round(float(stated.flat[0]), 3), ""
    if not usual:
        raise InputError(
            f"it does not state its frame rate (as {' or '.join(_RATES[:3])}); give it with --rate"
        )
    return usual, " (rate assumed; see --rate)"


def _rotation_vectors(values: Array) -> Array:
    """(frames, joints, 3) from rotation vectors in any grouping, or from matrices."""
    if not values.size or values.ndim < 2 or values[0].size % 3 or not np.isfinite(values).all():
        raise InputError(
            f"its rotations, of shape {values.shape}, are not three finite numbers a joint and frame"
        )
    if values.ndim > 2 and values.shape[-2:] == (3, 3):
        return Rotation.from_matrix(values.reshape(-1, 3, 3)).as_rotvec().reshape(len(values), -1, 3)
    return values.reshape(len(values), -1, 3)


def _from_rotations(parts: Sequence[Array], translation: Array | None) -> Array:
    vectors = [_rotation_vectors(part) for part in parts]
    frames, joints = len(vectors[0]), sum(part.shape[1] for part in vectors)
    require_within_limits(frames, len(smpl.NAMES))
    translation = np.zeros((frames, 3)) if translation is None else translation
    if len(vectors[-1]) != frames or translation.shape != (frames, 3) or not np.isfinite(translation).all():
        raise InputError("its rotations and its translation are not finite numbers for the same frames")
    if joints < len(smpl.NAMES):
        raise InputError(f"it has the rotations of {joints} joints, and an SMPL body has {len(smpl.NAMES)}")
    return smpl.joint_positions(np.concatenate(vectors, axis=1)[:, : len(smpl.NAMES)], translation)


def _from_joints(
    values: Array, names: tuple[str, ...], stated: Array | None, rate: float, usual: float
) -> Capture:
    if values.ndim == 2 and values.shape[1] == HUMANML_FEATURES:
        values = humanml_joints(values)
    if values.ndim != 3 or values.shape[2] != 3:
        raise InputError(f"its array has the shape {values.shape}, and joints have (frames, joints, 3)")
    require_within_limits(*values.shape[:2])
    if names and len(names) != values.shape[1]:
        raise InputError(f"it has {len(names)} names for {values.shape[1]} joints")
    title, names = ("named", names) if names else layout_of(values)
    rate, remark = _rate(stated, rate, usual or _HUMANML_HZ * (values.shape[1] == len(smpl.NAMES)))
    is_skeleton = title in ("SMPL", "SOMA") and bool(np.isfinite(values).all())
    return Capture(
        f"{title} joints{remark}", rate, names, values if is_skeleton else hide_lost(values), is_skeleton
    )


def read_npy(path: Path, rate: float = 0.0) -> Capture:
    """Joint positions, or HumanML3D's features. `rate` is needed unless they are HumanML3D's."""
    with _reading():
        values = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    return _from_joints(_numbers(path.stem, values), (), None, rate, 0.0)


def read_npz(path: Path, rate: float = 0.0) -> Capture:
    """SMPL parameters if it has them, else joint positions. Only the arrays that are needed are read."""
    with _reading(), zipfile.ZipFile(path) as archive:
        members = {Path(info.filename).stem.lower(): info for info in archive.infolist()}

        def stored(name: str) -> Array:
            if members[name].file_size > MAX_BYTES:
                raise InputError(f"its array {name} is larger than the limit of {MAX_BYTES:,} bytes")
            with archive.open(members[name]) as file:
                return np.lib.format.read_array(file, allow_pickle=False)

        def find(names: Sequence[str]) -> Array | None:
            return next((_numbers(name, stored(name)) for name in names if name in members), None)

        root, body, stated = find(_ROOT), find(_BODY), find(_RATES)
        parts = [root, body] if root is not None and body is not None else [find(_WHOLE)]
        if found := [part for part in parts if part is not None]:
            rate, remark = _rate(stated, rate, _GENERATED_HZ * ("global_orient" in members))
            positions = _from_rotations(found, find(_TRANSLATION))
            up = 2 if members.keys() & _ONLY_IN_AMASS else None
            return Capture(
                f"SMPL{remark}", rate, named_columns(SMPL, len(smpl.NAMES)), positions, True, up, "m"
            )
        if (joints := find(_JOINTS)) is None:
            raise InputError(
                f"it holds no motion: its arrays are {', '.join(list(members)[:8]) or 'none'}, and it needs "
                "poses, or global_orient and body_pose, or joints"
            )
        names = tuple(stored("joint_names").astype(str).ravel().tolist()) if "joint_names" in members else ()
        return _from_joints(joints, names, stated, rate, _GENERATED_HZ * ("posed_joints" in members))
