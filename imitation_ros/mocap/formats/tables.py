"""Marker tables with three columns a marker: TRC, and the CSV of Vicon Nexus in its old and new layout."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import Capture, hide_lost, require_within_limits
from imitation_ros.mocap.formats.numbers import number
from imitation_ros.tables import cells_of, separator_of
from imitation_ros.text import Line, read_lines

LOST = ("", "nan", "na", "n/a", "#n/a", "null")
FRAME_HEADS = ("frame", "field #")
NEXUS_SECTIONS = ("devices", "events", "joints", "model outputs", "segments", "analog", "force plates")


def read_trc(path: Path) -> Capture:
    """The named markers. Columns beyond them hold unlabelled points, and are left out."""
    lines = read_lines(path)
    top = _find(lines, "datarate")
    if top is None:
        raise InputError("it is not a TRC file: it has no DataRate line")
    if len(lines) < top + 5:
        raise InputError("it holds no trajectories: the file is cut short after its header")
    separator = separator_of(lines[top][1])
    keys, values, labels = (cells_of(line, separator) for line in lines[top : top + 3])
    settings = {key.lower(): value for key, value in zip(keys, values, strict=False)}
    rate, frames = (number(settings.get(key, ""), lines[top + 1][0]) for key in ("datarate", "numframes"))
    names = [label for label in labels[2:] if label]
    rows = lines[top + 3 + (not _is_data(lines[top + 3])) :]
    require_within_limits(max(int(frames), len(rows)), len(names))
    if len(rows) < frames:
        raise InputError(f"the file is cut short: it has {len(rows)} of its {frames:g} frames")
    positions = _positions(rows, separator, 2 + 3 * np.arange(len(names)))
    return Capture("TRC", rate, tuple(names), positions, False, usual_up=1, unit=settings.get("units", ""))


def read_nexus(path: Path) -> Capture:
    """The Trajectories section."""
    lines = read_lines(path)
    top = _find(lines, "trajectories")
    if top is None:
        others = [name.title() for name in NEXUS_SECTIONS if _find(lines, name) is not None]
        if others:
            raise InputError(
                f"it holds no trajectories, only {', '.join(others)}; export Trajectories from Nexus"
            )
        raise InputError(
            "it holds no trajectories: a CSV needs the Trajectories section of a Vicon Nexus export"
        )
    heads = (at for at in range(top + 3, len(lines) - 2) if _title(lines[at]) in FRAME_HEADS)
    head = next(heads, None)
    if head is None:
        raise InputError("it holds no trajectories: it is cut short, or has no row that begins with Frame")
    separator = separator_of(lines[head][1])
    rate, labels, axes, units = (cells_of(line, separator) for line in lines[head - 2 : head + 2])
    axes = [axis.lower() for axis in axes]
    columns = [at for at, label in enumerate(labels) if label and axes[at : at + 3] == ["x", "y", "z"]]
    if not columns:
        raise InputError(
            f"it holds no trajectories: in line {lines[head][0]}, no X, Y, Z has a name above it"
        )
    first = head + 1 + (not _is_data(lines[head + 1]))
    last = next((at for at in range(first, len(lines)) if _title(lines[at]) in NEXUS_SECTIONS), len(lines))
    positions = _positions(lines[first:last], separator, np.array(columns))
    names = tuple(labels[at] for at in columns)
    unit = "".join(units[columns[0] :][:1]) if first > head + 1 else ""
    return Capture("Nexus CSV", number(rate[0], lines[head - 2][0]), names, positions, False, 2, unit)


def _title(line: Line) -> str:
    """The first cell, in lower case, whatever the separator."""
    return line[1][:40].replace("\t", ",").replace(";", ",").partition(",")[0].strip(' "').lower()


def _find(lines: list[Line], title: str) -> int | None:
    return next((at for at, line in enumerate(lines) if _title(line) == title), None)


def _is_data(line: Line) -> bool:
    return _title(line)[:1].isdecimal()


def _positions(rows: list[Line], separator: str, x_columns: Array) -> Array:
    """(frames, markers, 3). A frame that the table skips is there, with every marker hidden."""
    require_within_limits(len(rows), len(x_columns))
    columns = (x_columns[:, None] + np.arange(3)).ravel().tolist()
    table = np.empty((len(rows), 1 + len(columns)))
    for values, row in zip(table, _values(rows, separator, columns), strict=True):
        values[:] = row
    steps = np.diff(table[:, 0])
    for at in np.flatnonzero(steps <= 0)[:1]:
        raise InputError(f"line {rows[at + 1][0]}: frame {table[at + 1, 0]:g} follows frame {table[at, 0]:g}")
    frames = np.rint((table[:, 0] - table[0, 0]) / (steps.min() if len(steps) else 1))
    require_within_limits(int(frames[-1]) + 1, len(x_columns))
    positions = np.full((int(frames[-1]) + 1, len(x_columns), 3), np.nan)
    positions[frames.astype(int)] = table[:, 1:].reshape(len(rows), -1, 3)
    return hide_lost(positions)


def _values(rows: list[Line], separator: str, columns: list[int]) -> Iterator[list[float]]:
    """Each row's frame number, then its `columns`. Writers may leave out the empty cells that end a row."""
    width, were_full = columns[-1] + 1, len(rows) > 1
    for row in rows:
        cells = cells_of(row, separator)
        if len(cells) < width and were_full and row is rows[-1]:
            raise InputError(f"the file is cut short in line {row[0]}")
        were_full &= len(cells) >= width
        cells += [""] * (width - len(cells))
        yield [number(cells[0], row[0]), *(_coordinate(cells[at], row[0]) for at in columns)]


def _coordinate(cell: str, line: int) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan if cell.lower() in LOST else number(cell, line)
