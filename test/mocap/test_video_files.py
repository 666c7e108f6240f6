"""Videos as phones save them, bad files, and the model's files."""

import sys
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image
from video_rig import write_video

from imitation_ros.cli import main
from imitation_ros.errors import InputError
from imitation_ros.mocap.clip import NO_OPTIONS
from imitation_ros.mocap.video import weights
from imitation_ros.mocap.video.decoding import pictures
from imitation_ros.runs.setup import TeacherSettings, load_teacher


def write_clock(path, codec, milliseconds, size=(64, 48)):
    """Each frame is as bright as its time says: a grey level for each 10 ms."""
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, 60, {"x265-params": "log-level=none:pools=none", "threads": "1"})
        stream.width, stream.height = size
        stream.codec_context.time_base, stream.codec_context.gop_size = Fraction(1, 1000), 10
        for stamp in milliseconds:
            frame = av.VideoFrame.from_image(Image.new("RGB", size, (stamp // 10 % 256,) * 3))
            frame.pts, frame.time_base = 700 + stamp, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "libx264"), ("a.mov", "libx265"), ("a.webm", "libvpx-vp9")]
)
@pytest.mark.parametrize("start", [0, 0.8])
def test_a_varying_rate_is_read_by_its_stamps_and_thinned(name, codec, start, tmp_path):
    path = write_clock(tmp_path / name, codec, [*range(0, 1000, 10), *range(1000, 2001, 100)])
    times, greys = np.array([(time, np.mean(picture)) for time, picture in pictures(path, start)]).T
    assert greys == pytest.approx(100 * times, abs=5)
    assert times[[0, -1]] == pytest.approx([start, 2], abs=0.011)
    assert len(times) == pytest.approx(30 * (1 - start) + 11, abs=1)


def test_a_large_picture_is_scaled_down(tmp_path):
    ((_, picture),) = pictures(write_clock(tmp_path / "a.mp4", "libx264", [0], (3840, 2160)))
    assert picture.size == (1280, 720)


def test_the_rotation_flag_is_applied(shared):
    sideways, upright = (
        next(pictures(shared / "video" / name))[1] for name in ("rotated.mp4", "walk_sway.mp4")
    )
    assert np.abs(np.asarray(sideways, int) - upright).mean() < 5


@pytest.mark.parametrize(
    ("make", "options", "cause"),
    [
        (lambda path: path.write_text("no video"), [], "damaged, or is not a video"),
        (lambda path: path.write_text("ffconcat version 1.0\nfile other.mp4\n"), [], "is not a video"),
        (lambda path: write_clock(path, "libx264", [0, 300_000, 601_000]), [], "limit of 10 minutes"),
        (lambda path: write_clock(path, "libx264", [0]), [], "fewer than two frames"),
        (
            lambda path: write_clock(path, "libx264", range(0, 500, 100)),
            [],
            "nobody was found in it at 0.00-0.40 s",
        ),
        (lambda path: write_clock(path, "libx264", [0, 100]), ["--start", "9"], "ends before the window"),
        (lambda path: write_clock(path, "libx264", [0, 100]), ["--rate", "30"], "--rate is not for a video"),
        (lambda path: write_clock(path, "libx264", [0, 100]), ["--overlay", "a.gif"], "writes an .mp4"),
    ],
)
def test_a_bad_video_is_one_line(make, options, cause, tmp_path, capfd):
    weights.model_content(weights.LANDMARKS)  # so that no download is announced
    write_clock(tmp_path / "other.mp4", "libx264", [0, 100])
    make(path := tmp_path / "a.mp4")
    capfd.readouterr()
    assert main(["inspect", str(path), *options]) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert cause in line


def test_a_video_that_is_too_long_to_learn_is_refused_unread(tmp_path):
    path = write_clock(tmp_path / "a.mp4", "libx264", [0, 100_000, 200_000])
    with pytest.raises(InputError, match="at most 120 s"):  # reading it would find nobody
        load_teacher(TeacherSettings(str(path)), NO_OPTIONS, print)


def test_a_missing_extra_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "imitation_ros.mocap.video.reader", None)
    assert main(["inspect", str(write_video(tmp_path / "a.mp4", [(0, Image.new("RGB", (33, 33)))]))]) == 2
    assert "the `video` extra" in capsys.readouterr().err


def test_offline_the_error_says_where_the_model_goes_and_a_wrong_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(InputError, match=f"pose_landmark_full.tflite.* in {tmp_path}/imitation_ros"):
        weights.model_content(weights.DETECTOR)
    weights.cached_path(weights.DETECTOR).write_bytes(b"another model")
    with pytest.raises(InputError, match="is damaged"):
        weights.model_content(weights.DETECTOR)
