"""Running an emulator by the wall clock."""

import time
from typing import NoReturn, Protocol

from imitation_ros.hardware.lines import Line

_BEHIND_S = 0.01  # time lost beyond this is never made up: a burst of steps would starve the bridge
_LATE_MS = 44  # of the robot's clock, the age of an unanswered report at which a patient emulator waits
_PATIENCE_S = 0.5
_POLL_S = 0.001


class Emulated(Protocol):
    """A robot that advances by `period_ms` at each step."""

    period_ms: int

    @property
    def unanswered_ms(self) -> int:
        """For how long, by its own clock, it has been waiting for the bridge."""

    def step(self, incoming: bytes) -> bytes:
        """Take the bytes that have arrived, and return those to send."""


def run_in_time(emulator: Emulated, line: Line, speed: float = 1.0, patient: bool = False) -> NoReturn:
    """Step at `speed` times the wall clock. On a busy machine the robot's clock slows; it never jumps.

    If `patient`, that clock also waits a while for a bridge that has been given no processor time.
    """
    period_s, due = emulator.period_ms / 1000 / speed, time.monotonic()
    waited = True  # for the present silence; a bridge that is gone is waited for only once
    while True:
        incoming = line.read()
        if patient and not waited and emulator.unanswered_ms >= _LATE_MS:
            deadline, waited = time.monotonic() + _PATIENCE_S, True
            while not incoming and time.monotonic() < deadline:
                time.sleep(_POLL_S)
                incoming = line.read()
        waited &= not incoming
        line.write(emulator.step(incoming))
        now = time.monotonic()
        due = max(due + period_s, now - _BEHIND_S / speed)
        if due > now:
            time.sleep(due - now)
