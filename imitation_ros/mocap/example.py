"""Example clips, generated here from key poses and written as BVH. No person was recorded.

The feet are placed and the legs solved to reach them, so a planted foot is exactly still.
"""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, unit
from imitation_ros.errors import InputError, unknown_name
from imitation_ros.mocap.key_poses import HIP_OUT, MOTIONS, SIDES, Channels
from imitation_ros.mocap.rotations import about_axis, frame_from, inverse, rotate
from imitation_ros.outputs import replacing

RATE = 60  # Hz
THIGH, SHANK, ANKLE_HEIGHT, HIP_DOWN = 0.43, 0.42, 0.08, 0.05  # m
STANDING = ANKLE_HEIGHT + HIP_DOWN + 0.99 * (THIGH + SHANK)  # m: the height of the pelvis
TO_BVH_AXES = [1, 2, 0]  # we work with x forward, y left, z up; BVH has x left, y up, z forward

# name: (parent, offset in metres). The rest pose stands with hanging arms; a name ending in _End is a tip.
JOINTS: dict[str, tuple[str, tuple[float, float, float]]] = {
    "Hips": ("", (0, 0, 0)),
    "Chest": ("Hips", (0, 0, 0.12)),
    "Neck": ("Chest", (0, 0, 0.38)),
    "Head": ("Neck", (0.01, 0, 0.1)),
    "Head_End": ("Head", (0, 0, 0.17)),
}
for _side, _sign in SIDES.items():
    JOINTS |= {
        f"{_side}Collar": ("Chest", (0, 0.03 * _sign, 0.32)),
        f"{_side}Shoulder": (f"{_side}Collar", (0, 0.15 * _sign, 0)),
        f"{_side}Elbow": (f"{_side}Shoulder", (0, 0, -0.29)),
        f"{_side}Wrist": (f"{_side}Elbow", (0, 0, -0.25)),
        f"{_side}Wrist_End": (f"{_side}Wrist", (0, 0, -0.17)),
        f"{_side}Hip": ("Hips", (0, HIP_OUT * _sign, -HIP_DOWN)),
        f"{_side}Knee": (f"{_side}Hip", (0, 0, -THIGH)),
        f"{_side}Ankle": (f"{_side}Knee", (0, 0, -SHANK)),
        f"{_side}Ankle_End": (f"{_side}Ankle", (0.14, 0, 0.025 - ANKLE_HEIGHT)),
    }


def write_example(path: str | Path, motion: str = "one_leg") -> None:
    """Write one of `MOTIONS` as a BVH file in centimetres, replacing any file at `path`.

    Raises:
        InputError: The motion is unknown, or `path` does not end in .bvh.
    """
    if motion not in MOTIONS:
        raise unknown_name("motion", motion, MOTIONS)
    if Path(path).suffix.lower() != ".bvh":
        raise InputError(f"{path}: an example is a BVH file, so its name must end in .bvh")
    pelvis, joint_to_world = _animate(*MOTIONS[motion])
    columns = [100 * pelvis[:, TO_BVH_AXES]]
    hierarchy = _hierarchy("Hips")
    for name in (line.split()[1] for line in hierarchy if line.split()[0] in ("ROOT", "JOINT")):
        parent = JOINTS[name][0]
        parent_to_world = joint_to_world[parent] if parent else np.eye(3)
        local = np.swapaxes(parent_to_world, -1, -2) @ joint_to_world.setdefault(name, parent_to_world)
        columns.append(
            Rotation.from_matrix(local[:, TO_BVH_AXES][:, :, TO_BVH_AXES]).as_euler("XZY", degrees=True)
        )
    rows = [" ".join(f"{value:.4f}" for value in row) for row in np.hstack(columns).round(4) + 0.0]
    header = ["HIERARCHY", *hierarchy, "MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / RATE:.7f}"]
    with replacing(Path(path)) as partial:
        partial.write_text("\n".join([*header, *rows, ""]))


def _hierarchy(name: str) -> list[str]:
    parent, offset = JOINTS[name]
    inner = ["OFFSET " + " ".join(f"{100 * offset[axis]:.2f}" for axis in TO_BVH_AXES)]
    if name.endswith("_End"):
        return ["End Site", "{", f"  {inner[0]}", "}"]
    inner.append(
        f"CHANNELS {3 if parent else '6 Xposition Yposition Zposition'} Xrotation Zrotation Yrotation"
    )
    inner += [line for child in JOINTS if JOINTS[child][0] == name for line in _hierarchy(child)]
    return [f"{'JOINT' if parent else 'ROOT'} {name}", "{", *(f"  {line}" for line in inner), "}"]


def _animate(duration: float, channels: Channels) -> tuple[Array, dict[str, Array]]:
    """The pelvis's position (frames, 3), and the orientation (frames, 3, 3) of each joint that moves."""
    times = np.arange(round(duration * RATE) + 1) / RATE

    def value(channel: str) -> Array:
        keys = channels.get(channel, {0: 0})
        place = np.interp(times, list(keys), np.arange(len(keys)))
        share = place % 1
        return np.interp(
            place - share + share**2 * (3 - 2 * share), np.arange(len(keys)), list(keys.values())
        )

    def turn(axis: int, channel: str, gain: float = 1) -> Array:
        return about_axis(axis, gain * np.radians(value(channel)))

    def shift(part: str) -> Array:
        return np.stack([value(f"{part}_{way}") for way in ("forward", "left", "up")], axis=-1)

    facing = turn(2, "pelvis_heading")
    pelvis = shift("pelvis") + facing @ np.array([0.03, 0, STANDING])
    chest = facing @ turn(0, "lean_right") @ turn(1, "lean_forward")
    pose = {"Hips": facing @ turn(0, "pelvis_roll") @ turn(1, "lean_forward", 0.7), "Chest": chest}
    pose["Neck"] = facing @ turn(1, "lean_forward", 0.4)
    for side, sign in SIDES.items():
        arm = chest @ turn(1, "arm_forward", -1) @ turn(0, "arm_out", sign) @ turn(2, "arm_twist", sign)
        pose[f"{side}Shoulder"], pose[f"{side}Elbow"] = arm, arm @ turn(1, "elbow", -1)
        hip = pelvis + rotate(pose["Hips"], np.array(JOINTS[f"{side}Hip"][1]))
        lift, toes = shift(f"{side.lower()}_foot"), turn(2, f"{side.lower()}_foot_heading")
        ankle = lift + np.array([0, sign * HIP_OUT, ANKLE_HEIGHT])
        pose[f"{side}Hip"], pose[f"{side}Knee"] = (
            toes @ bone for bone in _leg(rotate(inverse(toes), hip - ankle))
        )
        pose[f"{side}Ankle"] = toes @ about_axis(1, 0.3 * lift[:, 2])  # a raised foot hangs a little
    return pelvis, pose


def _leg(ankle_to_hip: Array) -> tuple[Array, Array]:
    """The orientations of thigh and shank that span `ankle_to_hip` (frames, 3), with the knee forward."""
    reach = np.linalg.norm(ankle_to_hip, axis=-1)
    straight = frame_from(unit(ankle_to_hip), np.array([0.0, 1.0, 0.0]))
    at_hip = np.arccos((THIGH**2 + reach**2 - SHANK**2) / (2 * THIGH * reach))
    at_ankle = np.arccos((SHANK**2 + reach**2 - THIGH**2) / (2 * SHANK * reach))
    return straight @ about_axis(1, -at_hip), straight @ about_axis(1, at_ankle)
