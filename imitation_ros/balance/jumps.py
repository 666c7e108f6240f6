"""The teacher's jumps, and how much of them a robot can make."""

from collections.abc import Iterator

import numpy as np

from imitation_ros.balance.contacts import foot_heights, jumps
from imitation_ros.balance.flight import longest_flight_s
from imitation_ros.mocap.feasibility import name_spans
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics

_NOTABLY_LOWER = 0.8


def _jumps(teacher: HumanMotion) -> list[tuple[slice, int, float]]:
    """The frames of each, its number of legs, and the leg lengths by which the lower foot rises."""
    heights = foot_heights(teacher)
    found = jumps(teacher.contacts, heights, 1 / teacher.rate)
    return [(slice(first, end), legs, heights[first:end].min(axis=1).max()) for first, end, legs in found]


def _possible(kinematics: Kinematics, legs: int) -> float:
    """The leg lengths by which the robot can jump."""
    return GRAVITY * longest_flight_s(kinematics, legs) ** 2 / 8 / kinematics.leg_length


def highest_jump(teacher: HumanMotion) -> float:
    """The leg lengths by which the teacher's lower foot rises in a jump, or 0 if there is none."""
    return float(max((height for _, _, height in _jumps(teacher)), default=0))


def possible_share(kinematics: Kinematics, teacher: HumanMotion) -> float:
    """The share of `highest_jump` that the robot has the strength for."""
    heights = [min(height, _possible(kinematics, legs)) for _, legs, height in _jumps(teacher)]
    return float(max(heights) / highest_jump(teacher)) if heights else 0.0


def jumps_left_out(kinematics: Kinematics, teacher: HumanMotion) -> Iterator[str]:
    """In words, the jumps that the robot makes with its feet down, and those that it makes lower."""
    shares = np.ones(len(teacher.points))
    for frames, legs, height in _jumps(teacher):
        shares[frames] = _possible(kinematics, legs) / height
    grounded, lower = shares == 0, (shares > 0) & (shares < _NOTABLY_LOWER)
    if grounded.any():
        why = "its motors are too weak for that" if kinematics.robot.motors else "position servos cannot jump"
        when = name_spans(grounded, teacher.rate, teacher.start)
        yield f"the jumping at {when} of the clip, where the robot keeps a foot down, since {why}"
    if lower.any():
        when = name_spans(lower, teacher.rate, teacher.start)
        least = shares[lower].min()
        yield f"the full height of the jumping at {when} of the clip, of which its motors allow {least:.0%}"
