"""The body in space that best explains a shot's keypoints.

A picture fixes each point's ray, and leaves its depth open. The depth comes from constant bones, the
network's own estimate, smooth motion, resting feet on one floor, and weight that stays over the feet.
Each deviation below is in metres, for one frame.
"""

from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, ease, frame_from, matvec, norm, transposed, unit
from imitation_ros.body import POINTS
from imitation_ros.mocap.filters import smooth, velocity
from imitation_ros.mocap.gravity import to_vertical
from imitation_ros.mocap.human import leg_length, leg_reach
from imitation_ros.mocap.mass import MASS_SHARES
from imitation_ros.mocap.video.decoding import RATE
from imitation_ros.mocap.video.keypoints import Keypoints
from imitation_ros.mocap.video.least_squares import Equations, solve

_PICK = dict(zip((*POINTS, "lheel", "rheel"), np.eye(16), strict=True))
_ALL, _XYZ = np.eye(16), np.eye(3)
# The numbers that all frames share: the vertical's two slopes, the floor's rise, the network's lasting
# errors in the depth of the trunk and of the forearms, and how this person's proportions differ from the
# usual. They have these deviations, however long the shot.
_SHARED = np.array([0.3, 0.3, 10.0, 0.05, 0.05, *[0.01] * 5])
_SLOPES, _NEITHER = np.eye(10)[:2], np.zeros(10)
_RISE, _TRUNK_BIAS, _FOREARM_BIAS, _THIGH, _UPPER_ARM, _FOREARM, _TRUNK, _SHOULDERS = np.eye(10)[2:]


class _Bone(NamedTuple):
    start: str  # {0} is either side, and {1} the other
    end: str
    length: float  # an adult's, since one camera gives no size
    stretch: float  # the deviation of that length
    depth: float  # the deviation of the network's estimate of it along the line of sight
    longer: Array = _NEITHER  # the shared number that adds to its length
    bias: Array = _NEITHER  # and the one that adds to its depth


_LEG = 0.81
_BONES = (
    _Bone("{0}hip", "{0}knee", 0.40, 0.006, 0.07, _THIGH),
    _Bone("{0}knee", "{0}ankle", 0.41, 0.006, 0.07, -_THIGH),
    _Bone("{0}ankle", "{0}toe", 0.17, 0.015, 0.045),
    _Bone("{0}ankle", "{0}heel", 0.07, 0.015, 0.03),
    _Bone("{0}heel", "{0}toe", 0.21, 0.015, 0.05),
    _Bone("{0}shoulder", "{0}elbow", 0.28, 0.015, 0.09, _UPPER_ARM),
    _Bone("{0}elbow", "{0}wrist", 0.245, 0.015, 0.08, _FOREARM, _FOREARM_BIAS),
    _Bone("{0}hip", "{0}shoulder", 0.50, 0.03, 0.16, _TRUNK, _TRUNK_BIAS),
    _Bone("{0}hip", "{1}shoulder", 0.565, 0.04, 0.75, _TRUNK),
    _Bone("{0}hip", "{1}hip", 0.20, 0.03, 0.07),
    _Bone("{0}shoulder", "{1}shoulder", 0.35, 0.03, 0.09, _SHOULDERS),
)
_SPANS = np.array(
    [
        _PICK[bone.end.format(*sides)] - _PICK[bone.start.format(*sides)]
        for bone in _BONES
        for sides in ("lr", "rl")
    ]
)
_LENGTHS, _STRETCH, _DEPTH, _LONGER, _BIASES = (
    np.repeat(column, 2, axis=0) for column in [*zip(*_BONES, strict=True)][2:]
)
_ARMS = _SPANS[np.repeat([bone.end.endswith(("elbow", "wrist")) for bone in _BONES], 2)]
_FEET = np.array([_PICK[side + part] for side in "lr" for part in ("ankle", "toe", "heel")])
_FLAT_FOOT = np.tile([0.08, 0.025, 0.03], 2)  # the heights of those points
_MASS = np.r_[MASS_SHARES, 0, 0]

_ON_RAY, _LEAST_VISIBILITY = 0.015, 0.5  # the deviation is divided by the visibility
_ACROSS_SIGHT = 3.0  # times a bone's `depth`: in the picture's plane, the rays know better
_SECOND_DIFFERENCE, _RESTING_STEP, _ON_FLOOR, _OVER_FEET = 0.009, 0.003, 0.02, 0.07
_HANGING, _RAISED = 0.3, 1.5  # the sine of an arm's swing in depth; and the deviations at which that fades
_REST_SPEED, _REST_SIGMA_S = 0.25, 0.05  # m/s across the line of sight
_NEAR_FLOOR = (0.24, 0.24, 0.08, 0.08, 0.08)  # in each round: a resting point lower than this is on the floor
_STANDING_POWER = 8  # of the legs' straightness, which weighs the balance: someone who sits is not balanced
_PIECE, _OVERLAP = 450, 30  # frames that are solved together, which bounds the memory


def _first_guess(seen: Keypoints, cameras: Array) -> tuple[Array, Array, Array]:
    """The network's poses, those poses placed on their rays, and the hips' distance (frames,)."""
    rays = seen.directions()
    # The network sees a crop, and allows only in part for where in the picture that lies.
    sight = frame_from(unit(rays[:, [0, 7]].mean(axis=1)) + _XYZ[2], np.tile(_XYZ[1], (len(rays), 1)))
    poses = seen.poses @ transposed(sight) * _LEG / leg_length(seen.poses[:, : len(POINTS)])
    distances = smooth(seen._replace(poses=poses).distances(), 0.1 * RATE, keep_trend=False)
    placed = rays * (distances[:, None] + poses[..., 2])[..., None]
    return poses @ transposed(cameras), placed @ transposed(cameras), distances


def _lasting_terms(seen: Keypoints, cameras: Array, poses: Array, rests: Array) -> list[Equations]:
    """The terms that are linear as they stand."""
    right, down, ahead = np.moveaxis(cameras, -1, 0)[:, :, None]
    off_ray = _ON_RAY / np.maximum(seen.visibility, _LEAST_VISIBILITY)
    bones, stays = unit(_SPANS @ poses) * _LENGTHS[:, None], rests[1:] & rests[:-1]
    terms = [Equations(_SPANS, ahead, (bones * ahead).sum(axis=-1), _DEPTH, _BIASES)]
    for axis, slopes in ((right, seen.rays.real), (down, seen.rays.imag)):
        terms.append(Equations(_ALL, axis - slopes[..., None] * ahead, 0.0, off_ray))
        terms.append(Equations(_SPANS, axis, (bones * axis).sum(axis=-1), _ACROSS_SIGHT * _DEPTH))
    for axis in _XYZ:
        terms.append(Equations(np.kron([1, -2, 1], _ALL), axis, 0.0, _SECOND_DIFFERENCE))
        terms.append(Equations(np.kron([-1, 1], _FEET), axis, 0.0, np.where(stays, _RESTING_STEP, np.inf)))
    return terms


def _bone_term(points: Array) -> Equations:
    return Equations(_SPANS, unit(_SPANS @ points), _LENGTHS, _STRETCH, -_LONGER)


def _standing(points: Array) -> Array:
    return (leg_reach(points[:, : len(POINTS)]) / _LEG).clip(0.5, 1) ** _STANDING_POWER


def _gravity_terms(points: Array, up: Array, floor: float, rests: Array, near: float) -> list[Equations]:
    """Resting feet are on the floor, the weight is over them, and arms tend to hang."""
    level, feet = to_vertical(up)[:2], _FEET @ points
    heights = feet @ up - _FLAT_FOOT - floor
    down = rests & (heights < near)
    lowest = heights == heights.reshape(-1, 2, 3).min(axis=2).repeat(3, axis=1)  # a heel may be up
    off_floor = np.where(lowest & (down | (heights < 0)), _ON_FLOOR, np.inf)
    on_floor = Equations(_FEET, up, _FLAT_FOOT + floor, off_floor, feet @ level.T @ _SLOPES - _RISE)

    bearing = down.reshape(-1, 2, 3).any(axis=2).repeat(3, axis=1)
    lean = (_MASS - bearing / np.maximum(bearing.sum(axis=1, keepdims=True), 1) @ _FEET)[:, None]
    off_feet = np.where(bearing.any(axis=1), _OVER_FEET / _standing(points), np.inf)[:, None]
    balanced = Equations(lean, level, 0.0, off_feet, -(lean @ points @ up)[..., None] * _SLOPES)

    arms, away = _ARMS @ points, unit(_MASS @ points @ level.T)[:, None]
    swings = (arms * (away @ level)).sum(axis=-1)
    off_plumb = np.hypot(_HANGING * norm(arms), swings / _RAISED)
    hanging = Equations(_ARMS, away @ level, 0.0, off_plumb, -(arms @ up)[..., None] * (away @ _SLOPES))
    return [on_floor, balanced, hanging]


def _fit_piece(seen: Keypoints, cameras: Array, has_legs: bool) -> tuple[Array, Array]:
    poses, points, distances = _first_guess(seen, cameras)
    sights = unit(_FEET @ seen.directions()) @ transposed(cameras)
    rests = has_legs & (norm(velocity(sights, RATE, _REST_SIGMA_S)) * distances[:, None] < _REST_SPEED)
    lasting, frames = _lasting_terms(seen, cameras, poses, rests), len(points)

    def step(points: Array, *terms: Equations) -> tuple[Array, Array]:
        return solve([*lasting, _bone_term(points), *terms], frames, len(_ALL), _SHARED / np.sqrt(frames))

    points = step(points)[0]
    if not has_legs:  # nothing shows the vertical, so the camera is taken to be level
        return step(step(points)[0])[0], unit(matvec(cameras, -_XYZ[1]).sum(axis=0))
    up = unit(_standing(points) @ ((_MASS - _FEET.mean(axis=0)) @ points))
    floor = np.median((_FEET @ points @ up - _FLAT_FOOT).min(axis=1))
    for near in _NEAR_FLOOR:
        points, shared = step(points, *_gravity_terms(points, up, floor, rests, near))
        tilted = up + _SLOPES @ shared @ to_vertical(up)[:2]
        up, floor = unit(tilted), (floor + _RISE @ shared) / norm(tilted)
    return points, up


def fit_body(seen: Keypoints, cameras: Array, has_legs: bool = True) -> tuple[Array, Array]:
    """The 16 points (frames, 16, 3) in metres from the camera, and the vertical (3,).

    Args:
        seen: At `RATE` frames a second.
        cameras: (frames, 3, 3) the camera's rotation into the axes of the result, whose z is roughly up.
        has_legs: Whether the legs are in the picture.
    """
    points, up = np.zeros((*seen.rays.shape, 3)), np.zeros(3)
    starts = np.linspace(0, len(points), -(-len(points) // _PIECE) + 1).astype(int)
    for first, last in zip(starts, starts[1:] + _OVERLAP, strict=False):
        part = Keypoints(*(values[first:last] for values in seen))
        piece, own_up = _fit_piece(part, cameras[first:last], has_legs)
        shares = ease(np.arange(len(piece)) / _OVERLAP + (first == 0))[:, None, None]
        points[first:last] += shares * (piece - points[first:last])
        up += own_up * _standing(piece).sum()
    return points, unit(up)
