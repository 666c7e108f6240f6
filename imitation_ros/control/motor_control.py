"""The commands of a robot with motors: stiff while it may be off its feet, and whole-body control on them."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.goal import Goals
from imitation_ros.balance.plan import Plan
from imitation_ros.control.balancer import Balancer
from imitation_ros.control.device import Command, Device
from imitation_ros.control.drives import drives_of
from imitation_ros.control.estimator import StateEstimator
from imitation_ros.control.playback import Playback
from imitation_ros.errors import InputError
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.limiter import limit_step
from imitation_ros.robot.motion import Motion, Sample
from imitation_ros.robot.specimen import Specimen

_FUSE=1
_ACC=1
RADIUS = 1.5  # m
_LAPSE_S = 0.1  # between two samples, after which the estimate of a robot at rest starts afresh
_FADE_S = 1.0  # in which the torques that were found on arming give way to the stiff gains
_FOOT_MOVED = 0.03  # leg lengths


def require_feet_down(kinematics: Kinematics, angles: Array) -> None:
    """Raise InputError if a table of `angles` (rows, joints) moves one foot from the other."""
    apart = []
    for row in (kinematics.robot.stance, *angles):
        kinematics.update_joints(row)
        apart.append((kinematics.soles[1] - kinematics.soles[0]) @ kinematics.sole_rotations[0])
    if np.abs(np.array(apart) - apart[0]).max() > _FOOT_MOVED * kinematics.leg_length:
        raise InputError(
            "the motion moves a foot, and this robot steps only by a plan, which a table of angles lacks; "
            "play the folder of a run"
        )


class MotorControl:
    """It keeps the newest specimen that it was given, also through a stop.

    Attributes:
        balancer: None while the commands are stiff.
        radius: Metres from where it should be, within which a robot that is ready may step to save itself.
    """

    def __init__(self, device: Device, estimator: StateEstimator) -> None:
        self._device, self._robot, self._estimator = device, device.robot, estimator
        self._specimen, self.radius = Specimen.described(device.robot), RADIUS
        self._prepared: tuple[Motion, Goals | None] | None = None
        self.release()

    def release(self, sample: Sample | None = None) -> None:
        """Go back to stiff commands. They begin with the torques of `sample`, lest the robot sag."""
        self.balancer: Balancer | None = None
        self._torques = sample.torques if sample else np.zeros(len(self._robot.joints))

    def engage(self, sample: Sample, target: Array, radius: float = 0.0) -> Balancer:
        """Balance the robot, which stands still on both feet, in the pose `target`."""
        command = self._device.command_for(sample.angles)._replace(torques=sample.torques)
        self.balancer = Balancer(drives_of(self._device, self._specimen, self._device.lookahead), sample, self._estimator.gravity, command)
        self.balancer.stand(target)
        self._sent = sample.command
        self.balancer.radius = radius
        return self.balancer

    def ready(self, sample: Sample, target: Array) -> None:
        """The operator has let go of the robot, so it may step."""
        (self.balancer or self.engage(sample, target)).radius = self.radius

    def calibrate(self, specimen: Specimen) -> None:
        """Take the robot, which is standing on both feet, to be as `specimen` has it."""
        if self.balancer and specimen is not self._specimen:
            self._specimen = specimen
            self.balancer.calibrate(drives_of(self._device, specimen, self._device.lookahead))

    def prepare(self, motion: Motion) -> Goals | None:
        """The slow part of `play`, which may come first. Raises InputError if the motion cannot be played."""
        assert self.balancer
        if not (self._prepared and self._prepared[0] is motion):
            if isinstance(motion, Plan):
                self.calibrate(motion.feedback.specimen if motion.feedback else self._specimen)
                self._prepared = motion, Goals(self.balancer.kinematics, motion)
            else:
                require_feet_down(self.balancer.kinematics, motion.angles)
                self._prepared = motion, None
        return self._prepared[1]

    def play(self, motion: Motion, playback: Playback) -> None:
        """Follow `playback` of `motion`."""
        assert self.balancer
        # A trial's samples are judged by another filter, so they must be free of the bias too.
        self._estimator.gyro_bias = (
            self._estimator.gyro_bias + self.balancer.whole_body.estimator.take_gyro_bias()
        )
        if goals := self.prepare(motion):
            self.balancer.play(goals, playback)
        self._prepared = None

    def observe(self, sample: Sample, target: Array, step_s: float, moving: bool) -> None:
        """Take a sample, `step_s` after the last."""
        if (balancer := self.balancer) and step_s > _LAPSE_S and not (moving or balancer.recovery):
            self.engage(sample, target, balancer.radius)
        elif balancer:
            if not self._robot.motors and _FUSE:
                felt = np.array([sample.gyro, sample.acceleration])
                before, self._felt = getattr(self, "_felt", felt), felt
                gyro, acceleration = felt + (felt - before) / np.expm1(2 * np.pi * self._robot.imu.gyro_bandwidth * step_s) * [[1], [_ACC]]
                saturated = np.abs(sample.gyro) > 0.98 * self._robot.imu.gyro_range
                gyro = np.where(saturated, sample.gyro + self._estimator.attitude.unseen, gyro)
                sample = sample._replace(gyro=gyro, acceleration=acceleration)
            balancer.whole_body.estimator.update(sample, step_s)

    def command(self, target: Array, due: float, step_s: float) -> Command:
        """For the device's time `due`. `target` (joints,) is what the motion's table or stream asks for."""
        if self.balancer:
            self.balancer.whole_body.drives.sent = self._sent
            command = self.balancer.command(target, due - self._device.lookahead * self._device.period, step_s)
            if not self._robot.motors:
                self._sent = limit_step(self._robot, command.angles, self._sent, step_s)
                return Command(self._sent)
            return command
        self._torques = self._torques * max(1 - step_s / _FADE_S, 0)
        return self._device.command_for(target)._replace(torques=self._torques)
