"""Readers of capture files. Each gives a `Capture`, or raises InputError with the cause."""

from pathlib import Path

from imitation_ros.errors import InputError, unknown_name
from imitation_ros.mocap.capture import MAX_BYTES, Capture
from imitation_ros.mocap.formats.acclaim import read_amc
from imitation_ros.mocap.formats.bvh import read_bvh
from imitation_ros.mocap.formats.c3d_file import read_c3d
from imitation_ros.mocap.formats.tables import read_nexus, read_trc
from imitation_ros.text import require_file

READERS = {".bvh": read_bvh, ".c3d": read_c3d, ".csv": read_nexus, ".trc": read_trc}


def read_capture(path: Path, asf: str = "", rate: float = 0.0) -> Capture:
    """The points in a file, whose format is told by its suffix. `asf` and `rate` serve AMC files."""
    require_file(path, MAX_BYTES)
    suffix = path.suffix.lower()
    if suffix == ".amc":
        return read_amc(path, asf, rate)
    if suffix == ".asf":
        raise InputError("an ASF file holds a skeleton and no motion; give the AMC file")
    if suffix not in READERS:
        raise unknown_name("kind of file", path.suffix, sorted([".amc", *READERS]))
    if asf or rate:
        raise InputError("--asf and --rate are for AMC files; this format states its own points and rate")
    return READERS[suffix](path)
