"""Generated captures whose true joint centres are known, and writers of the marker formats."""

import re
import warnings

import c3d
import numpy as np

from imitation_ros.mocap.example import RATE, write_example
from imitation_ros.mocap.formats import read_capture
from imitation_ros.mocap.human import limb_directions

# joint of the example skeleton: {marker: centimetres (forward, outward, up) from it}
SIDED = {
    "Hips": {"FWT": (6, 12, 5.6), "BWT": (-12.6, 6, 5.6)},
    "{side}Hip": {"THI": (7, 4, -25), "KNE": (0, 5.8, -43)},
    "{side}Knee": {"SHN": (5, 2, -18), "ANK": (0, 4.4, -42)},
    "{side}Ankle": {"HEE": (-7, 0, -5), "TOE": (14, 0, -5), "MT5": (10, 5, -6)},
    "{side}Collar": {"SHO": (0, 15, 5)},
    "{side}Shoulder": {"UPA": (-3, 4, -14), "ELB": (0, 2.8, -29)},
    "{side}Elbow": {"FRM": (0, 4, -10), "WRA": (3, 0, -25), "WRB": (-3, 0, -25)},
}
CHEST = {"C7": (-7, 0, 40), "T10": (-11, 0, 16), "CLAV": (6, 0, 34), "STRN": (11, 0, 18)}


def generate_markers(path, motion="one_leg"):
    """The names and positions (mm, z up) of CMU's markers on an example, which is left at `path`."""
    write_example(path, motion)
    fixed = [("Chest", name, offset) for name, offset in CHEST.items()]
    for side, sign in (("Left", 1), ("Right", -1)):
        for joint, markers in SIDED.items():
            fixed += [
                (joint.format(side=side), side[0] + name, (x, sign * y, z))
                for name, (x, y, z) in markers.items()
            ]
    text = path.read_text()
    for joint, name, (x, y, z) in fixed:
        child = f"JOINT {name}\n{{\nOFFSET {y} {z} {x}\n}}\n"
        text = re.sub(rf"( {joint}\n.*\n.*\n.*CHANNELS.*\n)", rf"\g<1>{child}", text)
    marked = path.with_name("marked.bvh")
    marked.write_text(text)
    capture, names = read_capture(marked), [name for _, name, _ in fixed]
    return names, 10 * capture.positions[:, [capture.names.index(name) for name in names]][..., [2, 0, 1]]


def _cells(frame, lost):
    return [lost if np.isnan(value) else f"{value:.5f}" for value in frame.ravel()]


def write_trc(path, names, positions, unit="mm", lost="", rate=RATE):
    rows = [
        ["PathFileType", "4", "(X/Y/Z)", path.name],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [f"{rate:.1f}", f"{rate:.1f}", str(len(positions)), str(len(names)), unit],
        ["Frame#", "Time", *(cell for name in names for cell in (name, "", ""))],
        ["", "", *(f"{axis}{index + 1}" for index in range(len(names)) for axis in "XYZ")],
        [],
        *(
            [str(index + 1), f"{index / rate:.4f}", *_cells(frame, lost)]
            for index, frame in enumerate(positions)
        ),
    ]
    path.write_text("".join("\t".join(row) + "\n" for row in rows))
    return path


def write_nexus(path, names, positions):
    rows = [
        ["Trajectories"],
        [str(RATE)],
        ["", "", *(cell for name in names for cell in (name, "", ""))],
        ["Frame", "Sub Frame", *"XYZ" * len(names)],
        ["", "", *["mm"] * 3 * len(names)],
        *([str(index + 1), "0", *_cells(frame, "")] for index, frame in enumerate(positions)),
    ]
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    return path


def write_c3d(path, names, positions):
    """A hidden sample is flagged, and keeps a wrong position."""
    writer = c3d.Writer(point_rate=RATE)
    points = np.zeros((*positions.shape[:2], 5), np.float32)
    points[..., :3] = np.nan_to_num(positions, nan=77.0)
    points[..., 3] = np.where(np.isnan(positions[..., 0]), -1, 0)
    with path.open("wb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        writer.add_frames([(frame, np.zeros((0, 0))) for frame in points])
        writer.set_point_labels(names)
        writer.write(file)
    return path


def degrees_apart(points, others):
    """(frames, 9): the angles between the limbs of two motions."""
    return np.degrees(np.arccos((limb_directions(points) * limb_directions(others)).sum(axis=-1).clip(-1, 1)))


def degrees_turned(axes, others):
    """The angles between rotations (..., 3, 3)."""
    return np.degrees(np.arccos((((axes * others).sum(axis=(-1, -2)) - 1) / 2).clip(-1, 1)))
