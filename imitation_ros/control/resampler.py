"""From a device's own rate to that at which samples are published and stored, one every `SAMPLE_S`."""

import math
from collections.abc import Iterator

from imitation_ros.arrays import Array
from imitation_ros.robot.motion import SAMPLE_S, TOLERANCE_S, Sample


def _mean(values: list[Array]) -> Array:
    """Of those that are as long as the newest, since a device may report a value in only some samples."""
    first, *later = (value for value in values if len(value) == len(values[-1]))
    return sum(later, first) / (1 + len(later))


class Resampler:
    """Interpolates angles, commands and the gyro. Forces and torques are averaged, since they are not smooth.

    Speeds are the newest.
    """

    def __init__(self, first: Sample) -> None:
        """`first` is the origin of the output's times. Push it like any other."""
        self._origin, self._next, self._last = first.time, 0, first
        self._unused: list[Sample] = []

    def next_time(self, earliest: float) -> float:
        """The first of the output's times that is not before `earliest`."""
        return self._origin + math.ceil((earliest - self._origin - TOLERANCE_S) / SAMPLE_S) * SAMPLE_S

    def push(self, sample: Sample) -> Iterator[Sample]:
        """The output samples that `sample` completes."""
        last, self._last = self._last, sample
        self._unused.append(sample)
        while (time := self._origin + self._next * SAMPLE_S) <= sample.time + TOLERANCE_S:
            self._next += 1
            used, self._unused = self._unused or [sample], []
            if len(used) == 1 and time > sample.time - TOLERANCE_S:
                yield sample
                continue
            share = (time - last.time) / (sample.time - last.time)
            yield Sample(
                time,
                last.angles + share * (sample.angles - last.angles),
                last.gyro + share * (sample.gyro - last.gyro),
                _mean([each.acceleration for each in used]),
                _mean([each.pressures for each in used]),
                last.command + share * (sample.command - last.command),
                sample.speeds,
                _mean([each.torques for each in used]),
                _mean([each.demands for each in used]),
                errors=_mean([each.errors for each in used]),
            )
