"""Real videos, as they are and with faults added."""

import numpy as np
import pytest
from PIL import Image, ImageOps
from video_rig import clip_error, covered, true_points, write_video

from imitation_ros.cli import main
from imitation_ros.errors import InputError
from imitation_ros.mocap.clip import NO_OPTIONS, ClipOptions, open_clip
from imitation_ros.mocap.human import bone, pair
from imitation_ros.mocap.video.decoding import pictures
from imitation_ros.mocap.video.live_body import LiveBody
from imitation_ros.runs.setup import TeacherSettings, load_teacher


@pytest.fixture(scope="module")
def videos(shared):
    return shared / "video"


def thinned(path, start, end, every=3):
    """Some of a video's pictures, which keeps a test short."""
    return [(time - start, picture) for time, picture in pictures(path, start, end, 720)][::every]


@pytest.mark.parametrize(
    ("name", "truth", "most"), [("rotated", "walk_sway", 9.5), ("balance_front", "balance", 12.5)]
)
def test_limbs_and_travel_agree_with_a_studio(videos, name, truth, most):
    clip = open_clip(videos / f"{name}.mp4")
    motion = clip.window()[0]
    true = true_points(videos / "truth" / f"{truth}.csv", motion.times)
    assert clip_error(motion.points, true) < most
    ours, theirs = (
        np.linalg.norm(np.diff(pair(p, "hip")[[0, -1]].mean(axis=1), axis=0)) for p in (motion.points, true)
    )
    assert ours == pytest.approx(theirs, rel=0.25)
    assert not clip.faults() and not any("camera" in line for line in clip.corrections(motion))


def test_two_people_need_a_choice(videos, tmp_path):
    path = write_video(tmp_path / "two.mp4", thinned(videos / "two_people.mp4", 0, 0.6, 2))
    with pytest.raises(InputError, match=r"2 people are in it at 0\.00-0\.60 s; choose one with --person"):
        open_clip(path)
    left, right = (open_clip(path, ClipOptions(person=n)).footage.pixels[:, 0].real for n in (1, 2))
    assert left.max() < 0.15 < 0.2 < right.min()


@pytest.mark.parametrize("name", ["legs_cut.mp4", "upper_body.mkv"])
def test_without_legs_the_teacher_stands_and_the_arms_follow(videos, name, tmp_path):
    path, said = write_video(tmp_path / "a.mp4", thinned(videos / name, 0, 1.3)), []
    points = load_teacher(TeacherSettings(str(path)), NO_OPTIONS, said.append).motion.points
    assert "In the clip, the legs are out of the picture or hidden." in said
    assert np.ptp(bone(points, "hip", "ankle"), axis=0).max() < 1e-6
    assert np.ptp(bone(points, "elbow", "wrist"), axis=0).max() > 0.1


def test_each_fault_is_named_with_its_times(videos, tmp_path, capsys):
    squat, blank = videos / "squat.mp4", Image.new("RGB", (405, 720), "grey")
    shots = [picture for _, picture in thinned(squat, 0.6, 1.25) + thinned(squat, 2.4, 3.85)] + [blank] * 6
    for picture in shots[13:18]:
        picture.paste("grey", (0, 495, 405, 720))
    path = write_video(tmp_path / "a.mp4", [(number / 10, picture) for number, picture in enumerate(shots)])
    with pytest.raises(InputError, match=r"there is a cut: 0\.67-0\.70.*legs are out .*: 1\.[23]\d-1\.7\d s"):
        load_teacher(TeacherSettings(str(path)), NO_OPTIONS, print)
    assert main(["inspect", str(path), "--end", "0.6", "--overlay", str(tmp_path / "drawn.mp4")]) == 0
    assert "nobody is in view: 2.1" in capsys.readouterr().out
    drawn = [np.asarray(picture, int) for _, picture in pictures(tmp_path / "drawn.mp4")]
    rows, columns = np.nonzero(np.abs(drawn[0][:, :405] - shots[0]).max(axis=2) > 100)
    assert len(drawn) == 7 and len(rows) > 500 and 250 < rows.mean() < 600 and 130 < columns.mean() < 260


def test_a_pan_after_the_walker_is_undone(videos, tmp_path):
    panned = [
        (time, picture.crop((150 - round(95 * time), 0, 400 - round(95 * time), 720)))
        for time, picture in thinned(videos / "walk_sway.mp4", 0, 2, 2)
    ]
    clip = open_clip(write_video(tmp_path / "pan.mp4", panned))
    motion = clip.window()[0]
    assert any("the camera moves" in line for line in clip.corrections(motion))
    # The camera keeps the walker in the middle of the picture, and yet the hips pass across it.
    assert np.ptp(clip.footage.pixels[:, 0].real) < 0.05
    assert motion.points[0, 0, 1] - motion.points[-1, 0, 1] > 0.4


def test_a_small_person_in_a_wide_picture_is_found(videos, tmp_path):
    shots = thinned(videos / "walk_sway.mp4", 0, 0.7)
    wide = [
        (time, ImageOps.pad(picture, (1280, 720), color="grey", centering=(0.23, 0)))
        for time, picture in shots
    ]
    motion = open_clip(write_video(tmp_path / "a.mp4", wide)).window()[0]
    assert clip_error(motion.points, true_points(videos / "truth" / "walk_sway.csv", motion.times)) < 15


def test_a_covered_wrist_loses_its_certainty(videos, tmp_path):
    shots = thinned(videos / "squat.mp4", 0, 0.9)
    seen = open_clip(write_video(tmp_path / "a.mp4", shots))
    for time, picture in shots[5:]:
        covered(picture, 720 * seen.footage.pixels[round(30 * time), 5:7], 25)
    hidden = open_clip(write_video(tmp_path / "b.mp4", shots))
    assert hidden.subject.certainty[18:, 6].mean() < 0.6 < 0.8 < seen.subject.certainty[18:, 6].mean()


def test_live_joints_follow_a_squat_and_are_lost_with_the_person(videos):
    body, shots = LiveBody(), thinned(videos / "squat.mp4", 0, 1.5)
    times, points = map(
        np.array, zip(*((time, body.see(time, picture)) for time, picture in shots), strict=True)
    )
    assert clip_error(points, true_points(videos / "truth" / "squat.csv", times)) < 14
    assert np.isnan(body.see(1.6, Image.new("RGB", (405, 720)))).all()
