"""The constraint solver: one small quadratic program a frame, over the velocity of the whole body.

Hard: joint range and speed. Nearly hard, so that a solution always exists: both soles stay where they are,
body parts stay apart, and the floor can supply the forces that the move needs. Within that, the limbs point
as asked. Lengths are in leg lengths, so that the figures suit a robot of any size.
"""

from typing import NamedTuple

import daqp
import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.mocap.human import POINTS, SIDES
from imitation_ros.retarget.directions import DIRECTIONS, direction_jacobians, directions
from imitation_ros.robot.description import GRAVITY, Robot
from imitation_ros.robot.kinematics import ROOT, TWIST, Kinematics, rotation_vector

ARM_S, BODY_S = 0.015, 0.2  # time constants with which the arms, and the rest, near their goal
ARM_INERTIA_S, BODY_INERTIA_S = 0.001, 0.03  # and with which their speeds change
ARM, TRUNK, LEG, POSTURE = 1.0, 1.0, 0.4, 0.15  # weights, a radian each
ASTRAY, LOST = 1.3, 1.5  # rad from its goal past which a joint's weight grows, and by how much a radian
SOLES, CENTRE, HEADING = 300.0, 10.0, 1.0
SOLE_S, APPROACH_S = 0.05, 0.04  # for a sole's drift to fade; and the time to a limit, which sets the speed
RANGE_MARGIN = np.radians(1)  # as the HOAP's vendor advises
SPEED_SHARE, BODY_SPEED_SHARE = 0.99, 0.4  # of the top speeds: of the arms, and of the legs and waist
SUPPORT_SHARE = 0.4  # of the support's length and width, in which the zero-moment point stays
GRIP, BOUNCE = 0.12, 0.15  # shares of the weight: friction that may be needed, and vertical force
GAP, NEAR = 0.02, 0.25  # that body parts keep apart, and within which they are watched
WRIST_HEIGHT = 0.4  # the least: a quick hand needs more room than GAP, and the floor ends a run
_BALANCE_SLACK, _GAP_SLACK = 1e5, 1e4  # costs of breaking those limits
_HIPS, _WRISTS = ([POINTS.index(side + part) for side in SIDES] for part in ("hip", "wrist"))
_IS_ARM = np.array([name.endswith("arm") for name in DIRECTIONS])
_WEIGHTS = np.array(
    [
        ARM if n.endswith("arm") else TRUNK if n == "trunk" else 0 if n.endswith("foot") else LEG
        for n in DIRECTIONS
    ]
)


class Goal(NamedTuple):
    """What the robot should look like, facing along x."""

    angles: Array  # (joints,) rad
    directions: Array  # (11, 3) unit vectors along DIRECTIONS in the world


class ConstraintSolver:
    """Moves a model of the robot, which starts at rest in its stance, toward one goal after another.

    Attributes:
        stance: The goal of standing in the stance.
    """

    def __init__(self, robot: Robot) -> None:
        self._robot, self._kinematics = robot, (kinematics := Kinematics(robot))
        self._joints = joints = np.concatenate(list(robot.segments.values()))
        self._columns = np.r_[:TWIST, TWIST + joints]
        self._configuration = kinematics.stance
        kinematics.update(self._configuration)
        self.stance = Goal(robot.stance, directions(kinematics.points))
        self._soles, self._sole_rotations = kinematics.soles, kinematics.sole_rotations
        self._centre = kinematics.centre_of_mass()[0][:2]
        reach = np.array([foot.size / 2 for foot in robot.feet])
        low, high = (self._soles[:, :2] - reach).min(axis=0), (self._soles[:, :2] + reach).max(axis=0)
        self._support = self._centre + SUPPORT_SHARE * (np.array([low, high]) - self._centre)
        self._half_stride = float(np.linalg.norm(self._soles[0] - self._soles[1])) / 2

        arm_joints = np.r_[robot.segments["left_arm"], robot.segments["right_arm"]]
        self._in_arm = np.isin(np.arange(TWIST + len(robot.joints)), TWIST + arm_joints)
        self._arms = arms = self._in_arm[TWIST + joints]
        self._inertia = np.r_[np.zeros(TWIST), np.where(arms, ARM_INERTIA_S, BODY_INERTIA_S)]
        self._speed = robot.speed[joints] * np.where(arms, SPEED_SHARE, BODY_SPEED_SHARE)
        self._lower = np.minimum(robot.lower + RANGE_MARGIN, robot.stance)[joints]
        self._upper = np.maximum(robot.upper - RANGE_MARGIN, robot.stance)[joints]
        self.halt()
        kinematics.clearances(0.0)  # builds the collision shapes, which the first frame has no time for

    @property
    def angles(self) -> Array:
        """(joints,) where the model is."""
        return self._configuration[ROOT:]

    def halt(self) -> None:
        """Take the robot to have come to rest, so that it gathers speed afresh."""
        self._velocity, self._momentum = np.zeros(len(self._columns)), np.zeros(6)

    def _costs(
        self, goal: Goal | None, step_s: float, point_jacobians: Array, sole_jacobians: Array
    ) -> tuple[Array, Array]:
        """Weighted rows, and the rates that they should give the velocity."""
        kinematics, leg = self._kinematics, self._kinematics.leg_length
        units, jacobians = direction_jacobians(kinematics.points, point_jacobians)
        goal = goal or Goal(self.angles, units)
        turns = [
            rotation_vector(a @ b.T)
            for a, b in zip(self._sole_rotations, kinematics.sole_rotations, strict=True)
        ]
        drift = np.c_[self._soles - kinematics.soles, turns]
        sole_weights = SOLES * np.repeat([1 / leg, 1], 3)
        centre, centre_jacobian = kinematics.centre_of_mass()
        hips = [1, -1] @ kinematics.points[_HIPS]
        width = np.linalg.norm(hips)
        heading = [1, -1] @ point_jacobians[_HIPS, 0] / width
        # The arms are quick and the body is slow, so an arm's direction is the job of its own joints alone.
        jacobians[_IS_ARM] *= self._in_arm
        arm_s, size = max(ARM_S, step_s), len(self._in_arm)
        seconds = np.where(_IS_ARM, arm_s, BODY_S)
        # Following the directions alone can trap an arm in a corner of its range.
        errors = (goal.angles - self.angles)[self._joints]
        posture = POSTURE + LOST * np.maximum(np.abs(errors) - ASTRAY, 0)
        rows = [
            (jacobians * _WEIGHTS[:, None, None]).reshape(-1, size),
            posture[:, None] * np.eye(size)[TWIST + self._joints],
            (sole_jacobians * sole_weights[:, None]).reshape(-1, size),
            CENTRE / leg * centre_jacobian[:2],
            HEADING * heading[None],
        ]
        rates = [
            (goal.directions - units) * (_WEIGHTS / seconds)[:, None],
            posture * errors / np.where(self._arms, arm_s, BODY_S),
            drift * sole_weights / SOLE_S,
            CENTRE / leg * (self._centre - centre[:2]) / BODY_S,
            -HEADING * hips[:1] / width / BODY_S,
        ]
        return np.concatenate(rows)[:, self._columns], np.concatenate([rate.ravel() for rate in rates])

    def _balance(self, momentum_map: Array, step_s: float) -> tuple[Array, Array]:
        """Rows and upper bounds that keep the floor's wrench, over the weight, within what the soles bear."""
        kinematics, leg = self._kinematics, self._kinematics.leg_length
        centre = kinematics.centre_of_mass()[0]
        effects = np.eye(6)  # of the momentum's rate: the force, the zero-moment point's shift, and the twist
        effects[3:5] = np.array([[-centre[2], 0, 0, 0, -1, 0], [0, -centre[2], 0, 1, 0, 0]]) / leg
        effects[5] /= self._half_stride
        effects /= kinematics.mass * GRAVITY * step_s
        low, high = (self._support - centre[:2]) / leg
        rows, before = effects @ momentum_map, effects @ self._momentum
        most, least = np.r_[GRIP, GRIP, BOUNCE, high, GRIP], np.r_[-GRIP, -GRIP, -BOUNCE, low, -GRIP]
        return np.r_[rows, -rows], np.r_[before + most, -before - least]

    def step(self, goal: Goal | None, step_s: float, pace: float = 1.0) -> Array:
        """Move for `step_s` seconds, and return the new `angles`. With no `goal`, come to rest.

        `pace` is the share of its top speed that each joint may use.
        """
        kinematics, count = self._kinematics, len(self._columns)
        kinematics.update(self._configuration)
        point_jacobians, sole_jacobians = kinematics.jacobians()
        rows, rates = self._costs(goal, step_s, point_jacobians, sole_jacobians)
        inertia = self._inertia / step_s
        hessian = np.diag(np.r_[inertia, _BALANCE_SLACK, _GAP_SLACK])
        hessian[:count, :count] += rows.T @ rows
        gradient = np.r_[-rates @ rows - inertia * self._velocity, 0, 0]

        distances, separations = kinematics.clearances(NEAR * kinematics.leg_length, floor=True)
        distances = np.r_[distances, kinematics.points[_WRISTS, 2] - WRIST_HEIGHT * kinematics.leg_length]
        separations = np.r_[separations, point_jacobians[_WRISTS, 2]]
        momentum_map = kinematics.momentum_map()[:, self._columns]
        balance, balance_bounds = self._balance(momentum_map, step_s)
        limits = np.zeros((len(balance) + len(distances), count + 2))
        limits[:, :count] = np.r_[balance, -separations[:, self._columns] / kinematics.leg_length]
        limits[: len(balance), count] = limits[len(balance) :, count + 1] = -1
        approach_s = max(APPROACH_S, step_s)
        bounds = np.r_[balance_bounds, (distances / kinematics.leg_length - GAP) / approach_s]

        angles, free = self.angles[self._joints], np.full(TWIST, np.inf)
        speed = pace * self._speed
        fastest = np.r_[free, np.clip((self._upper - angles) / approach_s, 0, speed), np.inf, np.inf]
        slowest = np.r_[-free, np.clip((self._lower - angles) / approach_s, -speed, 0), 0, 0]
        upper, lower = np.r_[fastest, bounds], np.r_[slowest, np.full(len(bounds), -np.inf)]
        solution, _, outcome, _ = daqp.solve(hessian, gradient, limits, upper, lower)
        solved = outcome > 0 and np.isfinite(solution).all()
        self._velocity = np.clip(solution, slowest, fastest)[:count] if solved else np.zeros(count)
        self._momentum = momentum_map @ self._velocity
        velocity = np.zeros(TWIST + len(self._robot.joints))
        velocity[self._columns] = self._velocity
        self._configuration = kinematics.integrate(self._configuration, velocity * step_s)
        return self.angles
