"""Arms with too few joints."""

import numpy as np
from tasks import teacher

from imitation_ros.retarget.branches import short_arms
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.description import load_robot

OP3 = load_robot("op3")


def test_only_arms_without_a_twist_are_short():
    assert short_arms(OP3) == ["left_arm", "right_arm"] and not short_arms(load_robot())


def test_a_short_arm_does_not_hop_between_its_branches():
    angles = DirectRetargeter(OP3).retarget(teacher("wave").motion.points)
    assert np.degrees(np.ptp(angles, axis=0).max()) > 40
    assert np.degrees(np.abs(np.diff(angles, axis=0)).max()) < 45  # frame by frame it hops by 72
