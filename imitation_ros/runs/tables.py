"""CSV tables as people and spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from imitation_ros.errors import InputError

LARGEST_BYTES = 200_000_000
_SEPARATORS = ",;\t|"


def read_table(path: Path, needed: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    """Each row's line number, and its cells by lower-case column name.

    Titles above the header, empty rows and comment lines are passed over. Raises InputError unless there
    is a row, and a column for each of `needed`.
    """
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{path} is larger than the limit of {LARGEST_BYTES // 10**6} MB")
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from error
    words = (re.split(f"[{_SEPARATORS}]", line.lower()) for line in lines)
    start = next(
        (k for k, cells in enumerate(words) if needed[0] in (cell.strip(' "') for cell in cells)), None
    )
    if start is None:
        raise InputError(f"{path} has no header row with a column named {needed[0]}")
    table = csv.reader(
        lines[start:], delimiter=max(_SEPARATORS, key=lines[start].count), skipinitialspace=True
    )
    try:
        header = [cell.strip().lower() for cell in next(table)]
        rows = [(start + table.line_num, [cell.strip() for cell in cells]) for cells in table]
    except csv.Error as error:
        raise InputError(f"{path}, line {start + table.line_num}: {error}") from error
    counts = Counter(filter(None, header))
    if wrong := [name for name in dict.fromkeys([*needed, *counts]) if counts[name] != 1]:
        raise InputError(f"{path} needs exactly one column for each of {', '.join(wrong)}")
    rows = [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("#")]
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(f"{path}, line {line}: more cells than the header has columns")
    if not rows:
        raise InputError(f"{path} has no rows")
    return [
        (line, {name: cell for name, cell in zip_longest(header, cells, fillvalue="") if name})
        for line, cells in rows
    ]


def as_text(cell: str) -> str:
    """`cell`, so written that a spreadsheet does not take it for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
