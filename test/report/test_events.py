"""Flights and shoves, as the report and the animation take them from a run."""

import numpy as np
import pytest
import tasks
from made_runs import make_run
from PIL import Image

from imitation_ros.cli import main
from imitation_ros.report.flights import flights_in, teachers_flights
from imitation_ros.report.shoves import Shoved, Shoves, shoved_take
from imitation_ros.report.stage import Stage
from imitation_ros.report.timeline import timelines
from imitation_ros.runs.checking import shoved_film
from imitation_ros.sim.device import Shove
from imitation_ros.sim.filming import Film


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return make_run(tmp_path_factory.mktemp("events") / "run", ("planned",), example="wave")


def test_a_flight_is_timed_between_the_rows_and_by_the_lower_foot():
    times = np.arange(50) * 0.04
    arc = np.maximum(0.16 - 4 * (times - 1.01) ** 2, 0)
    (flight,) = flights_in(np.c_[arc, arc + 0.1], 0.04)
    half = np.sqrt(0.15 / 4)
    assert flight == pytest.approx((1.01 - half, 2 * half, 0.16), abs=0.02)
    assert not flights_in(np.c_[arc, 0 * arc], 0.04) and not flights_in(np.c_[arc, arc] / 10, 0.04)


def test_only_a_teacher_who_jumps_has_a_flight():
    human = tasks.teacher("jump").motion
    (flight,) = teachers_flights(human)
    assert (flight.start_s, flight.end_s) == pytest.approx((1.24, 1.6), abs=0.05)
    assert flight.height * human.leg_length == pytest.approx(0.16, abs=0.015)
    assert not teachers_flights(tasks.teacher().motion)


def test_the_replays_are_counted_by_side_and_the_first_recovery_is_watched():
    def film(degrees, mishap="", recovering=False):
        rows = np.zeros(1), np.zeros(1), np.array([recovering])
        return Film(Shove(1.0, 0.5, np.radians(degrees)), mishap, mishap == "fell", *rows)

    films = [film(0), film(100, "fell", True), film(170, "", True), film(280, "backed out", True)]
    shoves = Shoves.of([*films, film(350, "", True)], flawed=False)
    assert shoves.watched is films[2] and Shoves.of(films[:2], False).watched is films[1]
    assert "withstood 3 of 5 shoves of 0.5 m/s, 2 of them by stepping" in shoves.text
    assert shoves.counts("forward") == {"stood": 1, "stepped": 1}
    assert (shoves.counts("to the left"), shoves.counts("to the right")) == ({"fell": 1}, {"stopped": 1})


def test_the_teacher_waits_while_a_shoved_robot_steps_the_way_it_was_pushed(run):
    film, stage = shoved_film(run, 0.35, 1.0, 180), Stage(run)
    take = shoved_take(stage, film)
    shove, recovery, *_ = take.notices
    assert Shoved.of(film).ending == "stepped" and take.push @ [-1, 0, 0] > 0.95
    assert shove.first == 25 <= recovery.first < 40
    assert np.ptp(take.ticks[recovery.first + 1 : recovery.end - 1]) == 0
    assert take.transforms[recovery.first : recovery.end, 0, 0, 3].min() < take.transforms[0, 0, 0, 3] - 0.03
    lanes = timelines(stage, {"shoved": take})["shoved"]
    steps = lanes["left"] + lanes["right"]
    assert steps and all(recovery.first <= step.first < recovery.end for step in steps)


def test_an_animation_shows_the_arrow_from_the_shove_on(run, tmp_path):
    words = ["--shove", "0.1", "--at", "1", "--toward", "90", "--height", "120", "--out", f"{tmp_path}/a.gif"]
    assert main(["render", str(run.path), *words]) == 0
    seconds, seen = 0.0, []
    with Image.open(tmp_path / "a.gif") as gif:
        for frame in range(gif.n_frames):
            gif.seek(frame)
            robot = np.asarray(gif.convert("RGB"), dtype=int)[20:100, gif.width // 2 :]
            seen += [seconds] * bool((np.abs(robot - (194, 65, 12)).max(axis=2) < 30).sum() > 20)
            seconds += gif.info["duration"] / 1e3
    assert (seen[0], seen[-1]) == pytest.approx((1.0, 1.75), abs=0.1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("render --at 1", "need --shove"),
        ("render --shove 0", "shove must be above 0"),
        ("render --shove nan", "shove must be above 0"),
        ("render --shove 0.1 --at 99", "must come between 0 and"),
        ("render --shove 0.1 --toward inf", "number of degrees"),
        ("report --flawed", "need --shove"),
        ("report --shove 9", "at most 5 m/s"),
        ("report --shove 0.1 --replays 0", "replays must be from 1"),
    ],
)
def test_bad_shoves(run, capsys, words, message):
    assert main([*words.split(), str(run.path)]) == 2
    assert message in capsys.readouterr().err
