"""A slower tempo on request, and the limits that a run names for being slower still."""

import logging

import numpy as np
import pytest
from tasks import reference

from imitation_ros import learn
from imitation_ros.balance.tempo import MOST_SLOWDOWN, at_tempo, slowed, stretches
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.errors import InputError
from imitation_ros.mocap.example import write_example

QUICK = {"retargeter": "direct", "flawed": 0}


def test_a_run_keeps_the_tempo_that_was_asked_for(tmp_path):
    write_example(clip := tmp_path / "wave.bvh", "wave")
    run = learn(clip, end=1, tempo=0.5, out=tmp_path / "run", **QUICK)
    assert run.summary["success"] and run.summary["figures"]["slowdown"] == pytest.approx(2, abs=0.05)
    assert (run.summary["tempo"], run.summary["slowed"]) == (0.5, [])
    assert "--tempo 0.5" in (run.path / "report.html").read_text()
    with pytest.raises(InputError, match=r"made with tempo 0\.5, not 1"):
        learn(out=run.path, resume=True, tempo=1)
    assert learn(out=run.path, resume=True).trial(1).attempt.base.targets.tempo == 0.5
    with pytest.raises(InputError, match="takes 1000 s"):
        learn(clip, end=1, tempo=0.001, out=tmp_path / "other", **QUICK)


@pytest.mark.parametrize("tempo", [0, -1, 1.5, "nan", "fast"])
def test_a_tempo_is_a_share_of_the_teachers(tmp_path, tempo):
    with pytest.raises(InputError, match="tempo must be a number above 0 and at most 1"):
        learn(tmp_path / "wave.bvh", tempo=tempo, out=tmp_path / "run")


def test_the_most_slowing_counts_from_the_tempo_that_was_asked_for():
    targets = at_tempo(reference("wave").targets, 0.5)
    trajectory = Trajectory(targets, np.tile(reference("wave").configurations[0], (len(targets.times), 1)))
    for _ in range(4):
        trajectory = slowed(trajectory, np.ones(len(trajectory.configurations))) or trajectory
    (stretch,) = stretches(trajectory.targets)
    assert stretch.factor == pytest.approx(MOST_SLOWDOWN, abs=0.02)


def test_a_run_names_the_limit_that_slowed_it_and_shows_its_steps(tmp_path, caplog):
    write_example(clip := tmp_path / "walk.bvh", "walk")
    lines = clip.read_text().splitlines()
    row = next(k for k, line in enumerate(lines) if line.startswith("Frame Time"))
    lines[row] = f"Frame Time: {0.5 * float(lines[row].split()[-1])}"
    clip.write_text("\n".join(lines))
    with caplog.at_level(logging.INFO, "imitation_ros"):
        run = learn(clip, trials=1, out=tmp_path / "run", **QUICK)
    stretch, page = run.summary["slowed"][0], (run.path / "report.html").read_text()
    assert (stretch["limit"], stretch["joint"]) == ("step_time", "") and stretch["factor"] > 1.05
    said = "Slowed by the time that a step needs: {factor:.2f} times from {start_s:.1f}".format(**stretch)
    assert said in caplog.text and said in page
    assert page.count('<polygon class="taken c0"') == len(run.trial(1).attempt.motion.footsteps)
