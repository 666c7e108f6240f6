"""Whole-body control of a robot whose motors take gains and a torque.

The quadratic program's torques are fed forward, and its accelerations are integrated into the targets that
the motors' own loops hold. So the stiff feedback has no delay, and the delayed feedback is gentle. Along the
two directions in which the whole robot sways, the targets follow the joints: there the torques alone act,
and the centre of pressure is where the program has put it.
"""

import math

import numpy as np
import pinocchio as pin
from scipy.linalg.lapack import dposv

from imitation_ros.arrays import Array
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
_DCM_RATE, _HEIGHT_RATE, _TRUNK_RATE, _JOINT_RATE, _SWING_RATE = 5.0, 6.0, 7.0, 7.0, 16.0
# The DCM's, on both feet with a goal that moves less than so many leg lengths in the pendulum's time.
# The hips then bear no load, and at the full rate the robot would rock through their gears' play.
_RESTING_RATE, _RESTING = 3.0, 0.02
_PLANTED_RATE = 40.0  # of a planted sole's speed
_SWAY_S = 0.03  # in which the targets follow the measured sway
_RELIEF_S = 9  # in which those of a planted leg follow its joints, so that two legs do not fight for long
# Leg lengths beyond the support that a centre of pressure may be asked for. The trunk and the arms then make
# up the rest by their angular momentum, and with more they would soon run into their limits.
_FLYWHEEL = 0.06
_URGENT, _CALMING_S = 0.015, 0.3  # with that much they help in full, and they ease off over this time
_YIELD_S=9
_DEAD=.03
_SLOW_S=0.3
_FLAT, _FLAT_S = 0.02, 0.1
_RIGID = 1e6  # a planted sole's stiffness, beside the joints'


class WholeBody:
    """In each cycle: give the `estimator` the sample, take the `state`, and get a goal's `command`."""

    def __init__(self, drives: Drives, sample: Sample, gravity: Array) -> None:
        """The robot stands still on both feet at `sample`, and its accelerometer points along `gravity`."""
        self._robot = robot = drives.robot
        self.estimator, self._legs = BodyEstimator(drives, sample, gravity), drives.legs
        self._use(drives)
        legs = [robot.segments[leg] for leg in ("left_leg", "right_leg")]
        self._columns = np.r_[:TWIST, TWIST + self._legs]
        self._of_leg = np.array([np.isin(np.arange(len(robot.joints)), leg) for leg in legs], dtype=float)
        rates = np.array([[_SWING_RATE] * 6] * 2 + [[0, 0, _HEIGHT_RATE] + [_TRUNK_RATE] * 3])
        self._by_error, self._by_speed = rates**2, 2 * rates
        self._corner, self._urgency = complex(*robot.feet[0].size) / 2, 0.0
        self._targets, self._velocity = sample.angles, np.zeros(TWIST + len(robot.joints))

    def _use(self, drives: Drives) -> None:
        self.drives, self._program = drives, InverseDynamics(self.estimator.model)
        self._springs = np.r_[np.full(TWIST, 1 / _RIGID), drives.stiffness[self._legs]]

    def calibrate(self, drives: Drives) -> None:
        """Go on with another model of the same robot, which is standing on both feet."""
        self.estimator.calibrate(drives)
        self._use(drives)

    def state(self) -> BodyState:
        """As it will be when the next command acts."""
        return self.estimator.predict(self._velocity)

    def command(self, goal: Goal, step_s: float, steady: bool = True) -> Command | None:
        """For a goal in the estimator's world. None if the limits contradict each other.

        Unless the motion is `steady`, nothing is learned from it about the centre of mass.
        """
        estimator, speeds = self.estimator, self._velocity[TWIST:]
        state = estimator.state
        torques = self.drives.torque_range(self._targets, speeds, step_s)
        solution = self._program.solve(state.angles, speeds, torques, self._wanted(goal, state, step_s), goal)
        if solution is None:
            return None
        motion = np.array([self._targets, speeds, solution.acceleration[TWIST:]])
        command = self.drives.command(motion, solution.torques)
        if len(command.torques):
            command = command._replace(at_rest=self._at_rest(goal))
        estimator.weigh(goal.contacts, solution, command, step_s)
        miss = flat(estimator.sway_error(self._velocity))
        small = in_disc(miss, _DEAD)
        miss = (miss - small) * min(step_s / _SWAY_S, 1) + small * step_s / _SLOW_S
        change = np.array([miss.real, miss.imag])
        estimator.commanded(solution.acceleration, step_s)
        if steady:
            estimator.learn_bias(change / step_s, goal.shares, step_s)
        self._advance(solution.acceleration, change, goal.contacts, step_s)
        return command

    def _at_rest(self, goal: Goal) -> Array:
        """The torques of gravity alone. Frozen, the others would go on pushing the robot over."""
        estimator, shares = self.estimator, goal.shares * goal.contacts
        model, shares = estimator.model, shares / max(shares.sum(), 1e-9)
        x, y, _ = (estimator.state.centre - shares @ model.soles).tolist()
        wrench = model.mass * GRAVITY * np.array([0, 0, 1, y, -x, 0])
        torques = model.gravity() - (shares[:, None] * wrench).ravel() @ model.contact_jacobian
        return torques[TWIST:] / estimator.specimen.strength

    def _wanted(self, goal: Goal, state: BodyState, step_s: float) -> Wanted:
        """The accelerations that take each task to its goal."""
        estimator, errors = self.estimator, np.empty((3, 6))
        errors[:BODY, :3] = goal.places[:BODY] - state.soles
        errors[BODY, :3] = goal.places[BODY] - state.centre
        errors[:, 3:] = [pin.log3(turn) for turn in goal.rotations @ state.rotations.swapaxes(1, 2)]
        wanted = goal.accelerations[:SPIN] + self._by_error * errors
        wanted += self._by_speed * (goal.twists[:SPIN] - state.twists)
        soles = np.where(goal.contacts[:, None], -_PLANTED_RATE * state.twists[:BODY], wanted[:BODY])

        tipping, rate = estimator.tipping, state.fall_rate
        slower = goal.twists[BODY, :2] + tipping @ goal.twists[SPIN, 3:] - (state.sway.real, state.sway.imag)
        lead = math.hypot(*goal.twists[BODY, :2]) / rate / (_RESTING * estimator.model.leg_length)
        gain = _RESTING_RATE + (_DCM_RATE - _RESTING_RATE) * min(
            lead + 2 * abs(goal.shares[0] - goal.shares[1]), 1
        )
        wanted[BODY, :2] += rate * gain * errors[BODY, :2] + (rate + gain) * slower
        turning = goal.accelerations[SPIN, 3:] - estimator.moment / estimator.model.mass
        sway = flat(wanted[BODY, :2] + tipping @ turning)
        pressure = flat(estimator.model.mass_centre) - sway / rate**2  # `sway` already allows for the bias
        feet = [foot for foot, down in zip(state.feet, goal.contacts, strict=True) if down] or state.feet
        beyond = (pressure - supported(pressure, feet, self._corner)) * rate**2
        cut = beyond - in_disc(beyond, _FLYWHEEL * estimator.model.leg_length * rate**2)
        sway += beyond
        self._urgency = max(
            min(abs(beyond) / (_URGENT * estimator.model.leg_length * rate**2), 1),
            self._urgency * math.exp(-step_s / _CALMING_S),
        )
        wanted[BODY, :2] += cut.real, cut.imag
        angles, speeds, joints = goal.posture
        joints = joints + _JOINT_RATE * (
            _JOINT_RATE * (angles - state.angles) + 2 * (speeds - self._velocity[TWIST:])
        )
        trunk, moment = np.array([wanted[BODY, 3:], estimator.moment]) @ state.rotations[BODY]
        return Wanted(
            soles,
            wanted[BODY, :3],
            np.array([sway.real, sway.imag]),
            trunk,
            joints,
            self._urgency,
            tipping,
            moment,
        )

    def _advance(self, acceleration: Array, sway_change: Array, planted: Array, step_s: float) -> None:
        """Integrate the targets, and let them follow the robot where it sways."""
        estimator, columns, legs = self.estimator, self._columns, self._legs
        # The two ways to sway that strain the motors' springs least, with the planted soles in their places.
        contact, sway = estimator.model.contact_jacobian[:, columns], estimator.sway_jacobian[:, columns]
        springs = (contact.T * (planted * _RIGID).repeat(6)) @ contact
        springs.flat[:: len(columns) + 1] += self._springs
        modes = dposv(springs, sway.T)[1]
        (a, b), (_, d) = (compliance := sway @ modes).tolist()
        modes = modes @ (np.array([[d, -b], [-b, a]]) / (a * d - b * b))

        gaps = estimator.state.angles - estimator.specimen.zeros - self._targets
        swayed = compliance @ ((self.drives.stiffness * gaps)[legs] @ modes[TWIST:])
        velocity = self._velocity + acceleration * step_s
        self._targets = self._targets + (self._velocity + velocity)[TWIST:] * (step_s / 2)
        self._targets += gaps * (planted @ self._of_leg) * (step_s / _RELIEF_S)
        self._targets[legs] += modes[TWIST:] @ swayed * min(step_s / _YIELD_S, 1)
        if not self._robot.motors:
            for foot in range(2):
                if planted[foot]:
                    x, y, _ = estimator.state.rotations[foot, :, 2]
                    tilt = complex(y, -x)
                    tilt -= in_disc(tilt, _FLAT)
                    ankle = self.drives.ankles[2 * foot : 2 * foot + 2]
                    axes = estimator.model.contact_jacobian[6 * foot + 3 : 6 * foot + 5, TWIST + ankle]
                    self._targets[ankle] += np.array([tilt.real, tilt.imag]) @ axes * step_s / _FLAT_S
        self._targets = np.minimum(np.maximum(self._targets, self._robot.lower), self._robot.upper)
        velocity[columns] += modes @ sway_change
        self._velocity = velocity
