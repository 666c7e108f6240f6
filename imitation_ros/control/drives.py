"""How accelerations and torques reach the joints: through motors that take them, or through servos."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.inverse_dynamics import Costs
from imitation_ros.control.device import Command
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Sample
from imitation_ros.robot.specimen import Specimen

# Shares of the gains that hold a stance. A soft ankle lets its sole lie flat on any floor.
# With stiffer legs, a foot that strikes the floor early in a stride throws the whole robot up.
_LEG_STIFFNESS, _ANKLE_STIFFNESS, _ANKLE_DAMPING = 0.45, 0.1, 0.4
_BRACED_STIFFNESS = 0.8  # of the hips and the knees in a jump or a recovery, where a step must land on time
_TORQUE_SHARE = 0.9  # of a motor's peak; the rest is for its own feedback
_FRICTION_SHARE = 0.8  # that is made up for. More than all of it would make a joint hunt.
_SLIDING = 0.05  # rad/s, from which a joint's friction is fully at work
_LEAST_GIVE = np.radians(2)  # at the peak torque, that is assumed of a servo which seems rigid
_BLURRING = (
    0.3  # rad/s, at which an error of 15 ms in a servo's lag hides as much of its sag as its play does
)
_BUS_S = 0.008  # the least that is allowed for a command's way to a servo, which no device can measure


class Yielding(NamedTuple):
    """How the targets follow a robot that departs from them. Times are time constants in seconds.

    A soft ankle lets the robot sway, and its targets must go along. A servo springs back from a small push,
    and a large one tips its sole, which the ankle must then lay flat.
    """

    sway_s: float  # of the sway's speed
    slack: float  # leg lengths a second of that, within which it is followed only over `slack_s`
    slack_s: float
    lean_s: float  # of the sway itself
    relief_s: float  # of a planted leg's joints, so that two legs do not fight for long
    trailing: float  # rad by which a joint may trail its target before that waits for it
    flatten_s: float  # of a planted sole's tilt
    pace: float  # a factor on the tasks' rates
    # Leg lengths below the floor at which a landing aims. A plan lands softly, so a stiff leg that its joint
    # zeros hold a little high would hover and bear nothing.
    press: float
    # Of the way to a sole's inner edge, where the pressure is kept. No step catches a fall to the outer side.
    inward: float
    jolt_s: float  # after a touchdown, in which the estimate of the sway rings


_MOTORS = Yielding(0.03, 0.0, math.inf, 0.03, 0.5, math.inf, math.inf, 1.0, 0.0, 0.0, 0.25)
_SERVOS = Yielding(0.02, 0.15, 0.5, 0.15, 0.5, np.radians(5), 0.08, 1.3, 0.018, 0.25, 0.0)
# A slow servo cannot make up for lost time. So the robot keeps nearer to the plan, and lifts the foot first.
_SERVO_COSTS = Costs(rolling=4.0, lift=10.0, swing_tilt=1.5, posture=2.5)


class Drives(ABC):
    """What the whole-body controller must know of one specimen's joints.

    Attributes:
        stiffness: (joints,) N m/rad. The robot is taken to sway about the joints that have least.
        bracing: (joints,) a factor on the motors' stiffness in a jump, and in recovery steps.
        holds_itself: Whether the robot stands safely with no controller.
        feels_the_floor: Whether the robot can tell that it has been picked up.
    """

    stiffness: Array
    bracing: Array | float = 1.0
    yielding: Yielding
    costs: Costs
    holds_itself: bool
    feels_the_floor: bool

    def __init__(self, robot: Robot, specimen: Specimen) -> None:
        self.robot, self.specimen = robot, specimen
        legs = [robot.segments[leg] for leg in ("left_leg", "right_leg")]
        self.legs, self.ankles = np.concatenate(legs), np.concatenate([leg[-2:] for leg in legs])
        self._lag_s = float(specimen.lag[self.legs].mean())

    @abstractmethod
    def delay_s(self, latency_s: float) -> float:
        """From a sample to the moment for which a command is meant, if that is due `latency_s` after it."""

    @abstractmethod
    def torque_range(self, speeds: Array) -> tuple[Array, Array]:
        """(joints,) the least and the most N m at these `speeds`."""

    @abstractmethod
    def command(self, angles: Array, speeds: Array, accelerations: Array, torques: Array) -> Command:
        """The one that gives the encoders this motion, under these loads."""

    @abstractmethod
    def missing_torques(self, sample: Sample, command: Command, torques: Array) -> Array:
        """(joints,) N m by which the joints give less than the `torques` that `command` is for."""

    def torque_trust(self, speeds: Array) -> Array | float:
        """From 0 to 1, the weight that `missing_torques` deserves at each of these `speeds`."""
        return 1.0


class MotorDrives(Drives):
    """The torques are fed forward, and the motors' own loops hold the targets."""

    holds_itself, feels_the_floor = False, True

    def __init__(self, robot: Robot, specimen: Specimen) -> None:
        super().__init__(robot, specimen)
        assert robot.motors
        self._motors, self.yielding, self.costs, ankles = robot.motors, _MOTORS, Costs(), self.ankles
        self.stiffness, self._damping = robot.motors.stiffness.copy(), robot.motors.damping.copy()
        self.stiffness[self.legs] *= _LEG_STIFFNESS
        self.stiffness[ankles] *= _ANKLE_STIFFNESS / _LEG_STIFFNESS
        self._damping[ankles] *= _ANKLE_DAMPING
        self.bracing = np.ones(len(robot.joints))
        self.bracing[np.setdiff1d(self.legs, ankles)] = _BRACED_STIFFNESS / _LEG_STIFFNESS
        self._peak = _TORQUE_SHARE * robot.torque
        self._fading = self._peak / np.maximum(robot.speed - robot.motors.full_torque_speed, 1e-9)

    def delay_s(self, latency_s: float) -> float:
        return self._lag_s + latency_s / 2  # to the middle of the period in which the command is in force

    def torque_range(self, speeds: Array) -> tuple[Array, Array]:
        top, peak = self.robot.speed, self._peak
        least = -np.minimum(np.maximum((top + speeds) * self._fading, 0), peak)
        return least, np.minimum(np.maximum((top - speeds) * self._fading, 0), peak)

    def command(self, angles: Array, speeds: Array, accelerations: Array, torques: Array) -> Command:
        friction = _FRICTION_SHARE * self.specimen.friction * np.tanh(speeds / _SLIDING)
        torques = (torques + friction + self._motors.viscous_friction * speeds) / self.specimen.strength
        return Command(angles, speeds, self.stiffness, self._damping, torques)

    def missing_torques(self, sample: Sample, command: Command, torques: Array) -> Array:
        return command.torques - sample.torques


class ServoDrives(Drives):
    """A servo bears a load and keeps up a speed if its command leads the target by its sag and its lag."""

    holds_itself = True

    def __init__(self, robot: Robot, specimen: Specimen) -> None:
        super().__init__(robot, specimen)
        # What the legs lag by beyond their description is taken to be delay.
        self._bus_s = max(self._lag_s - robot.servo_lag, _BUS_S)
        self._lead, self._gives = np.maximum(specimen.lag - self._bus_s, 0), specimen.compliance > 0
        self.yielding, self.costs = _SERVOS, _SERVO_COSTS
        self.feels_the_floor = bool(robot.pad_names or self._gives[self.legs].all())
        self._springs = 1 / np.maximum(specimen.compliance, _LEAST_GIVE / robot.torque)
        self.stiffness = self._springs.copy()
        self.stiffness[self.ankles] *= _ANKLE_STIFFNESS
        self._back_emf = np.minimum(robot.servos.damping, robot.torque / robot.speed) if robot.servos else 0.0
        described = robot.motors or robot.servos  # the program's torques already speed up these rotors
        self._inertia = specimen.inertia - specimen.compliance * (described.rotor_inertia if described else 0)

    def delay_s(self, latency_s: float) -> float:
        return latency_s + self._bus_s

    def torque_range(self, speeds: Array) -> tuple[Array, Array]:
        lost = self._back_emf * speeds
        return -self.robot.torque - lost, self.robot.torque - lost

    def command(self, angles: Array, speeds: Array, accelerations: Array, torques: Array) -> Command:
        sag = self.specimen.compliance * torques
        return Command(angles + self._lead * speeds + self._inertia * accelerations + sag)

    def missing_torques(self, sample: Sample, command: Command, torques: Array) -> Array:
        sag = sample.command - sample.angles - self.specimen.lag * sample.speeds
        return (torques - self._springs * sag) * self._gives

    def torque_trust(self, speeds: Array) -> Array:
        return 1 / (1 + (speeds / _BLURRING) ** 2)
