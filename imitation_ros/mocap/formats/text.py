"""Lines and numbers of the text formats."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import MAX_BYTES, MAX_COORDINATE

Line = tuple[int, str]  # its number in the file, and its text


def require_file(path: Path) -> None:
    """Raise InputError unless `path` is a file with something in it, and within the size limit."""
    if not path.is_file():
        raise InputError("it is not a file" if path.exists() else "no such file")
    size = path.stat().st_size
    if size == 0:
        raise InputError("the file is empty")
    if size > MAX_BYTES:
        raise InputError(f"it has {size:,} bytes; the limit is {MAX_BYTES:,}")


def read_lines(path: Path) -> list[Line]:
    """The lines that hold more than separators."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("it is not UTF-8 text (UTF-16 or binary?); save it as UTF-8")
    return [(n, line) for n, line in enumerate(text.split("\n"), start=1) if line.strip(' \t,;"\xa0')]


def number(word: str, line: int) -> float:
    """One finite number, with a decimal point or a decimal comma."""
    try:
        value = float(word.replace(",", "."))
    except ValueError:
        value = math.nan
    if not abs(value) < MAX_COORDINATE:
        raise InputError(f"line {line}: {word[:40]!r} is not a usable number")
    return value


def numbers(rows: Sequence[Line], width: int) -> Array:
    """(rows, width) finite numbers from lines of words with blanks between them."""
    table = np.empty((len(rows), width))
    for row, (line, text) in zip(table, rows, strict=True):
        words = text.replace(",", ".").replace(";", " ").split()
        if len(words) != width:
            cause = "the file is cut short: " if line == rows[-1][0] and len(words) < width else ""
            raise InputError(f"{cause}line {line} has {len(words)} values where {width} are expected")
        try:
            row[:] = words
        except ValueError:
            row[:] = np.nan
    for index in np.flatnonzero(~(np.abs(table) < MAX_COORDINATE).all(axis=1)).tolist():
        line, text = rows[index]
        table[index] = [number(word, line) for word in text.replace(";", " ").split()]
    return table
