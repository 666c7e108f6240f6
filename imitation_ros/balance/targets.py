"""What a trajectory is asked to do at each knot."""

from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import distance_transform_edt, maximum_filter1d
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, ease, resample, spans
from imitation_ros.robot.directions import directions, robot_points
from imitation_ros.robot.kinematics import Kinematics

KNOT_S = 0.04
SHIFT_S = 0.6  # to move the weight between one foot and both, where there is time
_LAUNCH_S = 0.3  # before and after a flight, in which the robot pushes off and comes to rest
_HIGH_JUMP_S = 0.4  # in the air
_NONE = np.zeros(0)


@dataclass(frozen=True)
class Targets:
    """Targets at knots `KNOT_S` apart.

    Attributes:
        teacher_times: (knots,) the second of the window that a knot imitates, NaN in the leads.
        postures: (knots, joints) retargeted angles.
        attitudes: (knots, 3) the root's rotation vector, with the heading taken out.
        contacts: (knots, 2) 1 where the left and the right foot is planted, else 0.
        lifts: (knots, 2) metres by which each sole is to clear the floor.
        headings: (knots,) radians by which the teacher's hips have turned since the window began.
        strides: (knots, 2) where a step lands, how far and which way the left foot is to lead the right.
        twists: (knots,) radians by which the chest is to face further left than the hips; NaN for any.
        limits: (knots,) the code of the `Limit` for which a knot was slowed, or 0.
        tempo: () the share of the teacher's tempo that was asked for.
        pitches: (knots, 2) radians by which a planted foot is to raise its heel or, if negative, its toe.
        pivots: (knots, 2) radians by which each foot has turned on its heel or toe so far.
        course: (knots, 2) metres, the path between the teacher's feet at the robot's size, for its jumps.
        pushes: (knots, 2) metres by which trials have shown the centre of pressure to lie ahead of the
            model's zero-moment point, and to its left.
    """

    teacher_times: Array
    postures: Array
    attitudes: Array
    contacts: Array
    lifts: Array
    headings: Array
    strides: Array
    twists: Array
    limits: Array = field(default_factory=_NONE.copy)
    tempo: Array | float = 1.0
    pitches: Array = field(default_factory=_NONE.copy)
    pivots: Array = field(default_factory=_NONE.copy)
    course: Array = field(default_factory=_NONE.copy)
    pushes: Array = field(default_factory=_NONE.copy)

    def __post_init__(self) -> None:
        if not len(self.limits):
            object.__setattr__(self, "limits", np.zeros(len(self.contacts)))
        for name in ("pitches", "pivots", "course", "pushes"):
            if not len(getattr(self, name)):
                object.__setattr__(self, name, np.zeros(self.contacts.shape))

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
        """(knots, 2) the share of the floor's force that each foot is to bear."""
        return shares_of(self.contacts)

    @property
    def airborne(self) -> Array:
        """(knots,) whether both feet are off the floor."""
        return in_the_air(self.contacts)

    @property
    def lively(self) -> bool:
        """Whether a foot ever stands on its heel or its toe, or both leave the floor."""
        return bool(self.pitches.any() or self.airborne.any())

    @property
    def ballistic(self) -> Array:
        """(knots,) whether the floor bears nothing. A foot's curve leaves it half a knot early."""
        return maximum_filter1d(self.airborne, 3)

    @property
    def jumping(self) -> Array:
        """(knots,) 1 in a flight, its launch and its landing, fading to 0 further away."""
        if not self.airborne.any():
            return np.zeros(len(self.contacts))
        return ease(2 - distance_transform_edt(~self.airborne) * KNOT_S / _LAUNCH_S)

    @property
    def landing(self) -> Array:
        """(knots,) whether the nearest flight is over."""
        return self.airborne.any() & (self.nearest_flight < np.arange(len(self.contacts)))

    @property
    def leaping(self) -> Array:
        """(knots,) `jumping`, times the nearest jump's height as a share of a high one's, if that is less."""
        sizes = np.zeros(len(self.contacts))
        for first, end in spans(self.ballistic):
            sizes[first:end] = min((end - first) * KNOT_S / _HIGH_JUMP_S, 1) ** 2
        return self.jumping * sizes[self.nearest_flight]

    @property
    def nearest_flight(self) -> Array:
        """(knots,) the index of the nearest knot that is `airborne`."""
        return distance_transform_edt(~self.airborne, return_distances=False, return_indices=True)[0]

    def retimed(self, positions: Array) -> "Targets":
        """The targets whose knots lie at these fractional knots of these."""
        knots, nearest = np.arange(len(self.postures)), np.round(positions).astype(int)
        smooth = ("postures", "attitudes", "lifts", "headings", "twists", "pitches", "pivots", "course")
        arrays = {name: resample(positions, knots, getattr(self, name)) for name in (*smooth, "pushes")}
        arrays |= {name: getattr(self, name)[nearest] for name in ("contacts", "strides", "limits")}
        arrays["pitches"] *= self.pitches[nearest] != 0
        inside = np.isfinite(self.teacher_times)
        within = (positions >= knots[inside][0]) & (positions <= knots[inside][-1])
        times = np.where(within, np.interp(positions, knots[inside], self.teacher_times[inside]), np.nan)
        return Targets(teacher_times=times, tempo=self.tempo, **arrays)

    def directions(self, kinematics: Kinematics) -> Array:
        """(knots, 11, 3) the limb directions of the postures."""
        local = directions(robot_points(kinematics, self.postures))
        return local @ np.swapaxes(Rotation.from_rotvec(self.attitudes).as_matrix(), 1, 2)


def in_the_air(contacts: Array) -> Array:
    """(knots,) whether neither foot of `contacts` (knots, 2) is planted."""
    return contacts.sum(axis=1) == 0


def swings_of(contacts: Array) -> list[tuple[int, int, int]]:
    """The first knot, the landing knot and the foot of each swing, in order."""
    return sorted((*span, foot) for foot in range(2) for span in spans(contacts[:, foot] == 0))


def shares_of(contacts: Array) -> Array:
    """`Targets.shares` for these `contacts`. In a flight they are those of the nearest contact."""
    planted = contacts.sum(axis=1)
    left = np.where(planted > 0, contacts[:, 0] / np.maximum(planted, 1), 0.5)
    for first, end in spans(planted == 2):
        before, after = left[max(first - 1, 0)], left[min(end, len(left) - 1)]
        shift = min(SHIFT_S / KNOT_S, (end - first - 1) / 2)
        unloaded = min(0.5, shift / 3) - 1e-6  # a foot's curve leaves the floor half a knot early
        corners = [first + unloaded, first + shift, end - 1 - shift, end - 1 - unloaded]
        left[first:end] = np.interp(np.arange(first, end), corners, [before, 0.5, 0.5, after])
    left = left[distance_transform_edt(planted == 0, return_distances=False, return_indices=True)[0]]
    return np.c_[left, 1 - left]


def knots_in(seconds: float) -> int:
    """The nearest whole number of knots."""
    return round(seconds / KNOT_S)
