"""Cleaning undoes an estimator's faults, and leaves what the person really did."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mocap.captures import degrees_apart
from mocap.estimates import RATE, cleaned, example, hip_centred, millimetres_apart, turned

from imitation_ros.body import POINTS
from imitation_ros.mocap.feasibility import Obstacle, obstacles
from imitation_ros.mocap.human import pair
from imitation_ros.mocap.key_poses import MOTIONS

UP = np.array([0, 0, 1.0])


def seconds(points):
    return np.arange(len(points))[:, None, None] / RATE


@pytest.mark.parametrize("motion", MOTIONS)
def test_a_clean_capture_is_left_as_it_is(motion):
    points, contacts = example(motion)
    studio, notes = cleaned(points, calibrated=True)
    assert millimetres_apart(studio.points, points) < 1 and not notes
    estimate, notes = cleaned(points)
    assert degrees_apart(estimate.points, points).mean() < 2 and not notes
    assert (estimate.contacts == contacts).mean() > 0.98


@settings(max_examples=15)
@given(st.sampled_from(list(MOTIONS)), st.floats(-20, 20), st.floats(-20, 20), st.floats(-180, 180))
def test_an_estimate_gives_one_motion_however_its_camera_is_tilted(motion, roll, pitch, yaw):
    points = example(motion)[0]
    level, tilted = (cleaned(joints)[0] for joints in (points, turned(points, "zxy", [yaw, roll, pitch])))
    assert millimetres_apart(tilted.points, level.points) < 5
    assert (tilted.contacts == level.contacts).mean() > 0.99


@pytest.mark.parametrize("degrees", [-10, 7, 10])
def test_a_rolled_one_leg_stand_is_levelled_even_if_its_format_is_a_studios(degrees):
    points, contacts = example("one_leg")
    motion, notes = cleaned(turned(points, "x", degrees), calibrated=True)
    assert degrees_apart(motion.points, points).mean() < 1.5 and "levelled" in notes
    assert (motion.contacts == contacts).mean() > 0.98


def test_a_clip_that_begins_with_one_foot_held_low_is_not_tilted_to_put_it_down():
    points = example("one_leg")[0][[42] * 40 + [*range(42, 95)]]
    assert degrees_apart(cleaned(points, calibrated=True)[0].points, points).mean() < 0.1


@pytest.mark.parametrize("towards", [(1, 0, 0), (-1, 0, 0), (0, 1, 0)])
def test_a_lean_against_a_wall_stays_a_lean(towards):
    points = example("wave")[0]
    points += np.tan(np.radians(12)) * np.maximum(points[..., 2:] - 0.08, 0) * towards
    assert degrees_apart(cleaned(points)[0].points, points).mean() < 2


@settings(max_examples=15)
@given(
    st.sampled_from(["one_leg", "squat", "walk"]), st.floats(-0.04, 0.04), st.floats(0, 0.04), st.booleans()
)
def test_a_drifting_height_is_held_to_the_floor(motion, speed, wander, calibrated):
    points, contacts = example(motion)
    drift = speed * seconds(points) + wander * np.sin(seconds(points)) * (not calibrated)
    true, (drifting, notes) = cleaned(points, calibrated)[0], cleaned(points + drift * UP, calibrated)
    assert np.abs(drifting.points - true.points)[..., 2].mean() < 0.015
    assert (drifting.contacts == contacts).mean() > 0.97
    assert "drifted" in notes or np.ptp(drift) < 0.06


@pytest.mark.parametrize("flight_s", [0.27, 0.45])
def test_a_hop_on_a_drifting_floor_is_still_a_flight(flight_s):
    points = example("wave")[0]
    times = seconds(points)
    hop = (9.81 / 2 * (times - 1.5) * (1.5 + flight_s - times)).clip(0)
    motion = cleaned(points + (hop - 0.02 * times) * UP)[0]
    assert (~motion.contacts.any(axis=1)).sum() / RATE == pytest.approx(flight_s, abs=0.1)
    assert np.ptp(pair(motion.points, "toe")[..., 2]) == pytest.approx(hop.max(), abs=0.01)


def test_a_step_up_is_not_taken_for_drift():
    points = example("wave")[0]
    motion = cleaned(np.concatenate([points, points + np.array([0.3, 0, 0.25])]))[0]
    assert np.ptp(pair(motion.points, "toe")[..., 2]) == pytest.approx(0.25, abs=0.015)


@pytest.mark.parametrize(
    ("side", "height", "is_skeleton"), [("l", 0.06, False), ("r", 0.09, False), ("r", 0.06, True)]
)
def test_a_planted_foot_that_hovers_in_a_squat_is_put_down(side, height, is_skeleton):
    points = hip_centred(example("squat")[0])
    hovering, ankles = points.copy(), pair(points, "ankle")[:, 0, 2]
    error = height * np.minimum((ankles - ankles.min()) / 0.15, 1)
    for part, share in (("knee", 0.5), ("ankle", 1), ("toe", 1)):
        hovering[:, POINTS.index(side + part), 2] += share * error
    motion, notes = cleaned(hovering, is_skeleton=is_skeleton)
    assert motion.contacts.all() and f"foot hovered by up to {100 * height:.0f} cm" in notes
    assert millimetres_apart(motion.points, cleaned(points, is_skeleton=is_skeleton)[0].points) < 8


@pytest.mark.parametrize("motion", ["one_leg", "walk"])
def test_a_foot_that_is_really_lifted_by_a_little_stays_up(motion):
    points, contacts = example(motion)
    lift = pair(points, "toe")[..., 2] - pair(points, "toe")[0, :, 2]
    for part in ("ankle", "toe"):
        pair(points, part)[..., 2] -= lift * (1 - 0.07 / lift.max())
    motion, notes = cleaned(points)
    assert not motion.contacts[lift > 0.9 * lift.max()].any() and "hovered" not in notes
    assert motion.contacts[contacts].all()


@pytest.mark.parametrize("motion", ["squat", "walk"])
def test_jittery_hip_centred_keypoints_keep_their_contacts_and_their_travel(motion):
    points, contacts = example(motion)
    noisy = hip_centred(turned(points, "y", 10)) + np.random.default_rng(0).normal(0, 0.008, points.shape)
    found = cleaned(noisy, is_skeleton=False)[0]
    assert (found.contacts == contacts).mean() > 0.93
    travels = [np.linalg.norm(joints[-1, 0] - joints[0, 0]) for joints in (found.points, points)]
    assert travels[0] == pytest.approx(travels[1], abs=0.15)


def test_frames_in_which_an_estimator_confuses_front_and_back_are_ignored():
    true = hip_centred(example("one_leg")[0])
    points = true.copy()
    points[70:73], points[100:130] = turned(true[70:73], "z", 170), turned(true[100:130], "z", -160)
    motion, notes = cleaned(points, is_skeleton=False)
    assert "confused front and back: 2.33-2.40, 3.33-4.30 s" in notes and "exchanged" not in notes
    assert degrees_apart(motion.points, true)[:100].mean() < 2
    lost = obstacles(motion)[Obstacle.NO_BODY]
    assert lost[115] and not lost[:100].any()


def test_one_sudden_turn_that_fades_out_does_not_hide_the_rest_of_the_clip():
    points = hip_centred(example("one_leg")[0])
    for frame, degrees in ((100, 130), (101, 65)):
        points[frame] = turned(points[frame], "z", degrees)
    assert not obstacles(cleaned(points, is_skeleton=False)[0])[Obstacle.NO_BODY].any()


def test_an_estimate_with_all_its_labels_exchanged_for_a_while_is_swapped_back():
    true = example("one_leg")[0]
    points = true.copy()
    points[100:130] = np.roll(true[100:130], 7, axis=1)
    motion, notes = cleaned(points, is_skeleton=False)
    assert "confused" not in notes and degrees_apart(motion.points, true).mean() < 2
