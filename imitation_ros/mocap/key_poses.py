"""The motions of the example clips, as key poses."""

from collections import defaultdict
from itertools import cycle

import numpy as np

from imitation_ros.arrays import Array

SIDES = {"Left": 1, "Right": -1}
HIP_OUT = 0.09  # m from the middle of the body to a hip, and to a standing foot
Channels = dict[str, dict[float, float]]
_PAUSE_S, _STEP_S, _SWING_S, _STEP_HEIGHT = 0.5, 0.9, 0.6, 0.12


def _stepping(places: list[tuple[float, float]]) -> tuple[float, Channels]:
    """A motion in which the feet take turns to step to `places`: metres forward, and degrees to the left."""
    channels: Channels = defaultdict(lambda: {0.0: 0.0})
    feet, sides = {side: np.zeros(3) for side in SIDES}, cycle(SIDES.items())  # forward, left and heading

    def key(part: str, time: float, values: Array) -> None:
        for way, value in zip(("forward", "left", "heading"), values.tolist(), strict=True):
            channels[f"{part}_{way}"][time] = value

    for number, ((forward, degrees), (side, sign)) in enumerate(
        zip([*places, places[-1]], sides, strict=False)
    ):
        lifts, foot, heading = _PAUSE_S + number * _STEP_S, f"{side.lower()}_foot", np.radians(degrees)
        key(foot, lifts, before := feet[side])
        feet[side] = np.r_[
            forward - sign * HIP_OUT * np.sin(heading), sign * HIP_OUT * (np.cos(heading) - 1), degrees
        ]
        key(foot, lifts + _SWING_S, feet[side])
        channels[f"{foot}_up"] |= {lifts: 0, lifts + _SWING_S / 2: _STEP_HEIGHT, lifts + _SWING_S: 0}
        planted = feet["Right" if side == "Left" else "Left"]
        over = np.r_[planted[0], planted[1] - sign * HIP_OUT, planted[2]]
        key("pelvis", lifts + _SWING_S / 2, 0.5 * over + 0.25 * (before + feet[side]) / 2 + 0.25 * planted)
    end = _PAUSE_S + (len(places) + 1) * _STEP_S
    key("pelvis", end, np.r_[places[-1][0], 0, places[-1][1]])
    channels["pelvis_up"] = {0: 0, _PAUSE_S: -0.04, end - _PAUSE_S: -0.04, end: 0}
    arms: Channels = {"arm_out": {0.2: 10, 1.8: 65, end - 1.3: 65, end + 0.3: 10}, "elbow": {0: 15}}
    return end + _PAUSE_S, {**channels, **arms}


# A motion is its seconds and, for each channel, {second: value} with eased moves between. Lengths are metres
# from the standing pose and angles degrees. The arms move alike.
MOTIONS: dict[str, tuple[float, Channels]] = {
    "one_leg": (
        5.4,
        {
            "pelvis_left": {0.2: 0, 1.1: 0.085, 2.3: 0.11, 3.1: 0.11, 4.3: 0.085, 5.2: 0},
            "pelvis_up": {0.2: 0, 1.1: -0.012, 4.3: -0.012, 5.2: 0},
            "pelvis_roll": {1.0: 0, 2.3: -6, 3.1: -6, 4.4: 0},
            "lean_right": {1.0: 0, 2.3: -8, 3.1: -8, 4.4: 0},
            "right_foot_up": {1.1: 0, 2.2: 0.28, 3.2: 0.28, 4.3: 0},
            "right_foot_forward": {1.25: 0, 2.3: 0.3, 3.1: 0.3, 4.15: 0},
            "right_foot_left": {1.25: 0, 2.3: -0.2, 3.1: -0.2, 4.15: 0},
            "arm_out": {0.3: 10, 1.8: 78, 3.6: 78, 5.1: 10},
            "elbow": {0.3: 15, 1.8: 22, 3.6: 22, 5.1: 15},
        },
    ),
    "squat": (
        3.4,
        {
            "pelvis_up": {0.2: 0, 1.55: -0.32, 1.85: -0.32, 3.2: 0},
            "pelvis_forward": {0.2: 0, 1.55: -0.16, 1.85: -0.16, 3.2: 0},
            "lean_forward": {0.2: 0, 1.55: 32, 1.85: 32, 3.2: 0},
            "arm_forward": {0.2: 0, 1.5: 100, 1.9: 100, 3.2: 0},
            "arm_out": {0: 10},
            "elbow": {0: 15},
        },
    ),
    "wave": (
        3.6,
        {
            "arm_out": {0.1: 10, 1.1: 80, 1.5: 72, 2.0: 84, 2.5: 74, 3.5: 10},
            "arm_twist": {0.1: 0, 1.1: 75, 2.5: 75, 3.5: 0},
            "elbow": {0.1: 15, 1.0: 90, 1.4: 45, 1.8: 95, 2.2: 45, 2.6: 85, 3.5: 15},
            "pelvis_left": {0.4: 0, 1.3: 0.015, 2.3: -0.015, 3.2: 0},
        },
    ),
    "golf": (
        3.8,
        {
            "left_foot_left": {0: 0.08},
            "right_foot_left": {0: -0.08},
            "pelvis_up": {0: -0.06, 1.9: -0.06, 2.5: -0.04},
            "pelvis_forward": {0: -0.06, 1.9: -0.06, 2.6: 0},
            "pelvis_left": {0.4: 0, 1.4: -0.04, 2.3: 0.13},
            "pelvis_heading": {0.4: 0, 1.4: -30, 2.3: 55},
            "chest_twist": {0.4: 0, 1.55: -45, 2.4: 35},
            "lean_forward": {0: 28, 1.9: 28, 2.6: 8},
            "arm_forward": {0.4: 35, 1.55: 95, 1.95: 38, 2.5: 105},
            "arm_out": {0.4: 0, 1.55: 20, 1.95: 0, 2.5: 25},
            "elbow": {0.4: 15, 1.55: 45, 1.95: 15, 2.5: 70},
            "right_heel": {1.8: 0, 2.4: 35},
            "right_ball_turn": {1.95: 0, 2.5: 55},
        },
    ),
    "pivot": (
        4.4,
        {
            "pelvis_up": {0: 0, 0.5: -0.04, 3.7: -0.04, 4.2: -0.01},
            "pelvis_left": {0.2: 0, 0.8: 0.07, 1.7: 0.07, 2.4: -0.17, 3.3: -0.17, 4.0: -0.12},
            "pelvis_forward": {1.7: 0, 2.4: 0.06},
            "pelvis_heading": {0.9: 0, 1.5: 30, 2.5: 30, 3.1: 60},
            "right_heel": {0.6: 0, 0.9: 25, 1.5: 25, 1.8: 0},
            "right_ball_turn": {0.9: 0, 1.5: 60},
            "left_heel": {2.2: 0, 2.5: 25, 3.1: 25, 3.4: 0},
            "left_ball_turn": {2.5: 0, 3.1: 60},
            "right_foot_left": {0: -0.06},
            "left_foot_left": {0: 0.06},
            "arm_out": {0.2: 10, 1.2: 60, 3.0: 60, 4.2: 10},
            "elbow": {0: 15},
        },
    ),
    "jump": (
        3.0,
        {
            "pelvis_up": {0.3: 0, 1.0: -0.2, 1.42: 0.12, 1.84: -0.2, 2.6: 0},
            "pelvis_forward": {0.3: 0, 1.0: -0.05, 1.84: 0.25, 2.6: 0.3},
            **{f"{side}_foot_up": {1.2: 0, 1.42: 0.16, 1.64: 0} for side in ("left", "right")},
            **{f"{side}_foot_forward": {1.24: 0, 1.6: 0.3} for side in ("left", "right")},
            "lean_forward": {0.3: 0, 0.95: 25, 1.42: 5, 1.89: 22, 2.6: 0},
            "arm_forward": {0.3: 0, 0.9: -35, 1.45: 80, 2.6: 0},
            "arm_out": {0: 12},
            "elbow": {0: 20},
        },
    ),
    "routine": (  # a kick with each foot, and a jump with a turn to the left
        7.4,
        {
            "pelvis_left": {0.1: 0, 0.7: 0.09, 1.7: 0.09, 2.6: -0.09, 3.6: -0.09, 4.3: 0},
            "pelvis_up": {0: 0, 0.6: -0.04, 4.6: -0.04, 5.3: -0.2, 5.72: 0.12, 6.14: -0.2, 7.0: 0},
            "pelvis_forward": {4.6: 0, 5.3: -0.05, 6.14: 0.15, 7.0: 0.2},
            "pelvis_heading": {5.4: 0, 6.0: 45},
            "right_foot_up": {0.7: 0, 1.25: 0.5, 1.8: 0, 5.5: 0, 5.72: 0.16, 5.94: 0},
            "right_foot_forward": {0.8: 0, 1.25: 0.6, 1.75: 0, 5.54: 0, 5.9: 0.264},
            "right_foot_left": {0.8: 0, 1.25: -0.2, 1.75: 0, 5.54: 0, 5.9: 0.026},
            "left_foot_up": {2.6: 0, 3.15: 0.5, 3.7: 0, 5.5: 0, 5.72: 0.16, 5.94: 0},
            "left_foot_forward": {2.7: 0, 3.15: 0.5, 3.65: 0, 5.54: 0, 5.9: 0.136},
            "left_foot_left": {2.7: 0, 3.15: 0.38, 3.65: 0, 5.54: 0, 5.9: -0.026},
            **{f"{side}_foot_heading": {5.54: 0, 5.9: 45} for side in ("left", "right")},
            "lean_right": {2.6: 0, 3.15: 8, 3.7: 0},
            "lean_forward": {0.7: 0, 1.25: -8, 1.8: 0, 4.6: 0, 5.25: 25, 5.72: 5, 6.19: 22, 7.0: 0},
            "arm_out": {0.1: 12, 1.25: 75, 2.2: 25, 3.15: 75, 4.4: 12},
            "arm_forward": {1.4: 0, 2.2: 45, 3.0: 0, 4.6: 0, 5.2: -35, 5.75: 80, 7.0: 0},
            "elbow": {0.1: 20, 1.25: 25, 2.2: 95, 3.15: 25, 4.4: 20},
        },
    ),
    "walk": _stepping([(0.3 * step, 0) for step in range(1, 5)]),
    "turn": _stepping([(0, 45 * step) for step in range(1, 5)]),
}
