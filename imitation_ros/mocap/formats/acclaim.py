"""Acclaim ASF (a skeleton) and AMC (its motion), as the CMU and HDM05 databases publish them."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import MAX_BYTES, MAX_NESTING, Capture, require_within_limits
from imitation_ros.mocap.formats.numbers import number, numbers
from imitation_ros.mocap.rotations import about_axis, rotate
from imitation_ros.text import Line, read_lines, require_file

DEFAULT_RATE = 120.0  # Hz
_CMU_UNIT = "1/0.45 inch"
FREEDOMS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")


@dataclass
class _Bone:
    direction: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    length: float = 0.0
    axis: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    axis_order: str = "xyz"
    freedoms: list[str] = field(default_factory=list)
    children: list[str] = field(default_factory=list)


def read_amc(path: Path, asf: str = "", rate: float = 0.0) -> Capture:
    """The far end of every bone, under the bone's name.

    Args:
        path: The AMC file.
        asf: Its skeleton. By default, the ASF file beside it whose name begins the AMC file's.
        rate: Frames a second, or 0 for `DEFAULT_RATE`.
    """
    skeleton = Path(asf) if asf else _skeleton_beside(path)
    try:
        require_file(skeleton, MAX_BYTES)
        bones, radians_per_unit = _read_asf(skeleton)
    except InputError as error:
        raise InputError(f"its skeleton {skeleton}: {error}") from None
    frames, values, motion_unit = _read_motion(read_lines(path), bones)

    ends = {}
    pending = [("root", np.zeros((frames, 3)), np.eye(3), 0)]
    while pending:
        name, start, parent_to_world, depth = pending.pop()
        if name in ends or depth > MAX_NESTING:
            raise InputError(f"its skeleton has a loop at {name!r}, or nests deeper than {MAX_NESTING}")
        bone = bones[name]
        axes = _euler(bone.axis_order, np.array(bone.axis) * radians_per_unit)
        moved = dict(zip(bone.freedoms, values.get(name, np.empty((0, 0))).T, strict=True))
        order = "".join(freedom[1] for freedom in bone.freedoms if freedom[0] == "r")
        angles = np.array([moved.get("r" + axis, np.zeros(frames)) for axis in "xyz"])
        bone_to_world = (
            parent_to_world @ axes @ _euler(order, angles * (motion_unit or radians_per_unit)) @ axes.T
        )
        shift = np.stack([moved.get("t" + axis, np.zeros(frames)) for axis in "xyz"], axis=-1)
        along = rotate(bone_to_world, np.array(bone.direction) * bone.length)
        ends[name] = start + rotate(parent_to_world, shift) + along
        pending += [(child, ends[name], bone_to_world, depth + 1) for child in bone.children]
    positions = np.stack(list(ends.values()), axis=1)
    above = {child: list(ends).index(name) for name in ends for child in bones[name].children}
    parents = tuple(above.get(name, -1) for name in ends)
    return Capture("ASF/AMC", rate or DEFAULT_RATE, tuple(ends), positions, True, 1, _CMU_UNIT, parents)


def _euler(order: str, angles: Array) -> Array:
    """Rotations about fixed axes, taken in `order`, by the angles (3, ...) about x, y and z."""
    rotation = np.eye(3)
    for axis in map("xyz".index, order):
        rotation = about_axis(axis, angles[axis]) @ rotation
    return rotation


def skeletons_beside(path: Path) -> list[Path]:
    """The ASF files in the folder of `path` whose names begin its own."""
    stem = path.stem.lower()
    beside = [other for other in sorted(path.parent.iterdir()) if other.suffix.lower() == ".asf"]
    return [other for other in beside if f"{stem}_".startswith(f"{other.stem.lower()}_")]


def _skeleton_beside(path: Path) -> Path:
    named = skeletons_beside(path)
    if not named:
        raise InputError(
            f"its skeleton, {path.stem.split('_')[0]}.asf, is not beside it; name one with --asf"
        )
    return max(named, key=lambda other: len(other.stem))


def _read_asf(path: Path) -> tuple[dict[str, _Bone], float]:
    """The bones by name, and the radians in the file's unit of angle."""
    bone = _Bone()
    bones, section, radians_per_unit = {"root": bone}, "", math.radians(1)
    for line, text in read_lines(path):
        key, *words = text.partition("#")[0].lower().split() or [""]
        if key.startswith(":"):
            section, bone = key, bones["root"]
        elif section == ":units" and key == "angle" and words[:1] == ["rad"]:
            radians_per_unit = 1.0
        elif section == ":bonedata" and key == "begin":
            bone = _Bone()
        elif section == ":bonedata" and key == "name" and words:
            bones[words[0]] = bone
            require_within_limits(1, len(bones))
        elif section in (":root", ":bonedata"):
            _describe(bone, key, words, line)
        elif section == ":hierarchy" and words:
            for name in (key, *words):
                if name not in bones:
                    raise InputError(f"line {line}: the hierarchy names an unknown bone, {name!r}")
            bones[key].children += words
    if not bones["root"].children:
        raise InputError("it has no :hierarchy; it is cut short, or not an ASF file")
    return bones, radians_per_unit


def _describe(bone: _Bone, key: str, words: list[str], line: int) -> None:
    if key in ("dof", "order") and set(words) <= set(FREEDOMS):
        bone.freedoms = words
    elif key == "length" and len(words) == 1:
        bone.length = number(words[0], line)
    elif key == "direction" and len(words) == 3:
        bone.direction = [number(word, line) for word in words]
    elif key == "orientation" and len(words) == 3:
        bone.axis = [number(word, line) for word in words]
    elif key == "axis" and len(words) in (1, 4) and sorted(words[-1]) == list("xyz"):
        bone.axis_order = words[-1]
        bone.axis = [number(word, line) for word in words[:-1]] or bone.axis
    elif key in ("dof", "order", "length", "direction", "orientation", "axis"):
        raise InputError(f"line {line}: cannot read this {key!r}")


def _read_motion(lines: list[Line], bones: dict[str, _Bone]) -> tuple[int, dict[str, Array], float | None]:
    """The frame count, each moving bone's values (frames, freedoms), and the radians a unit if stated."""
    rows: dict[str, list[Line]] = {name: [] for name, bone in bones.items() if bone.freedoms}
    frames, previous, radians_per_unit = 0, 0.0, None
    for line, text in lines:
        key, *rest = text.lower().split(maxsplit=1) or ["#"]
        if key in rows and len(rows[key]) == frames - 1:
            rows[key].append((line, "".join(rest)))
        elif key.isdecimal() and not rest:
            if frames and number(key, line) != previous + 1:
                raise InputError(f"line {line}: frame {key} follows frame {previous:g}")
            frames, previous = frames + 1, number(key, line)
            require_within_limits(frames, len(bones))
        elif key in (":degrees", ":radians"):
            radians_per_unit = math.radians(1) if key == ":degrees" else 1.0
        elif frames and key[0] not in "#:":
            if line == lines[-1][0]:
                raise InputError(f"the file is cut short in line {line}")
            if key in rows:
                raise InputError(f"line {line}: bone {key!r} is not given exactly once in every frame")
            raise InputError(f"line {line}: the skeleton has no moving bone {key[:40]!r}; check --asf")
    require_within_limits(frames, len(bones))
    for name, found in rows.items():
        if len(found) < frames:
            raise InputError(f"the file is cut short: frame {len(found) + 1} lacks bone {name!r}")
    values = {name: numbers(found, len(bones[name].freedoms)) for name, found in rows.items()}
    return frames, values, radians_per_unit
