"""The 27-field motion files that the vendor's `sendseq` plays."""

import re
import sys
from array import array
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.hardware.hoap2.encoders import MOTORS, Encoders
from imitation_ros.robot.limiter import limit_rows
from imitation_ros.robot.motion import LONGEST_S, Motion, ramp, require_driven, require_playable
from imitation_ros.tables import LARGEST_BYTES, cells_of, separator_of
from imitation_ros.text import Line, about, is_blank, require_file, stream_lines

FIELDS = 27
_MOTION_ROW, _COMMAND_ROW = "2", "3"
_USUAL_TAIL = "60,R,R,R"  # head and hands centred; read both feet and the inertial unit
_TAIL = re.compile(r"(R|\d{1,5})(,(R|\d{1,5})){3}")
_WHOLE = re.compile(r"[-+]?\d{1,5}")
_PLAIN = re.compile(r"([-\dR]+,)+[\dR]+")
_NUMERIC = re.compile(r"[-+]?\d")
_NO_FRACTION = re.compile(r"\.00?\b")  # but not .000, which may be a thousand


@dataclass(frozen=True)
class VendorFile:
    """The rows of a motion file.

    Attributes:
        intervals_ms: (rows,) whole milliseconds from each row to the next.
        counts: (rows, MOTORS) absolute encoder counts.
        tails: For each row, its last four fields.
    """

    intervals_ms: Array
    counts: Array
    tails: tuple[str, ...]

    @classmethod
    def of(cls, encoders: Encoders, motion: Motion) -> "VendorFile":
        """`motion` from the stance on, a row each millisecond since the joint boards do not interpolate.

        Raises:
            InputError: The motion is out of range or too fast, or moves only the head and the hands.
        """
        robot = encoders.robot
        require_playable(robot, motion)
        require_driven(robot, motion.angles, encoders.driven)
        parts = ramp(robot, robot.stance, motion.angles[0]), motion
        angles = [part.at(np.arange(round(part.duration * 1000) + 1) / 1000) for part in parts]
        counts = encoders.to_counts(np.vstack([robot.stance, angles[0][1:], angles[1][1:]]))
        counts = limit_rows(counts, encoders.speed)  # rounding can make a step too long
        return cls(np.ones(len(counts), dtype=int), counts, (_USUAL_TAIL,) * len(counts))

    def motion(self, encoders: Encoders) -> Motion:
        """The rows in radians, as they are: neither range nor speed is checked."""
        times = np.concatenate([[0], np.cumsum(self.intervals_ms[:-1])]) / 1000
        return Motion.of(times, encoders.to_angles(self.counts))

    def text(self) -> str:
        """The file's content."""
        rows = zip(self.intervals_ms.tolist(), self.counts.tolist(), self.tails, strict=True)
        return "".join(f"{ms},{_MOTION_ROW},{','.join(map(str, row))},{tail}\n" for ms, row, tail in rows)


def _fields(line: Line) -> list[str]:
    """Blanks separate the fields only in a line that has no other separator."""
    if _PLAIN.fullmatch(text := line[1].strip()):  # the usual row, and there are a thousand a second
        return text.split(",")
    cells = cells_of(line, separator if (separator := separator_of(line[1])) in line[1] else " ")
    while cells and not cells[-1]:
        cells.pop()
    return [_NO_FRACTION.sub("", cell).upper() for cell in cells]


def _is_numeric(text: str) -> bool:
    """Whether most words are numbers, unlike those of a title."""
    words = re.findall(r"[-+.\w]+", text)
    return 2 * sum(bool(_NUMERIC.match(word)) for word in words) > len(words)


def _row(line: int, fields: list[str]) -> tuple[list[int], str]:
    if fields[1:2] == [_COMMAND_ROW]:
        raise InputError(f"line {line} is a board command (type 3); only motion rows (type 2) can be played")
    if len(fields) != FIELDS:
        raise InputError(f"line {line} has {len(fields)} fields where a HOAP-2 row has {FIELDS}")
    words, tail = fields[: 2 + MOTORS], ",".join(fields[2 + MOTORS :])
    if not all(map(_WHOLE.fullmatch, words)):
        wrong = next(word for word in words if not _WHOLE.fullmatch(word))
        raise InputError(f"line {line}: {wrong[:40]!r} is not a whole 16-bit number")
    interval, kind, *counts = map(int, words)
    if interval < 1 or kind != int(_MOTION_ROW) or not _TAIL.fullmatch(tail):
        raise InputError(f"line {line} must begin with an interval from 1 ms and 2, and end as {_USUAL_TAIL}")
    return [interval, *counts], tail


def read_vendor_file(path: Path) -> VendorFile:
    """Read a motion file, past any title lines. Raises InputError, naming the file and the line."""
    values, tails, milliseconds = array("l"), list[str](), 0
    with about(path):
        require_file(path, LARGEST_BYTES)
        for line in stream_lines(path):
            if is_blank(line[1]) or not (tails or _is_numeric(line[1])):
                continue
            if milliseconds > LONGEST_S * 1000:
                raise InputError(f"it lasts more than {LONGEST_S:g} s")
            row, tail = _row(line[0], _fields(line))
            values.extend(row)
            tails.append(sys.intern(tail))
            milliseconds += row[0]
        if not tails:
            raise InputError(f"it has no row of {FIELDS} fields, so it is no HOAP-2 motion file")
    table = np.reshape(values, (len(tails), -1))
    return VendorFile(table[:, 0], table[:, 1:], tuple(tails))
