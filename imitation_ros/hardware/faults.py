"""The faults that an emulator can be told to have: those of its cable, and those that strike in time."""

import math
from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np

from imitation_ros.errors import InputError, unknown_name

OF_FRAMES = ("corrupt", "drop", "duplicate", "split")  # KIND=SHARE of the frames, in both directions
LASTS_MS, _PUSH_MS = 3000, 300  # of a timed fault, and of a push
_SPLIT_MS = 4  # between the two parts of a split frame
_BITS_A_BYTE = 10  # with start and stop bit


def parse_faults(text: str, kinds: tuple[str, ...]) -> dict[str, float]:
    """The number of each `KIND=NUMBER`, several separated by commas. Raises InputError.

    For `kinds` that are not `OF_FRAMES`, it is the seconds of motion before the fault, over all trials.
    """
    faults = {}
    for entry in filter(None, text.split(",")):
        kind, _, number = entry.partition("=")
        if kind not in kinds:
            raise unknown_name("fault", kind, kinds)
        try:
            faults[kind] = float(number)
        except ValueError:
            faults[kind] = math.nan
        if not 0 <= faults[kind] <= (1 if kind in OF_FRAMES else math.inf):
            wanted = "a share from 0 to 1" if kind in OF_FRAMES else "seconds of motion"
            raise InputError(f"the fault {kind} takes {wanted}, as in {kind}=0.05, not {entry!r}")
    return faults


class Wire:
    """One direction of a cable, on the robot's clock. With a `baud` rate, a frame takes time to cross."""

    def __init__(self, faults: Mapping[str, float], rng: np.random.Generator, baud: int = 0) -> None:
        self._shares = np.array([faults.get(kind, 0.0) for kind in OF_FRAMES])
        self._rng, self._ms_a_byte = rng, 1000 * _BITS_A_BYTE / baud if baud else 0.0
        self._under_way: deque[tuple[float, bytes]] = deque()
        self._free_ms = 0.0

    def carry(self, data: bytes, now_ms: int) -> bytes:
        """Put `data` in, and take out what has crossed by now."""
        if data:
            for part, pause_ms in self._spoil(data):
                self._free_ms = max(self._free_ms, now_ms) + pause_ms + len(part) * self._ms_a_byte
                self._under_way.append((self._free_ms, part))
        crossed = b""
        while self._under_way and self._under_way[0][0] <= now_ms:
            crossed += self._under_way.popleft()[1]
        return crossed

    def _spoil(self, data: bytes) -> list[tuple[bytes, int]]:
        corrupt, drop, duplicate, split = self._rng.random(len(OF_FRAMES)) < self._shares
        if corrupt:
            spoiled = bytearray(data)
            spoiled[self._rng.integers(len(data))] ^= int(self._rng.integers(1, 256))
            data = bytes(spoiled)
        cut = self._rng.integers(len(data))
        parts = [(data[:cut], 0), (data[cut:], _SPLIT_MS)] if split else [(data, 0)]
        return [] if drop else parts * (2 if duplicate else 1)


class Faults:
    """An emulator's faults: the two directions of its cable, and the timetable of the rest.

    Attributes:
        motion_ms: For how long the robot has moved, which is the clock that the timetable goes by.
        ends_ms: When each fault that has begun is over, on the robot's clock.
    """

    def __init__(self, faults: Mapping[str, float], rngs: Sequence[np.random.Generator], baud: int) -> None:
        """`faults` are those of `parse_faults`."""
        self.inward, self.outward = (Wire(faults, rng, baud) for rng in rngs)
        self._due_ms = {kind: 1000 * seconds for kind, seconds in faults.items() if kind not in OF_FRAMES}
        self.motion_ms, self.ends_ms = 0, dict[str, int]()

    def due(self) -> list[str]:
        """The faults whose time has come since the last call."""
        due = [kind for kind, at_ms in self._due_ms.items() if at_ms < self.motion_ms]
        for kind in due:
            del self._due_ms[kind]
        return due

    def begin(self, kind: str, now_ms: int) -> None:
        """Let a timed fault last from now on."""
        self.ends_ms[kind] = now_ms + (_PUSH_MS if kind == "push" else LASTS_MS)

    def active(self, now_ms: int) -> set[str]:
        """The timed faults that last."""
        return {kind for kind, end_ms in self.ends_ms.items() if now_ms < end_ms}
