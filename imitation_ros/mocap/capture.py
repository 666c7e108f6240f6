"""What a reader finds in a file, before anything is known about the body in it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.rig import Rig

MAX_BYTES = 1_000_000_000
MAX_FRAMES = 1_000_000
MAX_POINTS = 2_000
MAX_SAMPLES = 50_000_000  # frames times points
MAX_NESTING = 100  # joints from a skeleton's root to a tip
MIN_RATE, MAX_RATE = 5.0, 10_000.0  # Hz
MAX_COORDINATE = 1e9  # in the file's unit
SAMPLE_FRAMES = 200  # enough to estimate a distance or a shape from


Window = tuple[float | None, float | None]  # the first and the last second; None for the clip's own


@dataclass(frozen=True)
class Footage:
    """What is known of a video beside its joints.

    Attributes:
        usable: (frames,) where the joints were fitted. Elsewhere they are only bridged.
        faults: A sentence for each cause of frames that are not usable, and (frames,) where it applies.
        notes: Likewise, for what was dealt with.
        pixels: (frames, 14) the joints in the picture: x + iy as shares of its longer side, or NaN.
    """

    usable: Array
    faults: dict[str, Array]
    notes: dict[str, Array]
    pixels: Array


@dataclass(frozen=True)
class Capture:
    """Named points over time, in the file's own unit and axes.

    Attributes:
        format: The format's name, for people.
        rate: Frames a second, or 0 if the file does not say.
        names: One for each point.
        positions: (frames, points, 3), NaN where a point is hidden.
        is_skeleton: True for the joints of an animated skeleton; false for markers and keypoints.
        usual_up: The axis (0, 1 or 2) that is vertical in most files of this format, if it has one.
        unit: The unit of length that the file claims, if any.
        parents: If the file gives a skeleton's tree, the column of each joint's parent, or -1 for a root.
        calibrated: True if its vertical and floor were measured in a studio; false for an estimator's.
        confidence: (frames, points) from 0 to 1, if an estimator gave any.
        lacks_depth_travel: Whether z is measured from the hips, so that travel along it is not recorded.
        lacks_legs: Whether only the upper body was captured, and standing legs were added.
        footage: If it was read from a video.
        rig: If the file gives a skeleton's rotations.
    """

    format: str
    rate: float
    names: tuple[str, ...]
    positions: Array
    is_skeleton: bool
    usual_up: int | None = None
    unit: str = ""
    parents: tuple[int, ...] = ()
    calibrated: bool = True
    confidence: Array | None = None
    lacks_depth_travel: bool = False
    lacks_legs: bool = False
    footage: Footage | None = None
    rig: Rig | None = None

    def __post_init__(self) -> None:
        if self.rate and not MIN_RATE <= self.rate <= MAX_RATE:
            raise InputError(f"its frame rate, {self.rate:g} Hz, is outside {MIN_RATE:g} to {MAX_RATE:g} Hz")


def require_within_limits(frames: int, points: int) -> None:
    """Raise InputError for an empty capture, or one larger than we read."""
    if frames < 1 or points < 1:
        raise InputError("it holds no trajectories")
    for count, limit, what in (
        (frames, MAX_FRAMES, "frames"),
        (points, MAX_POINTS, "points"),
        (frames * points, MAX_SAMPLES, "samples (frames times points)"),
    ):
        if count > limit:
            raise InputError(f"it has {count:,} {what}; the limit is {limit:,}")


def require_frames(found: int, stated: float) -> None:
    """Raise InputError if a file has fewer frames than its header states."""
    if found < stated:
        raise InputError(f"the file is cut short: it has {found} of its {stated:.0f} frames")


def hide_lost(positions: Array) -> Array:
    """`positions` (..., 3) with every spelling of a lost point (NaN, infinity, 0,0,0) turned into NaN."""
    seen = (np.abs(positions) < MAX_COORDINATE).all(axis=-1) & (positions != 0).any(axis=-1)
    return np.where(seen[..., None], positions, np.nan)


def visible(points: Array) -> Array:
    """(..., n): which of `points` (..., n, 3) are not hidden."""
    return np.isfinite(points[..., 0])


def thinned(values: Array, most: int = SAMPLE_FRAMES) -> Array:
    """At most `most` of the frames of `values`, evenly spread."""
    return values[np.linspace(0, len(values) - 1, min(most, len(values))).astype(int)]


def sample(usable: ArrayLike, most: int = SAMPLE_FRAMES) -> Array:
    """The indices of at most `most` of the `usable` frames, evenly spread."""
    return thinned(np.flatnonzero(usable), most)
