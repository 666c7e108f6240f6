"""Joints that a capture lacks: toes, or a pair of standing legs under an upper body."""

import re
from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array, cross, frame_from, matvec, norm, transposed, unit
from imitation_ros.body import PARTS, SIDES
from imitation_ros.mocap.capture import Capture, sample, visible
from imitation_ros.mocap.centres import first_of, guessed_toes
from imitation_ros.mocap.human import across
from imitation_ros.mocap.naming import SOURCES, Body, missing_joints
from imitation_ros.mocap.skeleton import KINDS, carrier

_LOWER = ("pelvis", "thigh", "shank", "foot")
_IN_VIEW = 0.3  # the feet's mean confidence, or the share of the frames with one in them
_UPRIGHT_PERCENTILE = 80
_ARM_PER_LEG = 0.63
# In leg lengths:
_TRUNK, _PELVIS_ABOVE_HIPS = 0.6, 0.1
_REACH = 1.2  # from the shoulders; a point further away may be on a leg
_LEFT_LEG = np.array([[0, 0.11, 0], [0.03, 0.11, -0.5], [-0.02, 0.11, -1], [0.14, 0.11, -1.06]])
STANDING_LEGS = np.concatenate([_LEFT_LEG, _LEFT_LEG * [1, -1, 1]])  # hip, knee, ankle and toe of each
_MIN_LEG_PER_TRUNK = 1.2  # below this, an estimator has squeezed unseen legs into the picture
_HEAD = re.compile("nose|head", re.I)


def with_toes(capture: Capture, body: Body) -> tuple[Capture, Body]:
    """Add toes to keypoints that lack only those. The body's mean long axis stands in for the vertical."""
    landmarks = body.landmarks(capture.positions)
    axes = (first_of(landmarks, *SOURCES["shoulder"]) - first_of(landmarks, "ankle")).sum(axis=1)
    toes = guessed_toes(landmarks, unit(np.nansum(unit(axes), axis=0)))
    body = replace(body, title=f"{body.title}, with toes guessed")
    return _with_joints(capture, body, list(toes), np.stack(list(toes.values()), axis=1))


def lacks_legs(capture: Capture, body: Body) -> bool:
    """Whether both arms were captured and the feet were not. An estimator invents legs that it cannot see."""
    if any(joint[1:] in PARTS[4:] for joint in missing_joints(body.roles)):
        return False
    landmarks = body.landmarks(capture.positions)
    shoulders = first_of(landmarks, *SOURCES["shoulder"]).mean(axis=1)
    seen, leg = visible(shoulders), _leg_length(landmarks)
    if not seen.any() or not leg > 0:
        return False
    feet = [column for role, column in body.roles.items() if role[1:].startswith(("ankle", "toe", "heel"))]
    if not feet:  # the legs may be there, under names that no map knows
        some = sample(seen)
        apart = norm(capture.positions[some] - shoulders[some, None])
        return bool(((apart > _REACH * leg).mean(axis=0) < _IN_VIEW).all())
    confidence = 1.0 if capture.confidence is None else capture.confidence[:, feet]
    if (visible(capture.positions[:, feet]) * confidence)[seen].max(axis=1).mean() < _IN_VIEW:
        return True
    has_legs = all(side + part in landmarks for side in SIDES for part in PARTS[:3])
    if capture.calibrated or capture.is_skeleton or not has_legs:
        return False
    return _chain_length(landmarks, *PARTS[:3]) < _MIN_LEG_PER_TRUNK * _chain_length(
        landmarks, "hip", "shoulder"
    )


def on_standing_legs(capture: Capture, body: Body) -> tuple[Capture, Body]:
    """The upper body on generated standing legs, with the travel and heading of its pelvis removed."""
    leg = _leg_length(body.landmarks(capture.positions))
    hips, left, up = _pelvis(capture, body, leg)
    standing = frame_from(_nearest_axis(up), np.nanmean(left, axis=0))
    to_standing = standing @ transposed(frame_from(np.broadcast_to(up, left.shape), left))
    upper = matvec(to_standing[:, None], capture.positions - hips[:, None])
    legs = leg * STANDING_LEGS @ standing.T
    capture = replace(capture, positions=upper, usual_up=None, lacks_depth_travel=False, lacks_legs=True)

    roles = {role: column for role, column in body.roles.items() if KINDS[carrier(role)] not in _LOWER}
    added = [side + part for side in SIDES for part in PARTS[:4]]
    return _with_joints(capture, replace(body, roles=roles), added, np.tile(legs, (len(upper), 1, 1)))


def _with_joints(capture: Capture, body: Body, roles: list[str], positions: Array) -> tuple[Capture, Body]:
    """Add joints with these `roles` at `positions` (frames, n, 3). They have no name, and full confidence."""
    columns = {role: column for column, role in enumerate(roles, start=len(capture.names))}
    names, confidence = capture.names + ("",) * len(roles), capture.confidence
    if confidence is not None:
        confidence = np.c_[confidence, np.ones(positions.shape[:2])]
    positions = np.concatenate([capture.positions, positions], axis=1)
    capture = replace(capture, names=names, positions=positions, confidence=confidence)
    return capture, replace(body, roles=body.roles | columns)


def _pelvis(capture: Capture, body: Body, leg: float) -> tuple[Array, Array, Array]:
    """The middle of the hips (frames, 3), their left (frames, 3), and the vertical (3,)."""
    landmarks = body.landmarks(capture.positions)
    shoulders = first_of(landmarks, *SOURCES["shoulder"])
    if "lhip" not in missing_joints(body.roles):
        on_skin = not {"lhip", "rhip"} <= landmarks.keys()
        pelvis = [role for role in landmarks if KINDS[carrier(role)] == "pelvis"]
        roles = pelvis if on_skin else ["lhip", "rhip"]
        hips = np.mean([landmarks[role] for role in roles], axis=0)
        if visible(hips).mean() > 1 - _IN_VIEW:
            trunks = unit(shoulders.mean(axis=1) - hips)
            up = _nearest_axis(np.nanmean(trunks, axis=0))
            if not capture.calibrated:  # no feet show the camera's tilt, so use the most upright trunk
                upright = trunks @ up >= np.nanpercentile(trunks @ up, _UPRIGHT_PERCENTILE)
                up = unit(trunks[upright].mean(axis=0))
            left = across(first_of(landmarks, *SOURCES["hip"]))
            return hips - on_skin * _PELVIS_ABOVE_HIPS * leg * up, left, up
    up = _up_without_hips(capture, landmarks, unit(np.nanmean(across(shoulders), axis=0)))
    return shoulders.mean(axis=1) - _TRUNK * leg * up, across(shoulders), up


def _nearest_axis(direction: Array) -> Array:
    return np.sign(direction) * (np.arange(3) == np.abs(direction).argmax())


def _chain_length(landmarks: dict[str, Array], *parts: str) -> float:
    """The usual length of the bones that join `parts`, or NaN if they are never all seen."""
    joints = [first_of(landmarks, *SOURCES[part]) for part in parts]
    lengths = norm(np.diff(joints, axis=0)).sum(axis=0)
    return float(np.nanmedian(lengths)) if np.isfinite(lengths).any() else np.nan


def _leg_length(landmarks: dict[str, Array]) -> float:
    return _chain_length(landmarks, *PARTS[4:]) / _ARM_PER_LEG


def _up_without_hips(capture: Capture, landmarks: dict[str, Array], left: Array) -> Array:
    """The file's axis along which the head is above the shoulders, the elbows hang and the hands lead."""
    shoulder, elbow, wrist = (first_of(landmarks, *SOURCES[part]) for part in PARTS[4:])
    hanging, reaching = (np.nanmean(unit(limb), axis=(0, 1)) for limb in (shoulder - elbow, wrist - shoulder))
    evidence = hanging + cross(reaching, left) / 2
    heads = capture.positions[:, [bool(_HEAD.search(name)) for name in capture.names]]
    if np.isfinite(heads).any():
        evidence += 3 * np.nanmean(unit(heads - shoulder.mean(axis=1, keepdims=True)), axis=(0, 1))
    evidence[np.abs(left).argmax()] = 0
    return _nearest_axis(evidence)
