"""What a reader finds in a file, before anything is known about the body in it."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError

MAX_BYTES = 1_000_000_000
MAX_FRAMES = 1_000_000
MAX_POINTS = 2_000
MAX_SAMPLES = 50_000_000  # frames times points
MAX_NESTING = 100  # joints from a skeleton's root to a tip
MIN_RATE, MAX_RATE = 5.0, 10_000.0  # Hz
MAX_COORDINATE = 1e9  # in the file's unit


@dataclass(frozen=True)
class Capture:
    """Named points over time, in the file's own unit and axes.

    Attributes:
        format: The format's name, for people.
        rate: Frames a second.
        names: One for each point.
        positions: (frames, points, 3), NaN where a point is hidden.
        is_skeleton: Whether the points are the joints of an animated skeleton, and not measured markers.
        usual_up: The axis (0, 1 or 2) that is vertical in most files of this format, if it has one.
        unit: The unit of length that the file claims, if any.
        parents: Of a skeleton whose file gives its tree: the column of each joint's, which is earlier, or -1.
    """

    format: str
    rate: float
    names: tuple[str, ...]
    positions: Array
    is_skeleton: bool
    usual_up: int | None = None
    unit: str = ""
    parents: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not MIN_RATE <= self.rate <= MAX_RATE:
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


def hide_lost(positions: Array) -> Array:
    """`positions` (..., 3) with every spelling of a lost point (NaN, infinity, 0,0,0) turned into NaN."""
    seen = (np.abs(positions) < MAX_COORDINATE).all(axis=-1) & (positions != 0).any(axis=-1)
    return np.where(seen[..., None], positions, np.nan)
