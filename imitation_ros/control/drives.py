"""How accelerations and torques reach the joints: through motors that take them, or through position servos."""

from abc import ABC, abstractmethod

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.device import Command, CommandMode, Device
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Sample
from imitation_ros.robot.specimen import Specimen

# Shares of the gains that hold a stance. A soft ankle lets its sole lie flat on any floor.
_LEG_STIFFNESS, _ANKLE_STIFFNESS, _ANKLE_DAMPING = 0.8, 0.1, 0.4
_FRICTION_SHARE = 0.8  # that is made up for. More than all of it would make a joint hunt.
_SLIDING = 0.05  # rad/s, from which a joint's friction is fully at work
_LEAST_GIVE = np.radians(2)  # at the peak torque, that is assumed of a servo which seems rigid
_BUS_S = 0.008  # the least that is allowed for a command's way to a servo, which no device can measure
_TORQUE_SHARE = 0.9  # of the peak; the rest is for the motors' own feedback
_SLEW=1.0
_INERTIA=1.0
_ROOM=0.8
_SOFT=0.1


class Drives(ABC):
    """What the whole-body controller must know of one specimen's joints.

    Attributes:
        delay_s: From a sample to the moment for which the answer to it is meant.
        stiffness: (joints,) N m/rad with which each holds its target.
    """

    delay_s: float
    stiffness: Array

    def __init__(self, robot: Robot, specimen: Specimen) -> None:
        self.robot, self.specimen = robot, specimen
        legs = [robot.segments[leg] for leg in ("left_leg", "right_leg")]
        self.legs, self.ankles = np.concatenate(legs), np.concatenate([leg[-2:] for leg in legs])

    @abstractmethod
    def command(self, motion: Array, torques: Array) -> Command:
        """For the `motion` (3, joints) of the encoders' angles, speeds and accelerations, under `torques`."""

    @abstractmethod
    def torque_range(self, angles: Array, speeds: Array, step_s: float) -> tuple[Array, Array]:
        """(joints,) the least and the most N m that the next command can give, for these targets."""

    @abstractmethod
    def missing_torques(self, sample: Sample, command: Command, torques: Array) -> Array:
        """(joints,) N m by which the joints give less than the `torques` that `command` is for."""


class MotorDrives(Drives):
    """The torques are fed forward, and the motors' own loops hold the targets."""

    def __init__(self, robot: Robot, specimen: Specimen) -> None:
        super().__init__(robot, specimen)
        assert robot.motors
        self._motors, ankles = robot.motors, self.ankles
        self.delay_s = float(specimen.lag[self.legs].mean()) + robot.motors.period / 2
        self.stiffness, self._damping = robot.motors.stiffness.copy(), robot.motors.damping.copy()
        self.stiffness[self.legs] *= _LEG_STIFFNESS
        self.stiffness[ankles] *= _ANKLE_STIFFNESS / _LEG_STIFFNESS
        self._damping[ankles] *= _ANKLE_DAMPING
        self._fading = 1 / np.maximum(robot.speed - robot.motors.full_torque_speed, 1e-9)

    def torque_range(self, angles: Array, speeds: Array, step_s: float) -> tuple[Array, Array]:
        top, peak = self.robot.speed, _TORQUE_SHARE * self.robot.torque
        least = -peak * np.minimum(np.maximum((top + speeds) * self._fading, 0), 1)
        return least, peak * np.minimum(np.maximum((top - speeds) * self._fading, 0), 1)

    def command(self, motion: Array, torques: Array) -> Command:
        (angles, speeds, _), specimen = motion, self.specimen
        friction = _FRICTION_SHARE * specimen.friction * np.tanh(speeds / _SLIDING)
        torques = (torques + friction + self._motors.viscous_friction * speeds) / specimen.strength
        return Command(angles, speeds, self.stiffness, self._damping, torques)

    def missing_torques(self, sample: Sample, command: Command, torques: Array) -> Array:
        return command.torques - sample.torques


class ServoDrives(Drives):
    """A servo gives a torque, and follows a speed, if its command leads the target by its sag and its lag."""

    def __init__(self, robot: Robot, specimen: Specimen, latency_s: float) -> None:
        """A written target is due `latency_s` after the sample that it answers."""
        super().__init__(robot, specimen)
        # What the legs lag by beyond their description is taken to be delay.
        bus_s = max(float(specimen.lag[self.legs].mean()) - robot.servo_lag, _BUS_S)
        self.delay_s, self._lead = latency_s + bus_s, np.maximum(specimen.lag - bus_s, 0)
        self._stiffness = 1 / np.maximum(specimen.compliance, _LEAST_GIVE / robot.torque)
        self.stiffness = self._stiffness.copy()
        self.stiffness[self.ankles] *= _SOFT
        rotors = robot.servos.rotor_inertia if robot.servos else 0.0
        self._inertia = _INERTIA*specimen.inertia - specimen.compliance * rotors  # the torques have the described part

    def command(self, motion: Array, torques: Array) -> Command:
        angles, speeds, accelerations = motion
        sag = self.specimen.compliance * torques
        return Command(angles + self._lead * speeds + self._inertia * accelerations + sag)

    def torque_range(self, angles: Array, speeds: Array, step_s: float) -> tuple[Array, Array]:
        peak, slew = self.robot.torque, _SLEW * self.robot.speed * step_s
        held = self.sent - angles - self._lead * speeds
        least, most = (np.minimum(np.maximum(self._stiffness * (held + way), -peak), peak) for way in (-slew, slew))
        return np.minimum(least, _ROOM*peak), np.maximum(most, -_ROOM*peak)

    def missing_torques(self, sample: Sample, command: Command, torques: Array) -> Array:
        return 0 * torques


def drives_of(device: Device, specimen: Specimen, lookahead: int) -> Drives:
    """Those of a `device` that is kept `lookahead` targets ahead."""
    if device.takes is CommandMode.IMPEDANCE:
        return MotorDrives(device.robot, specimen)
    return ServoDrives(device.robot, specimen, lookahead * device.period)
