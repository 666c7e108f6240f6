"""What the report says first of each kind of run, in a real browser."""

import re
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import tasks
from made_runs import ROBUST, make_run
from report_pages import LAPTOP, PHONE, PICTURES, assert_first_screen, opened, scrub, texts

from imitation_ros import learn
from imitation_ros.cli import main
from imitation_ros.imitation.coach import Outcome
from imitation_ros.mocap.example import write_example
from imitation_ros.report import player
from imitation_ros.report.closing import report_or_folder
from imitation_ros.report.page import write_report
from imitation_ros.report.trial_charts import corrections
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.manifest import editing

WORDY = {
    "left_out": [
        f"the jumping at {second}.5 s of the clip, where the robot stays down" for second in range(4)
    ],
    "slowed": [{"start_s": 1, "end_s": 2, "factor": 1.3, "limit": "sole", "joint": ""}] * 40,
}


KINDS = {
    "robust": ({"notes": ROBUST | WORDY}, "4 of 4", "imitate play", "40 stretches", "1.30 times", "3.5 s"),
    "fragile": ({"notes": {"flawed_specimens": {"held": 1, "of": 4}}}, "not safe", "1 of 4", "--specimen 1"),
    "paper": ({"method": "paper"}, "not replayed", "--flawed 4", "Nothing is left out"),
    "physical": (
        {"backend": "real", "port": "/dev/a"},
        "real backend on /dev/a",
        "adapter FT1",
        "--port /dev/a",
    ),
    "sequence": ({"rehearsed": True, "clip": "show.yaml"}, "1 rehearsal", "imitate join show.yaml"),
    "stored": (None, "Learned in", "times the teacher's time"),
}


@pytest.fixture(scope="module")
def op3(tmp_path_factory):
    """A run of a flawed OP3 whose gyro is made to saturate."""
    folder = tmp_path_factory.mktemp("op3")
    write_example(folder / "squat.bvh", "squat")
    op3 = learn(
        folder / "squat.bvh", "op3", specimen=1, end=1.6, flawed=0, out=folder / "op3", retargeter="direct"
    )
    description = op3.path / "robot.yaml"
    description.write_text(re.sub(r"gyro_range: \S+", "gyro_range: 10", description.read_text()))
    return op3


def test_the_first_screen_answers_for_every_kind_of_run(browser, tmp_path):
    (blank := tmp_path / "blank.html").touch()
    with opened(browser, blank, java_script_enabled=False) as page:
        for kind, (settings, *words) in KINDS.items():
            path = tmp_path / f"it's a {kind} run"
            if settings is None:
                shutil.copytree(Path(__file__).parents[1] / "runs/stored/run_format_1", path)
            else:
                make_run(path, ("planned",), example="wave", **settings)
            if kind == "physical":
                with editing(path) as manifest:
                    manifest.link = {"adapter": "FT1"}
            page.set_content(write_report(run := RunFolder(path)).read_text().partition("<script")[0])
            assert_first_screen(page, run, *words)
            assert kind == "sequence" or str(path) in shlex.split(page.inner_text("#next"))


def test_shoved_replays_are_those_of_check_and_are_no_trials(browser, tmp_path, capsys):
    run, words = (
        make_run(tmp_path / "run", ("planned",), example="wave"),
        ["--shove", "0.3", "--replays", "2"],
    )
    assert main(["check", str(run.path), *words]) == main(["report", str(run.path), *words]) == 0
    withstood = re.search(r"(\d of 2) replays stayed up", capsys.readouterr().out)[1]
    with opened(browser, run.path / "report.html") as page:
        assert_first_screen(page, run, f"withstood {withstood} shoves of 0.3 m/s", "Learned in 1 trial")
        assert (page.locator("#shoves .mark").count(), page.locator("#trials tbody tr").count()) == (2, 1)
        page.select_option("#chosen", "shoved")
        assert texts(page, ".alarm:visible") == ["Shove of 0.3 m/s"]
        page.click(".timeline:visible .bar.recovery")
        assert texts(page, ".alarm:visible") == ["Recovery steps"]
        teacher_s, robot_s = (float(text.split()[0]) for text in texts(page, ".readout"))
        page.locator("#scrub").press("ArrowRight")
        assert [float(text.split()[0]) for text in texts(page, ".readout")] == pytest.approx(
            [teacher_s, robot_s + player.FRAME_S]
        )


def test_the_page_fits_the_screen_and_works_by_keyboard(browser, op3):
    clipboard = ["clipboard-read", "clipboard-write"]
    with opened(browser, op3.path / "report.html", permissions=clipboard) as page:
        assert_first_screen(page, op3, "--specimen 2")
        for width, height in (LAPTOP, PHONE):
            page.set_viewport_size({"width": width, "height": height})
            play = page.locator("#play").bounding_box()
            assert play["y"] + play["height"] < height
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.locator(".panel figcaption *").evaluate_all(
                "all => all.every((e) => e.scrollWidth <= e.clientWidth)"
            )
            assert min(text.bounding_box()["height"] for text in page.locator("#trials text").all()) > 11

        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        page.wait_for_selector("button:focus:text('Copied')")
        assert page.evaluate("navigator.clipboard.readText()") == page.inner_text("#next")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        assert page.inner_text("#play") == "Pause"
        page.keyboard.press("Enter")
        for _ in range(10):
            if not page.locator(".scene:focus").count():
                page.keyboard.press("Tab")
        before = page.evaluate(PICTURES)
        page.keyboard.press("ArrowLeft")
        assert all(now != then for now, then in zip(page.evaluate(PICTURES), before, strict=True))
        page.keyboard.press("Shift+Tab")
        page.keyboard.press("Enter")  # the button that resets the view
        assert page.evaluate(PICTURES)[-1] == before[-1]


def test_the_charts_show_the_feedback_and_a_saturated_gyro(op3):
    page = write_report(op3).read_text()
    assert "largest correction" in page and 'class="band saturated"' in page
    assert np.degrees(np.abs(corrections(op3.trial(2))).max()) > 0.1
    assert np.abs(corrections(tasks.first_trial())).max() < 1e-6  # a rigid robot plays open loop


@pytest.mark.parametrize(
    ("trials", "outcome", "titles", "verdict"),
    [
        ((), Outcome.UNFINISHED, ["Teacher", "Reference"], "not finished"),
        (("fall",) * 5, Outcome.BUDGET_SPENT, ["Teacher", "First trial"], "cannot keep its balance"),
        (("babbling",), Outcome.UNFINISHED, ["Teacher", "First trial"], "not finished"),
    ],
)
def test_other_runs(browser, tmp_path, trials, outcome, titles, verdict):
    with opened(browser, write_report(run := make_run(tmp_path / "run", trials, outcome), most_s=0)) as page:
        assert texts(page, ".panel strong") == titles
        assert_first_screen(page, run, verdict)
        scrub(page, page.get_attribute("#scrub", "max"))
        assert texts(page, ".alarm:visible") == ["Fell"] * ("fall" in trials)
        assert "nan" not in page.inner_text("body").lower().split()


def test_a_report_that_fails_loses_nothing(tmp_path, capsys):
    run = make_run(tmp_path / "run", ("reference",))
    run.trial_path(1).write_bytes(b"damaged")
    before = sorted(run.path.rglob("*"))
    assert report_or_folder(run.path, partial(print, file=sys.stderr)) == run.path
    assert [main(["report", str(path)]) for path in (run.path, tmp_path)] == [2, 2]
    assert sorted(run.path.rglob("*")) == before
    lines = capsys.readouterr().err.splitlines()
    assert ["The run is saved" in lines[0], "001.npz" in lines[1], "not a run folder" in lines[2]] == [
        True
    ] * 3
