"""The mirror's solver: one step of inverse kinematics a frame, over the velocity of the whole body.

Hard: joint range and speed. Nearly hard, so that a solution always exists: both soles stay where they are,
body parts stay apart, and the floor can supply the forces that the move needs. Within that, the limbs point
as asked. The unknowns are rates, so each task's gain is the inverse of its time constant. Lengths are in
leg lengths, so that the figures suit a robot of any size.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.directions import PICK, directions
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.ik import solve_ik
from imitation_ros.robot.kinematics import ROOT, TWIST, Kinematics
from imitation_ros.robot.pose import Linear, Pose
from imitation_ros.robot.tasks.joints import Couplings, Posture
from imitation_ros.robot.tasks.limbs import Clearance, Heading, Pointing, limb_costs
from imitation_ros.robot.tasks.limits import RANGE_MARGIN, JointRange, JointStep
from imitation_ros.robot.tasks.placement import CentreOfMass, PointPositions, SolePoses, pose_cost
from imitation_ros.robot.tasks.task import Residual, Task

ARM_S, BODY_S = 0.015, 0.2  # time constants with which the arms, and the rest, near their goal
ARM_INERTIA_S, BODY_INERTIA_S = 0.001, 0.03  # and with which their speeds change
LIMBS, POSTURE = limb_costs(leg=0.4, arm=1, trunk=1, foot=0), 0.15  # costs, a radian each
WAIST = 0.8  # in place of POSTURE, lest the pelvis and the waist turn against each other
ASTRAY, LOST = 1.3, 1.5  # rad from its goal past which a joint's cost grows, and by how much a radian
SOLES, CENTRE, HEADING, BALANCE, APART = 300.0, 10.0, 1.0, 316.0, 100.0  # costs
SOLE_S = 0.05  # for a sole's drift to fade
APPROACH_S = 0.04  # the time to a limit, which sets the speed toward it. No step is longer.
SPEED_SHARE, BODY_SPEED_SHARE = 0.99, 0.4  # of the top speeds: of the arms, and of the legs and waist
TOP_SPEED = 6.0  # rad/s, about a person's in a wave. A glitch must not swing a strong robot's arm any faster.
SUPPORT_SHARE = 0.4  # of the support's length and width, in which the zero-moment point stays
GRIP, BOUNCE = 0.12, 0.15  # shares of the weight: friction that may be needed, and vertical force
STOPPING_S = 0.25  # in which those forces must be able to bring the body to rest
GAP, NEAR = 0.02, 0.25  # that body parts keep apart, and within which they are watched
WRIST_HEIGHT = 0.42  # the least: a quick hand needs more room than GAP, and the floor ends a run
_LEVER = 0.05  # the least with which an arm's joint can take it out of the way
_IS_ARM = limb_costs(leg=0, arm=1, trunk=0, foot=0) > 0


class Goal(NamedTuple):
    """What the robot should look like, facing along x."""

    angles: Array  # (joints,) rad
    directions: Array  # (11, 3) unit vectors along DIRECTIONS in the world


@dataclass(eq=False)
class StepWrench(Task):
    """What the floor must add to the weight to change the `momentum` (6,) within `step_s`, in weights.

    The rows are the force, the zero-moment point from `middle` (2,) in metres, and the twisting moment.
    """

    middle: Array
    momentum: Array
    step_s: float

    def linearise(self, pose: Pose) -> Linear:
        centre, effects = pose.centre_of_mass[0], np.eye(6)
        effects[3:5] = [[-centre[2], 0, 0, 0, -1, 0], [0, -centre[2], 0, 1, 0, 0]]
        effects /= pose.kinematics.mass * GRAVITY * self.step_s
        errors = -effects @ self.momentum
        errors[3:5] += centre[:2] - self.middle
        return errors, effects @ pose.momentum_map


@dataclass(eq=False, kw_only=True)
class ArmsGiveWay(Clearance):
    """An arm must also keep clear by its own joints, `arms` (unknowns,). It would shove the hips aside."""

    arms: Array

    def linearise(self, pose: Pose) -> Linear:
        errors, jacobians = super().linearise(pose)
        own = np.abs(jacobians[:, self.arms]).max(axis=1, initial=0) > _LEVER * pose.kinematics.leg_length
        return np.concatenate([errors, errors[own]]), np.concatenate([jacobians, jacobians[own] * self.arms])


class ConstraintSolver:
    """Moves a model of the robot, which starts at rest in its stance, toward one goal after another.

    Attributes:
        stance: The goal of standing in the stance.
    """

    def __init__(self, robot: Robot) -> None:
        self._kinematics = kinematics = Kinematics(robot)
        self._configuration, leg = kinematics.stance, kinematics.leg_length
        kinematics.update(self._configuration)
        self.stance = Goal(robot.stance, directions(kinematics.points))
        soles, centre = kinematics.soles, kinematics.centre()
        arm_joints = np.r_[robot.segments["left_arm"], robot.segments["right_arm"]]
        arms = np.isin(kinematics.body_columns, TWIST + arm_joints)
        self._standing = [
            SolePoses(soles, kinematics.sole_rotations, cost=pose_cost(SOLES / leg, SOLES), gain=1 / SOLE_S),
            Couplings(cost=SOLES, gain=1 / SOLE_S),
            CentreOfMass(centre, cost=np.array([CENTRE, CENTRE, 0]) / leg, gain=1 / BODY_S),
            Heading(0.0, cost=HEADING, gain=1 / BODY_S),
            ArmsGiveWay(gap=GAP * leg, within=NEAR * leg, arms=arms, cost=APART / leg, gain=1 / APPROACH_S),
            PointPositions(
                PICK["wrist"],
                WRIST_HEIGHT * leg,
                cost=np.array([0, 0, APART / leg]),
                gain=1 / APPROACH_S,
                one_sided=True,
            ),
        ]
        reach = np.array([foot.size / 2 for foot in robot.feet])
        low, high = (soles[:, :2] - reach).min(axis=0), (soles[:, :2] + reach).max(axis=0)
        half_stride = np.linalg.norm(soles[0] - soles[1]) / 2
        self._wrench = StepWrench(
            centre[:2] + SUPPORT_SHARE * ((low + high) / 2 - centre[:2]),
            np.zeros(6),
            APPROACH_S,
            cost=BALANCE / np.array([1, 1, 1, leg, leg, half_stride]),
            tolerance=np.r_[GRIP, GRIP, BOUNCE, SUPPORT_SHARE * (high - low) / 2, GRIP * half_stride],
        )
        # That wrench looks one step ahead, and would let a large body gather more momentum than it can shed.
        self._standing.append(replace(self._wrench, step_s=-STOPPING_S))
        self._arms = np.isin(np.arange(len(robot.joints)), arm_joints)
        # The arms are quick and the body is slow, so an arm's direction is the job of its own joints alone.
        self._movers = ~_IS_ARM[..., None] | arms
        self._posture = np.full(len(robot.joints), POSTURE)
        self._posture[robot.segments["torso"]] = WAIST
        self._inertia_s = np.where(self._arms, ARM_INERTIA_S, BODY_INERTIA_S)
        self._speed = np.minimum(robot.speed, TOP_SPEED) * np.where(self._arms, SPEED_SHARE, BODY_SPEED_SHARE)
        ends = (
            np.minimum(robot.lower + RANGE_MARGIN, robot.stance),
            np.maximum(robot.upper - RANGE_MARGIN, robot.stance),
        )
        self._range = JointRange(*ends, gain=1 / APPROACH_S)
        self._ready: tuple[Pose, list[Residual]] | None = None
        self.halt()
        self.prepare()

    @property
    def angles(self) -> Array:
        """(joints,) where the model is."""
        return self._configuration[ROOT:]

    def halt(self) -> None:
        """Take the robot to have come to rest, so that it gathers speed afresh."""
        self._rates, self._wrench.momentum = np.zeros(len(self.angles)), np.zeros(6)

    def prepare(self) -> tuple[Pose, list[Residual]]:
        """Do now the part of the next `step` that needs no goal, which is most of it."""
        if not self._ready:
            pose = Pose(self._kinematics, self._configuration, self._kinematics.body_columns)
            self._ready = pose, [task.residual(pose) for task in self._standing]
            _ = pose.directions, pose.momentum_map  # the pose keeps them for `step`
        return self._ready

    def step(self, goal: Goal | None, step_s: float, pace: float = 1.0) -> Array:
        """Move for `step_s` seconds, and return the new `angles`. With no `goal`, come to rest.

        `pace` is the share of its top speed that each joint may use.
        """
        (pose, standing), self._ready = self.prepare(), None
        self._wrench.step_s = step_s = min(step_s, APPROACH_S)
        goal, arm_s = goal or Goal(pose.angles, pose.directions[0]), max(ARM_S, step_s)
        # Following the directions alone can trap an arm in a corner of its range.
        posture = self._posture + LOST * np.maximum(np.abs(goal.angles - pose.angles) - ASTRAY, 0)
        tasks = [
            Pointing(
                goal.directions, self._movers, cost=LIMBS, gain=np.where(_IS_ARM, 1 / arm_s, 1 / BODY_S)
            ),
            Posture(goal.angles, cost=posture, gain=np.where(self._arms, 1 / arm_s, 1 / BODY_S)),
            Posture(pose.angles + self._rates, cost=np.sqrt(self._inertia_s / step_s)),  # keep the last rates
            self._wrench,
        ]
        velocity = solve_ik(pose, [*standing, *tasks], [self._range, JointStep(pace * self._speed)])
        self._rates, self._wrench.momentum = velocity[TWIST:], pose.momentum_map @ velocity[pose.columns]
        self._configuration = self._kinematics.integrate(self._configuration, velocity * step_s)
        return self.angles
