"""Where a robot was in a trial whose feet roll, pivot or leave the floor, which leg odometry cannot tell."""

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, spans, transposed
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.mocap.human import heading
from imitation_ros.robot.directions import turned
from imitation_ros.robot.kinematics import AT_ORIGIN, Kinematics
from imitation_ros.robot.motion import SAMPLE_S, Readings
from imitation_ros.robot.odometry import leg_odometry
from imitation_ros.robot.pose import Pose

SAMPLES_A_KNOT = round(KNOT_S / SAMPLE_S)
_BEARING = 0.2  # of the load, from which a flat foot is surely on the floor
_LEAST_GAINED = 0.4  # of the speed at take-off, that is assumed of the last knot before it


def _by_feet_and_gyro(kinematics: Kinematics, readings: Readings, targets: Targets, knots: int) -> Array:
    """Leg odometry, in which the gyro says how the bearing sole turns while that does not lie flat."""
    angles, gyro = readings.angles[::SAMPLES_A_KNOT][:knots], readings.gyro
    flat = ((targets.pitches == 0) & (targets.shares > _BEARING) & ~targets.ballistic[:, None])[:knots]
    bearing, rows = (targets.shares[:knots] + flat).argmax(axis=1), np.arange(knots)
    soles = Pose(kinematics, np.c_[np.tile(AT_ORIGIN, (knots, 1)), angles]).sole_rotations
    attitudes, pivots = transposed(soles[rows, bearing]).copy(), np.zeros(knots)
    swept = np.cumsum(np.r_[0 * gyro[:1], gyro[1:] + gyro[:-1]], axis=0)[::SAMPLES_A_KNOT] * (SAMPLE_S / 2)
    turns, loose = Rotation.from_rotvec(np.diff(swept, axis=0)).as_matrix(), ~flat.any(axis=1)
    for knot in np.flatnonzero(loose[1:] | loose[:-1]) + 1:
        moved, foot = attitudes[knot - 1] @ turns[knot - 1], bearing[knot]
        before, after = attitudes[knot - 1] @ soles[knot - 1, foot], moved @ soles[knot, foot]
        pivots[knot] = np.angle(complex(*after[:2, 0]) / complex(*before[:2, 0]))
        attitudes[knot] = moved if loose[knot] else attitudes[knot]
    return leg_odometry(kinematics, angles, bearing, attitudes, pivots)


def sensed_configurations(kinematics: Kinematics, readings: Readings, base: Trajectory, knots: int) -> Array:
    """(knots, 7 + joints) of a trial of `base`, in which the robot followed that many knots.

    A flight is ballistic. It departs from the plan's by the share of speed that the legs lacked in the
    launch, so a robot that does not push off is not seen to jump.
    """
    configurations = _by_feet_and_gyro(kinematics, readings, base.targets, knots)
    body, planned = TrajectoryKinematics(kinematics, configurations, KNOT_S), base.body(kinematics)
    shifts = np.zeros((knots, 3))
    shifts[:, 2] = -body.sole_corners()[0][..., 2].min(axis=(1, 2))
    for first, end in spans(base.targets.ballistic[:knots]):
        if (last := first - 1) < 1 or first + 1 >= knots:
            continue
        turn = heading(body.points[last]) - heading(planned.points[last])
        centres, wanted = body.centres + shifts, turned(planned.centres[:knots], turn)
        errors = centres - wanted
        drift, (before, leaving) = errors[last] - errors[last - 1], np.diff(wanted[last - 1 : first + 1, 2])
        drift[2] /= np.clip(before / max(leaving, 1e-9), _LEAST_GAINED, 1)  # the last push is as weak as that
        flown = (
            wanted[first:end] + errors[last] + np.outer(np.arange(1, end - last), drift) - centres[first:end]
        )
        flown[:, 2] = np.maximum(flown[:, 2], 0)
        shifts[first:end] += flown
        shifts[end:, :2] += flown[-1, :2]
    return np.c_[configurations[:, :3] + shifts, configurations[:, 3:]]
