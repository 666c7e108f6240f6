"""Acclaim ASF (a skeleton) and AMC (its motion), as the CMU and HDM05 databases publish them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import MAX_BYTES, MAX_NESTING, Capture, require_within_limits
from imitation_ros.mocap.formats.rows import number, numbers
from imitation_ros.mocap.kinematics import about_axis, forward_kinematics
from imitation_ros.mocap.rig import Rig
from imitation_ros.text import Line, about, read_lines, require_file

DEFAULT_RATE = 120.0  # Hz
_CMU_UNIT = "1/0.45 inch"
FREEDOMS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")


@dataclass
class _Bone:
    direction: Sequence[float] = (0.0, 0.0, 0.0)
    length: float = 0.0
    axis: Sequence[float] = (0.0, 0.0, 0.0)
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
    skeleton = Path(asf) if asf else max(skeletons_beside(path), key=lambda at: len(at.stem), default=None)
    if skeleton is None:
        raise InputError(
            f"its skeleton, {path.stem.split('_')[0]}.asf, is not beside it; name one with --asf"
        )
    with about(f"its skeleton {skeleton}"):
        require_file(skeleton, MAX_BYTES)
        bones, radians_per_unit = _read_asf(skeleton)
    values, motion_unit = _read_motion(read_lines(path), bones)
    tree = _tree(bones)
    names, parents = tuple(tree), tuple(tree.values())

    def pose(bone: int) -> tuple[Array, Array]:
        return _pose(bones[names[bone]], values[names[bone]], radians_per_unit, motion_unit)

    poses = map(pose, range(len(names)))
    positions = np.stack([at for at, _ in forward_kinematics(parents, poses)], axis=1)
    offsets = np.array([np.multiply(bones[name].direction, bones[name].length) for name in names])
    twisting = [at for at, name in enumerate(names) if bones[name].freedoms == ["ry"]]
    rig = Rig(names, parents, offsets, lambda bone: pose(bone)[1], twisting)
    return Capture("ASF/AMC", rate or DEFAULT_RATE, names, positions, True, 1, _CMU_UNIT, parents, rig=rig)


def _tree(bones: dict[str, _Bone]) -> dict[str, int]:
    """The bones that hang from the root, parents first, with the index of each one's parent."""
    tree, pending = dict[str, int](), [("root", -1, 0)]
    while pending:
        name, parent, depth = pending.pop()
        if name in tree or depth > MAX_NESTING:
            raise InputError(f"its skeleton has a loop at {name!r}, or nests deeper than {MAX_NESTING}")
        pending += [(child, len(tree), depth + 1) for child in bones[name].children]
        tree[name] = parent
    return tree


def _pose(bone: _Bone, values: Array, skeleton_unit: float, motion_unit: float) -> tuple[Array, Array]:
    """The offset (frames, 3) of the bone's far end from its parent's, and its rotation. Units are radians."""
    angles = [skeleton_unit * bone.axis["xyz".index(axis)] for axis in bone.axis_order]
    axes = Rotation.from_euler(bone.axis_order, angles).as_matrix()
    shift, rotation = np.zeros((len(values), 3)), np.eye(3)
    for freedom, column in zip(bone.freedoms, values.T, strict=True):
        if freedom[0] == "t":
            shift[:, "xyz".index(freedom[1])] = column
        elif freedom[0] == "r":
            rotation = about_axis("xyz".index(freedom[1]), column * (motion_unit or skeleton_unit)) @ rotation
    rotation = axes @ rotation @ axes.T
    return shift + rotation @ np.multiply(bone.direction, bone.length), rotation


def skeletons_beside(path: Path) -> list[Path]:
    """The ASF files in the folder of `path` whose names begin its own."""
    stem = path.stem.lower()
    beside = [other for other in sorted(path.parent.iterdir()) if other.suffix.lower() == ".asf"]
    return [other for other in beside if f"{stem}_".startswith(f"{other.stem.lower()}_")]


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
    elif key in ("direction", "orientation") and len(words) == 3:
        setattr(bone, "axis" if key == "orientation" else key, [number(word, line) for word in words])
    elif key == "axis" and len(words) in (1, 4) and sorted(words[-1]) == list("xyz"):
        bone.axis_order = words[-1]
        bone.axis = [number(word, line) for word in words[:-1]] or bone.axis
    elif key in ("dof", "order", "length", "direction", "orientation", "axis"):
        raise InputError(f"line {line}: cannot read this {key!r}")


def _read_motion(lines: list[Line], bones: dict[str, _Bone]) -> tuple[dict[str, Array], float]:
    """Each bone's values (frames, freedoms), and the radians in the file's unit of angle, or 0."""
    rows: dict[str, list[Line]] = {name: [] for name, bone in bones.items() if bone.freedoms}
    frames, previous, radians_per_unit = 0, 0.0, 0.0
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
    return dict.fromkeys(bones, np.empty((frames, 0))) | values, radians_per_unit
