"""Which way to fold an arm that has too few joints to point as the human's does.

Such an arm has several poses that are about equally wrong, far apart in its joints. Solving frame by frame
hops between them, faster than any servo can. So one path through all the frames is chosen first.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.mocap.human import LIMBS
from imitation_ros.robot.directions import chest_directions
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.tasks.limits import JointRange

_FULL_ARM = 4  # joints with which both the upper arm and the forearm can point anywhere
_GRID = 11  # poses over each joint's range
_CLEARANCE = 0.02  # leg lengths between the forearm and the rest, in a pose that may be chosen
_HOP = 4.0  # cost of a radian between frames, beyond a step of the grid; a limb a radian off costs 1 a frame


def short_arms(robot: Robot) -> list[str]:
    """The arms that have joints, but too few."""
    return [arm for arm in ("left_arm", "right_arm") if 0 < len(robot.segments[arm]) < _FULL_ARM]


@lru_cache(maxsize=4)
def _arm_grid(robot: Robot, segment: str) -> tuple[Array, Array, Array]:
    """An arm's poses (n, arm joints) over its ranges, the `chest_directions` of each, and which collide."""
    kinematics, joints = Kinematics(robot), robot.segments[segment]
    grid = np.array(list(product(*np.linspace(robot.lower[joints], robot.upper[joints], _GRID).T)))
    standing = np.tile(kinematics.stance, (len(grid), 1))
    standing[:, ROOT + joints] = grid
    collides = np.isfinite(kinematics.least_clearances(standing, _CLEARANCE * kinematics.leg_length))
    (points,) = kinematics.along(standing, lambda at: (at.points,))
    return grid, chest_directions(points), collides & ~collides.all()


def _arm_path(robot: Robot, segment: str, wanted: Array) -> Array:
    """(frames, arm joints) a coarse, collision-free path along the `chest_directions` `wanted`."""
    (grid, reached, collides), joints = _arm_grid(robot, segment), robot.segments[segment]
    limbs = [LIMBS.index(segment[0] + limb) for limb in ("upperarm", "forearm")]
    totals = 4 - 2 * wanted[:, limbs].reshape(len(wanted), -1) @ reached[:, limbs].reshape(len(grid), -1).T
    totals[:, collides] = np.inf
    steps, places = (robot.upper - robot.lower)[joints] / (_GRID - 1), np.arange(_GRID)
    hops = _HOP * steps[:, None, None] * np.maximum(np.abs(places[:, None] - places) - 1, 0)
    for before, total in pairwise(
        totals
    ):  # Viterbi. A hop costs a sum over the joints, so each goes in turn.
        for hop in hops:
            before = (before.reshape(_GRID, -1, 1) + hop[:, None]).min(axis=0)
        total += before.ravel()
    path = [totals[-1].argmin()]
    for total in totals[-2::-1]:
        path.append(
            (total + _HOP * np.maximum(np.abs(grid - grid[path[-1]]) - steps, 0).sum(axis=1)).argmin()
        )
    return grid[path[::-1]]


def arm_ranges(kinematics: Kinematics, wanted: Array) -> Iterator[tuple[Array, JointRange]]:
    """For each frame, a configuration that is NaN but for the short arms, and ranges to hold them there."""
    robot = kinematics.robot
    paths = np.full((len(wanted), len(kinematics.stance)), np.nan)
    half = (robot.upper - robot.lower) / (_GRID - 1) / 2
    for arm in short_arms(robot):
        paths[:, ROOT + robot.segments[arm]] = _arm_path(robot, arm, wanted)
    ends = np.fmax(robot.lower, paths[:, ROOT:] - half), np.fmin(robot.upper, paths[:, ROOT:] + half)
    return zip(paths, map(JointRange, *ends), strict=True)
