"""The numbers of the text formats."""

import math
from collections.abc import Sequence

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import MAX_COORDINATE
from imitation_ros.text import Line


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
