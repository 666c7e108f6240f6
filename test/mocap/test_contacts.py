from dataclasses import replace

import numpy as np
import pytest

from imitation_ros.arrays import spans, unit
from imitation_ros.body import POINTS
from imitation_ros.errors import InputError
from imitation_ros.mocap.contacts import belt_velocity, find_contacts
from imitation_ros.mocap.feasibility import feasible_windows, require_feasible
from imitation_ros.mocap.human import pair

RATE = 100
TIMES = np.arange(400) / RATE


@pytest.fixture
def standing(truth):
    return np.repeat(truth.points[:1], len(TIMES), axis=0)


def contacts(points):
    return find_contacts(points, RATE, np.array([[0.08, 0.025]] * 2), np.arange(len(points)))


def motion_of(truth, points):
    return replace(truth, rate=RATE, points=points, contacts=contacts(points), certainty=np.ones((400, 14)))


def walking(points, clearance):
    """A walk at 1 m/s with swings of 0.4 s, and when each foot swings."""
    phase = TIMES[:, None] + [0.0, 0.5]
    swing = ((phase % 1 - 0.3) / 0.4).clip(0, 1)
    for part in ("ankle", "toe"):
        pair(points, part)[..., 0] += phase // 1 + swing**2 * (3 - 2 * swing) - phase
        pair(points, part)[..., 2] += clearance * np.sin(np.pi * swing)
    points[..., 0] += TIMES[:, None]
    return points, (swing > 0) & (swing < 1)


@pytest.mark.parametrize("belt", [0.0, 1.0])
def test_a_foot_that_barely_clears_the_floor_is_up_for_its_swing(standing, belt):
    points, swings = walking(standing, clearance=0.015)
    points[..., 0] -= belt * TIMES[:, None]
    np.testing.assert_allclose(belt_velocity(points, RATE)[:, 0], -belt, atol=0.02)
    for down, swing in zip(contacts(points).T, swings.T, strict=True):
        np.testing.assert_allclose(spans(~down), spans(swing), atol=3)


def test_standing_before_the_treadmill_starts_is_on_both_feet(standing):
    points = walking(standing.copy(), clearance=0.03)[0]
    points[..., 0] -= TIMES[:, None]
    down = contacts(np.concatenate([points[[0] * 400], points, points]))
    assert down[:300].all()
    assert [len(spans(~foot[500:])) for foot in down.T] == [7, 8]


def test_tiptoe_pivoting_and_noise_are_down(standing):
    pair(standing, "ankle")[..., 2] += 0.09 * np.sin(np.pi * TIMES / 4)[:, None] ** 2
    pair(standing, "ankle")[..., 1] += 0.1 * np.sin(8 * TIMES)[:, None]
    assert contacts(standing + np.random.default_rng(0).normal(0, 0.004, standing.shape)).all()


@pytest.mark.parametrize(("shift", "right_down"), [(0.09, False), (0.0, True)])
def test_a_foot_held_low_and_still_is_up_only_if_the_body_is_over_the_other(standing, shift, right_down):
    standing[:, [POINTS.index("rankle"), POINTS.index("rtoe")], 2] += 0.065
    towards_left = unit(standing[0, POINTS.index("lhip")] - standing[0, POINTS.index("rhip")])
    for part in ("hip", "shoulder", "elbow", "wrist"):
        pair(standing, part)[:] += shift * towards_left
    assert (contacts(standing) == [True, right_down]).all()


def test_a_jump_is_feasible(truth, standing):
    standing[..., 2] += (9.81 / 2 * (TIMES - 1.8) * (2.2 - TIMES)).clip(0)[:, None]
    motion = motion_of(truth, standing)
    assert not motion.contacts[185:215].any() and feasible_windows(motion) == [(0, 3.9)]


def test_a_longer_time_off_the_floor_is_refused_with_the_windows_that_are_left(truth, standing):
    standing[..., 2] += (9.81 / 2 * (TIMES - 1.4) * (2.6 - TIMES)).clip(0)[:, None]
    rest = r"give --start 10 --end 11\.1, or --start 12\.9 --end 13\.9$"
    with pytest.raises(InputError, match=rf"off the floor at 11\.[34]\d-12\.[56]\d s.*{rest}"):
        require_feasible(replace(motion_of(truth, standing), start=10.0))


@pytest.mark.parametrize(("part", "cause"), [("wrist", "hands on the floor"), ("knee", "not upright")])
def test_leaning_on_the_floor_is_refused(truth, standing, part, cause):
    pair(standing, part)[100:151, 0, 2] = 0.05
    with pytest.raises(InputError, match=rf"{cause} at 1\.00-1\.50 s"):
        require_feasible(motion_of(truth, standing))


def test_a_lost_body_is_refused_in_the_clips_own_seconds(truth):
    certainty = np.ones_like(truth.certainty)
    certainty[60:121] = 0.1
    with pytest.raises(InputError, match=r"no body in view at 3\.00-4\.00 s"):
        require_feasible(replace(truth, certainty=certainty, start=2.0))
