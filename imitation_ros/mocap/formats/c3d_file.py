"""C3D, through the `c3d` package: integer or float, from Intel, DEC or MIPS processors."""

import itertools
import struct
import warnings
from pathlib import Path

import c3d
import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import Capture, hide_lost, require_within_limits

MAGIC = b"\x50"  # the second byte of every C3D file
BLOCK_BYTES = 512
WORD = 65_536  # one more than the header can count
SHORT_LABEL = 4  # characters to which old writers cut a label
# The package has no exception of its own: a damaged file raises whatever the line that trips on it raises.
DAMAGE = (
    struct.error,
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    NameError,
    TypeError,
    ValueError,
)


class _PointReader(c3d.Reader):
    """Steps over the analog data by the header's count, since real files often describe it wrongly.

    It reads as many `frames` as it is told: the package's own count fails on long and on odd headers.
    """

    frames = 0

    @property
    def first_frame(self) -> int:
        return 1

    @property
    def last_frame(self) -> int:
        return self.frames

    def _check_metadata(self) -> None:
        if self.header.point_count != self.point_used:
            raise ValueError("the header and POINT:USED disagree")

    @property
    def analog_used(self) -> int:
        return int(self.header.analog_count)

    @property
    def analog_per_frame(self) -> int:
        return 1

    def get_analog_transform(self) -> tuple[float, float]:
        return 1.0, 0.0


def read_c3d(path: Path) -> Capture:
    """Every point of the file, computed ones included."""
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if file.read(2)[1:] != MAGIC:
            raise InputError("it is not a C3D file: its header lacks the format's mark")
        try:
            reader = _PointReader(file)
            positions = _positions(reader, path.stat().st_size)
            names = _labels(reader, positions.shape[1])
            unit = "".join(_strings(reader, "POINT:UNITS"))
            return Capture("C3D", float(reader.point_rate), names, positions, False, usual_up=2, unit=unit)
        except DAMAGE as error:
            if not file.read(1):
                raise InputError("the file is cut short in its header or parameters") from None
            raise InputError(f"its C3D parameters are malformed ({error}); export it again") from None


def _words(reader: _PointReader, name: str) -> int | None:
    """A count of frames: a float, a 16-bit word, or two of those with the low one first."""
    if (parameter := reader.get(name)) is None or len(parameter.bytes) < 2:
        return None
    if parameter.bytes_per_element == 4:
        return int(parameter.float_value)
    words = np.frombuffer(parameter.bytes[:4], reader._dtypes.uint16)
    return sum(int(word) * WORD**place for place, word in enumerate(words))


def _frame_count(reader: _PointReader, size: int) -> int:
    """A file states it in up to four places, which often disagree. The one that its length bears out wins."""
    start, end = (_words(reader, f"TRIAL:ACTUAL_{name}_FIELD") for name in ("START", "END"))
    first, last = int(reader.header.first_frame), int(reader.header.last_frame)
    stated = [(last - first + 1) % WORD, end and end - (1 if start is None else start) + 1]
    counts = [
        n
        for n in (*stated, _words(reader, "POINT:LONG_FRAMES"), _words(reader, "POINT:FRAMES"))
        if n and n > 0
    ]
    frame_bytes = (4 * int(reader.point_used) + reader.analog_used) * (4 if reader.point_scale < 0 else 2)
    data_bytes = max(size - (int(reader.header.data_block) - 1) * BLOCK_BYTES, 0)
    stored = data_bytes // max(frame_bytes, 1)
    wrapped = [count + (stored - count) // WORD * WORD for count in counts if count <= stored]
    for count in (*counts, *wrapped):
        if 0 <= data_bytes - count * frame_bytes <= BLOCK_BYTES:  # the last block is padded
            return count
    if max(counts, default=0) > stored:
        require_within_limits(max(counts), int(reader.point_used))
        raise InputError(f"the file is cut short: it has {stored} of its {max(counts)} frames")
    return stored if last == WORD - 1 and max(counts, default=0) < WORD else max(counts, default=0)


def _positions(reader: _PointReader, size: int) -> Array:
    reader.frames = frames = _frame_count(reader, size)
    require_within_limits(frames, points := int(reader.point_used))
    samples = np.full((frames, points, 4), np.nan, np.float32)
    for sample, (_, values, _) in zip(samples, reader.read_frames(copy=False), strict=False):
        sample[:] = values[:, :4]
    samples[samples[..., 3] < 0] = np.nan
    return hide_lost(samples[..., :3])


def _strings(reader: _PointReader, name: str) -> list[str]:
    """A list of text, which continues in NAME2, NAME3 and so on when it is long."""
    parts = (reader.get(f"{name}{part if part > 1 else ''}") for part in itertools.count(1))
    found = itertools.takewhile(lambda parameter: parameter is not None, parts)
    return [str(text).strip(" \0") for parameter in found for text in parameter.string_array]


def _labels(reader: _PointReader, count: int) -> tuple[str, ...]:
    labels, descriptions = (_strings(reader, f"POINT:{name}")[:count] for name in ("LABELS", "DESCRIPTIONS"))
    were_cut = len(set(labels)) < len(labels) and all(len(label) <= SHORT_LABEL for label in labels)
    if were_cut and len(descriptions) == len(labels) and len(set(descriptions)) > len(set(labels)):
        labels = descriptions
    return (*labels, *[""] * (count - len(labels)))
