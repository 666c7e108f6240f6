"""The human skeleton that is fitted to markers: 14 rigid segments on ball joints with limits.

A segment's frame sits at its joint, with x forward, y to the left and z up when the body stands with
hanging arms.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.body import PARTS, SIDES
from imitation_ros.mocap.centres import OUTWARD, across, elbow_axes, knee_axes, pelvis_frame, sided
from imitation_ros.mocap.human import pair
from imitation_ros.mocap.rotations import cross, frame_from, inverse, rotate

FREE = (-np.inf, np.inf)
# segment: (parent, the left side's range in degrees about x, y and z, as parts of a rotation vector)
_JOINTS = {
    "pelvis": ("pelvis", (FREE, FREE, FREE)),
    "chest": ("pelvis", ((-60, 60), (-70, 110), (-80, 80))),
    "thigh": ("pelvis", ((-60, 100), (-160, 70), (-80, 90))),
    "shank": ("thigh", ((-25, 25), (-12, 165), (-35, 35))),
    "foot": ("shank", ((-50, 50), (-60, 85), (-55, 55))),
    "collar": ("chest", ((-30, 55), (-20, 20), (-45, 45))),
    "upperarm": ("collar", (FREE, FREE, FREE)),
    "forearm": ("upperarm", ((-30, 30), (-165, 15), (-30, 30))),
}
_SIDED = tuple(_JOINTS)[2:]
SEGMENTS = ("pelvis", "chest", *(side + name for side in SIDES for name in _SIDED))
KINDS = ("pelvis", "chest", *_SIDED, *_SIDED)
PARENTS = [
    SEGMENTS.index(parent if parent in SEGMENTS else name[0] + parent)
    for name, parent in zip(SEGMENTS, (_JOINTS[kind][0] for kind in KINDS), strict=True)
]
LIMITS = np.radians([_JOINTS[kind][1] for kind in KINDS])  # (segments, axis, low or high)
LIMITS[-len(_SIDED) :, ::2] = -LIMITS[-len(_SIDED) :, ::2, ::-1]  # the right side mirrors the left
# The segment that carries each joint centre, and each landmark, by the first word of its role.
CARRIERS = {
    **dict.fromkeys(("hip", "asis", "psis", "waist", "sacrum"), "pelvis"),
    **dict.fromkeys(("toe", "heel"), "foot"),
    **dict.fromkeys(("shoulder", "acromion"), "collar"),
    "knee": "thigh",
    "ankle": "shank",
    "elbow": "upperarm",
    "wrist": "forearm",
}
_ORIGINS = {"thigh": "hip", "shank": "knee", "foot": "ankle", "upperarm": "shoulder", "forearm": "elbow"}
WAIST_HEIGHT = 0.25  # of the way from the hips to the shoulders, along the pelvis's own vertical
COLLAR_OUT = 0.15  # of the way from between the shoulders to one of them
FOOT_PITCH = np.radians(22)  # by which the line from ankle to toe dips in a flat foot


def carrier(role: str) -> int:
    """The index of the segment that carries a landmark or a joint centre, such as "lknee_lateral"."""
    segment = CARRIERS.get(role) or CARRIERS[role[1:].partition("_")[0]]
    return SEGMENTS.index(segment if segment in SEGMENTS else role[0] + segment)


POINT_CARRIERS = np.array([carrier(side + part) for side in SIDES for part in PARTS])


@dataclass(frozen=True)
class Placement:
    """Where every segment is in the world: `origins` (frames, 14, 3) and `rotations` (frames, 14, 3, 3)."""

    origins: Array
    rotations: Array

    def to_world(self, segments: Array, offsets: Array) -> Array:
        """(frames, n, 3) of points at `offsets` (n, 3) in their `segments` (n,)."""
        return self.origins[:, segments] + rotate(self.rotations[:, segments], offsets)

    def to_local(self, segments: Array, points: Array) -> Array:
        """`points` (frames, n, 3) in the frames of their `segments` (n,)."""
        return rotate(inverse(self.rotations[:, segments]), points - self.origins[:, segments])

    def joint_rotations(self) -> Array:
        """(frames, 14, 3, 3): each segment in its parent's frame, and the pelvis in the world's."""
        local = inverse(self.rotations[:, PARENTS]) @ self.rotations
        local[:, 0] = self.rotations[:, 0]
        return local


def place(bones: Array, root: Array, joint_rotations: Array) -> Placement:
    """Forward kinematics, from the joints' offsets (14, 3) and the pelvis's position (frames, 3)."""
    origins, rotations = np.repeat(root[:, None], len(SEGMENTS), axis=1), joint_rotations.copy()
    for segment, parent in enumerate(PARENTS[1:], start=1):
        origins[:, segment] = origins[:, parent] + rotations[:, parent] @ bones[segment]
        rotations[:, segment] = rotations[:, parent] @ joint_rotations[:, segment]
    return Placement(origins, rotations)


def rough_placement(centres: Array, landmarks: Mapping[str, Array]) -> Placement:
    """Segments laid between joint `centres` (frames, 14, 3), whose distances need not be constant."""
    at = {part: pair(centres, part) for part in PARTS}
    hips, shoulders = at["hip"].mean(axis=1), at["shoulder"].mean(axis=1)
    marked = pelvis_frame(landmarks)
    pelvis = frame_from(shoulders - hips, across(at["hip"])) if marked is None else marked[0]
    if marked is None:  # two hips leave the tilt open, but must lie on the pelvis's left axis
        pelvis = frame_from(cross(pelvis[..., 0], across(at["hip"])), across(at["hip"]))
    waist = hips + WAIST_HEIGHT * np.linalg.norm(shoulders - hips, axis=-1, keepdims=True) * pelvis[..., 2]
    chest = frame_from(shoulders - waist, across(at["shoulder"]))

    knee = knee_axes(*(at[part] for part in PARTS[:4]))
    elbow = elbow_axes(chest, *(at[part] for part in PARTS[4:]))
    collar_left = (at["shoulder"] - shoulders[:, None]) * OUTWARD
    heel = sided(landmarks, "heel")
    sole = at["toe"] - (at["ankle"] if heel is None else heel)
    foot = frame_from(cross(sole, knee), knee)
    if heel is None:
        foot = frame_from(np.cos(FOOT_PITCH) * foot[..., 2] - np.sin(FOOT_PITCH) * foot[..., 0], knee)
    rotations = {
        "thigh": frame_from(at["hip"] - at["knee"], knee),
        "shank": frame_from(at["knee"] - at["ankle"], knee),
        "foot": foot,
        "collar": frame_from(cross(chest[:, None, :, 0], collar_left), collar_left),
        "upperarm": frame_from(at["shoulder"] - at["elbow"], elbow),
        "forearm": frame_from(at["elbow"] - at["wrist"], elbow),
    }
    origins = {kind: at[part] for kind, part in _ORIGINS.items()}
    origins["collar"] = shoulders[:, None] + COLLAR_OUT * (at["shoulder"] - shoulders[:, None])
    return Placement(
        np.stack([hips, waist, *(origins[kind][:, side] for side in (0, 1) for kind in _SIDED)], axis=1),
        np.stack([pelvis, chest, *(rotations[kind][:, side] for side in (0, 1) for kind in _SIDED)], axis=1),
    )
