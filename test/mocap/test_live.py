import numpy as np
import pytest
from mocap.captures import degrees_apart

from imitation_ros.body import POINTS
from imitation_ros.errors import InputError
from imitation_ros.mocap.live import SPEED_KEPT, LivePose


def test_joint_centres_pass_through(truth):
    points, certainty = LivePose(POINTS[::-1]).update(truth.points[150, ::-1])
    np.testing.assert_allclose(points, truth.points[150])
    assert (certainty == 1).all()


def test_markers_give_the_known_skeleton(markers, truth):
    pose = LivePose(markers[0])
    points = np.array([pose.update(frame / 1000)[0] for frame in markers[1]])
    assert degrees_apart(points, truth.points).mean() < 1


def test_a_lost_point_carries_on_for_a_moment_but_does_not_fly_off(truth):
    pose, wrist, step = LivePose(POINTS), POINTS.index("lwrist"), np.array([0.02, 0, 0])
    frame = truth.points[0].copy()
    for _ in range(2):
        frame[wrist] += step
        pose.update(frame)
    last_seen, frame[wrist] = frame[wrist].copy(), np.nan
    moved = np.array([pose.update(frame)[0][wrist] - last_seen for _ in range(100)])
    np.testing.assert_allclose(moved[0], SPEED_KEPT * step, atol=1e-9)
    np.testing.assert_allclose(moved[-1], SPEED_KEPT / (1 - SPEED_KEPT) * step, atol=1e-9)


@pytest.mark.parametrize("gap", [False, True], ids=["the point was lost", "the stream was"])
def test_the_jump_with_which_a_point_comes_back_is_not_carried_on(truth, gap):
    pose, wrist = LivePose(POINTS), POINTS.index("lwrist")
    lost, back = truth.points[0].copy(), truth.points[0].copy()
    lost[wrist], back[wrist] = np.nan, back[wrist] + 0.2
    pose.update(truth.points[0])
    pose.update(truth.points[0] if gap else lost)
    pose.update(back, after_gap=gap)
    np.testing.assert_allclose(pose.update(lost)[0], back)


@pytest.mark.parametrize("lost", [np.nan, 0.0])
def test_a_lost_point_moves_with_its_neighbour_and_grows_less_certain(truth, lost):
    pose, wrist = LivePose(POINTS), POINTS.index("lwrist")
    pose.update(truth.points[0])
    certainties = []
    for step in range(1, 20):
        moved = truth.points[0] + [0.05 * step, 0, 0]
        points, certainty = pose.update(np.where(np.arange(14)[:, None] == wrist, lost, moved))
        np.testing.assert_allclose(points, moved)
        certainties.append(certainty[wrist])
    assert (np.diff([1, *certainties]) < 0).all()
    assert np.delete(certainty, wrist).min() == pose.update(moved)[1].min() == 1


def test_nothing_is_certain_until_a_body_is_seen_and_the_last_one_is_held(markers):
    pose, nothing = LivePose(markers[0]), np.full((len(markers[0]), 3), np.nan)
    assert not np.concatenate(pose.update(nothing), axis=None).any()
    seen = pose.update(markers[1][0] / 1000)[0]
    held, certainty = pose.update(nothing)
    np.testing.assert_allclose(held, seen, atol=0.005)
    assert 0 < certainty.max() < 1


def test_bad_names_and_shapes_are_refused():
    with pytest.raises(InputError, match=r"no full body.*rwrist"):
        LivePose(POINTS[:-1])
    with pytest.raises(InputError, match="shape"):
        LivePose(POINTS).update(np.ones((13, 3)))
