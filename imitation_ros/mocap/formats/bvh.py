"""Biovision BVH: any rotation order, position channels on any joint, any rest pose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array, norm
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import MAX_NESTING, Capture, require_frames, require_within_limits
from imitation_ros.mocap.formats.rows import number, numbers
from imitation_ros.mocap.kinematics import about_axis, forward_kinematics
from imitation_ros.mocap.rig import Rig
from imitation_ros.text import Line, read_lines

CHANNELS = tuple(axis + kind for kind in ("position", "rotation") for axis in "xyz")
STATEMENT = re.compile(r"[{}]|[^{}]+")
RATE_ROUNDING = 5e-3  # "Frame Time: 0.0083" means 120 Hz
USUAL_RATES = (24, 25, 30, 50, 60, 90, 100, 120, 125, 150, 180, 200, 240)


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Sequence[float] = ()
    channels: Sequence[str] = ()


def read_bvh(path: Path) -> Capture:
    """The position of every joint. An end site is named after its joint, with `_End` added."""
    lines = read_lines(path)
    keywords = (text.strip(" \t;,").lower() for _, text in lines)
    motion = next((index for index, word in enumerate(keywords) if word == "motion"), len(lines))
    joints = _hierarchy(lines[:motion])
    if len(lines) < motion + 3:
        raise InputError("the file is cut short: no MOTION section with Frames and Frame Time")
    frames = int(_setting(lines[motion + 1], "Frames"))
    frame_time = _setting(lines[motion + 2], "Frame Time")
    require_within_limits(frames, len(joints))
    if frame_time < 0:
        raise InputError(f"its Frame Time, {frame_time:g}, is negative")
    rows = lines[motion + 3 :]
    require_frames(len(rows), frames)
    require_within_limits(len(rows), len(joints))
    values = numbers(rows, sum(len(joint.channels) for joint in joints))
    names, parents = zip(*((joint.name, joint.parent) for joint in joints), strict=True)
    columns = np.split(values, np.cumsum([len(joint.channels) for joint in joints[:-1]], dtype=int), axis=1)
    positions = np.stack([at for at, _ in forward_kinematics(parents, map(_pose, joints, columns))], axis=1)

    def turn(bone: int) -> Array:  # a joint turns the bones that begin at it
        return np.eye(3) if (at := parents[bone]) < 0 else _pose(joints[at], columns[at])[1]

    rig = Rig(names, parents, np.array([joint.offset for joint in joints]), turn)
    return Capture(
        "BVH", frame_time and _rate(frame_time), names, positions, True, 1, parents=parents, rig=rig
    )


def _rate(frame_time: float) -> float:
    """A usual rate if `frame_time` is its period cut to the digits written, else the plain inverse."""
    last_digit = 10.0 ** -len(f"{frame_time:.9f}".rstrip("0").partition(".")[2])
    usual = min(USUAL_RATES, key=lambda rate: abs(1 / rate - frame_time))
    is_usual = abs(1 / usual - frame_time) < min(last_digit, RATE_ROUNDING * frame_time)
    return float(usual) if is_usual else 1 / frame_time


def _setting(line: Line, name: str) -> float:
    key, _, value = line[1].replace(";", " ").partition(":")
    if key.lower().split() != name.lower().split():
        raise InputError(f"line {line[0]}: expected '{name}:'")
    return number(value.strip(), line[0])


def _hierarchy(lines: list[Line]) -> list[_Joint]:
    joints: list[_Joint] = []
    inside: list[int] = []
    for line, text in lines:
        for statement in STATEMENT.findall(text):
            keyword, *words = statement.replace(";", " ").split() or [""]
            keyword = keyword.lower()
            if keyword == "root" or (inside and keyword in ("joint", "end")):
                parent = inside[-1] if inside else -1
                name = f"{joints[inside[-1]].name}_End" if keyword == "end" else " ".join(words)
                joints.append(_Joint(name, parent))
                require_within_limits(1, len(joints))
            elif not joints or not keyword:
                continue  # a title, or HIERARCHY
            elif keyword == "{":
                inside.append(len(joints) - 1)
                if len(inside) > MAX_NESTING:
                    raise InputError(f"line {line}: joints are nested deeper than the limit, {MAX_NESTING}")
            elif keyword == "}" and inside:
                inside.pop()
            elif keyword == "offset" and inside and len(words) == 3:
                joints[inside[-1]].offset = [number(word, line) for word in words]
            elif keyword == "channels" and inside and words[:1] == [str(len(words) - 1)]:
                joints[inside[-1]].channels = [word.lower() for word in words[1:]]
                if not set(joints[inside[-1]].channels) <= set(CHANNELS):
                    raise InputError(f"line {line}: channels must be among {', '.join(CHANNELS)}")
            else:
                raise InputError(f"line {line}: cannot read {statement.strip()[:40]!r} in the hierarchy")
    if not joints:
        raise InputError("it is not a BVH file: it has no ROOT joint")
    if inside:
        raise InputError(f"the file is cut short: joint {joints[inside[-1]].name!r} is never closed")
    for joint in joints:
        if not joint.offset:
            raise InputError(f"joint {joint.name!r} has no OFFSET")
    return joints


def _pose(joint: _Joint, values: Array) -> tuple[Array, Array]:
    """The joint's offset (frames, 3) and rotation in its parent's frame, from its channels' `values`."""
    moves, rotation = np.zeros((len(values), 3)), np.eye(3)
    for channel, column in zip(joint.channels, values.T, strict=True):
        axis = "xyz".index(channel[0])
        if channel.endswith("position"):
            moves[:, axis] = column
        elif column.any():
            rotation = rotation @ about_axis(axis, np.radians(column))
    # Most writers' position channels replace the OFFSET, and some add to it.
    if joint.parent >= 0 and np.median(norm(moves)) < np.linalg.norm(joint.offset) / 2:
        return moves + joint.offset, rotation
    return np.where([axis + "position" in joint.channels for axis in "xyz"], moves, joint.offset), rotation
