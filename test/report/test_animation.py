import shutil
import subprocess

import made_runs
import numpy as np
import pytest
import tasks
from PIL import Image

from imitation_ros.arrays import unit
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.cli import main
from imitation_ros.imitation.actions import unchanged
from imitation_ros.report.raster import camera_rays, paint
from imitation_ros.report.stage import Stage
from imitation_ros.runs.storage import write_arrays
from imitation_ros.scene.figure import BOX, CYLINDER, SPHERE

UP, SIZE = np.array([0.0, 0.0, 1.0]), (200, 200)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return made_runs.make_run(tmp_path_factory.mktemp("animation") / "run")


def render(run, *words):
    return main(["render", str(run.path), "--height", "120", *map(str, words)])


@pytest.mark.parametrize("kind", [BOX, CYLINDER, SPHERE])
def test_outlines_and_shadows_have_their_known_areas(kind):
    def area(way):
        way = np.abs(unit(way))
        return [way.sum(), np.pi / 4 * way[2] + np.hypot(*way[:2]), np.pi / 4][kind]

    solid, light, pitch = np.eye(4), np.array([0.2, 0.9, 1]), 0.5
    solid[2, 3] = 2.5
    rays = camera_rays(0.3, pitch, 0.015, 1.2 * UP - [0, 1.2, 0], (400, 400))
    opacity = paint(np.array([kind]), solid[None], np.ones((1, 3)), rays, light, (400, 400))[..., 3]
    assert (opacity == 255).sum() * 0.015**2 == pytest.approx(area(rays[:3, 2]), rel=0.02)
    shadow = ((opacity > 0) & (opacity < 255)).sum() * 0.015**2 / np.sin(pitch)
    assert shadow == pytest.approx(area(light) / unit(light)[2], rel=0.02)


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_the_nearer_solid_hides_the_other(order):
    solids = np.array([np.eye(4)] * 2)
    solids[0, 0, 3] = 0.2
    rays = camera_rays(0, 0.1, 0.01, 0 * UP, SIZE)
    image = paint(np.array([SPHERE, BOX])[order], solids[order], np.eye(3)[order], rays, UP, SIZE)
    assert [image[100, 100, :3].argmax(), image[140, 140, :3].argmax()] == [0, 1]


def test_a_slower_trial_is_shown_at_the_same_moment_of_the_teacher(tmp_path):
    run, base = made_runs.make_run(tmp_path / "run"), tasks.reference()
    slow = base.retimed(np.arange(0, len(base.configurations) - 1, 0.8))
    write_arrays(run.trial_path(2), tasks.play(unchanged(tasks.KINEMATICS, slow)).to_arrays())
    stage = Stage(run)
    inside = np.flatnonzero(np.isfinite(base.targets.teacher_times))[2:-2]
    wanted = base.targets.teacher_times[inside]
    assert np.allclose(slow.targets.teacher_times[stage.take(2).shown[inside]], wanted, atol=KNOT_S)
    assert np.allclose(stage.teacher.shown[inside] * KNOT_S, wanted, atol=KNOT_S)


def test_a_gif_shows_the_fall_and_is_not_overwritten(run):
    assert render(run) == 0
    with Image.open(run.path / "animation.gif") as gif:
        frames, seconds = [], 0.0
        for frame in range(gif.n_frames):
            gif.seek(frame)
            frames.append(np.array(np.hsplit(np.asarray(gif.convert("RGB"), dtype=int)[30:], 3)))
            seconds += gif.info["duration"] / 1e3
    assert seconds == pytest.approx(run.summary["duration_s"] + 1, abs=0.2)
    reddened = [(f[1:, ..., 0] > f[1:, ..., 1:].max(axis=-1) + 40).mean(axis=(1, 2)) for f in frames]
    assert reddened[0].max() < 0.005 and reddened[-1][1] < 0.005 < 0.05 < reddened[-1][0]
    assert all(
        (first != later).any() for first, later in zip(frames[0], frames[len(frames) // 2], strict=True)
    )
    written = (run.path / "animation.gif").read_bytes()
    assert render(run, "--trial", 1) == 2
    assert (run.path / "animation.gif").read_bytes() == written


def test_a_video(run, tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    assert render(run, "--trial", 1, "--out", tmp_path / "a:b.MP4") == 0
    decode = ["ffmpeg", "-i", f"file:{tmp_path}/a:b.MP4", "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    assert (
        len(subprocess.run(decode, capture_output=True, check=True).stdout)
        == len(Stage(run).clock) * 120 * 208
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--out", "a.png"], "valid names: .gif"),
        (["--out", "a.mp4"], "needs ffmpeg"),
        (["--out", "nowhere/a.gif"], "does not exist"),
        (["--out", "a.gif", "--trial", "0"], "no trial 0"),
        (["--out", "a.gif", "--height", "99999"], "height must be"),
    ],
)
def test_bad_options(run, tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    assert render(run, *words) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
