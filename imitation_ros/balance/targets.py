"""What a trajectory is asked to do at each knot."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, resample, spans
from imitation_ros.robot.directions import directions, robot_points
from imitation_ros.robot.kinematics import Kinematics

KNOT_S = 0.04
SHIFT_S = 0.6  # to move the weight between one foot and both, where there is time


@dataclass(frozen=True)
class Targets:
    """Targets at knots `KNOT_S` apart.

    Attributes:
        teacher_times: (knots,) the second of the window that a knot imitates, NaN in the leads.
        postures: (knots, joints) retargeted angles.
        attitudes: (knots, 3) the root's rotation vector, with the heading taken out.
        contacts: (knots, 2) 1 where the left and the right foot is planted, else 0. One always is.
        lifts: (knots, 2) metres by which each sole is to clear the floor.
        headings: (knots,) radians by which the teacher's hips have turned since the window began.
        strides: (knots, 2) where a step lands, how far and which way the left foot is to lead the right.
        twists: (knots,) radians by which the chest is to face further left than the hips; NaN for any.
        limits: (knots,) the code of the `Limit` for which a knot was slowed, or 0.
        tempo: () the share of the teacher's tempo that was asked for.
    """

    teacher_times: Array
    postures: Array
    attitudes: Array
    contacts: Array
    lifts: Array
    headings: Array
    strides: Array
    twists: Array
    limits: Array = field(default_factory=lambda: np.zeros(0))
    tempo: Array | float = 1.0

    def __post_init__(self) -> None:
        if not len(self.limits):
            object.__setattr__(self, "limits", np.zeros(len(self.contacts)))

    @property
    def times(self) -> Array:
        """(knots,) seconds."""
        return np.arange(len(self.postures)) * KNOT_S

    @property
    def phases(self) -> Array:
        """(knots,) the teacher's times, running on through the leads. Slowing leaves them as they are."""
        inside = np.flatnonzero(np.isfinite(self.teacher_times))
        if not len(inside):
            return self.times
        nearest = np.clip(np.arange(len(self.postures)), inside[0], inside[-1])
        return self.teacher_times[nearest] + self.times - self.times[nearest]

    @property
    def shares(self) -> Array:
        """(knots, 2) the share of the weight that each foot is to bear."""
        left = self.contacts[:, 0] / self.contacts.sum(axis=1)
        for first, end in spans(left == 0.5):
            before, after = left[max(first - 1, 0)], left[min(end, len(left) - 1)]
            shift = min(SHIFT_S / KNOT_S, (end - first - 1) / 2)
            unloaded = min(0.5, shift / 3) - 1e-6  # a foot's curve leaves the floor half a knot early
            corners = [first + unloaded, first + shift, end - 1 - shift, end - 1 - unloaded]
            left[first:end] = np.interp(np.arange(first, end), corners, [before, 0.5, 0.5, after])
        return np.c_[left, 1 - left]

    def retimed(self, positions: Array) -> "Targets":
        """The targets whose knots lie at these fractional knots of these."""
        knots, nearest = np.arange(len(self.postures)), np.round(positions).astype(int)
        smooth = ("postures", "attitudes", "lifts", "headings", "twists")
        arrays = {name: resample(positions, knots, getattr(self, name)) for name in smooth}
        arrays |= {name: getattr(self, name)[nearest] for name in ("contacts", "strides", "limits")}
        inside = np.isfinite(self.teacher_times)
        within = (positions >= knots[inside][0]) & (positions <= knots[inside][-1])
        times = np.where(within, np.interp(positions, knots[inside], self.teacher_times[inside]), np.nan)
        return Targets(teacher_times=times, tempo=self.tempo, **arrays)

    def directions(self, kinematics: Kinematics) -> Array:
        """(knots, 11, 3) the limb directions of the postures."""
        local = directions(robot_points(kinematics, self.postures))
        return local @ np.swapaxes(Rotation.from_rotvec(self.attitudes).as_matrix(), 1, 2)


def knots_in(seconds: float) -> int:
    """The nearest whole number of knots."""
    return round(seconds / KNOT_S)
