"""Whole-body control: from a goal to the joints' commands.

The quadratic program's torques are fed forward, and its accelerations are integrated into the targets that
the joints' own loops hold. So the stiff feedback has no delay, and the delayed feedback is gentle. Along the
two directions in which the whole robot sways, the targets follow the joints, so that the centre of pressure
stays where the program has put it.
"""

import math

import numpy as np
import pinocchio as pin
from scipy.linalg.lapack import dposv

from imitation_ros.arrays import Array, cross
from imitation_ros.balance.feedforward import TASKS, facing
from imitation_ros.balance.goal import BODY, SPIN, Goal
from imitation_ros.balance.inverse_dynamics import InverseDynamics, Wanted
from imitation_ros.balance.support import flat, in_disc, supported
from imitation_ros.control.body_estimator import BodyEstimator, BodyState
from imitation_ros.control.device import Command
from imitation_ros.control.drives import Drives
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import TWIST
from imitation_ros.robot.motion import Sample

# The rates, in 1/s, at which errors decay. Each task is critically damped.
HEIGHT_RATE, TRUNK_RATE, JOINT_RATE, SWING_RATE = 6.0, 7.0, 7.0, 16.0
DCM_RATE = 1.3  # times the pendulum's own
# The same, on both feet with a goal that moves less than so many leg lengths in the pendulum's time.
# The hips then bear no load, and at the full rate the robot would rock through their gears' play.
_RESTING_RATE, _RESTING = 0.8, 0.02
_PLANTED_RATE = 40.0  # of a planted sole's speed
# Leg lengths beyond the support that a centre of pressure may be asked for. The trunk and the arms then make
# up the rest by their angular momentum, and with more they would soon run into their limits.
_FLYWHEEL = 0.03
_URGENT, _CALMING_S = 0.015, 0.3  # with that much they help in full, and they ease off over this time
_ROUSING_S = 0.1  # in which that help grows on a plan, so that the jolt of a lift-off does not call for it
_FLAT = math.radians(2)  # of a planted sole's tilt, which play and the floor's slope may explain
_LEAST_LOAD = 0.2  # of the weight. With less, a jump is beginning or ending.
_WAITING_S = 0.05  # in which a target falls back to a joint that trails it
_RIGID = 1e6  # a planted sole's stiffness, beside the joints'


class WholeBody:
    """In each cycle: give the `estimator` the sample, take the `state`, and get a goal's `command`.

    Attributes:
        errors: (9,) by how much the robot exceeded the last goal, as `balance.feedforward` lays it out.
    """

    def __init__(self, drives: Drives, sample: Sample, gravity: Array) -> None:
        """The robot stands still on both feet at `sample`, and its accelerometer points along `gravity`."""
        self._robot = robot = drives.robot
        self.estimator, self._legs = BodyEstimator(drives, sample, gravity), drives.legs
        self._use(drives)
        legs = [robot.segments[leg] for leg in ("left_leg", "right_leg")]
        self._columns = np.r_[:TWIST, TWIST + self._legs]
        self._of_leg = np.array([np.isin(np.arange(len(robot.joints)), leg) for leg in legs], dtype=float)
        rates = np.array([[SWING_RATE] * 6] * 2 + [[0, 0, HEIGHT_RATE] + [TRUNK_RATE] * 3])
        rates *= drives.yielding.pace
        self._by_error, self._by_speed = rates**2, 2 * rates
        self._corner, self._urgency = complex(*robot.feet[0].size) / 2, 0.0
        self.errors = np.zeros(TASKS)
        self._targets, self._velocity = sample.angles, np.zeros(TWIST + len(robot.joints))

    def _use(self, drives: Drives) -> None:
        self.drives, self._program = drives, InverseDynamics(self.estimator.model, drives.costs)
        self._springs = np.r_[np.full(TWIST, 1 / _RIGID), drives.stiffness[self._legs]]

    def calibrate(self, drives: Drives) -> None:
        """Go on with another model of the same robot, which is standing on both feet."""
        self.estimator.calibrate(drives)
        self._use(drives)

    @property
    def speeds(self) -> Array:
        """(joints,) rad/s, the targets'."""
        return self._velocity[TWIST:]

    @property
    def sway_error(self) -> complex:
        """By how many m/s the robot swayed faster than it was commanded to, at the last `state`."""
        return flat(self.estimator.sway_error(self._velocity))

    def state(self, delay_s: float) -> BodyState:
        """As it will be when the next command acts, `delay_s` after the sample."""
        state = self.estimator.predict(self._velocity, delay_s)
        if self.drives.holds_itself:  # these targets are slow to follow the sway, so they do not show it all
            sway = state.sway + self.sway_error
            state = self.estimator.state = state._replace(sway=sway)
        return state

    def sensed_state(self) -> BodyState:
        """That of the sample, while the commands are not ours. The next of ours would go on from it."""
        self._velocity = self.estimator.velocity
        state = self.estimator.predict(self._velocity, 0.0)
        self._targets = state.angles - self.estimator.specimen.zeros
        return state

    def watch(self, goal: Goal, step_s: float) -> None:
        """Keep the estimate going in place of a `command`."""
        forces, torques = self._at_rest(goal, self.estimator.state.centre)
        self.estimator.weigh(goal, forces, torques, Command(self._targets), step_s)
        self.estimator.commanded(0 * self._velocity, step_s)

    def command(self, goal: Goal, step_s: float, steady: bool = True) -> Command | None:
        """For a goal in the estimator's world. None if the limits contradict each other.

        Unless the motion is `steady`, nothing is learned from it about the centre of mass.
        """
        estimator, drives, speeds, state = self.estimator, self.drives, self.speeds, self.estimator.state
        torques = drives.torque_range(speeds)
        solution = self._program.solve(
            state.angles, speeds, torques, self._wanted(goal, state, step_s, steady), goal
        )
        if solution is None:
            return None
        command = drives.command(self._targets, speeds, solution.acceleration[TWIST:], solution.torques)
        if len(command.torques):
            stiffness = command.stiffness * (drives.bracing if goal.committed or not steady else 1)
            # Frozen, the legs must go on making up for every moment that the model lacks, or the robot leans.
            roll, pitch, _ = estimator.moment / (estimator.model.mass * GRAVITY)
            at_rest = self._at_rest(goal, estimator.model.mass_centre + np.array([pitch, -roll, 0]))[1]
            command = command._replace(stiffness=stiffness, at_rest=at_rest)
        estimator.weigh(goal, solution.wrenches[:, 2], solution.torques, command, step_s)
        yielding, miss = drives.yielding, self.sway_error
        slack = in_disc(miss, yielding.slack * estimator.model.leg_length)
        miss = (miss - slack) * min(step_s / yielding.sway_s, 1) + slack * step_s / yielding.slack_s
        change = np.array([miss.real, miss.imag])
        if steady and not goal.committed:
            estimator.learn_bias(change / step_s, goal.shares, step_s)
        if not goal.contacts.any():  # the momentum is what the launch has made it
            self._velocity[:TWIST] += estimator.root_error(self._velocity) * min(step_s / yielding.sway_s, 1)
        change *= not estimator.unsupported
        estimator.commanded(solution.acceleration, step_s)
        self._advance(solution.acceleration, change, goal, step_s)
        return command

    def _at_rest(self, goal: Goal, centre: Array) -> tuple[Array, Array]:
        """The feet's loads and the torques of a weight at `centre`. Frozen, others would push it over."""
        estimator, shares = self.estimator, goal.shares * goal.contacts
        model, shares = estimator.model, shares / max(shares.sum(), 1e-9)
        x, y, _ = (centre - shares @ model.soles).tolist()
        wrench = model.mass * GRAVITY * np.array([0, 0, 1, y, -x, 0])
        torques = model.gravity() - (shares[:, None] * wrench).ravel() @ model.contact_jacobian
        return shares * wrench[2], torques[TWIST:] / estimator.specimen.strength

    def _wanted(self, goal: Goal, state: BodyState, step_s: float, steady: bool) -> Wanted:
        """The accelerations that take each task to its goal."""
        estimator, errors = self.estimator, np.empty((3, 6))
        errors[:BODY, :3] = goal.places[:BODY] - state.soles
        errors[BODY, :3] = goal.places[BODY] - state.centre
        errors[:, 3:] = [pin.log3(turn) for turn in goal.rotations @ state.rotations.swapaxes(1, 2)]
        axes, swinging = facing(goal.rotations[BODY]), 1 - goal.contacts
        sensed = np.array([errors[BODY, :3], swinging @ errors[:BODY, :3], errors[BODY, 3:]])
        # The goals move against the expected errors. A push is a moment, as a misplaced centre of mass is.
        push, swing, turn = goal.feedforward.reshape(3, 3) @ axes.T
        errors[:BODY, :3] -= swing
        errors[BODY, 2:] -= push[2], *turn
        disturbance = estimator.moment + np.array([-push[1], push[0], 0]) * (estimator.model.mass * GRAVITY)
        wanted = goal.accelerations[:SPIN] + self._by_error * errors
        wanted += self._by_speed * (goal.twists[:SPIN] - state.twists)
        soles = np.where(goal.contacts[:, None], -_PLANTED_RATE * state.twists[:BODY], wanted[:BODY])
        for foot in np.flatnonzero(goal.edges * goal.contacts):  # it turns about its heel or toe, as planned
            edge, spin = goal.edges[foot], state.twists[foot, 3:]
            arm = state.rotations[foot, :, 0] * edge * self._corner.real
            soles[foot, 3:] += abs(edge) * (wanted[foot, 3:] - soles[foot, 3:])
            soles[foot, :3] += cross(arm, soles[foot, 3:] + _PLANTED_RATE * spin) - cross(
                spin, cross(spin, arm)
            )

        # The sway answers the centre of pressure in proportion to the load.
        tipping, rate = estimator.tipping, state.fall_rate * goal.pace
        stiffness = max(goal.load, _LEAST_LOAD) * state.fall_rate**2
        slower = goal.twists[BODY, :2] + tipping @ goal.twists[SPIN, 3:] - (state.sway.real, state.sway.imag)
        sensed[0, :2] += slower / rate
        self.errors = -(sensed @ axes).ravel()
        lead = math.hypot(*goal.twists[BODY, :2]) / rate / (_RESTING * estimator.model.leg_length)
        gain = _RESTING_RATE + (DCM_RATE - _RESTING_RATE) * min(
            lead + 2 * abs(goal.shares[0] - goal.shares[1]), 1
        )
        wanted[BODY, :2] += stiffness * (gain * errors[BODY, :2] + (1 + gain) / rate * slower)
        turning = goal.accelerations[SPIN, 3:] - disturbance / estimator.model.mass
        sway = flat(wanted[BODY, :2] + tipping @ turning)
        pressure = flat(estimator.model.mass_centre) - sway / stiffness  # `sway` already allows for the bias
        feet = [foot for foot, down in zip(state.feet, goal.contacts, strict=True) if down] or state.feet
        beyond = (pressure - supported(pressure, feet, self._corner)) * stiffness * (goal.load > _LEAST_LOAD)
        cut = beyond - in_disc(beyond, _FLYWHEEL * estimator.model.leg_length * stiffness)
        sway += beyond
        urgency = min(abs(beyond) / (_URGENT * estimator.model.leg_length * stiffness), 1)
        urgency = min(urgency, self._urgency + step_s / _ROUSING_S) if steady else urgency
        self._urgency = max(urgency, self._urgency * math.exp(-step_s / _CALMING_S))
        wanted[BODY, :2] += cut.real, cut.imag
        angles, speeds, joints = goal.posture
        joints = joints + JOINT_RATE * (
            JOINT_RATE * (angles - state.angles) + 2 * (speeds - self._velocity[TWIST:])
        )
        trunk, moment = np.array([wanted[BODY, 3:], disturbance]) @ state.rotations[BODY]
        return Wanted(
            soles,
            wanted[BODY, :3],
            np.array([sway.real, sway.imag]),
            trunk,
            joints,
            self._urgency,
            tipping,
            moment,
            steady * (1 - self._urgency),
        )

    def _advance(self, acceleration: Array, sway_change: Array, goal: Goal, step_s: float) -> None:
        """Integrate the targets, and let them follow the robot where it sways."""
        estimator, columns, legs, yielding = self.estimator, self._columns, self._legs, self.drives.yielding
        # The two ways to sway that strain the motors' springs least, with the planted soles in their places.
        contact, sway = estimator.model.contact_jacobian[:, columns], estimator.sway_jacobian[:, columns]
        planted = goal.contacts
        springs = (contact.T * (planted * _RIGID).repeat(6)) @ contact
        springs.flat[:: len(columns) + 1] += self._springs
        modes = dposv(springs, sway.T)[1]
        (a, b), (_, d) = (compliance := sway @ modes).tolist()
        modes = modes @ (np.array([[d, -b], [-b, a]]) / (a * d - b * b))

        gaps = estimator.state.angles - estimator.specimen.zeros - self._targets
        swayed = compliance @ ((self.drives.stiffness * gaps)[legs] @ modes[TWIST:])
        velocity = self._velocity + acceleration * step_s
        self._targets = self._targets + (self._velocity + velocity)[TWIST:] * (step_s / 2)
        self._targets += gaps * (planted @ self._of_leg) * (step_s / yielding.relief_s)
        self._targets[legs] += modes[TWIST:] @ swayed * min(step_s / yielding.lean_s, 1)
        if self.drives.holds_itself:
            trailing = gaps - np.minimum(np.maximum(gaps, -yielding.trailing), yielding.trailing)
            self._targets += trailing * min(step_s / _WAITING_S, 1)
            self._flatten(planted, min(step_s / yielding.flatten_s, 1))
        self._targets = np.minimum(np.maximum(self._targets, self._robot.lower), self._robot.upper)
        velocity[columns] += modes @ sway_change
        self._velocity = velocity

    def _flatten(self, planted: Array, share: float) -> None:
        """Turn the ankles' targets by a `share` of the tilt of each planted sole."""
        jacobians = self.estimator.model.contact_jacobian.reshape(2, TWIST, -1)
        for foot in np.flatnonzero(planted):
            x, y, _ = self.estimator.state.rotations[foot, :, 2].tolist()
            turn, ankle = complex(y, -x), self.drives.ankles[2 * foot : 2 * foot + 2]
            turn = (turn - in_disc(turn, _FLAT)) * share
            self._targets[ankle] += np.array([turn.real, turn.imag]) @ jacobians[foot, 3:5][:, TWIST + ankle]
