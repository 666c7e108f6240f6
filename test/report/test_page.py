"""The report, in a real browser."""

import shlex
import shutil
import sys
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest
import tasks
from hypothesis import given
from hypothesis import strategies as st
from made_runs import make_run

from imitation_ros.bringup.learn_options import CLIP, LEARN_OPTIONS
from imitation_ros.bringup.options import option_values
from imitation_ros.cli import build_parser, main
from imitation_ros.report.charts import Chart, Line, ticks
from imitation_ros.report.closing import report_or_folder
from imitation_ros.report.page import command_line, write_report
from imitation_ros.report.raster import camera_rays, paint
from imitation_ros.report.stage import EYE, LIGHT, PITCH, YAW, Stage
from imitation_ros.retarget.retargeters import retarget
from imitation_ros.runs.writer import UNFINISHED

HOSTILE = "<img src=x onerror=\"document.title='run'\"> <!--<script> {{ 7*7 }} &amp; é.bvh"
PICTURES = "[...document.querySelectorAll('.scene')].map((scene) => scene.toDataURL())"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, report):
    """The page. On leaving, it must have raised no error and asked for nothing but itself."""
    context, troubles = browser.new_context(offline=True), []
    page = context.new_page()
    page.set_default_timeout(90_000)
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda r: r.url.startswith(("data:", report.as_uri())) or troubles.append(r.url))
    page.goto(report.as_uri())
    yield page
    context.close()
    assert not troubles


def scrub(page, tick):
    page.locator("#scrub").fill(str(tick))


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    human = tasks.teacher().motion
    spaces = retarget(tasks.ROBOT, human.points, human.rate).latent_spaces
    path = tmp_path_factory.mktemp("report") / "run"
    run = make_run(path, latent_spaces=spaces, clip=f"/data/{HOSTILE}", subject="</script><b>x</b>")
    assert main(["report", str(path)]) == 0
    return run


def test_the_player_shows_the_fall_beside_the_learned_motion(browser, learned):
    fell_at = learned.summary["fell_at"][0]
    with opened(browser, learned.path / "report.html") as page:
        assert "Learned in 3 trials with 1 fall" in page.inner_text("#verdict")
        assert texts(page, ".outcome")[1:] == [
            f"Fell {fell_at['direction']} at {fell_at['time_s']:.1f} s",
            "Stayed up",
        ]
        assert texts(page, ".alarm:visible") == ["Fell"]
        tilts = [float(text.split("tilt ")[1][:-1]) for text in texts(page, ".readout")[1:]]
        assert tilts[0] > 14 > 2 > tilts[1]

        fallen = page.evaluate(PICTURES)
        scrub(page, 0)
        assert not texts(page, ".alarm:visible")
        assert all(now != before for now, before in zip(page.evaluate(PICTURES), fallen, strict=True))
        cursor = page.locator("#sensors .cursor").last
        start = cursor.get_attribute("transform")
        page.click("#play")
        page.wait_for_function("() => document.getElementById('scrub').value > 3")
        scrub(page, 150)
        assert (page.inner_text("#play"), page.inner_text("#time")) == ("Play", "6.00 s")
        assert cursor.get_attribute("transform") != start

        page.select_option("#chosen", "2")
        assert texts(page, ".outcome")[1] == "Was only exploring"
        before = page.evaluate(PICTURES)
        page.locator(".scene").first.drag_to(page.locator(".scene").last)
        assert page.evaluate(PICTURES)[0] != before[0]


def test_the_charts_give_the_run_and_names_stay_text(browser, learned):
    with opened(browser, learned.path / "report.html") as page:
        assert page.inner_text("h1") == HOSTILE
        assert page.title().startswith(HOSTILE)
        assert page.locator("img, #settings b").count() == 0
        assert shlex.split(page.inner_text("#command"))[2:] == [
            f"/data/{HOSTILE}",
            "--subject",
            "</script><b>x</b>",
        ]
        assert f"numpy {np.__version__}" in page.inner_text("#versions")

        bars = page.locator(".kept").evaluate_all(
            "all => all.map((b) => [b.getBBox().height, getComputedStyle(b).fill])"
        )
        balanced = np.array([float(row["balanced_s"]) for row in learned.table()])
        assert np.allclose(
            np.array([height for height, _ in bars]) / bars[0][0], balanced / balanced[0], rtol=0.01
        )
        assert len({fill for _, fill in bars}) == 3
        assert [page.locator(f"#sensors {part}").count() for part in (".chart", ".fall")] == [4, 2]
        figures = learned.summary["figures"]
        assert texts(page, "#likeness dd")[:3] == [
            f"{figures['limb_error_deg']:.1f}°", f"{figures['foot_slide_mm']:.1f} mm",
            f"{figures['slowdown']:.2f}×"
        ]  # fmt: skip
        assert page.locator(".space image").count() == 5


def test_the_page_and_the_animation_draw_the_same_robot(browser, learned):
    stage, tick = Stage(learned), 80
    with opened(browser, learned.path / "report.html") as page:
        scrub(page, tick)
        width, height, rows = page.evaluate(
            "() => { const { width, height, data } = panels[2].image;"
            "return [width, height, Array.from(data.filter((_, k) => k % 32 < 4))]; }"
        )
    take, span = stage.take(3), stage.span(stage.cast)
    frame, figure = take.shown[tick], take.figure
    rays = camera_rays(
        YAW, PITCH, span / width, np.r_[take.focus[frame], EYE * span], (width, 2 * height - width)
    )
    ours = paint(
        figure.kinds,
        figure.posed(take.transforms[frame]),
        figure.colours,
        rays,
        np.array(LIGHT),
        (width, height),
    )
    ours, theirs = ours.reshape(-1, 4)[::8], np.reshape(rows, (-1, 4))
    assert (ours[:, 3] == 255).mean() > 0.08
    assert (np.abs(ours - theirs).max(axis=1) > 3).mean() < 0.005


@pytest.mark.parametrize(
    ("trials", "outcome", "titles", "verdict"),
    [
        ((), UNFINISHED, ["Teacher", "Reference"], "not finished"),
        (("reference",), "learned", ["Teacher", "Learned motion, trial 1"], "Learned in 1 trial"),
        (("fall",), "no trial was left", ["Teacher", "First trial"], "no trial was left"),
        (("babbling",), UNFINISHED, ["Teacher", "First trial"], "not finished"),
    ],
)
def test_other_runs(browser, tmp_path, trials, outcome, titles, verdict):
    with opened(browser, write_report(make_run(tmp_path / "run", trials, outcome))) as page:
        assert texts(page, ".panel strong") == titles
        assert verdict in page.inner_text("#verdict")
        scrub(page, page.get_attribute("#scrub", "max"))
        assert texts(page, ".alarm:visible") == ["Fell"] * (trials == ("fall",))
        assert "nan" not in page.inner_text("body").lower().split()


def test_a_long_run_keeps_its_falls_in_the_player(tmp_path):
    run = make_run(tmp_path / "run", ("fall", "babbling", "fall", "planned"))
    page = write_report(run, most_s=18).read_text()
    assert [f'<option value="{number}">Trial' in page for number in (2, 3)] == [False, True]
    assert "--all-trials" in page
    assert main(["report", str(run.path), "--all-trials"]) == 0
    assert "--all-trials" not in (run.path / "report.html").read_text()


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


def test_the_command_line_gives_the_settings_again():
    options = (CLIP, *LEARN_OPTIONS)
    settings = {option.name: option.default for option in options}
    settings |= {
        "clip": "/a b/it's.c3d",
        "start": "0",
        "end": "2.5",
        "seed": 3,
        "payload": "a=1,b=2",
        "baud": 9,
    }
    words = shlex.split(command_line(settings | {"out": "old", "overwrite": True, "rviz": True}))
    assert option_values(build_parser().parse_args(words[1:]), options) == settings


@given(st.floats(-1e3, 0), st.floats(0.01, 1e3))
def test_ticks_cover_their_range(low, high):
    found = ticks(low, high)
    assert found[0] <= low + 1e-5 and found[-1] >= high - 1e-5 and 2 <= len(found) <= 8


def test_a_long_line_keeps_its_peaks():
    values = np.zeros(20_000)
    values[[7001, 7002]] = 1, -1
    chart = Chart("", "", 20_000, [-1, 1])
    points = chart.points(Line("", "", np.arange(20_000.0), values)).split()
    assert len(points) < 1300
    assert {chart.top, chart.bottom} < {float(point.split(",")[1]) for point in points}
