"""The report's player and the charts that follow it, in a real browser."""

import base64
import io
import shlex
from contextlib import closing

import numpy as np
import pytest
import tasks
from made_runs import make_run
from PIL import Image
from report_pages import PICTURES, assert_first_screen, opened, scrub, texts
from video_rig import write_video

from imitation_ros.cli import main
from imitation_ros.report import player
from imitation_ros.report.page import write_report
from imitation_ros.report.renderer import Camera, Renderer
from imitation_ros.report.stage import EYE, Stage, span_of
from imitation_ros.retarget.retargeters import retarget
from imitation_ros.runs.command import learn_command

HOSTILE = "<img src=x onerror=\"document.title='run'\"> <!--<script> {{ 7*7 }} &amp; é.bvh"


NOTES = {
    "extra_mass_kg": {"right_forearm": 0.79},
    "findings": ["<i>Soft</i>."],
    "finding_links": ["left_foot"],
}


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


def test_a_page_with_too_many_frames_leaves_some_out_and_still_ends_in_the_fall(
    browser, tmp_path, monkeypatch
):
    run = make_run(tmp_path / "run")
    whole = write_report(run).stat().st_size
    monkeypatch.setattr(player, "MOST_NUMBERS", 50_000)
    assert write_report(run).stat().st_size < whole - 200_000
    with opened(browser, run.path / "report.html") as page:
        assert float(texts(page, ".readout")[1].split("tilt ")[1][:-1]) > 14


def test_a_long_run_keeps_its_falls_in_the_player(tmp_path):
    run = make_run(tmp_path / "run", ("fall", "babbling", "fall", "planned"))
    page = write_report(run, most_s=18).read_text()
    assert [f'<option value="{number}">Trial' in page for number in (2, 3)] == [False, True]
    assert "--all-trials" in page
    assert main(["report", str(run.path), "--all-trials"]) == 0
    assert "--all-trials" not in (run.path / "report.html").read_text()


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
