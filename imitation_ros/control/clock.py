"""A motion's own clock, which the controller may stretch."""

import math


class Clock:
    """Maps the device's time to the motion's. It reads 0 at `start`, and at first keeps the device's pace."""

    def __init__(self, start: float) -> None:
        self._pieces = [(start, 0.0, 1.0)]  # from this device time, at which it reads this, at this rate

    def read(self, time: float) -> float:
        """The motion's seconds at the device's `time`."""
        pieces = self._pieces
        since, reading, rate = next((piece for piece in reversed(pieces) if piece[0] <= time), pieces[0])
        return reading + rate * (time - since)

    def when(self, reading: float) -> float:
        """The device's time at which it will show `reading`, at its present rate. Infinite at rate 0."""
        since, shown, rate = self._pieces[-1]
        return since + (reading - shown) / rate if rate else math.inf

    def set_rate(self, time: float, rate: float) -> None:
        """From the device's `time` on, advance by `rate` seconds a second. It runs normally until `start`."""
        time = max(time, self._pieces[-1][0])
        self._pieces.append((time, self.read(time), rate))

    def jump(self, time: float, reading: float) -> None:
        """Show `reading` at the device's `time`, and keep the device's pace from there."""
        self._pieces.append((max(time, self._pieces[-1][0]), reading, 1.0))
