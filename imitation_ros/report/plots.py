"""What the page's charts show."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from imitation_ros.arrays import Array, named_under, resample
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.trial import Trial
from imitation_ros.report.charts import Chart, Line, covering, svg_points, ticks
from imitation_ros.report.stage import Stage, sentence
from imitation_ros.retarget.likeness import limb_errors
from imitation_ros.robot.description import SEGMENTS
from imitation_ros.robot.feet import FEET
from imitation_ros.scene.replay import FRAME_S

_TIME = "time in the trial (s)"
_THIRD = 360  # the width of a chart of which three share a row
_SQUARE = 200  # the side of a latent space


def progress_chart(stage: Stage) -> Chart:
    """The axes for balanced duration against trial. Trial n is drawn at n - 0.5."""
    longest = max((float(row["duration_s"]) for row in stage.rows), default=1.0)
    slots = max(len(stage.rows), 1)
    return Chart("Balanced duration (s)", "trial", slots, ticks(0, 1.08 * longest), width=1100, height=230)


def _gyro(trial: Trial) -> list[Line]:
    times, rates = trial.readings.times, np.degrees(trial.readings.gyro).T
    return [Line(n, f"c{k}", times, rates[k]) for k, n in enumerate(("roll (x)", "pitch (y)", "yaw (z)"))]


def _pressure(trial: Trial) -> list[Line]:
    times, feet = trial.readings.times, trial.readings.pressures.T.reshape(2, 4, -1)
    pads = [Line("", f"c{k} thin", times, pad) for k, foot in enumerate(feet) for pad in foot]
    return pads + [Line(f"{side} foot", f"c{k}", times, feet[k].sum(axis=0)) for k, side in enumerate(FEET)]


def sensor_charts(stage: Stage) -> list[list[Chart]]:
    """A row for the gyro and one for any pads, with a chart for each trial of the cast on equal axes."""
    takes = {number: stage.take(number) for number in stage.cast}
    trials = {number: take.trial for number, take in takes.items() if take.trial}
    if not trials:
        return []
    end, rows = max(1.0, *(trial.readings.times[-1] for trial in trials.values())), []
    sensors = {"gyro (°/s)": _gyro} | (
        {"pressure (N)": _pressure} if stage.kinematics.robot.pad_names else {}
    )
    for name, sensed in sensors.items():
        lines = {number: sensed(trial) for number, trial in trials.items()}
        y_ticks, row = covering([line for own in lines.values() for line in own], 5), []
        for number, trial in trials.items():
            fall = (takes[number].falls_from * FRAME_S, trial.readings.times[-1]) if trial.fell else None
            row.append(
                Chart(f"{takes[number].title}: {name}", _TIME, end, y_ticks, lines[number], str(number), fall)
            )
        rows.append(row)
    return rows


def likeness_charts(stage: Stage) -> list[Chart]:
    """Limb error, foot slide and slow-down through the best trial, as far as it got."""
    if not (stage.best and (trial := stage.take(stage.best).trial)):
        return []
    measured, targets = Measurement(stage.kinematics, trial), trial.attempt.base.targets
    teacher_times = targets.teacher_times[: len(measured.shares)]
    knots = np.flatnonzero(np.isfinite(teacher_times))
    if len(knots) < 2:
        return []
    times, imitated, human = targets.times[knots], teacher_times[knots], stage.human
    errors = np.degrees(
        limb_errors(measured.body.points[knots], resample(imitated, human.times, human.points))
    )
    slides = 1e3 * measured.slides
    panels = {
        "Limb error (°)": (5, [Line("worst limb", "c1", times, errors.max(axis=1)),
                               Line("mean", "c0", times, errors.mean(axis=1))]),
        "Foot slide (mm)": (2, [Line(f"{side} foot", f"c{k}", targets.times[: len(slides)], slides[:, k])
                                for k, side in enumerate(FEET)]),
        "Slow-down (times)": (2, [Line("", "c0", times[1:], KNOT_S / np.diff(imitated))]),
    }  # fmt: skip
    end = trial.attempt.motion.duration
    return [
        Chart(title, _TIME, end, covering(lines, least), lines, str(stage.best), width=_THIRD)
        for title, (least, lines) in panels.items()
    ]


def certainty_chart(stage: Stage) -> Chart:
    """The retargeter's certainty of each segment through the clip."""
    human, certainty = stage.human, stage.reference.certainty
    lines = [Line(s.replace("_", " "), f"c{k}", human.times, certainty[:, k]) for k, s in enumerate(SEGMENTS)]
    y_ticks = ticks(min(float(certainty.min()), 0.9), 1, 4)
    title, label = "Certainty along the motion, from 0 to 1", "time in the clip's window (s)"
    return Chart(title, label, human.duration, y_ticks, lines, "teacher", width=1100, height=170)


def _shades(certainty: Array) -> str:
    """A PNG, as a data URL: black where `certainty` is least and white where it is most, on a log scale."""
    logarithms, file = np.log(certainty[::-1]), io.BytesIO()
    shades = np.interp(logarithms, [logarithms.min(), logarithms.max()], [25, 255])
    Image.fromarray(shades.astype(np.uint8)).save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def latent_panels(stage: Stage) -> list[dict[str, Any]]:
    """Each part's latent space, in a square of `_SQUARE`. Empty for a retargeter that has none."""
    spaces, panels = stage.reference.latent_spaces, []
    for part in (key.removesuffix(".points") for key in spaces if key.endswith(".points")):
        space = named_under(part, spaces)
        left, right, bottom, top = space["extent"]
        poses, path = (
            (space[name] - [left, top]) / [right - left, bottom - top] * _SQUARE
            for name in ("points", "path")
        )
        panels.append(
            {
                "title": sentence(part.replace("_", " ")),
                "image": _shades(space["certainty"]),
                "poses": poses.round(1).tolist(),
                "path": svg_points(*path.T),
                "range": (space["certainty"].min(), space["certainty"].max()),
            }
        )
    return panels
