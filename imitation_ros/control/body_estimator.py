"""Where the robot's body is and how it moves, at the moment when the next command will act.

Each foot's load comes from its pads, or from the legs' torques. With neither, the sag of the servos that move
slowly tells whether the robot is carried, and a sole's height tells its touchdown. In a flight the centre of
mass is taken to be ballistic.
"""

import math
from collections import deque
from itertools import islice
from typing import NamedTuple

import numpy as np
import pinocchio as pin
from scipy.linalg.lapack import dposv

from imitation_ros.arrays import Array
from imitation_ros.balance.feedforward import facing
from imitation_ros.balance.goal import Goal
from imitation_ros.balance.support import Footprint, flat
from imitation_ros.control.base_filter import BaseFilter
from imitation_ros.control.device import Command
from imitation_ros.control.drives import Drives
from imitation_ros.robot.dynamics import Dynamics
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import TWIST, quaternion
from imitation_ros.robot.motion import Sample

_SHARP = 25.0  # Hz. An inertial unit with less bandwidth lags the encoders by too much to leave it so.
_SATURATED = 0.98  # of the gyro's range
_LOAD_S = 0.012  # over which the feet's loads are smoothed
_SETTLING_S = 0.035  # after a flight, in which a foot is loaded but not yet at rest
_FIRM = 0.35  # of the weight, with less of which a planted foot may still be moving
# Leg lengths: a motor, or a servo, with less of a lever tells nothing of a force.
_STRAIGHT = (0.016, 0.07)
_GRAZING = 0.32  # of the weight, that is assumed on the lower foot where no load is sensed
_BIAS_S = 0.7  # in which the error of the centre of mass is learned
_SLOW = 0.3  # leg lengths from the centre of mass to the DCM. Beyond, a surprise has other causes.
_SAME_MODEL = 0.002  # leg lengths between the centres of mass of two models
_LARGEST_SURPRISE = 0.05  # leg lengths of such an error; more is a push
# Along the line between two loaded feet, the legs' friction and strain explain this share of a surprise. That
# is made up for as a moment, which is learned in this time, and fades when a foot is unloaded. It is at most
# the weight at so many leg lengths.
_BETWEEN_FEET, _DRAG_S, _LARGEST_DRAG = 0.8, 0.3, 0.06


class BodyState(NamedTuple):
    """In the estimator's world, whose z axis points against gravity."""

    soles: Array  # (2, 3) m
    centre: Array  # (3,) m, the centre of mass
    rotations: Array  # (3, 3, 3) of the soles and the trunk
    twists: Array  # (3, 6) of the soles; then the velocity of the centre of mass, and the trunk's spin
    angles: Array  # (joints,) rad, with the specimen's zeros
    sway: complex  # m/s of a point mass with the robot's angular momentum about the floor below it
    fall_rate: float  # 1/s, the pendulum's
    pressing: Array  # (2,) each foot's load, in weights

    @property
    def feet(self) -> list[Footprint]:
        """The left and the right sole, seen from above."""
        return [Footprint.of(self.soles[foot], self.rotations[foot]) for foot in range(2)]

    @property
    def centre_on_floor(self) -> complex:
        """The centre of mass, seen from above."""
        return flat(self.centre)


class _Flight(NamedTuple):
    """The centre of mass at take-off, and the time up to which the robot is known to be in the air."""

    time: float
    end: float
    place: Array
    velocity: Array

    def at(self, time: float) -> tuple[Array, Array]:
        gained = np.array([0, 0, GRAVITY * (self.time - time)])
        return self.place + (self.velocity + gained / 2) * (time - self.time), self.velocity + gained


class BodyEstimator:
    """In each cycle: `update` with the sample, `predict` across the delay, then `weigh` and `learn_bias`.

    A surprise is an acceleration of the sway that the commands do not explain.

    Attributes:
        model: At the predicted state.
        bias: (2,) m by which the centre of mass is ahead of the model's, and to its left.
        carried: The share of the weight that both feet bear together.
        tipping: (2, 3) turns an angular momentum for each kilogram into its part of the sway.
        sway_jacobian: (2, velocity) of the predicted state's sway.
        moment: (3,) N m that the bias and the legs' drag add to gravity's, in the world's axes.
    """

    def __init__(self, drives: Drives, sample: Sample, gravity: Array) -> None:
        """The robot stands still at `sample`, and its accelerometer points along `gravity` (3,)."""
        self._robot = robot = drives.robot
        self._sample, self._legs = sample, drives.legs
        self._on_the_way: deque[tuple[float, Array]] = deque()  # the newest first
        self._felt = np.array([sample.gyro, sample.acceleration])
        self._use(drives)
        rotation = pin.Quaternion.FromTwoVectors(self._mount @ gravity, np.array([0.0, 0, 1])).matrix()
        self._locate(np.zeros(3), rotation, np.zeros(TWIST))
        lever = robot.model.at_zero(robot.imu.link)[:3, 3]
        self.base = BaseFilter(lever, self.model.leg_length, np.zeros(3), rotation, self.model.soles)
        self._drag, self._on_both, self.carried = np.zeros(2), 1.0, 1.0
        self._edges, self._pointing = np.zeros(2), self.model.sole_rotations[..., 0]
        self._half_sole, self._predicted_for = robot.feet[0].size / 2, sample.time
        self._flight = _Flight(0.0, -math.inf, np.zeros(3), np.zeros(3))
        self._jumping, self._settling_s = False, np.zeros(2)
        self.bias, self._pressing, self._planted = np.zeros(2), np.full(2, 0.5), np.ones(2)

    def _use(self, drives: Drives) -> None:
        self.specimen = specimen = drives.specimen
        self._drives, self._mount = drives, pin.exp3(specimen.imu_mount)
        self.model = Dynamics(self._robot, specimen.extra_masses, specimen.trunk_shift)

    def _locate(self, position: Array, rotation: Array, twist: Array) -> None:
        angles, speeds = self._sample.angles + self.specimen.zeros, self._sample.speeds
        self.model.locate(
            np.concatenate([position, quaternion(rotation), angles]), np.concatenate([twist, speeds])
        )

    def _lean(self) -> Array:
        """(2,) from the middle of the soles to the model's centre of mass, along the root link's heading."""
        self._locate(self.base.position, self.base.rotation, np.zeros(TWIST))
        return ((self.model.mass_centre - self.model.soles.mean(axis=0)) @ facing(self.base.rotation))[:2]

    def calibrate(self, drives: Drives) -> None:
        """Go on with another model of the same robot, which is standing on both feet."""
        lean, mount = self._lean(), self._mount
        self._use(drives)
        self.base.rotation = self.base.rotation @ mount @ self._mount.T
        self._planted = np.zeros(2)  # the soles seem to move
        # Standing shows little of a sideways error, so a model from trials knows better than the bias does.
        if math.dist(lean, self._lean()) > _SAME_MODEL * self.model.leg_length:
            self.bias, self._drag = np.zeros((2, 2))

    def take_gyro_bias(self) -> Array:
        """(3,) rad/s that the filter has found in the samples. The caller removes it from later ones."""
        found, self.base.bias = self.base.bias @ self._mount, np.zeros(3)
        return found

    def update(self, sample: Sample, step_s: float) -> None:
        """Take the next sample."""
        self._sample, base = sample, self.base
        gyro, acceleration = self._unfiltered(sample, step_s) @ self._mount.T
        base.predict(gyro, acceleration, self._planted, step_s)
        self._locate(base.position, base.rotation, base.twist)
        if self._flight.time <= sample.time <= self._flight.end:
            # Legs that move fast shake the accelerometer into errors of tenths of a metre a second.
            place, velocity = self._flight.at(sample.time)
            base.move(place - self.model.mass_centre, velocity - self.model.mass_velocity)
            self._locate(base.position, base.rotation, base.twist)
        if self._edges.any():  # a sole that rolls or pivots moves its centre
            turned = self.model.sole_rotations[..., 0] - self._pointing
            base.soles -= turned * (self._edges * self._half_sole[0])[:, None]
        self._pointing = self.model.sole_rotations[..., 0]
        base.correct(
            self.model.soles, self._mount @ sample.up if len(sample.up) else sample.up, self._jumping
        )

    def _unfiltered(self, sample: Sample, step_s: float) -> Array:
        """(2, 3) the gyro and the accelerometer without their lag. The legs stand in for a saturated gyro."""
        imu, before = self._robot.imu, self._felt
        self._felt = felt = np.array([sample.gyro, sample.acceleration])
        if imu.gyro_bandwidth < _SHARP:
            felt = felt + (felt - before) / math.expm1(math.tau * imu.gyro_bandwidth * step_s)
        if (saturated := np.abs(sample.gyro) > _SATURATED * imu.gyro_range).any() and self._on_the_way:
            turning = self.model.contact_jacobian.reshape(2, TWIST, -1)[self._pressing.argmax(), 3:]
            implied = -turning[:, TWIST:] @ sample.speeds @ turning[:, 3:TWIST]
            self.base.doubt(saturated, step_s)
            felt = felt.copy()
            felt[0] = np.where(saturated & (implied / sample.gyro > 1), implied, felt[0])
        return felt

    @property
    def velocity(self) -> Array:
        """(velocity,) as measured at the sample."""
        return np.concatenate([self.base.twist, self._sample.speeds])

    def predict(self, velocity: Array, delay_s: float) -> BodyState:
        """The state `delay_s` after the sample, when the robot is to have the commanded `velocity`.

        The measured speeds ring with the gears' play, and fed back so late they would shake the robot.
        """
        model, move, self._gained, left_s = self.model, velocity * delay_s, 0 * velocity, delay_s
        self._predicted_for = self._sample.time + delay_s
        for count, (step_s, acceleration) in enumerate(self._on_the_way):
            if left_s <= 0:
                self._on_the_way = deque(islice(self._on_the_way, count + 1))
                break
            gained = acceleration * (step_s := min(step_s, left_s))
            self._gained, move, left_s = (
                self._gained + gained,
                move - gained * (left_s - step_s / 2),
                left_s - step_s,
            )
        rotation = self.base.rotation @ pin.exp3(move[3:TWIST])
        position = self.base.position + rotation @ move[:3]
        angles = self._sample.angles + self.specimen.zeros + move[TWIST:]
        model.move(np.concatenate([position, quaternion(rotation), angles]), velocity)
        height = max(model.mass_centre.item(2) - min(model.soles[:, 2].tolist()), model.leg_length / 3)
        momentum = model.inertia[:TWIST] / model.mass
        linear = rotation @ momentum[:3]
        angular = rotation @ momentum[3:] - pin.skew(model.mass_centre - position) @ linear
        self.tipping = np.array([[0, 1 / height, 0], [-1 / height, 0, 0]])
        self.sway_jacobian = linear[:2] + self.tipping @ angular
        self._facing = facing(rotation)[:2, :2]
        x, y = (self._facing @ self.bias).tolist()
        ahead, left = (self._on_both * self._drag).tolist()
        self.moment = np.array([-y - left, x + ahead, 0]) * (model.mass * GRAVITY)
        twists = [model.contact_jacobian @ velocity, model.mass_velocity, rotation @ velocity[3:TWIST]]
        self.state = BodyState(
            model.soles,
            model.mass_centre + np.array([x, y, 0]),
            np.concatenate([model.sole_rotations, rotation[None]]),
            np.concatenate(twists).reshape(3, 6),
            angles,
            flat(self.sway_jacobian @ velocity),
            math.sqrt(GRAVITY / height),
            self._pressing,
        )
        return self.state

    @property
    def unsupported(self) -> bool:
        """Whether the robot is in the air or has only just landed, so that its legs do not show its speed."""
        return bool(self._settling_s.min() > 0)

    def sway_error(self, velocity: Array) -> Array:
        """(2,) by how much the robot swayed faster than was commanded for the sample's moment."""
        return self.sway_jacobian @ (self.velocity - velocity + self._gained)

    def root_error(self, velocity: Array) -> Array:
        """(6,) the change of the root's twist that would give `velocity` the momentum that is measured."""
        inertia = self.model.inertia[:TWIST]
        return dposv(inertia[:, :TWIST], inertia @ (self.velocity - velocity + self._gained))[1]

    def commanded(self, acceleration: Array, step_s: float) -> None:
        """Note the `acceleration` that has just been commanded, since the next samples cannot show it yet."""
        self._on_the_way.appendleft((step_s, acceleration))

    def learn_bias(self, surprise: Array, shares: Array, step_s: float) -> None:
        """Take an unexplained acceleration of the sway (2,) for a misplaced centre of mass."""
        offset, largest = surprise / self.state.fall_rate**2, _LARGEST_SURPRISE * self.model.leg_length
        offset *= largest / max(math.hypot(*offset), largest)
        offset /= 1 + (abs(self.state.sway) / (_SLOW * self.model.leg_length * self.state.fall_rate)) ** 2
        apart = (self.model.soles[0] - self.model.soles[1])[:2]
        self._on_both = min(4 * min(shares.tolist()), 1)
        between = apart * (self._on_both * (apart @ offset) / (apart @ apart))
        drag = self._drag + (between - (1 - self._on_both) * self._drag) * (step_s / _DRAG_S)
        most = _LARGEST_DRAG * self.model.leg_length
        self._drag = drag * (most / max(math.hypot(*drag), most))
        self.bias = self.bias + (offset - _BETWEEN_FEET * between) @ self._facing * (step_s / _BIAS_S)

    def weigh(self, goal: Goal, forces: Array, torques: Array, command: Command, step_s: float) -> None:
        """Each foot's load: by its pads, or by the `forces` (2,) of `torques` and what the legs add."""
        model, legs, sample, drives = self.model, self._legs, self._sample, self._drives
        weight = model.mass * GRAVITY
        if len(sample.pressures):
            felt = loads = sample.pressures.reshape(2, -1).sum(axis=1) / weight
        else:
            levers = model.contact_jacobian[:, TWIST + legs]
            trusted = levers * drives.torque_trust(sample.speeds[legs])
            gram = trusted @ levers.T
            gram.flat[::13] += (_STRAIGHT[drives.holds_itself] * model.leg_length) ** 2
            missing = drives.missing_torques(sample, command, torques)
            felt = loads = (forces + dposv(gram, trusted @ missing[legs])[1][2::6]) / weight
            if drives.holds_itself:  # a servo's sag is too rough to tell a touchdown, but its angles are not
                lowest = model.soles[:, 2] - np.abs(model.sole_rotations[:, 2, :2]) @ self._half_sole
                loads = np.maximum(forces / weight, _GRAZING * (lowest <= lowest[::-1]))
        blend = min(step_s / _LOAD_S, 1)
        self._pressing = self._pressing + (loads - self._pressing) * blend
        self.carried += (felt.sum() - self.carried) * blend
        self._edges, self._planted = goal.edges, goal.contacts * np.minimum(self._pressing / _FIRM, 1)
        self._jumping, flying = goal.committed > 0, not goal.contacts.any()
        self._settling_s = np.maximum(self._settling_s - step_s * goal.contacts, _SETTLING_S * flying)
        self._planted *= self._settling_s <= 0
        if flying and self._flight.end < self._predicted_for - 2 * step_s:
            self._flight = _Flight(self._predicted_for, 0.0, model.mass_centre, model.mass_velocity)
        if flying:
            self._flight = self._flight._replace(end=self._predicted_for)
