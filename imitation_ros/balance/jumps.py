"""The teacher's jumps, and how much of them a robot can make."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from imitation_ros.balance.contacts import TOGETHER_S, foot_heights, jumps
from imitation_ros.balance.flight import longest_flight_s
from imitation_ros.mocap.feasibility import name_spans
from imitation_ros.mocap.human import HumanMotion, pair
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


def with_feet_down(kinematics: Kinematics, teacher: HumanMotion) -> HumanMotion:
    """`teacher` as a robot that cannot jump is to imitate it: each jump off both feet stays on the spot."""
    if longest_flight_s(kinematics):
        return teacher
    points, contacts, near = teacher.points.copy(), teacher.contacts.copy(), round(TOGETHER_S * teacher.rate)
    lower = np.maximum(foot_heights(teacher).min(axis=1), 0) * teacher.leg_length
    moves = np.diff(pair(points, "ankle")[..., :2].mean(axis=1), axis=0, prepend=0)
    flown = np.zeros(moves.shape)
    for frames, legs, _ in _jumps(teacher):
        if legs == 2:
            own = slice(max(frames.start - near, 1), frames.stop + near)
            contacts[own], flown[own] = True, moves[own]
            points[own, :, 2] = teacher.points[own, :, 2] - lower[own, None]
    points[..., :2] -= np.cumsum(flown, axis=0)[:, None]
    return replace(teacher, points=points, contacts=contacts)


def jumps_left_out(kinematics: Kinematics, teacher: HumanMotion) -> Iterator[str]:
    """In words, the jumps that the robot makes with its feet down, and those that it makes lower."""
    shares = np.ones(len(teacher.points))
    for frames, legs, height in _jumps(teacher):
        shares[frames] = _possible(kinematics, legs) / height
    grounded, lower = shares == 0, (shares > 0) & (shares < _NOTABLY_LOWER)
    if grounded.any():
        why = "its motors are too weak for that" if kinematics.robot.motors else "position servos cannot jump"
        when = name_spans(grounded, teacher.rate, teacher.start)
        yield f"the jumping at {when} of the clip, where the robot stays on the floor, since {why}"
    if lower.any():
        when = name_spans(lower, teacher.rate, teacher.start)
        least = shares[lower].min()
        yield f"the full height of the jumping at {when} of the clip, of which its motors allow {least:.0%}"
