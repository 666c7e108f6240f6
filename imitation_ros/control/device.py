"""What the control loop needs of a robot, simulated or physical."""

from abc import ABC, abstractmethod
from enum import Enum
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.states import Cause
from imitation_ros.errors import ImitationError
from imitation_ros.robot.humanoid import Motors, Robot
from imitation_ros.robot.motion import SAMPLE_S, Sample


class DeviceFault(ImitationError):
    """The device cannot go on, and the loop stops for this `cause`. The message is for the operator."""

    def __init__(self, reason: str = "", cause: Cause = Cause.DEVICE) -> None:
        super().__init__(cause.wording.format(detail=reason))
        self.cause = cause


class CommandMode(Enum):
    """What a device takes."""

    POSITION = "position"  # its servos have gains of their own
    IMPEDANCE = "impedance"  # a position, a speed, two gains and a torque


class Command(NamedTuple):
    """One cycle's command. Every field is (joints,), and a position device gets `angles` alone.

    An impedance device applies: torques + stiffness * (angles - angle) + damping * (speeds - speed).
    """

    angles: Array  # rad
    speeds: Array = np.zeros(0)  # rad/s
    stiffness: Array = np.zeros(0)  # N m/rad
    damping: Array = np.zeros(0)  # N m s/rad
    torques: Array = np.zeros(0)  # N m
    at_rest: Array = np.zeros(0)  # N m that would hold the robot still at `angles`, if `torques` would not

    @property
    def terms(self) -> tuple[Array, ...]:
        """The five fields that go to an impedance device's motors."""
        return self[:5]

    def demands(self, angles: Array, speeds: Array) -> Array:
        """(joints,) N m that an impedance command asks of joints at these `angles` and `speeds`."""
        return self.torques + self.stiffness * (self.angles - angles) + self.damping * (self.speeds - speeds)

    def held(self, motors: Motors) -> "Command":
        """The impedance command that freezes this one: its angles, at the described gains."""
        torques = self.at_rest if len(self.at_rest) else self.torques
        return Command(self.angles, 0 * self.angles, motors.stiffness, motors.damping, torques)


class Device(ABC):
    """Reads samples and writes commands. It decides nothing, and no method waits for the robot.

    Attributes:
        takes: Which fields of a `Command` it needs. For `IMPEDANCE`, the description must give `motors`.
        period: Seconds from one sample to the next. Each written target is reached a period after the last.
        queued: How many written targets the newest sample had not reached yet.
        lookahead: How many to keep queued in a motion, so that a slow link never runs dry.
        live_lookahead: The same for live targets, where each costs a period of lag.
        longest_gap: The most seconds of a motion that may lie between one target and the next.
        enabled: Whether targets may be written.
        busy: Whether an `enable` or a `reset` still awaits the robot's answer.
        driven: (joints,) whether each joint can be commanded.
        simulated: Whether nothing can break, so that the robot needs no operator.
        tracking_advice: What to check when a joint does not reach its target.
    """

    period, longest_gap = SAMPLE_S, SAMPLE_S
    lookahead = live_lookahead = 1
    takes, simulated = CommandMode.POSITION, False
    tracking_advice = "Check that nothing blocks or overloads it"

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.queued, self.enabled, self.busy = 0, False, False
        self.driven = np.ones(len(robot.joints), dtype=bool)

    def command_for(self, angles: Array) -> Command:
        """The command that servos the joints to `angles`. An impedance device gets the described gains."""
        if self.takes is CommandMode.POSITION:
            return Command(angles)
        assert self.robot.motors
        return Command(angles, 0 * angles, self.robot.motors.stiffness, self.robot.motors.damping, 0 * angles)

    @abstractmethod
    def read(self) -> Sample | None:
        """The next sample, timed by the robot's clock, or None if there is none yet. Raises DeviceFault.

        The gyro and the accelerometer are in the aligned axes of `imu_mount`. The loop converts them.
        """

    @abstractmethod
    def enable(self) -> None:
        """Accept targets, starting from the `command` of the newest sample. Raises ImitationError."""

    @abstractmethod
    def write(self, command: Command) -> None:
        """Send the command for the next period."""

    @abstractmethod
    def hold(self) -> None:
        """Drop the queued targets and accept no more. The servos stay on, at the last one that they got.

        An impedance device keeps that command `held`.
        """

    def give_way(self) -> None:  # noqa: B027
        """The robot has fallen, so motors that can should only damp. Called only after `hold`."""

    def reset(self) -> None:  # noqa: B027
        """The robot has been stood up; a simulated one stands itself up. Called only after `hold`."""

    def close(self) -> None:  # noqa: B027
        """Give the robot up."""
