"""The report, in a real browser."""

import base64
import io
import re
import shlex
import shutil
import sys
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import tasks
from hypothesis import given
from hypothesis import strategies as st
from made_runs import ROBUST, make_run
from PIL import Image
from video_rig import write_video

from imitation_ros import learn
from imitation_ros.cli import main
from imitation_ros.imitation.coach import Outcome
from imitation_ros.mocap.example import write_example
from imitation_ros.report import player
from imitation_ros.report.charts import GRID, Chart, Line, ticks
from imitation_ros.report.closing import report_or_folder
from imitation_ros.report.page import write_report
from imitation_ros.report.renderer import Camera, Renderer
from imitation_ros.report.stage import EYE, Stage, span_of
from imitation_ros.report.trial_charts import corrections
from imitation_ros.retarget.retargeters import retarget
from imitation_ros.runs.command import learn_command
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.manifest import editing
from imitation_ros.runs.summary_text import closing_lines

HOSTILE = "<img src=x onerror=\"document.title='run'\"> <!--<script> {{ 7*7 }} &amp; é.bvh"
NOTES = {
    "extra_mass_kg": {"right_forearm": 0.79},
    "findings": ["<i>Soft</i>."],
    "finding_links": ["left_foot"],
}
LAPTOP, PHONE = (1280, 720), (390, 844)
PICTURES = "[...document.querySelectorAll('.scene')].map((scene) => scene.toDataURL())"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        programs = "chromium", "chromium-browser", driver.chromium.executable_path
        if not (program := next(filter(None, map(shutil.which, programs)), None)):
            pytest.skip("needs Chromium, which `make test` fetches where it can")
        yield driver.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, report, size=LAPTOP, **options):
    """The page. On leaving, it must have raised no error and asked for nothing but itself."""
    context = browser.new_context(offline=True, viewport={"width": size[0], "height": size[1]}, **options)
    page, troubles = context.new_page(), []
    page.set_default_timeout(90_000)
    page.on("pageerror", troubles.append)
    page.on("console", lambda message: "GL Driver" in message.text or troubles.append(message.text))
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
    run = make_run(
        path, latent_spaces=spaces, notes=NOTES, clip=f"/data/{HOSTILE}", subject="</script><b>x</b>"
    )
    assert main(["report", str(path)]) == 0
    return run


@pytest.fixture(scope="module")
def page(browser, learned):
    """The report of `learned`, for the tests that do no more than seek."""
    with opened(browser, learned.path / "report.html") as page:
        yield page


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
        start = cursor.get_attribute("x1")
        page.click("#play")
        page.wait_for_function("() => document.getElementById('scrub').value > 3")
        scrub(page, 150)
        assert (page.inner_text("#play"), page.inner_text("#time")) == ("Play", "6.00 s")
        assert cursor.get_attribute("x1") != start

        page.select_option("#chosen", "2")
        assert texts(page, ".outcome")[1] == "Was only exploring"
        assert texts(page, ".column:visible h3") == ["Trial 2, babbling", "Learned motion, trial 3"]
        before = page.evaluate(PICTURES)
        page.locator(".scene").first.drag_to(page.locator(".scene").last)
        assert page.evaluate(PICTURES)[0] != before[0]

        page.select_option("#chosen", "1")
        assert not page.locator(".bar.shove").count()  # nothing is known of a shove in a trial
        page.locator('.timeline[data-take="1"] .bar[tabindex="0"]').press("End")
        assert texts(page, ".alarm:visible")[0].startswith("F") and "Falling from" in page.inner_text(
            "#event"
        )
        page.click('.timeline[data-take="3"] .bar.right')
        assert float(texts(page, ".readout")[0].split()[0]) == pytest.approx(2.7, abs=0.2)  # of the teacher

        page.select_option("#chosen", "3")
        page.goto("about:blank")
        page.go_back()  # after which the title and the outcome must be of one trial
        shown = {"1": ("First trial", "Fell"), "3": ("Learned motion, trial 3", "Stayed")}
        title, outcome = texts(page, ".panel strong")[1], texts(page, ".outcome")[1].split()[0]
        assert (title, outcome) == shown[page.input_value("#chosen")]


def test_the_charts_give_the_run_and_names_stay_text(page, learned):
    assert page.inner_text("h1") == HOSTILE
    assert page.title().startswith(HOSTILE)
    assert page.locator("img, #settings b").count() == 0
    assert shlex.split(page.inner_text("#command"))[2:7] == [
        f"/data/{HOSTILE}", "--flawed", "0", "--subject", "</script><b>x</b>"
    ]  # fmt: skip
    assert texts(page, "#findings li") == [
        "1 Its right forearm is about 0.79 kg heavier than described, as if it carried a load.",
        "2 <i>Soft</i>.",
    ]
    scrub(page, 0)
    forearm, foot = (badge.bounding_box() for badge in page.locator(".view .badge").all())
    assert forearm["x"] < foot["x"] and forearm["y"] < foot["y"]  # the robot faces us
    assert f"numpy {np.__version__}" in page.inner_text("#versions")

    bars = page.locator(".kept").evaluate_all(
        "all => all.map((b) => [b.getBBox().height, getComputedStyle(b).fill])"
    )
    balanced = np.array([float(row["balanced_s"]) for row in learned.table()])
    assert np.allclose(
        np.array([height for height, _ in bars]) / bars[0][0], balanced / balanced[0], rtol=0.01
    )
    assert len({fill for _, fill in bars}) == 3
    fallen, stayed = (page.locator(f'.column[data-take="{number}"]') for number in (1, 3))
    assert fallen.locator(".band.fall").count() == fallen.locator(".chart").count() == 7
    assert stayed.locator(".band").count() == stayed.locator(".band.lead").count() == 2
    figures = learned.summary["figures"]
    assert texts(page, "#likeness dd")[:3] == [
        f"{figures['limb_error_deg']:.1f}°", f"{figures['foot_slide_mm']:.1f} mm",
        f"{figures['slowdown']:.2f}×"
    ]  # fmt: skip
    assert page.locator(".space image").count() == 5


def test_the_page_and_the_animation_draw_the_same_robot(page, learned):
    stage, tick = Stage(learned), 80
    scrub(page, tick)
    url = page.evaluate(PICTURES)[2]
    theirs = np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))))
    take, span, (height, width) = stage.take(3), span_of(stage.beside_teacher(stage.cast)), theirs.shape[:2]
    middle = np.r_[take.focus[take.shown[tick]], span * (EYE + (height / width - 1) / 2)]
    with closing(Renderer(take)) as renderer:
        ours, earlier = (
            np.asarray(renderer.picture(take.shown[at], Camera(middle, span, (width, height))))
            for at in (tick, tick // 2)
        )
    ours, earlier, theirs = (image[: height * 2 // 3, :, 3] > 127 for image in (ours, earlier, theirs))
    same, other = ((mask & theirs).sum() / (mask | theirs).sum() for mask in (ours, earlier))
    assert ours.mean() > 0.08 and same > 0.93 and other < 0.6  # of the outlines above the floor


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


def assert_first_screen(page, run, *words):
    """The four answers are in sight at both sizes, and the command is the terminal's."""
    for width, height in (LAPTOP, PHONE):
        page.set_viewport_size({"width": width, "height": height})
        verdict = page.locator("#verdict").bounding_box()
        assert verdict["y"] + verdict["height"] < height and verdict["x"] + verdict["width"] <= width
    assert page.locator(".answer:visible").count() == 4
    assert f"  {page.inner_text('#next')}" in closing_lines(run)
    text = page.inner_text("#verdict")
    assert [word for word in words if word not in text] == []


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


def test_the_first_screen_answers_for_every_kind_of_run(browser, learned, tmp_path):
    with opened(browser, learned.path / "report.html", java_script_enabled=False) as page:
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


def test_a_page_with_too_many_frames_leaves_some_out_and_still_ends_in_the_fall(
    browser, tmp_path, monkeypatch
):
    run = make_run(tmp_path / "run")
    whole = write_report(run).stat().st_size
    monkeypatch.setattr(player, "MOST_NUMBERS", 50_000)
    assert write_report(run).stat().st_size < whole - 200_000
    with opened(browser, run.path / "report.html") as page:
        assert float(texts(page, ".readout")[1].split("tilt ")[1][:-1]) > 14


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


@given(st.floats(-1e3, 0), st.floats(0.01, 1e3))
def test_ticks_cover_their_range(low, high):
    found = ticks(low, high)
    assert found[0] <= low + 1e-5 and found[-1] >= high - 1e-5 and 2 <= len(found) <= 8


def test_a_long_line_keeps_its_peaks():
    values = np.zeros(20_000)
    values[[7001, 7002]] = 1, -1
    chart = Chart("", "", 20_000, [-1, 1])
    points = chart.points(Line("", "", np.arange(20_000.0), values)).split()
    assert len(points) < 550
    assert {0, GRID} < {float(point.split(",")[1]) for point in points}


def test_the_video_keeps_time_with_the_teacher_and_can_be_left_out(browser, tmp_path):
    shots = [(tenth / 10, Image.new("RGB", (64, 48), (2 * tenth,) * 3)) for tenth in range(100)]
    clip = write_video(tmp_path / "me.mp4", shots)
    run = make_run(tmp_path / "run", ("planned",), clip=str(clip))
    grey = """() => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(video, 0, 0);
      return context.getImageData(0, 0, 1, 1).data[1];
    }"""
    with opened(browser, write_report(run)) as page:
        assert "holds the video" in page.inner_text(".footage")
        assert_first_screen(page, run, "Learned in 1 trial")
        scrub(page, tick := 120)
        seconds = Stage(run).teacher.shown[tick] * player.FRAME_S
        page.wait_for_function(f"() => !video.seeking && Math.abs(video.currentTime - {seconds}) < 0.01")
        assert seconds > 1 and page.evaluate(grey) == pytest.approx(20 * seconds, abs=6)
    assert main(["report", str(run.path), "--no-video"]) == 0
    private = make_run(tmp_path / "private", (), clip=str(clip), no_video=True)
    assert "data:video" not in (run.path / "report.html").read_text() + write_report(private).read_text()
    assert " --no-video --" in learn_command(private)
    write_video(clip, shots[:1])  # another video under that name
    assert "data:video" not in write_report(run).read_text()
