"""Progress where the output is no terminal, as under pytest."""

import re
import time

import pytest

from imitation_ros import activity
from imitation_ros.cli import main
from imitation_ros.resources import share_path
from imitation_ros.robot.describe import document
from imitation_ros.runs.batch.engines import with_progress


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(activity, "QUIET_S", 0.05)


def wait_for_output(capsys, pattern):
    said, deadline = "", time.monotonic() + 5
    while not re.search(pattern, said := said + capsys.readouterr().out):
        assert time.monotonic() < deadline, said
        time.sleep(0.01)


def test_a_quick_step_says_nothing(monkeypatch):
    monkeypatch.setattr(activity, "QUIET_S", 3.0)
    lines = []
    shown = activity.Activity("working", lines.append)
    time.sleep(0.4)
    shown.close()
    shown.say("done")
    assert lines == ["done"]


def test_describe_names_a_slow_step(tmp_path, capsys, monkeypatch):
    def slow_stance(robot):
        wait_for_output(capsys, r"still finding a stance \(\d+ s\)\n")
        return find_stance(robot)

    find_stance = document.find_stance
    monkeypatch.setattr(document, "find_stance", slow_stance)
    assert main(["describe", str(share_path("urdf", "testbot.urdf")), "--out", str(tmp_path / "a.yaml")]) == 0
    assert capsys.readouterr().out.splitlines()[-1].startswith("wrote")


def test_a_batch_says_how_much_is_left_and_lets_its_engine_end(capsys):
    def engine(tasks):
        for index, task in enumerate(tasks):
            wait_for_output(capsys, f"still working, with {len(tasks) - index} of 2 to go")
            yield index, task
        print("ended")

    assert list(with_progress(engine, ["a", "b"])) == [(0, "a"), (1, "b")]
    assert "ended" in capsys.readouterr().out
