"""Tables as people and spreadsheets save them. Every table that we read is split into cells here.

Every row below the header is data, even one that begins with `#`.
"""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.text import Line, is_blank, require_file, stream_lines

LARGEST_BYTES = 200_000_000
_SEPARATORS = "\t;,|"
Row = tuple[int, list[str]]  # the number of its first line, and its cells


def separator_of(text: str, separators: str = _SEPARATORS) -> str:
    """The one of `separators` that a line has most of."""
    return max(separators, key=text.count)


def split_rows(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    """The rows that are not empty. A quoted cell may span lines. Raises InputError."""
    numbers: list[int] = []  # of the lines of the row being read, and 0 for the end of the file

    def texts() -> Iterator[str]:
        for number, text in chain(lines, [(0, "")]):
            numbers.append(number)
            yield text and f"{text}\n"  # a quoted cell keeps its line breaks

    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True):
            if cells and not numbers[-1]:
                raise InputError(f"line {numbers[0]}: a quotation mark is never closed")
            if any(cells := [cell.strip() for cell in cells]):
                yield numbers[0], cells
            numbers.clear()
    except csv.Error as error:
        raise InputError(f"line {numbers[0]}: {error}") from None


def cells_of(line: Line, separator: str) -> list[str]:
    """The cells of a single line. Raises InputError."""
    return next(split_rows([line], separator), (0, [""]))[1]


def is_header(line: Line, column: str) -> bool:
    """Whether a line has a cell that is `column`, in any letter case."""
    text = line[1].lower()
    return column in text and column in (cell.strip(' "') for cell in text.split(separator_of(text)))


def read_table(path: Path, needed: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number, and its cells by lower-case column name, as the file is read.

    Titles above the header and empty rows are passed over. Raises InputError unless there is a row, and a
    column for each of `needed`.
    """
    require_file(path, LARGEST_BYTES)
    lines = stream_lines(path)
    if not (top := next((line for line in lines if is_header(line, needed[0])), None)):
        raise InputError(f"it has no header row with a column named {needed[0]}")
    rows = split_rows(chain([top], lines), separator_of(top[1]))
    header = [cell.lower() for cell in next(rows)[1]]
    counts, empty = Counter(filter(None, header)), True
    if wrong := [name for name in dict.fromkeys([*needed, *counts]) if counts[name] != 1]:
        raise InputError(f"it needs exactly one column for each of {', '.join(wrong)}")
    for line, cells in rows:
        if is_blank(text := "".join(cells)):
            continue
        if "\ufffd" in text:
            raise InputError(f"line {line} is not UTF-8 text; save the file as CSV UTF-8")
        named = {name: cell for name, cell in zip_longest(header, cells, fillvalue="") if name}
        if any(cells[len(header) :]):
            raise InputError(f"line {line} has more cells than the header has columns")
        empty = False
        yield line, named
    if empty:
        raise InputError("it has no rows")


def as_text(cell: str) -> str:
    """`cell`, so written that a spreadsheet does not take it for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
