"""The charts of a whole run: its trials, and the retargeter's latent spaces."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from imitation_ros.arrays import Array, named_under
from imitation_ros.report.charts import GRID, Chart, Line, svg_points, ticks
from imitation_ros.report.stage import Stage, sentence
from imitation_ros.robot.humanoid import SEGMENTS
from imitation_ros.robot.motion import HOLD_S


def progress_chart(stage: Stage) -> Chart:
    """The axes for balanced duration against trial. Trial n is drawn at n - 0.5."""
    longest = max((float(row["duration_s"]) for row in stage.rows), default=1.0)
    slots = max(len(stage.rows), 1)
    return Chart("Balanced duration (s)", "trial", slots, ticks(0, 1.08 * longest))


def shove_chart(stage: Stage) -> Chart:
    """The axes for the direction of each shove against its moment."""
    title = "Direction of the shove (°): 0 is forward, 90 left, 180 backward and 270 right"
    return Chart(title, "time in the motion (s)", float(stage.clock[-1] - HOLD_S), [0, 90, 180, 270, 360])


def certainty_chart(stage: Stage) -> Chart:
    """The retargeter's certainty of each segment through the clip."""
    human, certainty = stage.human, stage.reference.certainty
    lines = [Line(s.replace("_", " "), f"c{k}", human.times, certainty[:, k]) for k, s in enumerate(SEGMENTS)]
    y_ticks = ticks(min(float(certainty.min()), 0.9), 1, 4)
    title, label = "Certainty along the motion, from 0 to 1", "time in the clip's window (s)"
    return Chart(title, label, human.duration, y_ticks, lines, "teacher")


def _shades(certainty: Array) -> str:
    """A PNG, as a data URL: black where `certainty` is least and white where it is most, on a log scale."""
    logarithms, file = np.log(certainty[::-1]), io.BytesIO()
    shades = np.interp(logarithms, [logarithms.min(), logarithms.max()], [25, 255])
    Image.fromarray(shades.astype(np.uint8)).save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def latent_panels(stage: Stage) -> list[dict[str, Any]]:
    """Each part's latent space, in a square of `GRID`. Empty for a retargeter that has none."""
    spaces, panels = stage.reference.latent_spaces, []
    for part in (key.removesuffix(".points") for key in spaces if key.endswith(".points")):
        space = named_under(part, spaces)
        left, right, bottom, top = space["extent"]
        poses, path = (
            (space[name] - [left, top]) / [right - left, bottom - top] * GRID for name in ("points", "path")
        )
        panels.append(
            {
                "title": sentence(part.replace("_", " ")),
                "image": _shades(space["certainty"]),
                "poses": poses.round().astype(int).tolist(),
                "path": svg_points(*path.T),
                "range": (space["certainty"].min(), space["certainty"].max()),
            }
        )
    return panels
