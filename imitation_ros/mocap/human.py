"""The human motion that every capture format becomes."""

from dataclasses import dataclass, field, replace

import numpy as np

from imitation_ros.arrays import Array, frame_from, norm, resample, unit
from imitation_ros.body import EXTREMITIES, PARTS, SIDES
from imitation_ros.body import POINTS as POINTS  # the manual imports it from here

BONES = (("hip", "knee"), ("knee", "ankle"), ("shoulder", "elbow"), ("elbow", "wrist"))
LIMBS = (*(side + limb for side in SIDES for limb in ("thigh", "shank", "upperarm", "forearm")), "trunk")
# The pairs of joints whose distance hardly changes: the bones and the trunk on each side, and two widths.
LINKS = (
    *((side + start, side + end) for start, end in (*BONES, ("hip", "shoulder")) for side in SIDES),
    ("lhip", "rhip"),
    ("lshoulder", "rshoulder"),
)
_FLAGS = ("contacts", "certainty", "markers", "bridged")  # what a motion has for a frame, beside its pose
_STARTS, _ENDS = np.array([[POINTS.index(joint) for joint in link] for link in LINKS]).T


def pair(points: Array, part: str) -> Array:
    """The left and the right `part`, (..., 2, 3), of joint centres (..., 14, 3)."""
    return points[..., PARTS.index(part) :: len(PARTS), :]


def pairs(points: Array, *parts: str) -> list[Array]:
    """`pair` for each of `parts`."""
    return [pair(points, part) for part in parts]


def bone(points: Array, start: str, end: str) -> Array:
    """(..., 2, 3) the vector from one part to another, on the left and on the right."""
    return pair(points, end) - pair(points, start)


def across(both: Array) -> Array:
    """The vector from the right to the left of `both` (..., 2, 3)."""
    return both[..., 0, :] - both[..., 1, :]


def feet_of(points: Array) -> Array:
    """(frames, side, ankle or toe, 3) from joint centres (frames, 14, 3)."""
    return np.stack(pairs(points, "ankle", "toe"), axis=2)


def link_lengths(points: Array) -> Array:
    """(..., 12) the length of each of `LINKS` in joint centres (..., 14, 3)."""
    return norm(points[..., _ENDS, :] - points[..., _STARTS, :])


def limb_directions(points: Array) -> Array:
    """Unit vectors (..., 9, 3) along `LIMBS`, from joint centres (..., 14, 3)."""
    bones = np.stack([bone(points, *ends) for ends in BONES], axis=-2)
    trunk = bone(points, "hip", "shoulder").sum(axis=-2, keepdims=True)
    return unit(np.concatenate([bones.reshape(*points.shape[:-2], 8, 3), trunk], axis=-2))


def chest_axes(points: Array) -> Array:
    """(..., 3, 3) forward, left along the shoulders and up the trunk, of joint centres (..., 14, 3)."""
    return frame_from(bone(points, "hip", "shoulder").sum(axis=-2), across(pair(points, "shoulder")))


def orthonormal(axes: Array) -> Array:
    """Rotations (..., 3, 3) from blended or filtered ones."""
    return frame_from(axes[..., 2], axes[..., 1])


def heading(points: Array) -> Array:
    """The direction (...,) in which the hips face, in radians from +x about +z."""
    left = across(pair(points, "hip"))
    return np.arctan2(-left[..., 0], left[..., 1])


def leg_length(points: Array) -> float:
    """The median length of thigh plus shank in joint centres (..., 14, 3)."""
    return float(np.median(norm(bone(points, "hip", "knee")) + norm(bone(points, "knee", "ankle"))))


def leg_reach(points: Array) -> Array:
    """(...,) the distance from hip to ankle in the straighter leg of joint centres (..., 14, 3)."""
    return norm(pair(points, "hip") - pair(points, "ankle")).max(axis=-1)


@dataclass(frozen=True, eq=False)
class HumanMotion:
    """A person over time: metres, z up, the floor level at z = 0.

    Attributes:
        rate: Frames a second.
        points: (frames, 14, 3) joint centres in the order of `POINTS`, all finite.
        contacts: (frames, 2) whether the left and the right foot is on the floor.
        certainty: (frames, 14) from 0 to 1: 1 where a point was measured, less where it was bridged.
        markers: (frames, markers, 3) the raw markers in the same frame, NaN where hidden. A skeleton
            file has none.
        start: The second of the clip at which frame 0 lies.
        orientations: (frames, 3, 3, 3) the axes of each of `EXTREMITIES`, as columns in `chest_axes`, and NaN
            where the capture does not show them. The head's point forward, left and up. So do a hand's, when
            it hangs with its thumb forward.
        bridged: (frames,) 0 where the motion is the person's own. Elsewhere, a code of `mocap.bridging`.
    """

    rate: float
    points: Array
    contacts: Array
    certainty: Array
    markers: Array
    start: float = 0.0
    orientations: Array = field(default_factory=lambda: np.zeros(0))
    bridged: Array = field(default_factory=lambda: np.zeros(0))

    def __post_init__(self) -> None:
        frames = len(self.points)
        if len(self.orientations) != frames:
            object.__setattr__(self, "orientations", np.full((frames, len(EXTREMITIES), 3, 3), np.nan))
        if len(self.bridged) != frames:
            object.__setattr__(self, "bridged", np.zeros(frames))

    @property
    def times(self) -> Array:
        """(frames,) seconds from the first frame."""
        return np.arange(len(self.points)) / self.rate

    @property
    def duration(self) -> float:
        """Seconds from the first frame to the last."""
        return (len(self.points) - 1) / self.rate

    @property
    def leg_length(self) -> float:
        """Thigh plus shank, in metres."""
        return leg_length(self.points)

    def resampled(self, times: Array, rate: float) -> "HumanMotion":
        """At `times`, which are `rate` a second. Poses are interpolated; the rest is the nearest frame's."""
        nearest = np.round(times * self.rate).astype(int)
        kept = {key: getattr(self, key)[nearest] for key in _FLAGS}
        kept["orientations"] = orthonormal(resample(times, self.times, self.orientations))
        return replace(self, rate=rate, points=resample(times, self.times, self.points), **kept)

    def part(self, first: int, end: int) -> "HumanMotion":
        """The frames from `first` up to, and not including, `end`."""
        kept = {key: getattr(self, key)[first:end] for key in ("points", "orientations", *_FLAGS)}
        return replace(self, start=self.start + first / self.rate, **kept)
