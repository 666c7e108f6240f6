"""The data that player.js plays, and the renderer that draws it."""

import base64
import math
import zipfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.report.scene.replay import FRAME_S
from imitation_ros.report.scene.surfaces import Surface
from imitation_ros.report.stage import ARROW, EYE, FALLEN, LIGHT, PITCH, YAW, Stage, Take, span_of
from imitation_ros.runs.findings import Finding

MOST_NUMBERS = 1_800_000  # in all tracks, which is 4.8 MB of the page. Past that, frames are left out.
_LARGEST, _MISSING = 32767, -32768


def three_js() -> str:
    """The three.js that trimesh ships for its own viewer, with its licence and without its start-up call."""
    package = find_spec("trimesh")  # importing it would take longer than the rest of the report
    assert package and package.origin
    with zipfile.ZipFile(Path(package.origin).parent / "resources/templates/viewer.zip") as archive:
        page = archive.read("viewer.html.template").decode()
    return page.partition("<script>")[2].rpartition("init();")[0]


def _encoded(numbers: Array, kind: str) -> str:
    return base64.b64encode(numbers.astype(kind).tobytes()).decode()


def packed(values: Array) -> dict[str, Any]:
    """`values` (rows, ...) as 16-bit counts of `step` in base64, `width` a row. NaN is the lowest."""
    finite = np.isfinite(values)
    step = float(np.abs(values[finite]).max(initial=1e-9)) / _LARGEST
    counts = np.where(finite, np.round(values / step), _MISSING)
    return {"counts": _encoded(counts, "<i2"), "step": step, "width": counts[0].size}


def _surface(surface: Surface) -> dict[str, Any]:
    shape = {"vertices": packed(surface.vertices[None]), "faces": _encoded(surface.faces, "<u4")}
    return shape | {"part": surface.part, "colour": surface.colour}


def _tracks(take: Take) -> dict[str, Array]:
    turns = Rotation.from_matrix(take.transforms[..., :3, :3].reshape(-1, 3, 3)).as_quat()
    tracks = {"turns": turns.reshape(len(take.focus), -1), "focus": take.focus}
    # About the camera's focus, so that a long walk does not coarsen them.
    tracks["places"] = take.transforms[..., :3, 3] - np.pad(take.focus, ((0, 0), (0, 1)))[:, None]
    if take.markers is not None:
        tracks["markers"] = take.markers
    if take.replay and take.trial:
        footing = take.replay.footing
        tracks |= {name: getattr(footing, name) for name in ("loads", "centre", "polygon")}
        tracks |= {"soles": footing.soles[..., :2], "pads": footing.pads[..., :2], "tilt": take.replay.tilts}
    return tracks


def _take(take: Take, tracks: dict[str, Array], stride: int) -> dict[str, Any]:
    last = len(take.transforms) - 1
    kept = np.minimum(np.arange(0, last + stride, stride), last)
    return {
        "title": take.title,
        "outcome": take.outcome,
        "mood": take.mood,
        "figure": "robot" if take.replay else "teacher",
        "shown": take.shown.tolist(),
        "fallsFrom": take.falls_from,
        "notices": [notice._asdict() for notice in take.notices],
        "push": take.push.tolist(),
        "ticks": None if take.ticks is None else take.ticks.tolist(),
        "tracks": {name: packed(values[kept]) for name, values in tracks.items()},
    }


def _marks(stage: Stage, findings: Sequence[Finding]) -> list[dict[str, Any]]:
    """Each finding that has a place: at a body's centre of mass, or at a frame that is fixed to one."""
    model, marks = stage.kinematics.robot.model, []
    for number, (_, link) in enumerate(findings, 1):
        if link:
            body, mount = model.mounts[link]
            at = model.bodies[body].centre if link in (body, stage.kinematics.robot.base) else mount[:3, 3]
            marks.append({"number": number, "part": list(model.bodies).index(body), "at": at.tolist()})
    return marks


def _poster(teacher: Take) -> int:
    """The tick at which the parts of the teacher's body have risen or sunk furthest."""
    heights = teacher.transforms[teacher.shown, :, 2, 3]
    return int(np.square(heights - heights[0]).sum(axis=1).argmax())


def player_data(stage: Stage, takes: dict[str, Take], findings: Sequence[Finding]) -> dict[str, Any]:
    """The `takes` by their names, as plain values for JSON."""
    tracks = {name: _tracks(take) for name, take in takes.items()}
    stride = math.ceil(sum(track.size for own in tracks.values() for track in own.values()) / MOST_NUMBERS)
    figures = {"teacher": stage.teacher.surfaces, "robot": stage.take(stage.cast[0]).surfaces}
    return {
        "frameSeconds": FRAME_S,
        "stride": stride,
        "ticks": len(stage.clock),
        "poster": _poster(stage.teacher),
        "teacherRate": stage.human.rate,
        "span": span_of(stage.beside_teacher(stage.cast)),
        "arrow": ARROW,
        "camera": {"yaw": YAW, "pitch": PITCH, "eye": EYE, "light": LIGHT},
        "fallen": FALLEN,
        "figures": {name: list(map(_surface, surfaces)) for name, surfaces in figures.items()},
        "marks": _marks(stage, findings),
        "takes": {name: _take(take, tracks[name], stride) for name, take in takes.items()},
    }
