"""Travel: the robot turns and steps as the teacher does."""

from collections.abc import Iterator

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.balance.banded import Term
from imitation_ros.balance.targets import Targets
from imitation_ros.balance.terms.linearisation import Linearisation, weighted
from imitation_ros.body import POINTS
from imitation_ros.mocap.human import heading, pair
from imitation_ros.retarget.likeness import size_of_turn

# Per radian. Weak where the teacher only twists, since planted feet would fight it; stronger in a turn.
HEADING, TURNING = 0.3, 0.8
_TURNS = np.radians([30, 60])  # the sizes of turn between which the one gives way to the other
_AT_THE_ENDS = 4.0  # times that, where the robot is in its stance and the hips face as the feet do
STRIDE = 2.0  # per leg length that a step falls short. With more the trunk lunges; with less, steps shrink.
ORIGIN = 10.0  # per radian and leg length, at one knot. It only fixes the world frame; nothing opposes it.


def heading_errors(points: Array, targets: Targets) -> Array:
    """(knots,) radians by which a robot's `points` (knots, 14, 3) face further left than the teacher."""
    errors = np.unwrap(heading(points)) - targets.headings
    return errors - 2 * np.pi * np.round(errors[np.isfinite(targets.teacher_times).argmax()] / (2 * np.pi))


def travel(at: Linearisation) -> Iterator[Term]:
    """Turn as the teacher does, and step at least as far, who gains ground by rolling over heel and toe.

    The world's origin and axes are those of the hips at the first knot that imitates.
    """
    body, targets = at.body, at.targets
    hips = pair(body.points, "hip")[..., :2]
    rates = body.point_jacobians[:, [POINTS.index("lhip"), POINTS.index("rhip")], :2][..., at.columns]
    across = hips[:, 0] - hips[:, 1]
    ahead = np.c_[across[:, 1], -across[:, 0]] / np.square(across).sum(axis=1, keepdims=True)
    turning = -ahead[:, None] @ (rates[:, 0] - rates[:, 1])
    imitating = np.isfinite(targets.teacher_times)[:, None]
    origin = (np.arange(len(hips)) == imitating.argmax())[:, None]
    off_course = heading_errors(body.points, targets)[:, None]
    weight = np.interp(size_of_turn(targets.headings), _TURNS, [HEADING, TURNING])
    # A turn is held in the leads too, or the hips would make it over the feet and then give it back.
    weights = np.where(imitating, weight, weight - HEADING)
    weights[[0, -1]] *= _AT_THE_ENDS
    # Beyond a radian the pull stops growing, so that a turn that cannot be made does not wring the legs.
    yield weighted(off_course, turning, weights / (1 + off_course**2) ** 0.25 + ORIGIN * origin)
    yield weighted(hips.mean(axis=1), rates.mean(axis=1), ORIGIN / at.leg * origin)

    along = unit(targets.strides)[:, None]
    lacking = along @ (targets.strides - (body.soles[:, 0] - body.soles[:, 1])[:, :2])[..., None]
    weights = STRIDE * at.kinematics.time_scale / at.leg * np.cos(off_course / 2) ** 4
    yield weighted(
        lacking[..., 0], along @ (at.sole_jacobians[:, 1, :2] - at.sole_jacobians[:, 0, :2]), weights, True
    )
