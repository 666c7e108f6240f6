"""The lanes under the player: when each foot is up, and any flight, recovery, shove or fall."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import spans
from imitation_ros.report.flights import Flight, flights_in, planned_flights, sole_heights, teachers_flights
from imitation_ros.report.scene.replay import FRAME_S
from imitation_ros.report.stage import Stage, Take
from imitation_ros.robot.feet import FEET

_RAISED = 0.025  # leg lengths, more than joint zeros and play explain
LANES = {"left": "Left foot", "right": "Right foot", "flight": "Flight", "recovery": "Recovery",
         "shove": "Shove", "fall": "Fall"}  # fmt: skip


class Bar(NamedTuple):
    """An event from one position of the player to another. `style` names classes of the page."""

    lane: str
    first: int
    last: int
    text: str
    style: str = ""


def _bar(take: Take, lane: str, start_s: float, end_s: float, what: str, style: str = "") -> Bar:
    """The seconds are the take's own."""
    frames = np.minimum(np.round(np.array([start_s, end_s]) / FRAME_S), len(take.transforms) - 1)
    first, last = np.minimum(np.searchsorted(take.shown, frames), len(take.shown) - 1).tolist()
    when = f"at {start_s:.2f} s" if lane == "shove" else f"from {start_s:.2f} to {end_s:.2f} s"
    return Bar(lane, first, last, f"{what} {when}", style)


def _flights(stage: Stage, take: Take, flights: Iterable[Flight], style: str = "") -> Iterator[Bar]:
    for flight in flights:
        centimetres = 100 * flight.height * stage.kinematics.leg_length
        what = f"{'Planned flight' if style else 'Flight'}, {centimetres:.1f} cm high,"
        yield _bar(take, "flight", flight.start_s, flight.end_s, what, style)


def _bars(stage: Stage, take: Take, planned: Iterable[Flight]) -> Iterator[Bar]:
    if take.replay:
        heights = sole_heights(stage, take.replay)
        raised, step_s, flights = heights > _RAISED, FRAME_S, flights_in(heights, FRAME_S)
    else:
        human = stage.human
        raised, step_s, flights = human.contacts < 0.5, 1 / human.rate, teachers_flights(human)
    for foot, side in enumerate(FEET):
        for first, end in spans(raised[:, foot]):
            yield _bar(take, side, first * step_s, end * step_s, f"{LANES[side]} up")
    yield from _flights(stage, take, planned, "intended")
    yield from _flights(stage, take, flights)
    for kind, first, end, text in take.notices:
        yield _bar(take, kind, first * FRAME_S, (first if kind == "shove" else end) * FRAME_S, text)
    if take.falls_from < len(take.transforms):
        yield _bar(take, "fall", take.falls_from * FRAME_S, (len(take.transforms) - 1) * FRAME_S, "Falling")


def timelines(stage: Stage, takes: dict[str, Take]) -> dict[str, dict[str, list[Bar]]]:
    """For each of `takes`, the bars of those lanes that have any. The lanes of the feet are always there."""
    found = {}
    for name, take in takes.items():
        bars = list(_bars(stage, take, planned_flights(stage, int(name)) if take.trial else []))
        lanes = {lane: [bar for bar in bars if bar.lane == lane] for lane in LANES}
        found[name] = {lane: own for lane, own in lanes.items() if own or lane in FEET}
    return found
