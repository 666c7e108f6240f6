"""A standing person whose head and hands turn by known rotations, in any rest pose."""

import numpy as np
from scipy.spatial.transform import Rotation

RATE = 30
TIMES = np.arange(91) / RATE
SIGNS = {"Left": 1, "Right": -1}
TO_BVH = np.eye(3)[[1, 2, 0]]  # from forward, left and up


def turn(order, *degrees):
    angles = np.stack(np.broadcast_arrays(TIMES, *degrees)[1:], axis=1)
    return Rotation.from_euler(order, angles, degrees=True).as_matrix()


WAVE = np.sin(np.pi * TIMES / 1.5)
PAN, NOD, PRONATION, FLEXION = 40 * WAVE, 12 * np.sin(np.pi * TIMES / 0.75), 20 + 30 * WAVE, -25 * WAVE
FOREARM = turn("Y", -70)
# In the world, where each is the identity for someone who stands with hanging arms and thumbs forward.
HEAD = turn("ZY", PAN, NOD)
HANDS = [FOREARM @ turn("ZX", -sign * PRONATION, -sign * FLEXION) for sign in SIGNS.values()]
TRUTH = np.stack([HEAD, *HANDS], axis=1)


def bones(thumbs=False):
    """By joint: its parent, its offset in centimetres with hanging arms, and its rotation in the world."""
    still = turn("X", 0)
    found = {"Hips": ("", (0, 0, 95), still), "Chest": ("Hips", (0, 0, 12), still)}
    found |= {"Head": ("Chest", (0, 0, 45), HEAD), "Crown": ("Head", (0, 0, 17), HEAD)}
    for (side, sign), hand in zip(SIGNS.items(), HANDS, strict=True):
        limbs = {
            "Shoulder": ("Chest", (0, 18 * sign, 32), still),
            "Elbow": (side + "Shoulder", (0, 0, -29), FOREARM),
            "Wrist": (side + "Elbow", (0, 0, -25), hand),
            "Finger": (side + "Wrist", (0, 0, -15), hand),
            **({"Thumb": (side + "Wrist", (5, 0, -4), hand)} if thumbs else {}),
            "Hip": ("Hips", (0, 9 * sign, -4), turn("Y", -10)),
            "Knee": (side + "Hip", (0, 0, -43), turn("Y", 10)),
            "Ankle": (side + "Knee", (0, 0, -42), still),
            "Toe": (side + "Ankle", (14, 0, -6), still),
        }
        found |= {side + name: bone for name, bone in limbs.items()}
    return found


def place(joint, offset=(0, 0, 0)):
    """(frames, 3) in metres, a point that `joint` carries."""
    parent, own, rotation = bones()[joint]
    return (place(parent, own) if parent else np.divide(own, 100)) + rotation @ offset / 100


def write_bvh(path, raised=90, supinated=0, thumbs=False):
    """The rest pose has its arms `raised` sideways by these degrees, and its palms turned up by these."""
    tree, columns = bones(thumbs), [np.tile([0, 95, 0], (len(TIMES), 1))]

    def rest(joint):
        side = next((side for side in SIGNS if joint.startswith(side)), "")
        if joint[len(side) :] not in ("Shoulder", "Elbow", "Wrist"):
            return np.eye(3)
        return turn("XZ", SIGNS[side] * raised, SIGNS[side] * supinated)[0]

    def lines(joint):
        parent, offset, rotation = tree[joint]
        local = rotation @ rest(joint).T
        if parent:
            local = rest(parent) @ tree[parent][2].swapaxes(1, 2) @ local
        columns.append(Rotation.from_matrix(TO_BVH @ local @ TO_BVH.T).as_euler("YXZ", degrees=True))
        return [
            f"{'JOINT' if parent else 'ROOT'} {joint} {{",
            "OFFSET " + " ".join(f"{value:.5f}" for value in TO_BVH @ rest(parent) @ offset),
            f"CHANNELS {3 if parent else '6 Xposition Yposition Zposition'} Yrotation Xrotation Zrotation",
            *(line for child, bone in tree.items() if bone[0] == joint for line in lines(child)),
            "}",
        ]

    header = ["HIERARCHY", *lines("Hips"), "MOTION", f"Frames: {len(TIMES)}", f"Frame Time: {1 / RATE}"]
    np.savetxt(path, np.hstack(columns), fmt="%.5f", header="\n".join(header), comments="")
    return path
