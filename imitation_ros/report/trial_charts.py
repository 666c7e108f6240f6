"""The charts of one trial: what was predicted and sensed, what the balancer did, and its likeness."""

from collections.abc import Sequence

import numpy as np

from imitation_ros.arrays import Array, resample, spans
from imitation_ros.balance.feedforward import SWAY, SWING, TASKS, TRUNK
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.states import STEP_KNOTS, task_errors
from imitation_ros.imitation.trial import Trial
from imitation_ros.report.charts import Band, Chart, Line, covering
from imitation_ros.report.scene.replay import FRAME_S
from imitation_ros.report.stage import Stage
from imitation_ros.retarget.likeness import limb_errors
from imitation_ros.robot.feet import FEET
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import SAMPLE_S
from imitation_ros.robot.specimen import Specimen

_TILT, _GYRO, _PRESSURE = "Tilt (°)", "Gyro (°/s)", "Foot pressure (N)"
_CORRECTION = "Balancer's largest correction (°)"
_ERROR, _SLIDE, _SLOWDOWN = "Limb error (°)", "Foot slide (mm)", "Slowdown (times)"
_DCM, _SWING, _TRUNK = "Balance error (mm)", "Swinging foot's error (mm)", "Trunk's error (°)"
# The charts in their order, each with a value that its y axis reaches at least.
_LEAST = {_DCM: 5, _SWING: 5, _TRUNK: 1, _TILT: 2, _GYRO: 5, _PRESSURE: 5, _CORRECTION: 1, _ERROR: 5,
          _SLIDE: 2, _SLOWDOWN: 2}  # fmt: skip
# For each chart of a prediction: its unit in metres or radians, and its lines by their index among the tasks.
_PREDICTED = {
    _DCM: (1e-3, {SWAY.start: "forward", SWAY.start + 1: "left"}),
    _SWING: (1e-3, {SWING.start: "forward", SWING.start + 2: "up"}),
    _TRUNK: (np.radians(1), {TRUNK.start + 1: "forward", TRUNK.start: "to the right"}),
}
_SATURATED = 0.97  # of the gyro's range. Its bias has been taken off the readings.


def corrections(trial: Trial) -> Array:
    """(samples, joints) radians that feedback added to the motion. NaN once the robot backs out."""
    readings = trial.readings
    added = readings.commands - trial.attempt.motion.at(readings.times)
    return np.where(readings.times[:, None] > trial.backed_out_s, np.nan, added)


def _sensed(robot: Robot, measured: Measurement) -> dict[str, list[Line]]:
    trial, times = measured.trial, measured.trial.readings.times
    rates, tilts = np.degrees(trial.readings.gyro).T, np.degrees(measured.tilts).T
    lines = {
        _TILT: [Line("to the right", "c0", times, tilts[0]), Line("forward", "c1", times, tilts[1])],
        _GYRO: [Line(name, f"c{k}", times, rates[k]) for k, name in enumerate(("roll", "pitch", "yaw"))],
    }
    if robot.pad_names:
        feet = trial.readings.pressures.T.reshape(2, -1, len(times))
        lines[_PRESSURE] = [Line("", f"c{k} thin", times, pad) for k in range(2) for pad in feet[k]]
        lines[_PRESSURE] += [Line(side, f"c{k}", times, feet[k].sum(axis=0)) for k, side in enumerate(FEET)]
    if trial.attempt.motion.feedback:
        added = np.degrees(np.abs(corrections(trial)))
        lines[_CORRECTION] = [
            Line(f"{side} leg", f"c{k}", times, added[:, robot.segments[f"{side}_leg"]].max(axis=1))
            for k, side in enumerate(FEET)
        ]
    return lines


def _likeness(stage: Stage, measured: Measurement) -> dict[str, list[Line]]:
    """The lines of likeness, as far as the trial got. A babbling trial has none."""
    targets = measured.trial.attempt.base.targets
    teacher_times = targets.teacher_times[: len(measured.shares)]
    knots = np.flatnonzero(np.isfinite(teacher_times))
    if len(knots) < 2:
        return {}
    times, imitated, human = targets.times[knots], teacher_times[knots], stage.human
    errors = np.degrees(
        limb_errors(measured.performed.points[knots], resample(imitated, human.times, human.points))
    )
    slides = 1e3 * measured.slides
    return {
        _ERROR: [
            Line("worst limb", "c1", times, errors.max(axis=1)),
            Line("mean", "c0", times, errors.mean(axis=1)),
        ],
        _SLIDE: [
            Line(side, f"c{k}", targets.times[: len(slides)], slides[:, k]) for k, side in enumerate(FEET)
        ],
        _SLOWDOWN: [Line("", "c0", times[1:], KNOT_S / np.diff(imitated))],
    }


def _tracking(measured: Measurement) -> dict[str, list[Line]]:
    """The errors that were sensed, and those that were predicted: 0 before there was a residual."""
    attempt, times = measured.trial.attempt, measured.trial.readings.times
    errors = task_errors(measured, attempt.motion.feedback or Specimen.described(measured.body.robot))
    known, steps = np.isfinite(errors[:, 0]), attempt.base.targets.times[::STEP_KNOTS]
    predicted = attempt.predicted if len(attempt.predicted) else np.zeros((len(steps), TASKS))
    lines: dict[str, list[Line]] = {}
    for title, (unit, names) in _PREDICTED.items():
        for colour, (task, name) in enumerate(names.items()):
            if errors[known, task].any():
                lines.setdefault(title, []).append(
                    Line(name, f"c{colour}", times[known], errors[known, task] / unit)
                )
                lines[title].append(Line("", f"c{colour} predicted", steps, predicted[:, task] / unit))
    return lines


def _saturated(robot: Robot, trial: Trial) -> list[tuple[float, float]]:
    """The stretches of the trial, in seconds, in which the gyro is at the end of its range."""
    full = np.abs(trial.readings.gyro).max(axis=1) >= _SATURATED * robot.imu.gyro_range
    return [(first * SAMPLE_S, last * SAMPLE_S) for first, last in spans(full)]


def _bands(stage: Stage, number: int, trial: Trial, title: str) -> list[Band]:
    end, targets, bands = float(trial.readings.times[-1]), trial.attempt.base.targets, []
    if title == _TILT and (inside := targets.times[np.isfinite(targets.teacher_times)]).size:
        bands.append(
            Band("lead-in and lead-out", "lead", [(0, min(inside[0], end)), (min(inside[-1], end), end)])
        )
    if trial.fell:
        bands.append(Band("fall", "fall", [(stage.take(number).falls_from * FRAME_S, end)]))
    elif trial.backed_out:
        bands.append(Band("backing out", "fall", [(trial.backed_out_s, end)]))
    if title == _GYRO and (saturated := _saturated(stage.kinematics.robot, trial)):
        bands.append(Band("saturated", "saturated", saturated))
    return bands


def trial_charts(stage: Stage, numbers: Sequence[int]) -> dict[int, list[Chart]]:
    """For each of the trials `numbers`, the same charts on the same axes, so that any two can be compared."""
    measurements = {number: measured for number in numbers if (measured := stage.take(number).measured)}
    trials, lines = {number: measured.trial for number, measured in measurements.items()}, {}
    for number, measured in measurements.items():
        lines[number] = (
            _sensed(stage.kinematics.robot, measured) | _likeness(stage, measured) | _tracking(measured)
        )
    end = max([1.0, *(trial.readings.times[-1] for trial in trials.values())])
    charts: dict[int, list[Chart]] = {number: [] for number in trials}
    for title, least in _LEAST.items():
        if every := [line for own in lines.values() for line in own.get(title, ())]:
            y_ticks = covering(every, least)
            for number, trial in trials.items():
                own, bands = lines[number].get(title, ()), _bands(stage, number, trial, title)
                charts[number].append(
                    Chart(title, "time in the trial (s)", end, y_ticks, own, str(number), bands)
                )
    return charts
