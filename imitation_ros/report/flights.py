"""The moments with both feet off the floor: the teacher's, a trial's as planned, and as flown."""

from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, spans
from imitation_ros.balance.contacts import foot_heights, jumps
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.report.scene.replay import FRAME_S, Replay
from imitation_ros.report.stage import Stage

_CLEAR = 0.01  # leg lengths: a flight is timed while the lower sole is above this
_LOWEST = 0.02  # leg lengths, below which the peak of a flight may be an error of the joint zeros


class Flight(NamedTuple):
    """When it begins, how long it lasts, and how high the lower sole gets, in leg lengths."""

    start_s: float
    seconds: float
    height: float

    @property
    def end_s(self) -> float:
        """When it ends."""
        return self.start_s + self.seconds


class Jump(NamedTuple):
    """One flight in its three versions. None where there is no counterpart."""

    teacher: Flight | None
    planned: Flight | None
    flown: Flight | None


def flights_in(heights: Array, step_s: float) -> list[Flight]:
    """Those of the feet's `heights` (rows, 2) in leg lengths, timed between the rows."""
    lower, found = np.pad(heights.min(axis=1), 1), []
    for first, end in spans(lower > _CLEAR):
        if (peak := float(lower[first:end].max())) >= _LOWEST:
            up = np.interp(_CLEAR, lower[[first - 1, first]], [first - 1, first])
            down = np.interp(_CLEAR, lower[[end, end - 1]], [end, end - 1])
            found.append(Flight(max(float(up - 1), 0) * step_s, float(down - up) * step_s, peak))
    return found


def sole_heights(stage: Stage, replay: Replay) -> Array:
    """(frames, 2) of each sole's lowest corner, in leg lengths."""
    return replay.footing.soles[..., 2].min(axis=2) / stage.kinematics.leg_length


def teachers_flights(human: HumanMotion) -> list[Flight]:
    """Only those that count as jumps, since a capture's feet can float."""
    heights, jumping = foot_heights(human), np.zeros((len(human.points), 1), dtype=bool)
    for first, end, _ in jumps(human.contacts, heights, 1 / human.rate):
        jumping[first:end] = True
    return flights_in(heights * jumping, 1 / human.rate)


def planned_flights(stage: Stage, number: int) -> list[Flight]:
    """Those that trial `number` was to make."""
    trial = stage.take(number).trial
    if not (trial and trial.attempt.base.targets.airborne.any()):
        return []
    corners = trial.attempt.base.body(stage.kinematics).sole_corners()[0]
    return flights_in(corners[..., 2].min(axis=2) / stage.kinematics.leg_length, FRAME_S)


def _overlapping(flights: list[Flight], start_s: float, end_s: float) -> Flight | None:
    return next((flight for flight in flights if flight.start_s < end_s and start_s < flight.end_s), None)


def jumps_of(stage: Stage, number: int) -> list[Jump]:
    """A row for each flight of the teacher or of the plan of trial `number`, if that imitates the teacher."""
    take = stage.take(number)
    if not (take.trial and take.replay) or np.isnan(take.trial.attempt.base.targets.teacher_times).all():
        return []
    targets, teachers = take.trial.attempt.base.targets, teachers_flights(stage.human)
    flown, rows = flights_in(sole_heights(stage, take.replay), FRAME_S), []
    for planned in planned_flights(stage, number):
        start_s, end_s = np.interp([planned.start_s, planned.end_s], targets.times, targets.phases)
        own = _overlapping(flown, planned.start_s, planned.end_s)
        rows.append((float(start_s), Jump(_overlapping(teachers, start_s, end_s), planned, own)))
    matched = [jump.teacher for _, jump in rows]
    rows += [(flight.start_s, Jump(flight, None, None)) for flight in teachers if flight not in matched]
    return [jump for _, jump in sorted(rows, key=lambda row: row[0])]
