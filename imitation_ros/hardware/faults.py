"""How the faults of an emulator are given, and a cable that spoils frames."""

import math
from collections import deque
from collections.abc import Mapping

import numpy as np

from imitation_ros.errors import InputError, unknown_name
from imitation_ros.hardware.lines import BITS_PER_BYTE

FRAME_FAULTS = ("corrupt", "drop", "duplicate", "split")  # KIND=SHARE of the frames, in both directions
_SPLIT_MS = 4  # between the two parts of a split frame


def parse_faults(text: str, kinds: tuple[str, ...]) -> dict[str, float]:
    """The number of each `KIND=NUMBER`, several separated by commas. Raises InputError.

    For a kind that is not in `FRAME_FAULTS`, the number is the seconds of motion before it, over all trials.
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
        if not 0 <= faults[kind] <= (1 if kind in FRAME_FAULTS else math.inf):
            wanted = "a share from 0 to 1" if kind in FRAME_FAULTS else "seconds of motion"
            raise InputError(f"the fault {kind} takes {wanted}, as in {kind}=0.05, not {entry!r}")
    return faults


class Wire:
    """One direction of a cable, on the robot's clock. With a `baud` rate, a frame takes time to cross."""

    def __init__(self, faults: Mapping[str, float], rng: np.random.Generator, baud: int = 0) -> None:
        self._shares = np.array([faults.get(kind, 0.0) for kind in FRAME_FAULTS])
        self._rng, self._ms_per_byte = rng, 1000 * BITS_PER_BYTE / baud if baud else 0.0
        self._under_way: deque[tuple[float, bytes]] = deque()
        self._free_ms = 0.0

    @property
    def idle(self) -> bool:
        """Whether all that was put in has crossed."""
        return not self._under_way

    def carry(self, data: bytes, now_ms: int) -> bytes:
        """Put `data` in, and take out what has crossed by now."""
        if data:
            for part, pause_ms in self._spoil(data):
                self._free_ms = max(self._free_ms, now_ms) + pause_ms + len(part) * self._ms_per_byte
                self._under_way.append((self._free_ms, part))
        crossed = b""
        while self._under_way and self._under_way[0][0] <= now_ms:
            crossed += self._under_way.popleft()[1]
        return crossed

    def _spoil(self, data: bytes) -> list[tuple[bytes, int]]:
        corrupt, drop, duplicate, split = self._rng.random(len(FRAME_FAULTS)) < self._shares
        if corrupt:
            spoiled = bytearray(data)
            spoiled[self._rng.integers(len(data))] ^= int(self._rng.integers(1, 256))
            data = bytes(spoiled)
        cut = self._rng.integers(len(data))
        parts = [(data[:cut], 0), (data[cut:], _SPLIT_MS)] if split else [(data, 0)]
        return [] if drop else parts * (2 if duplicate else 1)
