"""A safer version of a motion, by which to identify the robot. It is never accepted as the result."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, ease
from imitation_ros.balance.targets import KNOT_S, Targets, knots_in
from imitation_ros.robot.kinematics import ROOT, Kinematics

_GENTLE_SHARE = 0.35  # of the way from the stance to each posture
# Of the way from between the feet to the middle of one. It is less while the servos' compliance is unknown.
# With motors it is less again: their friction hides a load until the weight is nearly on one foot.
_SHIFT_SHARE, _BLIND_SHIFT_SHARE, _MOTORS_SHIFT_SHARE = 0.92, 0.6, 0.5
_EASING_S = 0.2
_GENTLE_S, _RETURN_S = 6.0, 1.0


def gentle(kinematics: Kinematics, targets: Targets) -> Targets:
    """The first seconds of `targets` at a fraction of its size, with both feet planted throughout."""
    knots, stance = knots_in(_GENTLE_S), kinematics.stance
    taken = np.minimum(np.arange(knots), len(targets.postures) - 1)
    size = _GENTLE_SHARE * ease((knots - 2 - np.arange(knots)) * KNOT_S / _RETURN_S)[:, None]
    upright = Rotation.from_quat(stance[3:ROOT]).as_rotvec()
    return Targets(
        teacher_times=np.full(knots, np.nan),
        postures=stance[ROOT:] + size * (targets.postures[taken] - stance[ROOT:]),
        attitudes=upright + size * (targets.attitudes[taken] - upright),
        contacts=np.ones((knots, 2)),
        lifts=np.zeros((knots, 2)),
        headings=np.zeros(knots),
        strides=np.zeros((knots, 2)),
        twists=size[:, 0] * targets.twists[taken],
    )


def weight_shifts(kinematics: Kinematics, knots: int, tried: bool) -> Array:
    """(knots,) metres to the left: over to one foot and then the other, to measure each leg's sag.

    `tried` says whether an earlier trial has already measured the robot.
    """
    kinematics.update(kinematics.stance)
    share = _SHIFT_SHARE if tried or kinematics.robot.servos else _BLIND_SHIFT_SHARE
    share = _MOTORS_SHIFT_SHARE if kinematics.robot.motors and not tried else share
    reach = share * np.linalg.norm(kinematics.soles[0] - kinematics.soles[1]) / 2
    corners = np.array([0, 0.08, 0.25, 0.37, 0.63, 0.75, 0.92, 1]) * knots
    sides = np.interp(np.arange(knots), corners, [0, 0, 1, 1, -1, -1, 0, 0])
    return reach * gaussian_filter1d(sides, knots_in(_EASING_S * kinematics.time_scale))
