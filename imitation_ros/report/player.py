"""The data that player.js plays."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.report.stage import EYE, LIGHT, PITCH, YAW, Stage, Take
from imitation_ros.scene.figure import KINDS
from imitation_ros.scene.replay import FRAME_S

_LARGEST, _MISSING = 32767, -32768


def packed(values: Array) -> dict[str, Any]:
    """`values` (frames, ...) as 16-bit counts of `step` in base64, `width` a frame. NaN is the lowest."""
    finite = np.isfinite(values)
    step = float(np.abs(values[finite]).max(initial=1e-9)) / _LARGEST
    counts = np.where(finite, np.round(values / step), _MISSING).astype("<i2")
    return {"counts": base64.b64encode(counts.tobytes()).decode(), "step": step, "width": counts[0].size}


def _take(take: Take) -> dict[str, Any]:
    figure = take.figure
    solids = zip(figure.kinds, figure.parts.tolist(), figure.placements, figure.colours, strict=True)
    # Places are packed apart from axes, so that a long walk does not coarsen a thin limb.
    tracks = {
        "axes": take.transforms[..., :3, :3],
        "places": take.transforms[..., :3, 3],
        "focus": take.focus,
    }
    if take.markers is not None:
        tracks["markers"] = take.markers
    if take.replay and take.trial:
        footing = take.replay.footing
        tracks |= {name: getattr(footing, name) for name in ("loads", "centre", "polygon")}
        tracks |= {"soles": footing.soles[..., :2], "pads": footing.pads[..., :2], "tilt": take.replay.tilts}
    return {
        "title": take.title,
        "outcome": take.outcome,
        "mood": take.mood,
        "shown": take.shown.tolist(),
        "fallsFrom": take.falls_from,
        "solids": [
            {
                "kind": KINDS[kind],
                "part": part,
                "placement": at[:3].round(5).ravel().tolist(),
                "colour": c.tolist(),
            }
            for kind, part, at, c in solids
        ],
        "tracks": {name: packed(values) for name, values in tracks.items()},
    }


def player_data(stage: Stage, numbers: Sequence[int]) -> dict[str, Any]:
    """The teacher and the takes `numbers`, as plain values for JSON."""
    return {
        "frameSeconds": FRAME_S,
        "ticks": len(stage.clock),
        "teacherRate": stage.human.rate,
        "span": stage.span(stage.cast),
        "camera": {"yaw": YAW, "pitch": PITCH, "eye": EYE, "light": LIGHT},
        "takes": {"teacher": _take(stage.teacher)} | {str(n): _take(stage.take(n)) for n in numbers},
    }
