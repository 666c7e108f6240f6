"""The teacher's contacts as a robot can make them: steps and flights."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from imitation_ros.arrays import Array, spans
from imitation_ros.balance.agility import Agility
from imitation_ros.balance.flight import SHORTEST_S, airborne_knots, longest_flight_s, shortened
from imitation_ros.balance.targets import KNOT_S, in_the_air, knots_in, swings_of
from imitation_ros.mocap.human import HumanMotion, pair
from imitation_ros.robot.kinematics import Kinematics

RAISED = 0.05  # leg lengths by which the teacher's foot is clearly off the floor
_WELL_RAISED, _RISING, _LOWERING = 0.06, 2, 4  # leg lengths, and the knots to reach that and to leave it
_WIDEST = 0.7  # leg lengths between the feet, sideways, at which ankles can still keep the soles flat
_SHORTEST_SWING_S = 0.2  # a shorter lift is a shuffle, unless the foot is clearly raised
_SHORTEST_DOUBLE_S = 0.08
TOGETHER_S = 0.12  # within which two feet count as leaving the floor, or landing, at once
# Leg lengths that the lower foot must rise for a jump off one foot and off both. Less is a skip.
_JUMPS = (0.07, 0.035)


@dataclass
class _Swing:
    first: int
    end: int
    foot: int
    fixed: bool


def foot_heights(teacher: HumanMotion) -> Array:
    """(frames, 2) how far each of the teacher's feet is above where it rests, in leg lengths."""
    heights = [pair(teacher.points, part)[..., 2] for part in ("ankle", "toe")]
    return np.minimum(*(z - np.median(z.min(axis=1)) for z in heights)) / teacher.leg_length


def jumps(contacts: Array, heights: Array, step_s: float = KNOT_S) -> list[tuple[int, int, int]]:
    """The first and the end row of each of the teacher's jumps, and on how many legs it starts or ends."""
    near, found = round((TOGETHER_S + KNOT_S) / step_s), []
    for first, end in spans(in_the_air(contacts)):
        around = contacts[max(first - near, 0) : first], contacts[end : end + near]
        legs = min(int(side.any(axis=0).sum()) for side in around)
        if legs and heights[first:end].min(axis=1).max() > _JUMPS[legs - 1]:
            found.append((first, end, legs))
    return found


def steppable(kinematics: Kinematics, contacts: Array, heights: Array) -> Array:
    """The teacher's `contacts` (knots, 2) with no shuffle, and only the flights that the robot can make.

    Both feet are down between any two steps.
    """
    contacts, flying, near = contacts.copy(), np.zeros(len(contacts), dtype=bool), knots_in(TOGETHER_S)
    for first, end, legs in jumps(contacts, heights):
        if not (longest_s := longest_flight_s(kinematics, legs)):
            continue
        for side in (contacts[max(first - near - 1, 0) : first], contacts[end : end + near + 1]):
            side[side.any(axis=1)] = side.any(axis=0)
        seconds = (end - first + 1) * KNOT_S
        shortened(contacts, first, end, airborne_knots(np.clip(seconds, SHORTEST_S, longest_s)))
        flying[first:end] = in_the_air(contacts[first:end])
    for first, end in spans(in_the_air(contacts) & ~flying):
        contacts[np.arange(first, end), heights[first:end].argmin(axis=1)] = True
    for foot in range(2):
        for first, end in spans(~contacts[:, foot]):
            slight = end - first < knots_in(_SHORTEST_SWING_S) and heights[first:end, foot].max() < RAISED
            contacts[first:end, foot] = slight and not flying[first:end].any()
    for (_, end, foot), (first, _, other) in pairwise(swings_of(contacts)):
        missing = max(knots_in(_SHORTEST_DOUBLE_S) - (first - end), 0) * (first >= end)
        contacts[max(end - missing // 2, 0) : end, foot] = True
        contacts[first : first + missing - missing // 2, other] = True
    return contacts


def with_leaps(kinematics: Kinematics, contacts: Array, straddles: Array) -> Array:
    """`contacts` with a short flight in each brisk side step that is too wide for the robot's ankles.

    `straddles` (knots,) are the leg lengths by which the teacher's feet are apart sideways.
    """
    contacts, knots = contacts.copy(), airborne_knots(SHORTEST_S)
    for (_, end, foot), (first, _, other) in pairwise(swings_of(contacts)):
        brisk = foot != other and 0 <= first - end <= knots_in(TOGETHER_S)
        if brisk and straddles[end] > _WIDEST and longest_flight_s(kinematics, 1):
            start = (end + first - knots) // 2
            contacts[end : start + knots, foot] = contacts[start:first, other] = False
    return contacts


def with_room_to_swing(contacts: Array, heights: Array, agility: Agility) -> Array:
    """`contacts` in which a swing takes the time that it lacks from the double support around it.

    A swing needs the robot's least time, and time to rise and to land around the teacher's raised foot. Two
    that then collide give way in proportion to their length. Jumps are left as they are.
    """
    least, gap = knots_in(agility.swing_s), max(knots_in(agility.double_support_s), 2)
    airborne, swings = in_the_air(contacts), []
    for first, end, foot in swings_of(contacts):
        if not (fixed := bool(airborne[first:end].any())):
            own = slice(max(first - gap, 0), end + gap)
            if (raised := own.start + np.flatnonzero(heights[own, foot] > _WELL_RAISED)).size:
                first, end = min(first, raised[0] - _RISING), max(end, raised[-1] + 1 + _LOWERING)
            lacking = max(least - (end - first), 0)
            first, end = first - lacking // 2, end + lacking - lacking // 2
        swings.append(_Swing(first, end, foot, fixed))
    for before, after in pairwise(swings):
        overlap = before.end + gap * (1 + (before.foot == after.foot)) - after.first
        if overlap > 0 and not (before.fixed and after.fixed):
            spare = [(s.end - s.first - least / 2) ** 2 * (not s.fixed) + 1e-9 for s in (before, after)]
            given = round(overlap * spare[0] / sum(spare))
            before.end, after.first = before.end - given, after.first + overlap - given
    roomy = np.ones_like(contacts)
    for swing in swings:
        roomy[max(swing.first, 0) : swing.end, swing.foot] = False
    # A hop lies within the other leg's swing, which the next swing must not reach into either.
    return np.where(in_the_air(roomy)[:, None], contacts, roomy)
