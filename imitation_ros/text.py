"""Reading a user's text file, and printing. Messages name the cause, and `about` adds the file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from imitation_ros.errors import InputError

LONGEST_LINE = 1_000_000  # characters
Line = tuple[int, str]  # its number in the file, and its text


@contextmanager
def about(source: str | Path) -> Iterator[None]:
    """Begin the message of any InputError with its `source`."""
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"{source}: {error}") from None


def require_file(path: Path, most_bytes: int) -> None:
    """Raise InputError unless `path` is a file with something in it, and within the size limit."""
    if not path.is_file():
        raise InputError("it is not a file" if path.exists() else "no such file")
    size = path.stat().st_size
    if size == 0:
        raise InputError("the file is empty")
    if size > most_bytes:
        raise InputError(f"it has {size:,} bytes; the limit is {most_bytes:,}")


def open_text(path: Path) -> TextIO:
    """The file as UTF-8. Other bytes become U+FFFD, since capture software writes its units in any code."""
    return path.open(encoding="utf-8-sig", errors="replace")


def stream_lines(path: Path) -> Iterator[Line]:
    """Every line in turn, without its end. Raises InputError."""
    with open_text(path) as file:
        for number, text in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), start=1):
            if "\0" in text:
                raise InputError("it is not UTF-8 text (UTF-16 or binary?); save it as UTF-8")
            if len(text) > LONGEST_LINE:
                raise InputError(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters")
            yield number, text.removesuffix("\n")


def is_blank(text: str) -> bool:
    """Whether a line holds nothing but separators."""
    return not text.strip(' \t,;|"\xa0')


def read_lines(path: Path) -> list[Line]:
    """The lines that are not blank. Raises InputError."""
    return [line for line in stream_lines(path) if not is_blank(line[1])]


def aligned(rows: Sequence[tuple[str, str]]) -> str:
    """(heading, text) rows in two columns. A heading that repeats is given once."""
    above = ["", *(title for title, _ in rows)]
    return "\n".join(
        f"{title * (title != last):<17}{text}" for (title, text), last in zip(rows, above, strict=False)
    )
