"""What a person's feet are doing, from one frame after another and with no look ahead.

Each foot is judged against the other, since a live stream may have no floor, and a camera's has no place.
Lengths are in leg lengths.
"""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, norm, unit
from imitation_ros.body import PARTS
from imitation_ros.mocap.human import across, bone, feet_of, heading, pair
from imitation_ros.mocap.mass import weight_shares

NEITHER = -1
_RAISED, _LOWERED = 0.06, 0.03  # of heel and toe above the other foot's: to count as lifted, and as down
_HEEL_OFF = 0.04  # of the ankle above the other, from which a foot that travels is lifted
_TRAVELLING, _RESTING = 0.6, 0.45  # a second, against the other foot
_SLOWING = 0.6  # of its top speed, below which a low foot is landing
_SMOOTHING_S, _AHEAD_S = 0.025, 0.12
_NOISE_S, _NOISE_RATIO = 1.0, 4.0  # a height must pass this many times its jitter, averaged over this time
_WARY_S = 0.04  # in which a new person's jitter is measured
_FORGET_S = 0.5  # without both ankles, after which the last frame says nothing of the next
_STANDING = (0.05, 0.15)  # of one foot ahead of the other or above it, over which a stance becomes a stride
_ABSURD = 10.0  # of any length or angle
_TOE_DROP = 0.3  # the slope from a flat foot's ankle to its toe


class Stride(NamedTuple):
    """One frame's footwork, for a body of any size."""

    lifted: int  # 0 the left foot, 1 the right, or `NEITHER`
    share: float  # of the weight, on the left foot
    heading: float  # rad, of the hips
    twist: float  # rad by which the hips face further left than the feet
    ahead: float  # the left ankle from the right, in the axes of the hips' heading
    aside: float
    above: float

    @classmethod
    def checked(cls, values: Sequence[float]) -> "Stride | None":
        """From its fields as numbers. None if they are not those of a person's stride."""
        if len(values) != len(cls._fields) or values[0] not in (NEITHER, 0, 1):
            return None
        return cls(int(values[0]), *values[1:]) if all(abs(value) < _ABSURD for value in values) else None


class StrideFinder:
    """Follows one person."""

    def __init__(self) -> None:
        self._seen_at, self._lifted = -math.inf, NEITHER
        self._feet = self._speeds = np.zeros((2, 2, 3))
        self._jitter = self._fastest = self._watched_s = 0.0

    def see(self, time: float, points: Array) -> Stride | None:
        """For joint centres (14, 3) at `time` seconds. None while a knee or an ankle is lost."""
        leg = float((norm(bone(points, "hip", "knee")) + norm(bone(points, "knee", "ankle"))).mean())
        if math.isnan(leg):
            return None
        feet = feet_of(points[None])[0]
        feet = np.where(np.isnan(feet).any(), feet[:, [0, 0]], feet)
        self._smooth(time, feet)
        self._lifted = self._lifted_foot(leg)
        facing, (x, y, z) = float(heading(points)), across(self._feet[:, 0]) / leg
        apart = complex(x, y) * cmath.rect(1, -facing)
        toes = complex(*(self._feet[:, 1] - self._feet[:, 0]).sum(axis=0)[:2])
        share = weight_shares(points[None])[0, 0]
        twist = cmath.phase(cmath.rect(1, facing) / toes) if abs(toes) > _RAISED * leg else 0.0
        return Stride(self._lifted, np.nan_to_num(share, nan=0.5), facing, twist, apart.real, apart.imag, z)

    def _smooth(self, time: float, feet: Array) -> None:
        elapsed_s, self._seen_at = time - self._seen_at, time
        if elapsed_s > _FORGET_S:
            self._feet, self._speeds, self._lifted, self._watched_s = feet, 0 * feet, NEITHER, 0.0
        elif elapsed_s > 0:
            blend, self._watched_s = -math.expm1(-elapsed_s / _SMOOTHING_S), self._watched_s + elapsed_s
            move = (feet - self._feet) * blend
            surprise = move - self._speeds * elapsed_s
            self._feet, self._speeds = self._feet + move, self._speeds + surprise / elapsed_s * blend
            jitter = abs(across(surprise[:, 0])[2])
            self._jitter += (jitter - self._jitter) * elapsed_s / min(self._watched_s, _NOISE_S)

    def _lifted_foot(self, leg: float) -> int:
        """A robot needs time to shift its weight, so a lift and a landing are told as soon as they loom."""
        noise = _NOISE_RATIO * self._jitter / leg
        for foot in (0, 1) if self._lifted == NEITHER else (self._lifted,):
            rates = (self._speeds[foot] - self._speeds[1 - foot]) / leg
            heights = (self._feet[foot, :, 2] - self._feet[1 - foot, :, 2]) / leg  # of the ankle and the toe
            speed, rising = norm(rates[:, :2]).min(), _AHEAD_S * rates[:, 2]
            soon = heights + rising - np.clip(rising, -noise, noise)
            if foot == self._lifted:
                self._fastest = max(self._fastest, speed)
                lifted = soon.min() > _LOWERED or speed > max(_RESTING, _SLOWING * self._fastest)
            else:
                self._fastest *= speed > _RESTING  # until then, the last step is still ending
                travels = speed > _TRAVELLING and not self._fastest
                heel_off = min(heights[0] - _LOWERED, soon[0] - _HEEL_OFF) > noise
                lifted = heel_off and (travels or soon.min() > _RAISED + noise) and self._watched_s > _WARY_S
            if lifted:
                return foot
        return NEITHER


def side_by_side(points: Array, stride: Stride | None) -> Array:
    """Joint centres (14, 3) without the `stride`: both legs are under the hips, bent as the straighter is."""
    if (
        not stride
        or (share := (math.hypot(stride.ahead, stride.above) - _STANDING[0]) / np.ptp(_STANDING)) <= 0
    ):
        return points
    thighs, shanks = bone(points, "hip", "knee"), bone(points, "knee", "ankle")
    half = math.acos(min((unit(thighs) * unit(shanks)).sum(axis=1).max(), 1)) / 2
    forward, down = np.array([math.cos(stride.heading), math.sin(stride.heading), 0]), np.array([0, 0, -1])
    ways = (math.cos(half) * down + sign * math.sin(half) * forward for sign in (1, -1))
    standing = points.copy()
    for (start, end), way in zip(pairwise(PARTS[:4]), (*ways, forward + _TOE_DROP * down), strict=True):
        pair(standing, end)[:] = pair(standing, start) + norm(bone(points, start, end))[:, None] * unit(way)
    return points + min(share, 1) * (standing - points)
