"""Tables of markers in text: TRC, and the exports of Nexus, Motive and Qualisys.

The header tells the layout, whichever suffix the file has. Motive's bones must be in global coordinates. A
TRC file whose Time column contradicts its header is refused. A Nexus file states no frame count, so one that
was cut between two rows reads as a shorter clip.
"""

from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import Capture, require_frames, require_within_limits
from imitation_ros.mocap.formats.plain_table import read_plain_table
from imitation_ros.mocap.formats.rows import LOST, number, read_rows
from imitation_ros.tables import cells_of, separator_of
from imitation_ros.text import Line, read_lines

FRAME_HEADS = ("frame", "field #")
NEXUS_SECTIONS = ("devices", "events", "joints", "model outputs", "segments", "analog", "force plates")
_MOTIVE_KINDS = ("marker", "bone marker", "bone")
_MOTIVE_UNITS = {"meters": "m", "centimeters": "cm", "millimeters": "mm"}
_ROWS_COUNTED = 200


def read_text_table(path: Path) -> Capture:
    """A TRC, CSV or TSV file. Its header tells which program wrote it, or that it is a plain table."""
    lines = read_lines(path)
    tops = {_title(line): at for at, line in reversed(list(enumerate(lines)))}
    layouts = {"datarate": _trc, "format version": _motive, "marker_names": _qualisys, "trajectories": _nexus}
    for title, layout in layouts.items():
        if title in tops:
            return layout(lines, tops[title])
    if others := [name.title() for name in NEXUS_SECTIONS if name in tops]:
        raise InputError(
            f"it holds no trajectories, only {', '.join(others)}; export Trajectories from Nexus"
        )
    if capture := read_plain_table(lines):
        return capture
    raise InputError(
        "it holds no trajectories: a table needs columns such as left_knee_x, left_knee_y and left_knee_z, "
        "or a TRC file's DataRate line, or the header of a 3D export "
        "from Vicon Nexus, OptiTrack Motive or Qualisys Track Manager"
    )


def _title(line: Line) -> str:
    """The first cell, in lower case, whatever the separator."""
    return line[1][:40].replace("\t", ",").replace(";", ",").partition(",")[0].strip(' "').lower()


def _first_row(lines: list[Line], at: int) -> int:
    """`at`, or the next line if that one holds further column titles and no frame number."""
    return at + (not _title(lines[at])[:1].isdecimal())


def _frame_heading(lines: list[Line], among: range) -> int:
    """The index of the first line `among` these that begins with Frame."""
    for at in among:
        if _title(lines[at]) in FRAME_HEADS:
            return at
    raise InputError("it holds no trajectories: it is cut short, or has no row that begins with Frame")


def _begins_xyz(axes: list[str], at: int) -> bool:
    return [axis.lower() for axis in axes[at : at + 3]] == ["x", "y", "z"]


def _trc(lines: list[Line], top: int) -> Capture:
    """The named markers. Columns beyond them hold unlabelled points, and are left out."""
    if len(lines) < top + 5:
        raise InputError("it holds no trajectories: the file is cut short after its header")
    separator = separator_of(lines[top][1])
    keys, values, labels = (cells_of(line, separator) for line in lines[top : top + 3])
    settings = {key.lower(): value for key, value in zip(keys, values, strict=False)}
    rate, frames = (number(settings.get(key, ""), lines[top + 1][0]) for key in ("datarate", "numframes"))
    names = [label for label in labels[2:] if label]
    rows = lines[_first_row(lines, top + 3) :]
    require_within_limits(max(int(frames), len(rows)), len(names))
    require_frames(len(rows), frames)
    positions, rate = read_rows(rows, separator, range(2, 2 + 3 * len(names), 3), rate, leading=2)
    return Capture("TRC", rate, tuple(names), positions, False, usual_up=1, unit=settings.get("units", ""))


def _nexus(lines: list[Line], top: int) -> Capture:
    """The Trajectories section, in the old or the new layout."""
    head = _frame_heading(lines, range(top + 3, len(lines) - 2))
    separator = separator_of(lines[head][1])
    rate, labels, axes, units = (cells_of(line, separator) for line in lines[head - 2 : head + 2])
    columns = [at for at, label in enumerate(labels) if label and _begins_xyz(axes, at)]
    if not columns:
        raise InputError(
            f"it holds no trajectories: in line {lines[head][0]}, no X, Y, Z has a name above it"
        )
    first = _first_row(lines, head + 1)
    last = next((at for at in range(first, len(lines)) if _title(lines[at]) in NEXUS_SECTIONS), len(lines))
    stated = number(rate[0], lines[head - 2][0])
    positions, per_second = read_rows(lines[first:last], separator, columns, stated, leading=1)
    names = tuple(labels[at] for at in columns)
    unit = "".join(units[columns[0] :][:1]) if first > head + 1 else ""
    return Capture("Nexus CSV", per_second, names, positions, False, 2, unit)


def _motive(lines: list[Line], top: int) -> Capture:
    """Measured markers are preferred to those that Motive has solved for, and both to its bones."""
    separator = separator_of(lines[top][1])
    cells = cells_of(lines[top], separator)
    settings = {key.lower(): value for key, value in zip(cells[::2], cells[1::2], strict=False)}
    head = _frame_heading(lines, range(top + 4, len(lines)))
    kinds, labels, *_, quantities, axes = (cells_of(line, separator) for line in lines[top + 1 : head + 1])
    found: dict[str, dict[str, int]] = {kind: {} for kind in _MOTIVE_KINDS}
    for at, (kind, label, quantity) in enumerate(zip(kinds, labels, quantities, strict=False)):
        if kind.lower() in found and quantity.lower() == "position" and _begins_xyz(axes, at):
            found[kind.lower()].setdefault(label, at)
    columns = found["bone marker"] | found["marker"]
    if not any(":" in label for label in columns) and settings.get("coordinate space", "").lower() != "local":
        columns = found["bone"] or columns
    if not columns:
        raise InputError(
            "it holds no trajectories; export Markers from Motive, or Bones in global coordinates"
        )
    rate = number(settings.get("export frame rate", settings.get("capture frame rate", "0")), lines[top][0])
    positions, rate = read_rows(lines[head + 1 :], separator, [*columns.values()], rate, leading=2)
    unit = _MOTIVE_UNITS.get(settings.get("length units", "").lower(), "")
    return Capture("Motive CSV", rate, tuple(columns), positions, False, 1, unit)


def _is_coordinate(cell: str) -> bool:
    return cell in LOST or cell[0] in "-.0123456789"


def _qualisys(lines: list[Line], top: int) -> Capture:
    """A row may begin with its frame and time, and the columns may have a row of titles."""
    separator = separator_of(lines[top][1])
    names = [name for name in cells_of(lines[top], separator)[1:] if name]
    settings = {_title(line): line for line in lines[:top]}
    rate, frames = (
        number([*cells_of(settings[key], separator), ""][1], settings[key][0]) if key in settings else 0
        for key in ("frequency", "no_of_frames")
    )
    first = next((at for at in range(top + 1, len(lines)) if _is_coordinate(_title(lines[at]))), len(lines))
    rows, titles = lines[first:], [title.lower() for title in cells_of(lines[first - 1], separator)]
    require_frames(len(rows), max(frames, 1))
    columns = [at for at, title in enumerate(titles) if title.endswith(" x")]
    leading = 2 * (titles[0] == "frame")
    if len(columns) != len(names):
        widest = max(len(cells_of((line, text.rstrip()), separator)) for line, text in rows[:_ROWS_COUNTED])
        leading = leading or 2 * (widest % 3 == 2)
        columns = [leading + 3 * at for at in range(len(names))]
    positions, rate = read_rows(rows, separator, columns, rate, leading)
    return Capture("Qualisys TSV", rate, tuple(names), positions, False, 2, "mm")
