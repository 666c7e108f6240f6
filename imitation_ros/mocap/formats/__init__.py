"""Readers of capture files. Each gives a `Capture`, or raises InputError with the cause."""

from pathlib import Path

from imitation_ros.errors import InputError, unknown_name
from imitation_ros.mocap.capture import MAX_BYTES, Capture
from imitation_ros.mocap.formats.acclaim import read_amc
from imitation_ros.mocap.formats.bvh import read_bvh
from imitation_ros.mocap.formats.c3d_file import read_c3d
from imitation_ros.mocap.formats.numpy_files import HOW_TO_CONVERT, read_npy, read_npz
from imitation_ros.mocap.formats.tables import read_export, read_trc
from imitation_ros.text import require_file

READERS = {".bvh": read_bvh, ".c3d": read_c3d, ".csv": read_export, ".tsv": read_export, ".trc": read_trc}
_ARRAYS = {".npy": read_npy, ".npz": read_npz}
SUFFIXES = sorted([".amc", *READERS, *_ARRAYS])
PICKLES = (".pt", ".pth", ".pkl", ".pickle")


def read_capture(path: Path, asf: str = "", rate: float = 0.0) -> Capture:
    """The points in a file, whose format is told by its suffix. `rate` serves those that may state none."""
    require_file(path, MAX_BYTES)
    suffix = path.suffix.lower()
    if suffix == ".amc":
        return read_amc(path, asf, rate)
    if suffix == ".asf":
        raise InputError("an ASF file holds a skeleton and no motion; give the AMC file")
    if suffix in PICKLES:
        raise InputError(HOW_TO_CONVERT)
    if suffix not in SUFFIXES:
        raise unknown_name("kind of file", path.suffix, SUFFIXES)
    if asf or (rate and suffix in READERS):
        raise InputError(
            "--asf is for AMC files, and --rate for those and NumPy files; this one needs neither"
        )
    return _ARRAYS[suffix](path, rate) if suffix in _ARRAYS else READERS[suffix](path)
