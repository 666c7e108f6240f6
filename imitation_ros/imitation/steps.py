"""The steps of a trial, as planned and as taken, by the encoders and the inertial unit.

Each landing is measured from the foot that bears the weight, so a slip of that foot is not seen.
The gyro does show it pivot.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array, spans, unit
from imitation_ros.balance.dynamics import UP
from imitation_ros.balance.plan import Plan
from imitation_ros.balance.support import Footprint, flat
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S
from imitation_ros.robot.pose import Pose

# Leg lengths. A sole swings once it is this far above the other, more than joint zeros and play explain.
_SWINGING = 0.025
_CLEAR = 0.01  # above where it rests. A swing is timed at this height, since it leaves and lands so softly.
_REST_S = 0.3  # before and after a swing, in which the moment is sought at which both feet rest


class Swing(NamedTuple):
    """A foot's flight, and where it comes to rest: in the world, and from where the other foot landed."""

    foot: int
    lift_s: float
    land_s: float
    footprint: Footprint
    from_other: complex


@dataclass(frozen=True)
class Step:
    """A swing of the plan and the robot's own. Either is None where the other has no counterpart."""

    planned: Swing | None
    taken: Swing | None

    @property
    def swing(self) -> Swing:
        """The one that was taken, or else the planned one."""
        swing = self.taken or self.planned
        assert swing
        return swing

    @property
    def error(self) -> complex:
        """Metres by which it landed ahead of and to the left of its plan, from the other foot; or NaN."""
        both = self.planned and self.taken and self.taken.from_other - self.planned.from_other
        return complex(np.nan, np.nan) if both is None else both

    @property
    def late_s(self) -> float:
        """By how much it landed after its plan, or NaN."""
        return self.taken.land_s - self.planned.land_s if self.planned and self.taken else np.nan


def first_footprints(plan: Plan) -> list[Footprint]:
    """Where the left and the right sole begin."""
    return [Footprint(flat(plan.soles[0, foot]), np.exp(1j * plan.headings[0, foot])) for foot in range(2)]


def _clear_s(heights: Array, rest: int, peak: int) -> float:
    """When, between the samples `rest` and `peak`, a sole passes `_CLEAR` above its height at rest."""
    samples = np.linspace(rest, peak, abs(peak - rest) + 1).round().astype(int)
    return float(
        np.interp(heights[rest] + _CLEAR, np.maximum.accumulate(heights[samples]), samples) * SAMPLE_S
    )


def _swings(
    soles: Array, headings: Array, pivots: Array, leg: float, feet: list[Footprint]
) -> Iterator[Swing]:
    """Those of `soles` (samples, 2, 3) and `headings` (samples, 2), which begin at `feet`.

    Only the pose of one sole against the other is used, and the `pivots` (samples,) of the bearing one.
    """
    apart, rest = soles[:, 0] - soles[:, 1], round(_REST_S / SAMPLE_S)
    heights = np.outer(apart[:, 2], [1, -1]) / leg
    seen = np.c_[(apart[:, :2] @ [1, 1j] / headings.mean(axis=1)).view(float).reshape(-1, 2), 3 * apart[:, 2]]
    speeds = np.linalg.norm(gaussian_filter1d(seen, 1, axis=0, order=1, mode="nearest"), axis=1)
    flights = sorted((*span, foot) for foot in range(2) for span in spans(heights[:, foot] > _SWINGING))
    for k, (first, end, foot) in enumerate(flights):
        since = max(first - rest, flights[k - 1][1] if k else 0)
        until = min(end + rest, flights[k + 1][0] if k + 1 < len(flights) else len(soles))
        if until <= end:  # the trial ended in mid-swing, or the robot rocked straight onto this foot
            continue
        before = since + int(speeds[since : first + 1].argmin())
        after, other = end + int(speeds[end:until].argmin()), 1 - foot
        pivoted = np.exp(1j * pivots[before:after].sum())
        bearing = Footprint(flat(soles[after, other]), headings[after, other] / pivoted)
        from_other = bearing.local(flat(soles[after, foot]))
        heading = feet[other].heading * headings[after, foot] / bearing.heading
        feet[foot] = Footprint(feet[other].world(from_other), heading)
        peak = first + int(heights[first:end, foot].argmax())
        lift_s, land_s = (_clear_s(heights[:, foot], resting, peak) for resting in (before, after))
        yield Swing(foot, lift_s, land_s, feet[foot], from_other)


def _soles(kinematics: Kinematics, attitudes: Array, angles: Array) -> tuple[Array, Array]:
    """Each sole's centre (samples, 2, 3), at the height of its lowest corner, and heading (samples, 2)."""
    pose = Pose(kinematics, np.c_[np.zeros((len(angles), 3)), attitudes, angles])
    soles, rotations = pose.soles.copy(), pose.sole_rotations
    half = np.array([foot.size for foot in kinematics.robot.feet]) / 2
    soles[..., 2] -= (np.abs(rotations[..., 2, :2]) * half).sum(axis=-1)
    return soles, np.exp(1j * np.arctan2(rotations[..., 1, 0], rotations[..., 0, 0]))


def steps_of(measured: Measurement) -> list[Step]:
    """Every step of the plan and of the robot, in the order of their landings."""
    trial, kinematics = measured.trial, measured.body.kinematics
    plan, leg, ups = trial.attempt.motion, kinematics.leg_length, measured.ups
    zeros = plan.feedback.zeros if plan.feedback else 0.0  # which the commands allowed for
    upright = unit(np.c_[np.cross(ups, UP), 1 + ups[:, 2]])  # the quaternions that turn `ups` straight up
    sensed = _soles(kinematics, upright, trial.readings.angles + zeros)
    taken = list(_swings(*sensed, measured.pivoting * SAMPLE_S, leg, first_footprints(plan)))
    wanted, steps = _soles(kinematics, plan.attitudes, plan.postures), []
    for planned in _swings(*wanted, 0 * plan.times, leg, first_footprints(plan)):
        during = [
            swing
            for swing in taken
            if swing.foot == planned.foot
            and max(swing.lift_s, planned.lift_s) < min(swing.land_s, planned.land_s)
            and not swing.land_s > trial.backed_out_s
        ]
        taken = [swing for swing in taken if swing not in during]  # a foot that scuffs swings twice
        steps.append(Step(planned, during[-1]._replace(lift_s=during[0].lift_s) if during else None))
    return sorted([*steps, *(Step(None, swing) for swing in taken)], key=lambda step: step.swing.land_s)
