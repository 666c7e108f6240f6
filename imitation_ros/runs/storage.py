"""Arrays and JSON documents on disk. Each is written whole or not at all, and read back safely."""

import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.outputs import replacing


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """Store named numbers as `.npz`."""
    numbers: dict[str, Any] = {name: np.asarray(values, dtype=float) for name, values in arrays.items()}
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, **numbers)


def read_arrays(path: Path) -> dict[str, Array]:
    """The inverse of `write_arrays`. Raises InputError."""
    try:
        with np.load(path, allow_pickle=False) as stored:
            return dict(stored)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is missing or damaged") from error


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value


def write_json(path: Path, document: Mapping[str, Any]) -> None:
    """Store strict JSON: NaN becomes null."""
    with replacing(path) as partial:
        partial.write_text(json.dumps(_plain(dict(document)), indent=2) + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    """The inverse of `write_json`. Raises InputError."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} is missing or damaged") from error
