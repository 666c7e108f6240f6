"""Inverse kinematics on every frame: the baseline retargeter, and the maker of GPCCA's training pairs."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.retarget.branches import arm_ranges
from imitation_ros.robot.directions import DIRECTIONS, chest_directions
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.ik import converge
from imitation_ros.robot.kinematics import AT_ORIGIN, ROOT, TWIST, Kinematics
from imitation_ros.robot.pose import Pose
from imitation_ros.robot.tasks.joints import Couplings, Posture
from imitation_ros.robot.tasks.limbs import Pointing, limb_costs
from imitation_ros.robot.tasks.limits import JointRange, JointStep
from imitation_ros.robot.tasks.task import Task

LIMB_COSTS = limb_costs(leg=1, arm=1, trunk=3, foot=0.25)
STANCE_COST = 0.07  # per radian from the stance. It settles what the directions leave open.
DAMPING = 0.02
_COUPLED = 30.0  # per radian between a mimic joint and its leader
_TRUST_REGION = JointStep(0.5)
SETTLED = 0.03  # rad: a step this small is a frame's last
MOST_STEPS = 20
_DOUBTFUL = 0.08  # a cost above this may be a local minimum against a joint limit
_RESTART_EVERY = 12  # frames
_CLEARLY_BETTER = 0.8
_PITCH = 4  # place in a velocity of the root's turn about its y axis


def pointable(robot: Robot) -> Array:
    """(11, 1) 0 for the bones of an arm that has no joints, which only the whole body could point. Else 1."""
    shares = np.ones((len(DIRECTIONS), 1))
    for arm in ("left_arm", "right_arm"):
        if not len(robot.segments[arm]):
            shares[[DIRECTIONS.index(arm[0] + bone) for bone in ("upperarm", "forearm")]] = 0
    return shares


class DirectRetargeter:
    """Points each limb as the human's does, seen from the chest, within the joint ranges."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._kinematics = robot, Kinematics(robot)
        self._columns = np.r_[_PITCH, self._kinematics.body_columns[TWIST:]]
        self._moved = self._kinematics.angle_jacobian[:, self._columns].any(axis=1)
        self._costs = LIMB_COSTS * pointable(robot)
        self._tasks: list[Task] = [Posture(robot.stance, cost=STANCE_COST)]
        self._tasks += [Couplings(cost=_COUPLED)] if len(robot.couplings[0]) else []

    def _start(self, angles: Array) -> Array:
        """The upright configuration with the limbs and the waist at `angles`."""
        return np.concatenate([AT_ORIGIN, np.where(self._moved, angles, self._robot.stance)])

    def _solve(self, target: Array, start: Array, within: JointRange) -> tuple[Array, float]:
        """Gauss-Newton over the root's pitch and the joints. Returns the configuration and its cost."""
        pose, tasks = (
            Pose(self._kinematics, start, self._columns),
            [Pointing(target, cost=self._costs), *self._tasks],
        )
        return converge(pose, tasks, [within, _TRUST_REGION], DAMPING, SETTLED, MOST_STEPS)

    def refine(self, points: Array, guesses: Array) -> Array:
        """As `retarget`, but each frame starts from its own row of `guesses` (frames, joints)."""
        within = JointRange(self._robot.lower, self._robot.upper)
        rows = zip(chest_directions(points), np.clip(guesses, within.lower, within.upper), strict=True)
        return self._angles([self._solve(target, self._start(guess), within)[0] for target, guess in rows])

    def retarget(self, points: Array) -> Array:
        """Joint angles (frames, joints) for human joint centres (frames, 14, 3), each from the one before."""
        robot, wanted, solved = self._robot, chest_directions(points), []
        restarts = self._start(robot.stance), self._start((robot.lower + robot.upper) / 2)
        best = restarts[0]
        for frame, (path, within) in enumerate(arm_ranges(self._kinematics, wanted)):
            best, cost = self._solve(wanted[frame], np.where(np.isnan(path), best, path), within)
            for start in restarts if cost > _DOUBTFUL and frame % _RESTART_EVERY == 0 else ():
                afresh, its_cost = self._solve(wanted[frame], np.where(np.isnan(path), start, path), within)
                if its_cost < _CLEARLY_BETTER * cost:
                    best, cost = afresh, its_cost
            solved.append(best)
        return self._angles(solved)

    def _angles(self, configurations: list[Array]) -> Array:
        robot = self._robot
        angles = np.reshape(configurations, (-1, ROOT + len(robot.joints)))[:, ROOT:]
        return np.clip(robot.coupled(angles), robot.lower, robot.upper)
