"""The angles of the neck and the wrists, which the directions of the limbs leave open."""

import numpy as np
from scipy.ndimage import distance_transform_edt

from imitation_ros.arrays import Array, cross, ease, matvec, skew, transposed, unit
from imitation_ros.mocap.filters import bridged, smooth
from imitation_ros.mocap.human import HumanMotion, bone, chest_axes
from imitation_ros.mocap.kinematics import about_axis, from_rotvec
from imitation_ros.retarget.easing import EASE_S
from imitation_ros.robot.directions import directions, root_rotations
from imitation_ros.robot.extremities import Extremity, find_extremities
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import AT_ORIGIN, TWIST, Kinematics
from imitation_ros.robot.limiter import limit_rows
from imitation_ros.robot.pose import Pose

_MARGIN = np.radians(4)  # from the ends of a range, since a command leads its angle
_SPEED_SHARE, _FASTEST = 0.5, 10.0  # of a joint's top speed, and rad/s
_SIGMA_S = 0.05
_FARTHEST_TWIST = np.radians(140)  # beyond which it fades, so that the hand does not flip at half a turn
_STEPS, _LONGEST_STEP, _DAMPING = 6, 0.6, 0.02
_ARM_DAMPING = 0.2  # a nearly straight arm must not spin about itself for a small gain
_UP = np.array([0.0, 0, 1])


def _swing(directions: Array) -> Array:
    """(frames, 3, 3) the shortest rotations from z to the unit `directions` (frames, 3)."""
    turn = skew(cross(_UP, directions))
    return np.eye(3) + turn + turn @ turn / np.maximum(1 + directions[:, 2, None, None], 1e-9)


def _wrist_turn(hand: Array, forearm: Array) -> Array:
    """The wrist's rotation (frames, 3, 3), from the human's `hand` and `forearm` in the robot's hand's rest.

    The bend is the one against the human's forearm, so an arm that points wrong does not bend the wrist. The
    twist is against the robot's, so it makes up for however the robot's elbow is turned.
    """
    bend = transposed(_swing(matvec(transposed(hand), -forearm)))
    twisted = transposed(_swing(-forearm)) @ hand @ transposed(bend)
    twist = np.arctan2(twisted[:, 1, 0], twisted[:, 0, 0])
    return about_axis(2, twist * ease((np.pi - np.abs(twist)) / (np.pi - _FARTHEST_TWIST))) @ bend


def _nearest_angles(axes: Array, turns: Array, lower: Array, upper: Array) -> Array:
    """(frames, n) the angles about a chain's `axes` (n, 3) that come nearest to `turns` (frames, 3, 3)."""
    angles = np.zeros((len(turns), len(axes)))
    for _ in range(_STEPS):
        made, rates = np.broadcast_to(np.eye(3), turns.shape), []
        for axis, angle in zip(axes, angles.T, strict=True):
            rates.append(made @ axis)
            made = made @ from_rotvec(np.outer(angle, axis))
        jacobians = np.stack(rates, axis=1)
        errors = cross(transposed(made), transposed(turns)).sum(axis=1) / 2  # the axis times the sine
        pulls = matvec(jacobians, errors)
        jacobians *= ~(((angles <= lower) & (pulls < 0)) | ((angles >= upper) & (pulls > 0)))[..., None]
        steps = _least_squares(transposed(jacobians), errors, _DAMPING**0.5)
        angles = np.clip(angles + steps.clip(-_LONGEST_STEP, _LONGEST_STEP), lower, upper)
    return angles


def _least_squares(jacobians: Array, errors: Array, damping: float) -> Array:
    normal = transposed(jacobians) @ jacobians + damping**2 * np.eye(jacobians.shape[-1])
    return np.linalg.solve(normal, transposed(jacobians) @ errors[..., None])[..., 0]


def _followed(robot: Robot, part: Extremity, turns: Array, rate: float) -> Array:
    """(frames, n) the angles for `turns` in the part's own axes. Where NaN, they ease to the stance."""
    stance, known = robot.stance[part.joints], np.isfinite(turns[:, 0, 0])
    lower = np.minimum(robot.lower[part.joints] + _MARGIN - stance, 0)
    upper = np.maximum(robot.upper[part.joints] - _MARGIN - stance, 0)
    angles = np.zeros((len(turns), len(stance)))
    angles[known] = _nearest_angles(part.axes @ part.rest, turns[known], lower, upper)
    angles = bridged(angles, known) * ease(1 - distance_transform_edt(~known) / (EASE_S * rate))[:, None]
    reach = np.minimum(_SPEED_SHARE * robot.speed[part.joints], _FASTEST) / rate
    angles = (limit_rows(angles, reach) + limit_rows(angles[::-1], reach)[::-1]) / 2  # as early as it is late
    return stance + smooth(angles, _SIGMA_S * rate, keep_trend=False)


def _pointing_as(kinematics: Kinematics, angles: Array, wanted: Array) -> Array:
    """`angles` with the arms turned back to the directions `wanted`.

    Where a wrist's axes do not meet, bending it moves the point that stands for the wrist.
    """
    robot, angles = kinematics.robot, angles.copy()
    arms = np.r_[robot.segments["left_arm"], robot.segments["right_arm"]].astype(int)
    arms = arms[np.count_nonzero(robot.couplings[0][:, arms], axis=0) == 0]
    made, rates = Pose(
        kinematics, np.c_[np.tile(AT_ORIGIN, (len(angles), 1)), angles], TWIST + arms
    ).directions
    errors = (wanted - made).reshape(len(angles), -1)
    angles[:, arms] += _least_squares(rates.reshape(*errors.shape, -1), errors, _ARM_DAMPING)
    return np.clip(angles, robot.lower, robot.upper)


def with_extremities(kinematics: Kinematics, human: HumanMotion, angles: Array) -> Array:
    """The retargeted `angles` (frames, joints), with the head and the hands turned as the human's are.

    A part that the capture or the robot lacks stays as in the stance.
    """
    found = enumerate(find_extremities(kinematics))
    parts = {index: part for index, part in found if part and np.isfinite(human.orientations[:, index]).any()}
    if not parts:
        return angles
    bases = [part.base for part in parts.values()]
    points, frames = kinematics.along(
        np.c_[np.tile(AT_ORIGIN, (len(angles), 1)), angles], lambda at: (at.points, at.link_transforms(bases))
    )
    roots, forearms = root_rotations(points, human.points), unit(bone(human.points, "elbow", "wrist"))
    in_world, angles = chest_axes(human.points)[:, None] @ human.orientations, angles.copy()
    for (index, part), base in zip(parts.items(), frames[..., :3, :3].swapaxes(0, 1), strict=True):
        to_rest = transposed(roots @ base @ part.rest)
        turns, known = to_rest @ in_world[:, index], np.isfinite(in_world[:, index, 0, 0])
        if index:
            turns[known] = _wrist_turn(turns[known], matvec(to_rest, forearms[:, index - 1])[known])
        angles[:, part.joints] = _followed(kinematics.robot, part, turns, human.rate)
    return _pointing_as(kinematics, angles, directions(points)) if max(parts) else angles
