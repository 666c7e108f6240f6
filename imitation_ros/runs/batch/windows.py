"""A clip cut into the windows that a robot can do."""

import math

import numpy as np

from imitation_ros.mocap.bridging import with_bridges
from imitation_ros.mocap.feasibility import feasible_windows, obstacles
from imitation_ros.mocap.filters import velocity
from imitation_ros.mocap.human import HumanMotion

LEFTOVER = "too near one of those, or too short"
_CALM_SIGMA_S = 0.15
_IN_A_BRIDGE = 100.0  # m/s: the penalty for cutting in a bridge
_ON_ONE_FOOT = 10.0  # m/s: the penalty for cutting where the teacher stands on one foot


def _pieces(motion: HumanMotion, start: float, end: float, longest_s: float) -> list[tuple[float, float]]:
    """Cut at the calmest moments that leave no piece longer than `longest_s`, nor under a third of that."""
    speeds = np.linalg.norm(velocity(motion.points, motion.rate, _CALM_SIGMA_S), axis=-1).mean(axis=1)
    unrest, cuts = speeds + _ON_ONE_FOOT * ~motion.contacts.all(axis=1), [start]
    unrest += _IN_A_BRIDGE * (motion.bridged > 0)
    while end - cuts[-1] > longest_s:
        first, last = cuts[-1] + longest_s / 2, min(cuts[-1] + longest_s, end - longest_s / 3)
        tenths = np.arange(math.ceil(10 * first), math.floor(10 * last) + 1) / 10
        cuts.append(float(tenths[np.interp(tenths, motion.start + motion.times, unrest).argmin()]))
    return list(zip(cuts, [*cuts[1:], end], strict=True))


def _learnable(motion: HumanMotion, start: float, end: float) -> list[tuple[float, float]]:
    """A window or, if it is too short for the bridges that the whole clip allowed, what is left of it."""
    first, last = (round((seconds - motion.start) * motion.rate) for seconds in (start, end))
    alone = with_bridges(motion.part(first, last + 1))
    return feasible_windows(alone) if np.any(list(obstacles(alone).values())) else [(start, end)]


def split(motion: HumanMotion, longest_s: float) -> tuple[list[tuple[float, float]], dict[str, float]]:
    """The start and end of each window in the clip's seconds, and the seconds outside them by cause."""
    bridged = with_bridges(motion)
    pieces = [piece for window in feasible_windows(bridged) for piece in _pieces(bridged, *window, longest_s)]
    windows = [window for piece in pieces for window in _learnable(motion, *piece)]
    times, left_out = motion.start + motion.times, dict[str, float]()
    counted = np.any([(start <= times) & (times <= end) for start, end in windows], axis=0)
    for cause, frames in obstacles(motion).items():
        left_out[cause], counted = np.count_nonzero(frames & ~counted) / motion.rate, counted | frames
    left_out[LEFTOVER] = motion.duration - sum(left_out.values()) - sum(end - start for start, end in windows)
    return windows, {cause: float(seconds) for cause, seconds in left_out.items() if seconds > 1e-6}
