"""Turns the loop's targets into commands: as they are, or through the balancer while it steers."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.goal import Goals
from imitation_ros.balance.plan import Plan
from imitation_ros.control.balancer import Balancer
from imitation_ros.control.device import Command, CommandMode, Device
from imitation_ros.control.drives import Drives, MotorDrives, ServoDrives
from imitation_ros.control.estimator import StateEstimator
from imitation_ros.control.playback import Playback
from imitation_ros.errors import InputError
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.limiter import limit_step
from imitation_ros.robot.motion import Motion, Sample
from imitation_ros.robot.specimen import Specimen

RADIUS = 2.4  # leg lengths
_LAPSE_S = 0.1  # between two samples, after which the estimate of a robot at rest starts afresh
_FADE_S = 1.0  # in which the torques that were found on arming give way to the stiff gains
_FOOT_MOVED = 0.03  # leg lengths


def feet_in_place(kinematics: Kinematics, angles: Array) -> bool:
    """Whether the feet are as far apart as in the stance, in every row of `angles` (rows, joints)."""
    apart = []
    for row in (kinematics.robot.stance, *angles):
        kinematics.update_joints(row)
        apart.append((kinematics.soles[1] - kinematics.soles[0]) @ kinematics.sole_rotations[0])
    return bool(np.abs(np.array(apart) - apart[0]).max() <= _FOOT_MOVED * kinematics.leg_length)


class BalanceControl:
    """It keeps the newest specimen that it was given, also through a stop.

    Attributes:
        balancer: None while the robot may be off its feet, and while servos play a table or a bare stream.
        radius: Metres from where it should be, within which a robot that is ready may step to save itself.
        target: (joints,) the last one written to servos, or the last one that motors were asked for.
    """

    def __init__(self, device: Device, estimator: StateEstimator) -> None:
        self._device, self._robot, self._estimator = device, device.robot, estimator
        self._kind = MotorDrives if device.takes is CommandMode.IMPEDANCE else ServoDrives
        self._drives: Drives = self._kind(device.robot, Specimen.described(device.robot))
        self._kinematics = Kinematics(device.robot)
        self.radius, self.target = RADIUS * self._kinematics.leg_length, device.robot.stance
        self._prepared: tuple[Motion, Goals | None] | None = None
        self.release()

    @property
    def holds_itself(self) -> bool:
        """Whether the robot needs no command while it stands undisturbed."""
        return self._drives.holds_itself

    @property
    def steering(self) -> bool:
        """Whether the commands are the balancer's."""
        return bool(self.balancer and self.balancer.steering)

    def release(self, sample: Sample | None = None) -> None:
        """Go back to stiff commands. They begin with the torques of `sample`, lest the robot sag."""
        self.balancer: Balancer | None = None
        self._torques = sample.torques if sample else np.zeros(len(self._robot.joints))

    def engage(self, radius: float = 0.0) -> Balancer:
        """Balance the robot, which stands still on both feet at the `target`."""
        sample = self._sample
        command = self._device.command_for(sample.angles)._replace(torques=sample.torques)
        self.balancer = Balancer(self._drives, sample, self._estimator.gravity, command)
        self.balancer.stand(self.target)
        self.balancer.radius = radius
        return self.balancer

    def ready(self) -> None:
        """The robot is at rest, and nobody holds it. So it may step, unless it was left on one foot."""
        if self.balancer:
            self.balancer.radius = self.radius
        elif not self.holds_itself or feet_in_place(self._kinematics, self.target[None]):
            self.engage(self.radius)

    def _calibrate(self, specimen: Specimen | None) -> None:
        if specimen and specimen is not self._drives.specimen:
            self._drives = self._kind(self._robot, specimen)
            if self.balancer:
                self.balancer.calibrate(self._drives)

    def prepare(self, motion: Motion) -> Goals | None:
        """The slow part of `play`, which may come first. Raises InputError if the motion cannot be played."""
        if not (self._prepared and self._prepared[0] is motion):
            if isinstance(motion, Plan) and not motion.bare:
                self._calibrate(motion.feedback)
                self._prepared = motion, Goals(self._drives.specimen.kinematics(self._robot), motion)
            elif self.holds_itself or feet_in_place(self._kinematics, motion.angles):
                self._prepared = motion, None
            else:
                raise InputError(
                    "the motion moves a foot, and this robot steps only by a plan, which a table of angles "
                    "lacks; play the folder of a run"
                )
        return self._prepared[1]

    def play(self, motion: Motion, playback: Playback) -> None:
        """Follow `playback` of `motion`. Servos play a table as it is, since that may step."""
        goals, self._prepared = self.prepare(motion), None
        if (balancer := self.balancer) and not self.holds_itself:
            # A trial's samples are judged by another filter, so they must be free of the bias too.
            found = balancer.whole_body.estimator.take_gyro_bias()
            self._estimator.gyro_bias = self._estimator.gyro_bias + found
        if goals:
            (balancer or self.engage(self.radius)).play(goals, playback)
        elif self.holds_itself:
            self.release()

    def follow(self, feedback: Specimen | None) -> Array:
        """A stream of live targets begins, from the pose (joints,) that is returned.

        Servos follow one that has no `feedback` as it is.
        """
        self._calibrate(feedback)
        if feedback:
            (balancer := self.balancer or self.engage(self.radius)).steering = True
            return balancer.pose
        if self.holds_itself:
            self.release()
        return self.target

    def finish(self) -> None:
        """A motion has been played to its end."""
        if self.balancer:
            self.balancer.finish()
        self.ready()

    def observe(self, sample: Sample, step_s: float, moving: bool) -> None:
        """Take a sample, `step_s` after the last."""
        self._sample = sample
        if (balancer := self.balancer) and step_s > _LAPSE_S and not (moving or balancer.recovery):
            self.engage(balancer.radius)
        elif balancer:
            balancer.whole_body.estimator.update(sample, step_s)

    def command(self, wanted: Array | None, due: float, step_s: float) -> Command | None:
        """For the device's time `due`. `wanted` (joints,) is what a motion or a stream asks for, if any.

        None if servos are to stay as they are.
        """
        last, steering, command = self.target, self.steering, None
        if wanted is not None:
            self.target = limit_step(self._robot, wanted, last, step_s)
        if self.balancer:
            asked = wanted if self.holds_itself or wanted is None else self.target
            command = self.balancer.command(asked, self._sample.time, due, step_s)
        if not self.holds_itself:
            self._torques = self._torques * max(1 - step_s / _FADE_S, 0)
            return command or self._device.command_for(self.target)._replace(torques=self._torques)
        if command:
            self.target = limit_step(self._robot, command.angles, last, step_s)
        elif steering:
            self._estimator.attitude.take_as_level()
        return Command(self.target) if command or wanted is not None else None
