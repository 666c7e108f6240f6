"""Where a new run may go. Nothing that exists is replaced unasked, and nothing but a run even then."""

from itertools import count
from pathlib import Path

from imitation_ros.errors import InputError

MANIFEST = "run.json"


def require_free(path: Path, overwrite: bool) -> None:
    """Raise InputError unless a new run may be written at `path`."""
    if (path / MANIFEST).is_file():
        if not overwrite:
            raise InputError(
                f"{path} already holds a run; add --resume or --overwrite, or choose another --out"
            )
    elif path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} exists and is not a run folder; choose another --out")
    elif not next(parent for parent in path.absolute().parents if parent.exists()).is_dir():
        raise InputError(f"{path} cannot be made: a file is in the way")


def claim_beside(stem: Path) -> Path:
    """Make and return the first of the folders `stem`, `stem-2`, `stem-3`... that does not exist."""
    for number in count(1):
        path = stem.with_name(f"{stem.name}-{number}") if number > 1 else stem
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            continue
        return path
    raise AssertionError("unreachable")
