"""The head's and the hands' orientations, against generated captures in which they are known."""

import numpy as np
import pytest
from mocap.captures import degrees_turned, write_trc
from mocap.gestures import FOREARM, HANDS, HEAD, RATE, SIGNS, TIMES, TO_BVH, TRUTH, place, turn, write_bvh
from scipy.spatial.transform import Rotation

from imitation_ros.imitation.teacher import Teacher
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.formats.smpl import NAMES
from imitation_ros.mocap.human import chest_axes


def errors(path):
    """(frames, 3) degrees. The truth is in the axes of a chest that stands upright."""
    return degrees_turned(load_motion(path).orientations, TRUTH)


@pytest.mark.parametrize(
    "rest",
    [{}, {"raised": 45}, {"raised": 0}, {"thumbs": True}, {"supinated": 80, "thumbs": True}],
    ids=["T-pose", "A-pose", "hanging arms", "thumbs forward", "thumbs up"],
)
def test_a_skeleton_gives_the_same_in_any_rest_pose(tmp_path, rest):
    assert errors(write_bvh(tmp_path / "a.bvh", **rest)).max() < 3


def test_smpl_poses(tmp_path):
    local = {"head": HEAD}
    for (side, sign), hand in zip(SIGNS.items(), HANDS, strict=True):
        lowered = turn("X", -90 * sign)
        local[f"{side.lower()}_shoulder"] = lowered
        for joint, own in (("elbow", FOREARM), ("wrist", FOREARM.swapaxes(1, 2) @ hand)):
            local[f"{side.lower()}_{joint}"] = lowered.swapaxes(1, 2) @ own @ lowered
    poses = np.zeros((len(TIMES), 24, 3))
    for joint, rotation in local.items():
        poses[:, NAMES.index(joint)] = Rotation.from_matrix(TO_BVH @ rotation @ TO_BVH.T).as_rotvec()
    np.savez(tmp_path / "a.npz", poses=poses.reshape(len(TIMES), -1), mocap_framerate=RATE)
    motion = load_motion(tmp_path / "a.npz")
    against_head = motion.orientations[:, :1].swapaxes(2, 3) @ motion.orientations
    assert degrees_turned(against_head, HEAD[:, None].swapaxes(2, 3) @ TRUTH).max() < 10  # its arms are askew
    gaze = (chest_axes(motion.points) @ motion.orientations[:, 0])[:, 2, 0]
    np.testing.assert_allclose(gaze, HEAD[:, 2, 0], atol=0.1)


def keypoints(noise=0.0):
    points = {"nose": place("Head", (10, 0, 3))}
    for side, sign in SIGNS.items():
        own = {
            joint.lower(): place(side + joint)
            for joint in ("Hip", "Knee", "Ankle", "Shoulder", "Elbow", "Wrist")
        }
        own |= {"big_toe": place(side + "Toe"), "ear": place("Head", (0, 7 * sign, 6))}
        for name, forward in (("index", 3), ("pinky", -3)):
            own[name] = place(side + "Wrist", (forward, 0, -9))
            own[name] += np.random.default_rng(forward % 7).normal(0, noise, own[name].shape)
        points |= {f"{side.lower()}_{name}": track for name, track in own.items()}
    return points


def written(path, points):
    return write_trc(path / "a.trc", list(points), np.stack(list(points.values()), axis=1), "m", rate=RATE)


def test_keypoints_with_a_glitch_a_brief_gap_and_a_long_one(tmp_path):
    points = keypoints()
    points["left_index"][20] += 0.2
    points["nose"][40:44] = points["right_pinky"][50:75] = np.nan
    found = errors(written(tmp_path, points))
    assert np.isnan(found[50:75, 2]).all() and np.isnan(found).sum() == 25
    assert np.nanmax(found) < 6


def test_knuckles_that_an_estimator_only_guesses_are_not_used(tmp_path):
    found = errors(written(tmp_path, keypoints(noise=0.015)))
    assert found[:, 0].max() < 4 and np.isnan(found[:, 1:]).all()


def test_wrists_that_are_not_animated_are_absent(truth):
    assert np.isnan(truth.orientations[:, 1:]).all()


def test_a_teacher_keeps_them_and_an_older_one_has_none(tmp_path):
    teacher = Teacher.of(load_motion(write_bvh(tmp_path / "a.bvh")))
    arrays = {name: np.asarray(value, float) for name, value in teacher.to_arrays().items()}
    assert degrees_turned(Teacher.from_arrays(arrays).motion.orientations[::4], TRUTH[::3]).max() < 3
    del arrays["orientations"], arrays["bridged"]
    older = Teacher.from_arrays(arrays).motion
    assert np.isnan(older.orientations).all() and not older.bridged.any()
