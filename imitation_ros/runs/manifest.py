"""`run.json`, which lists the files that a run has written. Only those may ever be removed."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from imitation_ros.errors import InputError
from imitation_ros.outputs import writing_to
from imitation_ros.runs import layout
from imitation_ros.runs.storage import read_json, write_json
from imitation_ros.schema import Schema


class Manifest(Schema):
    """The content of `run.json`. Format 1 ends with `versions`.

    Attributes:
        settings: The options that made the run.
        sources: A hash of the files that it was made from.
        exports: The hashes of the exports that a batch has made of it.
        link: What identifies the physical robot that it was made on.
    """

    model_config = ConfigDict(extra="allow", frozen=False)
    newest_format = layout.FORMAT

    format: int
    settings: dict[str, Any]
    versions: dict[str, str]
    sources: str = ""
    files: list[str] | None = None
    exports: list[str] = Field(default=[])
    link: dict[str, str] = Field(default={})

    def write(self, folder: Path) -> None:
        """Store it in a run folder."""
        write_json(folder / layout.MANIFEST, self.model_dump(exclude_defaults=True))


def read_manifest(path: Path) -> Manifest | None:
    """The manifest in the file `path`, if it is ours and of a format whose files we know."""
    with suppress(InputError):
        if "clip" in (manifest := Manifest.parse(read_json(path))).settings:
            return manifest
    return None


def holds_run(folder: Path) -> bool:
    """Whether `folder` has a manifest that `read_manifest` knows."""
    return read_manifest(folder / layout.MANIFEST) is not None


@contextmanager
def editing(folder: Path) -> Iterator[Manifest]:
    """The manifest as it is on disk, stored again if it is changed. It is locked meanwhile."""
    with writing_to(path := folder / layout.MANIFEST):
        (folder / layout.TRIALS).mkdir(exist_ok=True)
        handle = os.open(folder / layout.TRIALS, os.O_RDONLY)  # the run's folder itself is the coach's lock
        try:
            fcntl.flock(handle, fcntl.LOCK_EX)
            before = Manifest.parse(read_json(path))
            yield (manifest := before.model_copy(deep=True))
            if manifest.model_dump() != before.model_dump():
                manifest.write(folder)
        finally:
            os.close(handle)


def enter(folder: Path, *files: Path) -> None:
    """List `files` as the run's own. Call this before writing them, so that a kill leaves none unlisted."""
    with editing(folder) as manifest:
        if manifest.files is not None:
            names = (path.relative_to(folder).as_posix() for path in files)
            manifest.files = sorted({*manifest.files, *names})


def listed_files(folder: Path, manifest: Manifest | None) -> list[Path]:
    """The files in `folder` that `manifest` lists, with the manifest's own first."""
    if manifest is None:
        return []
    settings = manifest.settings
    if manifest.files is None:  # format 1 has no list, so its settings must tell what it wrote
        bags = layout.recordings(folder) if settings.get("record") else []
        return layout.reserved_files(folder, {"params": settings.get("params")}) + bags
    # Only names that we could have written, so that an edited list cannot reach other files.
    options = [*layout.COPIES, *layout.EARLIER_TRIALS, "rehearsed"]
    possible = layout.reserved_files(folder, dict.fromkeys(options, True))
    possible += [*folder.glob(layout.ANIMATION), *layout.recordings(folder)]
    return [path for path in possible if path.relative_to(folder).as_posix() in manifest.files]


def run_files(folder: Path) -> list[Path]:
    """The files that the run in `folder` has written, the manifest first. Empty if it holds no run."""
    return listed_files(folder, read_manifest(folder / layout.MANIFEST))


def stored_files(folder: Path) -> list[Path]:
    """`run_files`, less the report and the animation, which can be made again."""
    return [path for path in run_files(folder) if path.name not in (layout.REPORT, layout.ANIMATION)]
