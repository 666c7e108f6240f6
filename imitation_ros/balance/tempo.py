"""Slowing a motion down: all of it on request, and stretches of it where a limit forces that."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter1d, maximum_filter1d

from imitation_ros.arrays import Array, spans
from imitation_ros.balance.agility import Agility
from imitation_ros.balance.flight import lowered
from imitation_ros.balance.limit import Limit
from imitation_ros.balance.targets import KNOT_S, Targets, knots_in, swings_of
from imitation_ros.balance.trajectory import Trajectory

MOST_SLOWDOWN, MOST_LOCAL_SLOWDOWN = 1.45, 2.6  # both count from the tempo that was asked for
EASING_S = 0.12  # of a change of tempo
_SLOWER = 1.25  # by this much a round
_SMALLER, _IN_A_JUMP = 0.8, 0.5  # of a jump, by a round; and of `Targets.jumping`
_MARKED = 0.02  # slowing by less than this share is put down to no limit


class Stretch(NamedTuple):
    """Seconds of the teacher's time that take `factor` times as long as was asked, and the limit's code."""

    start_s: float
    end_s: float
    factor: float
    limit: int


def at_tempo(targets: Targets, tempo: float) -> Targets:
    """`targets`, whose window is at the teacher's tempo, at that share of it."""
    inside = np.flatnonzero(np.isfinite(targets.teacher_times))
    window = np.linspace(inside[0], inside[-1], round((len(inside) - 1) / tempo) + 1)
    positions = np.r_[: inside[0], window, inside[-1] + 1 : len(targets.contacts)]
    return replace(targets.retimed(positions), tempo=tempo)


def _stretched(targets: Targets, extra: Array, limits: Array | int) -> tuple[Targets, Array] | None:
    """Add `extra` (knots,) to each knot's duration as far as allowed, because of `limits`.

    Returns `targets` marked with those limits and the positions for `retimed`, or None if nothing is added.
    """
    times = targets.teacher_times / targets.tempo
    inside = np.flatnonzero(np.isfinite(times))
    present = KNOT_S / np.diff(times[inside])
    allowed = np.minimum(extra[inside[1:]], np.maximum(MOST_LOCAL_SLOWDOWN / present - 1, 0))
    allowed *= ~(targets.ballistic[inside[1:]] & targets.ballistic[inside[:-1]])  # gravity times a flight
    added = int(min(allowed.sum() + 1e-6, MOST_SLOWDOWN * times[inside[-1]] / KNOT_S - len(allowed)))
    if added < 1:
        return None
    clock = np.r_[0, np.cumsum(1 + allowed * added / allowed.sum())]
    window = np.interp(np.linspace(0, clock[-1], len(inside) + added), clock, inside)
    marked = replace(targets, limits=np.where(extra > _MARKED, limits, targets.limits))
    return marked, np.r_[: inside[0], window, inside[-1] + 1 : len(times)]


def lengthened(trajectory: Trajectory, extra: Array, limits: Array | int) -> Trajectory | None:
    """`trajectory`, not yet solved again, with each knot longer by the share `extra` (knots,).

    `limits` are the codes of the reasons. None if the most that a motion may be slowed leaves no room.
    """
    if stretched := _stretched(trajectory.targets, extra, limits):
        return replace(trajectory, targets=stretched[0]).retimed(stretched[1])
    return None


def slowed(trajectory: Trajectory, limits: Array, factor: float = _SLOWER) -> Trajectory | None:
    """`trajectory`, `lengthened` smoothly by `factor` around the knots whose `limits` (knots,) are not 0."""
    if not limits.any():
        return None
    easing, where = EASING_S / KNOT_S, (limits > 0).astype(float)
    weights = gaussian_filter1d(maximum_filter1d(where, round(2 * easing) + 1), easing / 2)
    (nearest,) = distance_transform_edt(limits == 0, return_distances=False, return_indices=True)
    return lengthened(trajectory, (factor - 1) * weights, limits[nearest])


def eased(trajectory: Trajectory, limits: Array, factor: float = _SLOWER) -> Trajectory | None:
    """`trajectory`, `slowed` around its `limits`. Gravity times a jump, so one with any is made smaller."""
    targets = trajectory.targets
    if not (in_jumps := (limits > 0) & (targets.jumping > _IN_A_JUMP)).any():
        return slowed(trajectory, limits, factor)
    return replace(trajectory, targets=lowered(targets, _SMALLER, targets.nearest_flight[in_jumps]))


def with_time_to_step(targets: Targets, agility: Agility) -> Targets:
    """`targets`, slowed where a step is too quick for the robot."""
    swings = [
        swing[:2] for swing in swings_of(targets.contacts) if not targets.airborne[slice(*swing[:2])].any()
    ]
    phases = [(first, end, agility.least_swing_s) for first, end in swings]
    phases += [(landed, lifts, agility.double_support_s) for (_, landed), (lifts, _) in pairwise(swings)]
    extra = np.zeros(len(targets.contacts))
    for first, end, least_s in phases:
        extra[first:end] = max(knots_in(least_s) / max(end - first, 1) - 1, 0)
    stretched = _stretched(targets, extra, Limit.STEP_TIME)
    return stretched[0].retimed(stretched[1]) if stretched else targets


def stretches(targets: Targets) -> list[Stretch]:
    """Where `targets` are slower than was asked, in order, each with the limit that holds for most of it."""
    inside = np.isfinite(targets.teacher_times)
    times, limits = targets.teacher_times[inside].tolist(), targets.limits[inside][1:].astype(int)
    asked_s = KNOT_S * float(targets.tempo)  # of the teacher's time, in a knot
    marked = [
        Stretch(
            times[first],
            times[end],
            float((end - first) * asked_s / (times[end] - times[first])),
            int(np.bincount(limits[first:end]).argmax()),
        )
        for first, end in spans(limits > 0)
    ]
    return [stretch for stretch in marked if stretch.factor > 1 + _MARKED]
