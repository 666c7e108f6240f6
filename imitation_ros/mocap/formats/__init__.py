"""One reader for each container. Each gives a `Capture`, or raises InputError with the cause.

Text is UTF-8. Line ends, letter case, blank rows, a title line and decimal commas make no difference.
`capture` has the limits on a file's size.
"""

import math
from dataclasses import replace
from pathlib import Path

from imitation_ros.errors import InputError, unknown_name
from imitation_ros.mocap.capture import MAX_BYTES, Capture
from imitation_ros.mocap.formats.acclaim import read_amc
from imitation_ros.mocap.formats.bvh import read_bvh
from imitation_ros.mocap.formats.c3d_file import read_c3d
from imitation_ros.mocap.formats.numpy_files import HOW_TO_CONVERT, read_numpy
from imitation_ros.mocap.formats.rows import SAME_RATE
from imitation_ros.mocap.formats.tables import read_text_table
from imitation_ros.text import require_file

_READERS = {
    ".bvh": read_bvh,
    ".c3d": read_c3d,
    ".csv": read_text_table,
    ".tsv": read_text_table,
    ".trc": read_text_table,
}
_NUMPY = (".npy", ".npz")
VIDEOS = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".webm")
SUFFIXES = [*sorted([".amc", *_READERS, *_NUMPY]), *VIDEOS]
PICKLES = (".pt", ".pth", ".pkl", ".pickle")


def is_video(path: str | Path) -> bool:
    """Whether a clip is a video, which `read_capture` does not read."""
    return Path(path).suffix.lower() in VIDEOS


def read_capture(path: Path, asf: str = "", rate: float = 0.0) -> Capture:
    """The points in a file. Its suffix tells the container, and its content the layout.

    `rate` serves a file that states none, and overrides a NumPy file's. Without either, the capture's is 0.
    """
    require_file(path, MAX_BYTES)
    suffix = path.suffix.lower()
    if suffix == ".amc":
        return read_amc(path, asf, rate)
    if suffix == ".asf":
        raise InputError("an ASF file holds a skeleton and no motion; give the AMC file")
    if suffix in PICKLES:
        raise InputError(HOW_TO_CONVERT)
    if suffix in VIDEOS:
        raise InputError("it is a video, which has no markers")
    if suffix not in SUFFIXES:
        raise unknown_name("kind of file", path.suffix, SUFFIXES)
    if asf:
        raise InputError("--asf is for AMC files; this one does not need it")
    if suffix in _NUMPY:
        return read_numpy(path, rate)
    capture = _READERS[suffix](path)
    if rate and capture.rate and not math.isclose(rate, capture.rate, rel_tol=SAME_RATE):
        raise InputError(f"it states {capture.rate:g} frames a second, not {rate:g}; leave out --rate")
    return replace(capture, rate=capture.rate or rate)
