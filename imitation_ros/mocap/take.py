"""What a live stream has shown of a person, kept as a clip that can be learned."""

from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array, resample
from imitation_ros.mocap.summary import write_points

LONGEST_S = 600.0
_FASTEST = 120  # frames a second that are kept
_GAP = 3.5  # usual periods between two frames, beyond which the person was lost


class Take:
    """Runs from the first frame with a person to the last, but for no more than `LONGEST_S`.

    Attributes:
        full: Whether frames have been left out for that reason.
    """

    def __init__(self) -> None:
        self._clocks: list[tuple[float, float]] = []
        self._points: list[Array] = []
        self.full = False

    def add(self, arrival: float, stamp: float, points: Array) -> None:
        """Take joint centres (14, 3), NaN where lost, with two times in seconds. The stamp may be unset."""
        if self._clocks and arrival > self._clocks[0][0] + LONGEST_S:
            self.full = True
        elif len(self._clocks) <= 2 * _FASTEST * (arrival - self._clocks[0][0] if self._clocks else 0) + 1:
            self._clocks.append((arrival, stamp))
            self._points.append(points)

    def write(self, path: Path) -> float:
        """Store it as `imitate inspect --points` does, at an even rate. Raises InputError.

        Returns:
            Its seconds. At 0 there was no person, and nothing is written.
        """
        if len(self._points) < 2:
            return 0.0
        arrivals, stamps = (np.array(self._clocks) - self._clocks[0]).T
        # A stream's own stamps have none of the network's jitter.
        stamped = (np.diff(stamps) > 0).all() and abs(stamps[-1] - arrivals[-1]) < 0.1 * arrivals[-1] + 0.1
        times = stamps if stamped else arrivals
        rate = min(max(round(1 / np.median(np.diff(times))), 1), _FASTEST)
        even = np.arange(int(times[-1] * rate + 1e-6) + 1) / rate
        points = resample(even, times, np.array(self._points))
        after = np.searchsorted(times, even).clip(1, len(times) - 1)
        points[times[after] - times[after - 1] > _GAP / rate] = np.nan
        write_points(path, even, points)
        return float(even[-1])
