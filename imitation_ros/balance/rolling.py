"""Where a robot's planted foot may stand on its heel or its toe, and pivot there.

The other foot must bear some of the weight meanwhile, so a spin on one foot becomes steps.
"""

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter1d, maximum_filter1d

from imitation_ros.arrays import Array, resample, spans
from imitation_ros.balance.targets import KNOT_S, in_the_air, knots_in, shares_of
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.retarget.foot_roll import foot_roll
from imitation_ros.robot.kinematics import Kinematics

_MOST_ON_EDGE = 0.75  # of the weight. With all of it on a toe, an ankle would be at its peak torque.
_FLAT_FOR_A_JUMP_S = 0.5  # before and after a flight, since each foot then bears more than the weight
_TRANSFER_S = 0.3  # a double support up to this long may pass from one foot's toe to the other's heel
_LEAST_PIVOT, _TURNING = np.radians([5, 5])  # in all, and in a second
_PIVOTING, _STEEPEST = np.radians([8, 35])  # the least pitch of a foot that pivots, and the most of any
_ROLL_SPEED = 3.0  # rad/s


def foot_turns(kinematics: Kinematics, teacher: HumanMotion, times: Array) -> Array:
    """(2, times, 2) the pitch of each planted foot of the teacher's, and its turn since the time before.

    They are 0 for position servos, whose stiff ankle cannot keep a sole on its edge.
    """
    if not kinematics.robot.motors:
        return np.zeros((2, len(times), 2))
    feet = foot_roll(teacher)
    turns = (
        np.diff(feet.yaws, axis=0, prepend=feet.yaws[:1]) * feet.planted * np.roll(feet.planted, 1, axis=0)
    )
    pitches, yaws = (
        resample(times, teacher.times, a) for a in (feet.pitches * feet.planted, turns.cumsum(axis=0))
    )
    return np.array([pitches, np.diff(yaws, axis=0, prepend=yaws[:1])])


def rolling(contacts: Array, pitches: Array, turns: Array) -> tuple[Array, Array]:
    """`Targets.pitches` and `Targets.pivots`, from the teacher's `foot_turns`.

    A foot leaves its sole only while the other one helps to bear the weight, and as a rule stays flat.
    """
    turns = turns * contacts * np.roll(contacts, 1, axis=0)
    pitches, both = np.clip(pitches, -_STEEPEST, _STEEPEST), contacts.sum(axis=1) == 2
    for foot in range(2):  # a foot pivots on its toe, unless the teacher's is on its heel
        for first, end in spans(maximum_filter1d(np.abs(turns[:, foot]) > _TURNING * KNOT_S, 5) & both):
            if abs(turns[first:end, foot].sum()) > _LEAST_PIVOT:
                own = pitches[first:end, foot]
                side = -1 if own.mean() < -_PIVOTING / 2 else 1
                own[:] = side * np.maximum(side * own, _PIVOTING)
    free = np.zeros(contacts.shape, dtype=bool)
    for first, end in spans(both):
        passing = end - first <= knots_in(_TRANSFER_S) and pitches[first:end].sum(axis=0).prod() < 0
        amounts = np.abs(pitches[first:end]) + np.abs(turns[first:end]) / KNOT_S
        chosen = gaussian_filter1d(amounts, _TRANSFER_S / KNOT_S, axis=0).argmax(axis=1)
        free[first:end] = passing | (chosen[:, None] == np.arange(2))
    jumping = maximum_filter1d(in_the_air(contacts), 2 * knots_in(_FLAT_FOR_A_JUMP_S) + 1)[:, None]
    pitches = pitches * (free & (shares_of(contacts) <= _MOST_ON_EDGE) & ~jumping)
    # It rises from flat, and comes down again, at a speed that it can follow.
    for foot, sign in np.ndindex(2, 2):
        own = pitches[:, foot] * (1 - 2 * sign) > 0
        most = distance_transform_edt(own | ~contacts[:, foot]) * _ROLL_SPEED * KNOT_S
        pitches[own, foot] = np.clip(pitches[:, foot], -most, most)[own]
    on_edge = pitches * np.roll(pitches, 1, axis=0) > 0
    return pitches, np.cumsum(turns * on_edge, axis=0)
