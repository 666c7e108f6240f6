from dataclasses import replace

import numpy as np
import pytest
from mocap.captures import degrees_apart
from mocap.gestures import write_bvh

from imitation_ros.errors import InputError
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.mocap.bridging import bridges_left_out, with_bridges
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.human import HumanMotion, feet_of, link_lengths, pair
from imitation_ros.runs.batch.windows import split

RATE = 50


@pytest.fixture(scope="module")
def pose(tmp_path_factory):
    return load_motion(write_bvh(tmp_path_factory.mktemp("gesture") / "a.bvh")).points[0]


def standing(pose, seconds=8):
    """Someone who slowly sinks at the hips, with the feet still."""
    points = np.tile(pose, (seconds * RATE + 1, 1, 1))
    for part in ("hip", "shoulder", "elbow", "wrist"):
        pair(points, part)[..., 2] -= np.linspace(0, 0.02, len(points))[:, None]
    return HumanMotion(
        RATE, points, np.ones((len(points), 2), bool), np.ones(points.shape[:2]), points[:, :0], 10.0
    )


def spoiled(motion, how, first, end):
    points, certainty, frames = motion.points.copy(), motion.certainty.copy(), slice(first * RATE, end * RATE)
    if how == "lost":
        points[frames, :, :2] += np.random.default_rng(0).normal(0, 0.2, (14, 2))
        certainty[frames] = 0.1
    else:
        pair(points, how)[frames, 0, 2] = 0.03
    return replace(motion, points=points, certainty=certainty)


@pytest.mark.parametrize(
    ("how", "words"), [("wrist", "hands on"), ("knee", "not upright"), ("lost", "no body")]
)
def test_a_brief_stretch_is_bridged_and_named(pose, how, words):
    sound = standing(pose)
    motion = with_bridges(spoiled(sound, how, 3, 4))
    assert degrees_apart(motion.points, sound.points).max() < 3
    np.testing.assert_allclose(link_lengths(motion.points), link_lengths(sound.points), atol=0.005)
    np.testing.assert_allclose(feet_of(motion.points), feet_of(sound.points), atol=1e-9)
    (said,) = bridges_left_out(Teacher.from_arrays(Teacher.of(motion).to_arrays()).motion)
    assert words in said and "12.7" in said and "-14.2" in said


@pytest.mark.parametrize(
    ("first", "end", "seconds", "rest"),
    [
        (3, 6, 12, "--start 10 --end 12.7, or --start 16.3 --end 22$"),
        (0, 1, 8, "--start 11.3 --end 18$"),
        (1, 2, 3, "Too little"),
    ],
    ids=["too long", "at an end", "too much of the clip"],
)
def test_any_other_is_refused_with_the_rest(pose, first, end, seconds, rest):
    with pytest.raises(InputError, match=f"hands on the floor at {10 + first}.00-.*{rest}"):
        Teacher.of(with_bridges(spoiled(standing(pose, seconds), "wrist", first, end)))


def test_someone_who_comes_back_elsewhere_is_not_bridged(pose):
    motion = spoiled(standing(pose), "lost", 3, 4)
    motion.points[4 * RATE :, :, 0] += 0.4
    assert not with_bridges(motion).bridged.any()


def test_a_step_that_is_seen_is_kept_and_a_foot_that_only_rolls_over_is_not(pose):
    sound = standing(pose)
    motion = spoiled(sound, "wrist", 3, 4)
    ahead = np.interp(motion.times, [3.2, 3.8], [0, 0.35])[:, None] * (pose[3] - pose[2]) * [7, 7, 0]
    motion.points[:, 2:4] += ahead[:, None]
    motion.points[:, [0, 1, 4, 5, 6, 7, 8, 11, 12, 13]] += ahead[:, None] / 2
    motion.contacts[160:190, 0] = False
    motion.points[160:190, 10] = 2 * pose[9] - pose[10]
    bridged = with_bridges(motion)
    assert bridged.bridged.any() and (bridged.contacts == motion.contacts).all()
    np.testing.assert_allclose(bridged.points[:, 2:4], motion.points[:, 2:4])
    np.testing.assert_allclose(bridged.points[:, 9:11], sound.points[:, 9:11])


def test_a_batch_keeps_a_bridge_within_one_window_and_cuts_out_what_has_none(pose):
    motion = spoiled(spoiled(standing(pose, 24), "wrist", 5, 6), "knee", 14, 18)
    windows, left_out = split(motion, 8.0)
    assert any(start < 14.7 and end > 16.3 for start, end in windows)
    assert not any(start < 28 and end > 24 for start, end in windows)
    assert "hands on the floor" not in left_out and left_out["a body that is not upright"] == 4
    assert sum(left_out.values()) + np.diff(windows).sum() == pytest.approx(motion.duration)
