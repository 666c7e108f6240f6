"""Example clips, generated here from key poses and written as BVH. No person was recorded.

The feet are placed and the legs solved to reach them, so a planted foot is exactly still.
"""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, ease, frame_from, matvec, norm, transposed, unit
from imitation_ros.errors import InputError, unknown_name
from imitation_ros.mocap.key_poses import HIP_OUT, MOTIONS, SIDES, Channels
from imitation_ros.mocap.kinematics import Skeleton, about_axis
from imitation_ros.outputs import replacing

RATE = 60  # Hz
THIGH, SHANK, ANKLE_HEIGHT, HIP_DOWN = 0.43, 0.42, 0.08, 0.05  # m
STANDING = ANKLE_HEIGHT + HIP_DOWN + 0.99 * (THIGH + SHANK)  # m: the height of the pelvis
_TOE = (0.14, 0.0, 0.025 - ANKLE_HEIGHT)  # m from the ankle
TO_BVH_AXES = [1, 2, 0]  # we work with x forward, y left, z up; BVH has x left, y up, z forward

# name: (parent, offset in metres). The rest pose stands with hanging arms; a name ending in _End is a tip.
_JOINTS = {
    "Hips": ("", (0, 0, 0)),
    "Chest": ("Hips", (0, 0, 0.12)),
    "Neck": ("Chest", (0, 0, 0.38)),
    "Head": ("Neck", (0.01, 0, 0.1)),
    "Head_End": ("Head", (0, 0, 0.17)),
    "{}Collar": ("Chest", (0, 0.03, 0.32)),
    "{}Shoulder": ("{}Collar", (0, 0.15, 0)),
    "{}Elbow": ("{}Shoulder", (0, 0, -0.29)),
    "{}Wrist": ("{}Elbow", (0, 0, -0.25)),
    "{}Wrist_End": ("{}Wrist", (0, 0, -0.17)),
    "{}Hip": ("Hips", (0, HIP_OUT, -HIP_DOWN)),
    "{}Knee": ("{}Hip", (0, 0, -THIGH)),
    "{}Ankle": ("{}Knee", (0, 0, -SHANK)),
    "{}Ankle_End": ("{}Ankle", _TOE),
}
_SKELETON = Skeleton.symmetric(_JOINTS, list(SIDES))


def write_example(path: str | Path, motion: str = "one_leg") -> None:
    """Write one of `MOTIONS` as a BVH file in centimetres, replacing any file at `path`.

    Raises:
        InputError: The motion is unknown, or `path` does not end in .bvh.
    """
    if motion not in MOTIONS:
        raise unknown_name("motion", motion, MOTIONS)
    if Path(path).suffix.lower() != ".bvh":
        raise InputError(f"{path}: an example is a BVH file, so its name must end in .bvh")
    pelvis, orientations = _animate(*MOTIONS[motion])
    local = _SKELETON.local_rotations(orientations)[..., TO_BVH_AXES, :][..., TO_BVH_AXES]
    hierarchy, animated = _hierarchy(0)
    angles = (Rotation.from_matrix(local[:, joint]).as_euler("XZY", degrees=True) for joint in animated)
    columns = [100 * pelvis[:, TO_BVH_AXES], *angles]
    rows = [" ".join(f"{value:.4f}" for value in row) for row in np.hstack(columns).round(4) + 0.0]
    header = ["HIERARCHY", *hierarchy, "MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / RATE:.7f}"]
    with replacing(Path(path)) as partial:
        partial.write_text("\n".join([*header, *rows, ""]))


def _hierarchy(joint: int) -> tuple[list[str], list[int]]:
    """The BVH lines of a joint and all below it, and those of them that have channels, in that order."""
    inner = ["OFFSET " + " ".join(f"{100 * value:.2f}" for value in _SKELETON.offsets[joint, TO_BVH_AXES])]
    if joint not in _SKELETON.parents:
        return ["End Site", "{", f"  {inner[0]}", "}"], []
    kind, channels = ("JOINT", "3") if joint else ("ROOT", "6 Xposition Yposition Zposition")
    inner, animated = [*inner, f"CHANNELS {channels} Xrotation Zrotation Yrotation"], [joint]
    for lines, joints in (_hierarchy(at) for at, parent in enumerate(_SKELETON.parents) if parent == joint):
        inner, animated = inner + lines, animated + joints
    return [f"{kind} {_SKELETON.names[joint]}", "{", *(f"  {line}" for line in inner), "}"], animated


def _animate(duration: float, channels: Channels) -> tuple[Array, Array]:
    """The pelvis's position (frames, 3), and every joint's orientation (frames, joints, 3, 3)."""
    times = np.arange(round(duration * RATE) + 1) / RATE

    def value(channel: str) -> Array:
        keys = channels.get(channel, {0: 0})
        place = np.interp(times, list(keys), np.arange(len(keys)))
        return np.interp(place // 1 + ease(place % 1), np.arange(len(keys)), list(keys.values()))

    def turn(axis: int, channel: str, gain: float = 1) -> Array:
        return about_axis(axis, gain * np.radians(value(channel)))

    def shift(part: str) -> Array:
        return np.stack([value(f"{part}_{way}") for way in ("forward", "left", "up")], axis=-1)

    facing = turn(2, "pelvis_heading")
    pelvis = shift("pelvis") + facing @ np.array([0.03, 0, STANDING])
    chest = facing @ turn(0, "lean_right") @ turn(1, "lean_forward") @ turn(2, "chest_twist")
    pose = {"Hips": facing @ turn(0, "pelvis_roll") @ turn(1, "lean_forward", 0.7), "Chest": chest}
    pose["Neck"] = facing @ turn(1, "lean_forward", 0.4)
    for side, sign in SIDES.items():
        arm = chest @ turn(1, "arm_forward", -1) @ turn(0, "arm_out", sign) @ turn(2, "arm_twist", sign)
        pose[f"{side}Shoulder"], pose[f"{side}Elbow"] = arm, arm @ turn(1, "elbow", -1)
        hip = pelvis + pose["Hips"] @ [0, sign * HIP_OUT, -HIP_DOWN]
        lift, toes = shift(f"{side.lower()}_foot"), turn(2, f"{side.lower()}_foot_heading")
        ankle = lift + np.array([0, sign * HIP_OUT, ANKLE_HEIGHT])
        ball, toes = ankle + toes @ _TOE, toes @ turn(2, f"{side.lower()}_ball_turn")
        foot = toes @ turn(1, f"{side.lower()}_heel")
        ankle = ball - foot @ _TOE
        pose[f"{side}Hip"], pose[f"{side}Knee"] = (
            toes @ bone for bone in _leg(matvec(transposed(toes), hip - ankle))
        )
        pose[f"{side}Ankle"] = foot @ about_axis(1, 0.3 * lift[:, 2])  # a raised foot hangs a little
    for name, parent in zip(_SKELETON.names[1:], _SKELETON.parents[1:], strict=True):
        pose.setdefault(name, pose[_SKELETON.names[parent]])  # the other joints do not bend
    return pelvis, np.stack([pose[name] for name in _SKELETON.names], axis=1)


def _leg(ankle_to_hip: Array) -> tuple[Array, Array]:
    """The orientations of thigh and shank that span `ankle_to_hip` (frames, 3), with the knee forward."""
    reach = norm(ankle_to_hip)
    straight = frame_from(unit(ankle_to_hip), np.array([0.0, 1.0, 0.0]))
    at_hip = np.arccos((THIGH**2 + reach**2 - SHANK**2) / (2 * THIGH * reach))
    at_ankle = np.arccos((SHANK**2 + reach**2 - THIGH**2) / (2 * SHANK * reach))
    return straight @ about_axis(1, -at_hip), straight @ about_axis(1, at_ankle)
