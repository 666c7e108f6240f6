"""The whole-body quadratic program: the accelerations, sole wrenches and torques that best serve a goal."""

from typing import NamedTuple

import daqp
import numpy as np

from imitation_ros.arrays import Array, skew
from imitation_ros.balance.goal import Goal
from imitation_ros.robot.dynamics import Dynamics
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import TWIST
from imitation_ros.robot.pose import half_lengths

# Costs of an error of 1 rad/s^2, or of one leg length/s^2.
_SWAY, _HEIGHT, _TRUNK = 30.0, 4.0, 1.0
# The centre of mass can depart from the sway only if the body turns about it. So it counts for little while
# the soles can balance the robot, and outweighs the trunk and the arms once they must help.
_CENTRE = (5.0, 14.0)
_PLANTED, _SWINGING = (30.0, 10.0), (4.0, 0.5)  # a sole's place and heading
# In a jump: a factor for every joint, the least for any while the legs push, and that of the trunk and the
# waist. A chest that tips forward in the air is more than the waist can catch in the landing.
_STIFFER, _BRACED, _BRACED_TRUNK = 2.5, 1.0, 5.0
_IN_FLIGHT = np.array([2, 2, 3, 4, 4, 1])  # factors on those, since the feet must land level and together
_LEG, _UPPER = 0.15, 0.8  # a joint. The soles and the body leave the legs little to decide.
# The cost of a wrench that departs from its share of the weight, for a weight's force or a sole's half length
# or width times that. It only shares out what the tasks leave open.
_SHEAR, _LOAD, _MOMENT = 0.5, 0.5, 0.15
_LEAST_SHARE = 0.02
_LEAST_LOAD, _LOAD_MARGIN = 0.1, 4.0  # a planted foot may bear this many weights, and times its share
_SOLE_SHARE = 0.95  # of the way to a sole's edge, up to which the centre of pressure may go
_FRICTION, _SPIN = 0.5, 0.7  # the second is the share of the friction at the corners that resists a twist
_SPEED_SHARE = 0.85  # of a servo's top speed. The rest is for changes of its load.
_STOPPING_S = 0.08  # in which a joint must be able to stop at its limit
_NARROWING = 0.95  # of the length within which the centre of pressure may move, that a heel or a toe lacks
_EQUALITY = 5  # daqp's flag


class Costs(NamedTuple):
    """Those that depend on what drives the joints. The defaults suit motors that take torques."""

    rolling: float = 0.7  # a planted sole's tilt. It may roll onto an edge, as it must at an ankle's limit.
    lift: float = 4.0  # a swinging sole's height
    swing_tilt: float = 0.5
    posture: float = 0.0  # the least for any joint and for the trunk, while the robot is not in trouble


class Wanted(NamedTuple):
    """The accelerations that the tasks ask for, in the world's axes unless it says otherwise."""

    soles: Array  # (2, 6) the linear part first
    centre: Array  # (3,) of the centre of mass
    sway: Array  # (2,) the same, with `tipping` times the change of the angular momentum for each kilogram
    trunk: Array  # (3,) in its own axes
    joints: Array  # (joints,)
    urgency: float  # from 0 to 1, how far the trunk and the arms are to help with the balance
    tipping: Array  # (2, 3)
    disturbance: Array  # (3,) N m on the trunk that the model lacks, in its own axes
    ease: float = 1.0  # from 0 to 1, how far the robot can afford to keep to its posture


class Solution(NamedTuple):
    """What the robot is to do until the next cycle."""

    acceleration: Array  # (velocity,)
    wrenches: Array  # (2, 6) the floor's, at the middle of each contact, in the world's axes
    torques: Array  # (joints,) N m, without friction


def _wrench_cone(size: Array) -> Array:
    """(10, 6) rows that a sole's wrench keeps at or below 0, in its axes: no tipping, sliding or twist."""
    length, width = _SOLE_SHARE * size / 2
    bounds = {0: _FRICTION, 1: _FRICTION, 3: width, 4: length, 5: _FRICTION * (length + width) * _SPIN}
    axes = np.eye(6)
    return np.array([sign * axes[axis] - most * axes[2] for axis, most in bounds.items() for sign in (1, -1)])


class InverseDynamics:
    """Its unknowns are the acceleration, and each sole's wrench in weights about the sole's heading."""

    def __init__(self, dynamics: Dynamics, costs: Costs = Costs()) -> None:  # noqa: B008
        robot, leg = dynamics.robot, dynamics.leg_length
        self._dynamics, self._robot, drives = dynamics, robot, robot.motors or robot.servos
        self._weight, size = dynamics.mass * GRAVITY, TWIST + len(robot.joints)
        rotors = drives.rotor_inertia if drives else np.zeros(len(robot.joints))
        self._size, self._rotors = size, np.diag(np.r_[np.zeros(TWIST), rotors])
        joint_costs = np.full(len(robot.joints), _UPPER**2)
        joint_costs[np.r_[robot.segments["left_leg"], robot.segments["right_leg"]]] = _LEG**2
        self._posture_costs, self._at_ease = np.r_[[_TRUNK**2] * 3, joint_costs], costs.posture
        swinging = [_SWINGING[0]] * 2 + [costs.lift] + [costs.swing_tilt] * 2 + [_SWINGING[1]]
        planted = [_PLANTED[0]] * 3 + [costs.rolling] * 2 + [_PLANTED[1]]
        self._sole_costs = (np.array([swinging, planted]) / np.repeat([leg, 1], 3)) ** 2
        self._centre_costs = (np.array([0, 0, _HEIGHT, _SWAY, _SWAY]) / leg) ** 2
        half_length, half_width = robot.feet[0].size / 2
        levers = np.array([half_width, half_length, half_width])
        self._wrench_costs = np.r_[_SHEAR, _SHEAR, _LOAD, _MOMENT / levers] ** 2
        self._axes = np.zeros((12, 12))
        self._hessian, self._gradient = np.zeros((size + 12, size + 12)), np.zeros(size + 12)
        self._diagonal = self._hessian.reshape(-1)[:: size + 13]
        self._rows = np.zeros((size + 20, size + 12))  # the equations of motion, then the cones
        for foot, sole in enumerate(robot.feet):
            self._rows[size + 10 * foot :, size + 6 * foot :][:10, :6] = _wrench_cone(sole.size)
        self._half_lengths = half_lengths(robot)
        self._length_rows = size + np.array([6, 7, 16, 17]), size + np.array([2, 2, 8, 8])
        self._lengths = self._rows[self._length_rows]
        self._most = np.r_[np.full(size + 12, np.inf), np.zeros(size + 20)]
        self._least = np.full(len(self._most), -np.inf)
        self._least[[size + 2, size + 8]] = 0
        self._sense = np.zeros(len(self._most), dtype=np.intc)
        self._sense[size + 12 :][:TWIST] = _EQUALITY

    def solve(
        self, angles: Array, speeds: Array, torques: tuple[Array, Array], wanted: Wanted, goal: Goal
    ) -> Solution | None:
        """At the state that the dynamics were moved to, with these `angles` and `speeds` (joints,).

        `torques` are the least and the most of each joint, and `goal` gives the planted feet and their
        shares. Returns None if the limits contradict each other.
        """
        shares, planted = goal.shares, goal.contacts.astype(int)
        dynamics, size, robot = self._dynamics, self._size, self._robot
        hessian, gradient, jacobian = self._hessian, self._gradient, dynamics.contact_jacobian
        treads, misses, costs = (
            dynamics.soles,
            dynamics.contact_drift - wanted.soles.ravel(),
            self._sole_costs[planted],
        )
        if not planted.any():
            costs = costs * _IN_FLIGHT**2
        edges = goal.edges * planted
        self._rows[self._length_rows] = self._lengths * (1 - _NARROWING * np.abs(edges)).repeat(2)
        if edges.any():  # the task and the wrench move to the heel or the toe
            arms = dynamics.sole_rotations[..., 0] * (edges * self._half_lengths)[:, None]
            treads, shift = treads + arms, np.eye(12)
            shift[:3, 3:6], shift[6:9, 9:] = -skew(arms)
            jacobian, misses = shift @ jacobian, shift @ misses
        weighted = jacobian.T * costs.ravel()
        hessian[:size, :size] = weighted @ jacobian
        gradient[:size] = weighted @ misses
        costs = np.maximum(self._posture_costs, (wanted.ease * self._at_ease) ** 2)
        if goal.committed:
            costs = np.maximum(costs * _STIFFER**2, _BRACED**2 * planted.any())
            costs[:3] = costs[3 + robot.segments["torso"]] = _BRACED_TRUNK**2
        self._diagonal[3:size] += costs
        gradient[3:size] -= costs * np.concatenate([wanted.trunk, wanted.joints])

        axes = self._heading_axes()
        forces = GRAVITY * (axes[:3] + axes[6:9])  # the acceleration that the wrenches give the mass
        arms = skew(treads - dynamics.mass_centre)
        moments = GRAVITY * (arms[0] @ axes[:3] + axes[3:6] + arms[1] @ axes[6:9] + axes[9:])
        forces = np.concatenate([forces, forces[:2] + wanted.tipping @ moments])
        self._centre_costs[:2] = (
            (_CENTRE[0] + wanted.urgency * (_CENTRE[1] - _CENTRE[0])) / dynamics.leg_length
        ) ** 2
        # A launch that is too hard is as bad as one that tips, since the legs then cannot reach the floor.
        self._centre_costs[2] = ((_SWAY if goal.committed else _HEIGHT) / dynamics.leg_length) ** 2
        weighted, needed = forces.T * self._centre_costs, np.concatenate([wanted.centre, wanted.sway])
        needed[2] += GRAVITY
        hessian[size:, size:], gradient[size:] = weighted @ forces, -weighted @ needed
        costs = (self._wrench_costs / np.maximum(shares, _LEAST_SHARE)[:, None]).ravel()
        self._diagonal[size:] += costs
        gradient[size + 2 :: 6] -= costs[2::6] * shares * goal.load

        motion, bias = self._rows[:size], dynamics.bias.copy()
        motion[:, :size] = dynamics.inertia + self._rotors
        motion[:, size:] = jacobian.T @ axes * -self._weight
        bias[3:TWIST] -= wanted.disturbance
        most, least = self._most[size + 12 :][:size], self._least[size + 12 :][:size]
        most[:] = least[:] = -bias
        least[TWIST:] += torques[0]
        most[TWIST:] += torques[1]
        ahead = angles + speeds * _STOPPING_S
        if goal.committed:  # a jump is planned to brake later and harder than that, so only errors count
            ahead -= (goal.posture[1] + goal.posture[2] * (_STOPPING_S / 2)) * _STOPPING_S
        self._most[TWIST:size] = (robot.upper - ahead) * (2 / _STOPPING_S**2)
        self._least[TWIST:size] = (robot.lower - ahead) * (2 / _STOPPING_S**2)
        if robot.servo_lag and not robot.motors:  # a servo's command leads by its lag, and has a top speed
            most, least, top = self._most[TWIST:size], self._least[TWIST:size], _SPEED_SHARE * robot.speed
            np.minimum(most, np.maximum((top - speeds) / robot.servo_lag, least), out=most)
            np.maximum(least, np.minimum((-top - speeds) / robot.servo_lag, most), out=least)
        self._most[size + 2 : size + 12 : 6] = planted * (_LEAST_LOAD + _LOAD_MARGIN * shares)

        problem = hessian, gradient, self._rows, self._most, self._least, self._sense
        unknowns, _, outcome, _ = daqp.solve(*problem)
        if outcome <= 0:  # a joint lacks the torque to stop in time, so its own hard stop must do that
            self._most[TWIST:size], self._least[TWIST:size] = np.inf, -np.inf
            unknowns, _, outcome, _ = daqp.solve(*problem)
        if outcome <= 0 or not np.isfinite(unknowns.sum()):
            return None
        wrenches = (axes @ unknowns[size:]).reshape(2, 6) * self._weight
        return Solution(unknowns[:size], wrenches, motion[TWIST:] @ unknowns + bias[TWIST:])

    def _heading_axes(self) -> Array:
        """(12, 12) turns both wrenches from their soles' headings into the world's axes."""
        for foot, (x, y) in enumerate(self._dynamics.sole_rotations[:, :2, 0].tolist()):
            length = max((x * x + y * y) ** 0.5, 1e-9)
            turn = np.array([[x, -y, 0], [y, x, 0], [0, 0, length]]) / length
            at = 6 * foot
            self._axes[at : at + 3, at : at + 3] = self._axes[at + 3 : at + 6, at + 3 : at + 6] = turn
        return self._axes
