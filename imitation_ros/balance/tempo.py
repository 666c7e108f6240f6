"""Slowing parts of a motion down, within limits that keep it like the teacher's."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from imitation_ros.arrays import Array, spans
from imitation_ros.balance.agility import Agility
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.balance.trajectory import Trajectory

MOST_SLOWDOWN, MOST_LOCAL_SLOWDOWN = 1.45, 2.6
EASING_S = 0.12  # of a change of tempo
_SLOWER = 1.6  # by this much a round


def _stretched(targets: Targets, extra: Array) -> Array | None:
    """The positions for `retimed` that add `extra` (knots,) to each knot's duration, as far as allowed."""
    times = targets.teacher_times
    inside = np.flatnonzero(np.isfinite(times))
    present = KNOT_S / np.diff(times[inside])
    extra = np.minimum(extra[inside[1:]], np.maximum(MOST_LOCAL_SLOWDOWN / present - 1, 0))
    added = int(min(extra.sum(), MOST_SLOWDOWN * times[inside[-1]] / KNOT_S - len(extra)))
    if added < 1:
        return None
    clock = np.r_[0, np.cumsum(1 + extra * added / extra.sum())]
    window = np.interp(np.linspace(0, clock[-1], len(inside) + added), clock, inside)
    return np.r_[: inside[0], window, inside[-1] + 1 : len(times)]


def slowed(trajectory: Trajectory, where: Array) -> Trajectory | None:
    """`trajectory`, not yet solved again, with the knots `where` slowed. None if the limits leave no room."""
    easing = EASING_S / KNOT_S
    weights = gaussian_filter1d(maximum_filter1d(where.astype(float), round(2 * easing) + 1), easing / 2)
    positions = _stretched(trajectory.targets, (_SLOWER - 1) * weights)
    return None if positions is None else trajectory.retimed(positions)


def with_time_to_step(targets: Targets, agility: Agility) -> Targets:
    """`targets`, slowed where a step is too quick for the robot."""
    swings = sorted(swing for contacts in targets.contacts.T for swing in spans(contacts == 0))
    phases = [(first, end, agility.swing_s) for first, end in swings]
    phases += [(landed, lifts, agility.double_support_s) for (_, landed), (lifts, _) in pairwise(swings)]
    extra = np.zeros(len(targets.contacts))
    for first, end, least_s in phases:
        extra[first:end] = max(least_s / KNOT_S / max(end - first, 1) - 1, 0)
    positions = _stretched(targets, extra)
    return targets if positions is None else targets.retimed(positions)
