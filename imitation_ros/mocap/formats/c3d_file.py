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
    """Steps over the analog data by the header's count, since real files often describe it wrongly."""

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


def _positions(reader: _PointReader, size: int) -> Array:
    frames, points = int(reader.last_frame) - int(reader.first_frame) + 1, int(reader.point_used)
    if reader.first_frame == 0 and reader.last_frame == int(reader.header.last_frame) + 1:
        frames -= 1  # the package takes POINT:FRAMES for the last frame, even where frames count from 0
    require_within_limits(frames, points)
    frame_bytes = (4 * points + reader.analog_used) * (4 if reader.point_scale < 0 else 2)
    stored = max(size - (int(reader.header.data_block) - 1) * BLOCK_BYTES, 0) // frame_bytes
    if stored < frames:
        raise InputError(f"the file is cut short: it has {stored} of its {frames} frames")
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
