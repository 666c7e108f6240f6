from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from tasks import KINEMATICS, fall, first_trial, judged, play, reference, teacher

from imitation_ros.balance.reference import solve
from imitation_ros.imitation.actions import unchanged
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.verdict import judge
from imitation_ros.mocap.human import pair
from imitation_ros.retarget.likeness import compare


def test_the_balanced_reference_is_accepted():
    verdict = judged(first_trial())[1]
    assert verdict.accepted
    assert verdict.figures["limb_error_deg"] < 5 and verdict.figures["foot_slide_mm"] < 3


def test_a_fall_has_its_moment_and_direction():
    trial, verdict = judged(fall())
    targets = trial.attempt.base.targets
    lift, foot = np.argwhere(targets.contacts == 0)[0]
    assert verdict.direction == ("to the left", "to the right")[foot]
    assert verdict.balanced_s == pytest.approx(targets.times[lift] + 0.3, abs=0.4)
    assert not verdict.accepted


def test_keeping_the_foot_down_is_not_imitation():
    targets = reference().targets
    cheat = solve(KINEMATICS, replace(targets, contacts=np.ones_like(targets.contacts)), "balanced")
    trial, verdict = judged(play(unchanged(KINEMATICS, cheat)))
    assert not trial.fell
    assert verdict.figures["foot_lift"] == 0 and "lifted its foot" in verdict.text


@pytest.mark.parametrize(("seconds", "counts"), [(0.1, False), (0.3, True)])
def test_a_blip_of_the_teachers_foot_is_no_lift_however_slowly_it_is_imitated(seconds, counts):
    human, base = teacher("wave").motion, reference("wave")
    points = human.points.copy()
    for part in ("ankle", "toe"):
        pair(points, part)[np.abs(human.times - 1.5) < seconds / 2, 0, 2] += 0.08
    slow = play(unchanged(KINEMATICS, base.retimed(np.arange(0, len(base.configurations) - 1, 0.5))))
    figures = judge(Measurement(KINEMATICS, slow), replace(human, points=points)).figures
    assert (figures["foot_lift"] == 0) == counts


def test_babbling_and_stopped_trials_are_never_accepted():
    good = first_trial()
    assert not judged(replace(good, attempt=replace(good.attempt, kind="babbling")))[1].accepted
    for samples in (1, 2, 100):
        cut = good.readings.part(slice(samples))
        assert "stopped" in judged(replace(good, readings=cut, ending="fault"))[1].text


def test_likeness_ignores_size_and_heading_and_sees_through_a_statue():
    points = teacher("squat").motion.points
    twin = compare(0.3 * points @ Rotation.from_rotvec([0, 0, 2]).as_matrix(), points)
    assert (twin.limb_error_deg, twin.follows, twin.leg_amplitude) == pytest.approx((0, 1, 1), abs=1e-5)
    assert compare(np.repeat(points[:1], len(points), axis=0), points).follows == pytest.approx(0, abs=0.05)
