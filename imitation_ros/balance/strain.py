"""Where a solved trajectory asks too much of the robot, and of which limit."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from imitation_ros.arrays import Array
from imitation_ros.balance.limit import Limit
from imitation_ros.balance.objectives import SOLE_SHARE, TORQUES
from imitation_ros.balance.targets import KNOT_S, Targets, knots_in
from imitation_ros.balance.tasks.torques import efforts
from imitation_ros.balance.tempo import EASING_S
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.mocap.human import LIMBS
from imitation_ros.robot.directions import angles_between, directions, turned_toward
from imitation_ros.robot.kinematics import Kinematics

_LEAPING = 0.08  # of the peak torque, by which a high jump must stay further from it
_SLIPPING = 0.45  # the horizontal force, as a share of the vertical one, that an ordinary floor still holds


class Strain(NamedTuple):
    """For each knot, by how much its worst limit is exceeded and that limit's code. Both are 0 if none is."""

    excess: Array
    limits: Array


def _around(values: Array) -> Array:
    return maximum_filter1d(values, knots_in(2 * EASING_S), axis=0)


def limb_speeds(kinematics: Kinematics, targets: Targets) -> Array:
    """(knots, 9) the fastest, in rad/s, that `targets` turns each limb around each knot."""
    speeds = np.linalg.norm(np.gradient(targets.directions(kinematics), KNOT_S, axis=0), axis=2)
    return _around(speeds[:, : len(LIMBS)])


def strain(kinematics: Kinematics, trajectory: Trajectory, prior: str, lagging: float) -> Strain:
    """Where the tempo makes a limb lag, the ZMP leave its bounds, a sole slip or a servo saturate.

    A limb lags if it is asked to outpace its servos and is more than `lagging` radians off.
    """
    robot, targets = kinematics.robot, trajectory.targets
    body, shares = trajectory.body(kinematics), targets.shares
    limbs = directions(body.points)
    errors = angles_between(limbs, turned_toward(targets.directions(kinematics), limbs))[:, : len(LIMBS)]
    outpaced = limb_speeds(kinematics, targets) > np.median(robot.speed)
    fastest = _around(np.abs(np.gradient(targets.postures, axis=0)) / robot.speed).argmax(axis=1)
    found = [(((errors / lagging - 1) * outpaced).max(axis=1), Limit.SPEED.of_joint(fastest))]
    if prior == "balanced":
        room = robot.feet[0].size / 2 * (SOLE_SHARE + 0.15)
        off_centre = np.abs(body.from_support(body.zmp, shares) / room).max(axis=1)
        effort, every = np.abs(efforts(body, shares)), np.ones(len(shares), dtype=int)
        most = (1 + TORQUES.share) / 2 - _LEAPING * targets.leaping
        found += [
            ((off_centre - 1) * ((shares.max(axis=1) == 1) & ~targets.ballistic), Limit.SOLE * every),
            (np.hypot(*body.forces[:, :2].T) / body.loads[:, 0] / _SLIPPING - 1, Limit.FRICTION * every),
            (
                5 * (effort.max(axis=1) - most),
                Limit.TORQUE.of_joint(effort.argmax(axis=1)),
            ),
        ]
    excesses, limits = map(np.array, zip(*found, strict=True))
    excess = np.maximum(excesses.max(axis=0), 0) * np.isfinite(targets.teacher_times)
    return Strain(excess, np.choose(excesses.argmax(axis=0), limits) * (excess > 0))
