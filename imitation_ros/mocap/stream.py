"""A clip as the frames that a capture system would have sent while it was recorded."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.body import POINTS
from imitation_ros.mocap.clip import NO_OPTIONS, ClipOptions, open_clip
from imitation_ros.mocap.formats import SUFFIXES, read_capture
from imitation_ros.mocap.live import LivePose
from imitation_ros.mocap.naming import MAX_MAP_BYTES
from imitation_ros.mocap.subject import ADDED_CERTAINTY
from imitation_ros.mocap.watcher import Frame
from imitation_ros.text import about, read_lines, require_file


@dataclass(frozen=True)
class Stream:
    """`positions` (frames, names, 3) in metres with z up, NaN where lost, at `rate` frames a second."""

    names: tuple[str, ...]
    positions: Array
    rate: float

    def frames(self) -> Iterator[tuple[float, Frame]]:
        """Each frame, with its seconds from the first."""
        for index, positions in enumerate(self.positions):
            yield index / self.rate, dict(zip(self.names, positions.tolist(), strict=True))


def open_stream(
    path: str | Path,
    start: float | None = None,
    end: float | None = None,
    options: ClipOptions = NO_OPTIONS,
    say: Callable[[str], None] = lambda _: None,
) -> Stream:
    """A window of a clip: its markers, or its skeleton's joint centres, not smoothed.

    Only the unit and the vertical are taken from the whole file; a live system has them from calibration.

    Raises:
        InputError: As `load_motion` does, or the markers cannot be followed live.
    """
    clip = open_clip(path, options, (start, end), say)
    subject = clip.subject
    with about(path):
        start, end = clip.checked(start, end)
        frames = slice(round(start * subject.rate), math.floor(end * subject.rate + 1e-6) + 1)
        if subject.unsmoothed is None:
            LivePose(subject.labels, options.subject, options.names)
            return Stream(tuple(subject.labels), subject.markers[frames], subject.rate)
    # A rest pose that a converter has added was never captured, and a hidden joint was never seen.
    points = np.where(subject.certainty[..., None] <= ADDED_CERTAINTY, np.nan, subject.unsmoothed)
    return Stream(POINTS, points[frames], subject.rate)


def read_labels(path: str | Path) -> tuple[str, ...]:
    """Marker names in their order: a capture's own, or a text file's lines. Raises InputError."""
    with about(path):
        if Path(path).suffix.lower() in SUFFIXES:
            return read_capture(Path(path)).names
        require_file(Path(path), MAX_MAP_BYTES)
        return tuple(text.strip() for _, text in read_lines(Path(path)))
