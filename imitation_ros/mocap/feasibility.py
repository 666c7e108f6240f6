"""What no small humanoid can imitate: flight, hands on the floor, and not being upright."""

import numpy as np

from imitation_ros.arrays import Array, spans
from imitation_ros.errors import InputError
from imitation_ros.mocap.human import HumanMotion, limb_directions, pair

HAND_ON_FLOOR = 0.13  # leg lengths from the floor to the wrist
HAND_REACH = 0.45  # leg lengths from the feet beyond which a hand on the floor is leant on
KNEE_ON_FLOOR = 0.13  # leg lengths
HIPS_ON_FLOOR = 0.25  # leg lengths
MAX_SPANS_NAMED = 4


def obstacles(motion: HumanMotion) -> dict[str, Array]:
    """For each thing that a robot cannot do, the frames (frames,) in which the human does it."""
    points, leg = motion.points, motion.leg_length
    hips = pair(points, "hip")[..., 2].mean(axis=1)
    feet = pair(points, "ankle")[..., 2].min(axis=1)
    floor = np.minimum(feet - 0.07, 0)
    hands = pair(points, "wrist")[..., 2].min(axis=1) - floor < HAND_ON_FLOOR * leg
    low = (hips - floor < HIPS_ON_FLOOR * leg) | (
        pair(points, "knee")[..., 2].min(axis=1) - floor < KNEE_ON_FLOOR * leg
    )
    inverted = (hips < feet) | (limb_directions(points)[:, -1, 2] < -0.9)
    return {
        "flight (both feet off the floor)": ~motion.contacts.any(axis=1) & ~hands & ~low,
        "hands on the floor": hands,
        "a body that is not upright": low | inverted,
    }


def require_feasible(motion: HumanMotion, start_s: float) -> None:
    """Raise InputError, naming the clip's seconds, if a robot cannot do `motion`, which begins at `start_s`."""
    found = [
        f"{what} at {name_spans(frames, motion.rate, start_s)}"
        for what, frames in obstacles(motion).items()
        if frames.any()
    ]
    if found:
        raise InputError(
            f"the robot cannot imitate {'; '.join(found)}. "
            "Choose --start and --end from the windows that `imitate inspect` suggests"
        )


def name_spans(frames: Array, rate: float, start_s: float = 0.0, most: int = MAX_SPANS_NAMED) -> str:
    """The stretches in which `frames` is true, such as "1.20-1.55, 3.00-3.10 s"."""
    found = spans(frames)
    named = ", ".join(
        f"{start_s + first / rate:.2f}-{start_s + (last - 1) / rate:.2f}" for first, last in found[:most]
    )
    return f"{named} s" + (f" and {len(found) - most} more" if len(found) > most else "")
