"""The wire protocol between the HOAP-2's bridge and its relay.

The protocol is our own, since Fujitsu documents no serial link and its USB protocol is not public. The bridge
is the host's end, whose rules are in `device`. The relay runs on the computer that reaches the robot's
boards. A port of it to another language needs this text and the rules in `relay`.

The robot's clock sets the pace. In every tick of `TICK_MS` the relay sends a report, and the bridge answers
with a command. A command repeats what the bridge wants and the rows that are not yet acknowledged, so nothing
needs a retry timer.

Frames
------

The line runs at `BAUD` or more, 8N1, without flow control. Numbers are little-endian, with no padding.

    0x00  COBS(version kind payload CRC)  0x00

    version  u8   `VERSION`. A frame of another version is dropped, and the bridge's status says so.
    kind     u8   ASCII `R` for a report, and `C` for a command.
    CRC      u32  The CRC-32 of zlib and Ethernet, over the version, the kind and the payload.

Consistent overhead byte stuffing (COBS) removes every zero from a frame at the price of one byte, so a reader
is back in step at the next zero. The bytes are split at each zero, and each run is sent after a byte that
holds its length plus 1. No run is long enough to need the code 255. A frame with a wrong CRC, kind or length
is dropped whole. This is a command with echo 1, sequence 2, epoch 3, want RUN, first 4 and no rows:

    00 04 01 43 01 01 01 02 02 01 01 02 03 03 01 04 01 01 05 a5 be 82 2b 00

A report's payload
------------------

    boot      u16       Random at the start. A change means that the relay has restarted.
    tick      u32       The robot's clock, and the report's sequence number.
    epoch     u16       Random at the start. It rises with every stop, refused arming and STOOD_UP.
    flags     u8        Bit 0: it is armed. Bit 1: this is the emulator.
    cause     u8        Why it is not armed: 0 it never was, 1 a request, 2 the link, 3 the sensors, 4 the
                        battery, 5 a bad row, 6 an encoder out of range. It is 0 while armed.
    received  u32       The last row that was taken. Rows count from 1 at each arming.
    reached   u32       The last row that was played to its end.
    targets   21 x i16  What the servos chase, in counts and in the order of the device IDs.
    encoders  21 x i16  As read at this tick.
    inertial  6 x u16   Channels 0-2 averaged over the tick, and 3-5, the gyro, as read at this tick.
    pads      8 x u16   Channels 0-3 of the left foot and then of the right, averaged.
    battery   u16       Averaged.

The last three are in sixteenths of a count.

A command's payload
-------------------

    echo      u32       The tick of the newest report that the bridge has.
    sequence  u32       Counts the bridge's commands.
    epoch     u16       The epoch for which `want` is meant.
    want      u8        0 HOLD, 1 RUN, or 2 STOOD_UP, which is the operator's word that the robot stands.
    first     u32       The number of the first row that follows.
    rows      21 x i16  From 0 to 3 of them, as the frame's length shows. Each is fields 3 to 23 of the
                        vendor's motion row, and lasts one tick.

The line's budget
-----------------

A report takes 141 bytes, and a command at most 150. At 115,200 baud that is 61% and 65% of the line, or 12
and 13 ms on the wire. An echo is then up to 50 ms old before the next arrives, so the relay's watchdog bears
two lost exchanges in a row and no more. A faster line leaves more. The vendor's own rows of 1 ms, as text,
would need about ten times this line.
"""

import struct
import zlib
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, TypeVar

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.hardware.hoap2.encoders import MOTORS

VERSION = 1
BAUD = 115_200
TICK_MS = 20  # of the robot's clock: one report is sent, and one row is played
ROWS_PER_COMMAND = 3
IMU, PADS, BATTERY = slice(0, 6), slice(6, 14), 14  # places in `Report.analogue`
_FRACTION = 16  # analogue channels travel in sixteenths of a count, since they are averages
_LONGEST = 254  # bytes of a frame between its delimiters
_CHECK = struct.Struct("<I")


class Want(IntEnum):
    """The state that the bridge requests. Every command repeats it, so a lost frame does no harm."""

    HOLD = 0
    RUN = 1
    STOOD_UP = 2


class Cause(IntEnum):
    """Why the relay last stopped, or refused to be armed."""

    NONE = 0
    REQUEST = 1
    LINK = 2
    SENSORS = 3
    BATTERY = 4
    BAD_ROW = 5
    POSE = 6


@dataclass(frozen=True)
class Report:
    """Relay to bridge, once a tick.

    Attributes:
        boot: Drawn at random when the relay starts.
        tick: The robot's clock, and the sequence number of the report.
        epoch: Changes with every stop, so that no earlier command can arm the robot again.
        received: The number of the last row that the relay has taken since it was armed.
        reached: The number of the last row that it has played to the end.
        targets: (MOTORS,) the servos' targets, in counts.
        encoders: (MOTORS,) counts.
        analogue: (15,) counts: six inertial channels, eight pads, and the battery.
    """

    boot: int
    tick: int
    epoch: int
    armed: bool
    emulated: bool
    cause: Cause
    received: int
    reached: int
    targets: Array
    encoders: Array
    analogue: Array

    KIND = ord("R")
    _LAYOUT = struct.Struct(f"<HIHBBII{2 * MOTORS}h15H")

    def pack(self) -> bytes:
        """The payload."""
        return self._LAYOUT.pack(
            self.boot, self.tick, self.epoch, self.armed | self.emulated << 1, self.cause,
            self.received, self.reached, *self.targets.tolist(), *self.encoders.tolist(),
            *np.rint(self.analogue * _FRACTION).astype(int).tolist(),
        )  # fmt: skip

    @classmethod
    def unpack(cls, payload: bytes) -> "Report":
        """The inverse of `pack`. Raises ValueError or struct.error."""
        boot, tick, epoch, flags, cause, received, reached, *rest = cls._LAYOUT.unpack(payload)
        counts = np.array(rest)
        return cls(
            boot, tick, epoch, bool(flags & 1), bool(flags & 2), Cause(cause), received, reached,
            counts[:MOTORS], counts[MOTORS : 2 * MOTORS], counts[2 * MOTORS :] / _FRACTION,
        )  # fmt: skip


@dataclass(frozen=True)
class CommandFrame:
    """Bridge to relay, in answer to reports.

    Attributes:
        echo: The tick of the newest report that the bridge has.
        sequence: Counts the bridge's commands.
        epoch: The relay's epoch for which `want` is meant.
        first: The number of the first of `rows`.
        rows: (0 to ROWS_PER_COMMAND, MOTORS) counts, as in fields 3 to 23 of the vendor's rows.
    """

    echo: int
    sequence: int
    epoch: int
    want: Want
    first: int
    rows: Array

    KIND = ord("C")
    _LAYOUT = struct.Struct("<IIHBI")

    def pack(self) -> bytes:
        """The payload."""
        head = self._LAYOUT.pack(self.echo, self.sequence, self.epoch, self.want, self.first)
        return head + struct.pack(f"<{self.rows.size}h", *self.rows.ravel().tolist())

    @classmethod
    def unpack(cls, payload: bytes) -> "CommandFrame":
        """The inverse of `pack`. Raises ValueError or struct.error."""
        echo, sequence, epoch, want, first = cls._LAYOUT.unpack_from(payload)
        rows = np.frombuffer(payload[cls._LAYOUT.size :], "<i2").astype(int).reshape(-1, MOTORS)
        return cls(echo, sequence, epoch, Want(want), first, rows)


Message = TypeVar("Message", Report, CommandFrame)


def encode(message: Report | CommandFrame) -> bytes:
    """A frame: version, kind, payload and CRC-32, stuffed by COBS, between two zero bytes."""
    body = bytes([VERSION, message.KIND]) + message.pack()
    runs = (body + _CHECK.pack(zlib.crc32(body))).split(b"\0")
    return b"\0" + b"".join(bytes([len(run) + 1]) + run for run in runs) + b"\0"


def _unstuff(frame: bytes) -> bytes:
    runs, start = [], 0
    while start < len(frame):
        runs.append(frame[start + 1 : start + frame[start]])
        start += frame[start]
    if start != len(frame):
        raise ValueError("a run passes the end of the frame")
    return b"\0".join(runs)


class Decoder(Generic[Message]):
    """Finds the whole, intact messages of one kind in a stream of bytes, however it is cut up.

    Attributes:
        rejected: The number of frames that were thrown away.
        other_version: The version of the last intact frame if it was not ours, else None.
    """

    def __init__(self, kind: type[Message]) -> None:
        self._kind: type[Message] = kind
        self._unfinished, self.rejected = b"", 0
        self.other_version: int | None = None

    def feed(self, data: bytes) -> list[Message]:
        """The messages that `data` completes."""
        *frames, rest = (self._unfinished + data).split(b"\0")
        self._unfinished = rest[: _LONGEST + 1]
        messages = []
        for frame in filter(None, frames):
            try:
                messages.append(self._decode(frame))
            except (ValueError, struct.error):
                self.rejected += 1
        return messages

    def _decode(self, frame: bytes) -> Message:
        data = _unstuff(frame)
        body, check = data[: -_CHECK.size], data[-_CHECK.size :]
        if len(body) < 2 or _CHECK.unpack(check) != (zlib.crc32(body),):
            raise ValueError("wrong checksum")
        self.other_version = None if body[0] == VERSION else body[0]
        if body[:2] != bytes([VERSION, self._kind.KIND]):
            raise ValueError("another version or kind")
        return self._kind.unpack(body[2:])
