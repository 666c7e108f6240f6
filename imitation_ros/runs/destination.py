"""Where a new run may go. Nothing is replaced unasked, and even then nothing but the files of our own run."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.outputs import Inputs, is_among, writing_to
from imitation_ros.runs.layout import FORMAT, MANIFEST, TRIALS, written_files

_STAGING = ".new_run"  # left behind, it marks a folder in which we were killed while making a run
_OF_A_MOUNT_POINT = "lost+found"


def holds_run(path: Path) -> bool:
    """Whether `path` has a manifest that is ours, and of a format whose files we know."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        manifest = json.loads((path / MANIFEST).read_bytes())
        return manifest["format"] == FORMAT and "clip" in manifest["settings"] and "versions" in manifest
    return False


def require_free(path: Path, overwrite: bool, inputs: Inputs = ()) -> None:
    """Raise InputError unless a new run that reads the files and run folders `inputs` may go to `path`."""
    inputs = list(inputs)
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise InputError(f"{path} cannot be a run folder: a file is in the way")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"cannot write {path}: {nearest} is read-only")
    for ours in (path, *written_files(path)):
        if is_among(ours, inputs):
            raise InputError(f"{ours} is an input of this run, and would be replaced; choose another --out")
    if holds_run(path):
        if not overwrite:
            raise InputError(
                f"{path} already holds a run; add --resume or --overwrite, or choose another --out"
            )
    elif path.exists() and not (path / _STAGING).is_dir():
        for entry in path.iterdir():
            if entry.name != _OF_A_MOUNT_POINT and not is_among(entry, inputs):
                raise InputError(
                    f"{path} is not a run folder, and holds {entry.name}; choose a new or empty one as --out"
                )


@contextmanager
def staging(path: Path) -> Iterator[Path]:
    """A folder to make a run in. Once that is complete, its files take the place of the run in `path`.

    The folder `path` itself stays, since it may hold the user's files, or be a mount point or the working
    directory. The old manifest goes first and the new one comes last, so two runs never pass for one.
    """
    draft = path / _STAGING
    with writing_to(path):
        (draft / TRIALS).mkdir(parents=True, exist_ok=True)
        try:
            yield draft
        except BaseException:
            shutil.rmtree(draft, ignore_errors=True)
            raise
        for old in written_files(path):
            old.unlink()
            if old.parent != path:
                with suppress(OSError):  # unless the user has put something there
                    old.parent.rmdir()
        (path / TRIALS).mkdir(exist_ok=True)
        for new in reversed(written_files(draft)):
            (place := path / new.relative_to(draft)).parent.mkdir(exist_ok=True)
            new.replace(place)
        shutil.rmtree(draft)


def claim_beside(stem: Path) -> Path:
    """Make and return the first of the folders `stem`, `stem-2`, `stem-3`... that does not exist."""
    with writing_to(stem):
        stem.parent.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = stem.with_name(f"{stem.name}-{number}") if number > 1 else stem
            with suppress(FileExistsError):
                path.mkdir()
                break
    return path
