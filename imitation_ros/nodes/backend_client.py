"""Playing a trial on either backend, and collecting every one of its samples."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.subscription import Subscription
from sensor_msgs.msg import Imu, JointState
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from imitation_ros.arrays import Array
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.nodes.messages import COMMANDS, LATCHED, NANOSECONDS, SAMPLES, from_stamp, to_trajectory
from imitation_ros.nodes.process import StackNode
from imitation_ros.nodes.states import describe
from imitation_ros.robot.description import Robot
from imitation_ros.robot.motion import Motion, Readings

_BATCH_S = 0.02
_PATIENCE_S = 60.0  # for a backend that is known to be there
_SILENCE_S = 10.0  # after which a bridge on another machine counts as gone
_ONLOOKERS_S = 30.0  # for the displays and the recorder to start
_ARMED = ("ready", "done")
_ADVICE = {
    "disarmed": "`imitate arm` lets it move.",
    "fault": "Mend that, then `imitate arm`.",
    "fallen": "Stand it up, then `imitate reset` and `imitate arm`.",
}


@dataclass(frozen=True)
class CommanderSettings:
    """The parameters that every commander has.

    Attributes:
        backend: `sim`, `real`, or empty for whichever is there.
        onlookers: How many displays and recorders the first motion waits for.
    """

    backend: str = ""
    onlookers: int = 0


class BackendClient:
    """The commander's side of the backend's topics and services.

    Attributes:
        state: The backend's state, empty until it has been heard.
        values: The key-value pairs of its status.
    """

    def __init__(self, node: StackNode, robot: Robot, say: Callable[[str], None] = print) -> None:
        """`say` takes what an operator must be told."""
        self._node, self._robot, self._say = node, robot, say
        settings = node.settings(CommanderSettings)
        self._expected, self._onlookers = settings.backend, settings.onlookers
        self.state, self._simulated, self._heard_at = "", False, 0.0
        self.values: dict[str, str] = {}
        self._streams: tuple[dict[int, Array], ...] = ({}, {}, {})
        self._listening = False
        # Status comes last: a backend that we have heard has also discovered our other subscriptions.
        self._sensors: list[Subscription] = [
            node.create_subscription(
                JointState, "joint_states", partial(self._on_state, 0, "position"), SAMPLES
            ),
            node.create_subscription(Imu, "imu", self._on_imu, SAMPLES),
            node.create_subscription(
                JointState, "foot_pressure", partial(self._on_state, 2, "effort"), SAMPLES
            ),
        ]
        self._commands = node.create_publisher(JointTrajectory, "joint_trajectory", COMMANDS)
        self._reset = node.create_client(Trigger, "reset")
        node.create_subscription(DiagnosticStatus, "status", self._on_status, LATCHED)

    def _on_state(self, stream: int, field: str, message: JointState) -> None:
        if self._listening:
            self._streams[stream][from_stamp(message.header.stamp)] = np.array(getattr(message, field))

    def _on_imu(self, message: Imu) -> None:
        self._heard_at = time.monotonic()
        if self._listening:
            spin, push = message.angular_velocity, message.linear_acceleration
            values = np.array([spin.x, spin.y, spin.z, push.x, push.y, push.z])
            self._streams[1][from_stamp(message.header.stamp)] = values

    def _on_status(self, message: DiagnosticStatus) -> None:
        self._simulated, self._heard_at = message.name == "sim", time.monotonic()
        if self._expected and self._simulated != (self._expected == "sim"):
            raise InputError(
                f"the namespace {self._node.get_namespace()} belongs to {message.name}, "
                f"but this run's backend is {self._expected}"
            )
        self.state = message.message
        self.values = {pair.key: pair.value for pair in message.values}

    def prepare(self) -> None:
        """Return once the robot stands and may move: reset if simulated, else armed by its operator."""
        node = self._node

        def connected() -> bool:
            return bool(self.state and self._commands.get_subscription_count())

        if self._onlookers:  # each subscribes to the commands once it is ready
            overdue = time.monotonic() + _ONLOOKERS_S
            node.wait_for(
                lambda: (
                    self._commands.get_subscription_count() > self._onlookers or time.monotonic() > overdue
                )
            )
            self._onlookers = 0
        overdue = time.monotonic() + _SILENCE_S
        node.wait_for(lambda: connected() or time.monotonic() > overdue)
        if not connected():
            self._say(f"Waiting for the backend in the namespace {node.get_namespace()}.")
            node.wait_for(connected)
        if self._simulated and self.state == "disarmed":
            raise ImitationError("the run was stopped")
        if self._simulated:
            node.call(self._reset, _PATIENCE_S)
        while self.state not in _ARMED:
            before = self.state, self.values["reason"]
            if self.state == "running" and not self._simulated:
                self._say(f"Waiting for the robot: {before[1] or 'it is moving'}.")
            elif not self._simulated:
                self._say(f"Waiting for the operator: {describe(*before)}. {_ADVICE[self.state]}")
            node.wait_for(lambda before=before: (self.state, self.values["reason"]) != before)  # type: ignore[misc]

    def play(self, motion: Motion, trial: str) -> tuple[Readings | None, str]:
        """Play `motion` as the trial with the id `trial`, which must differ from the last one's.

        Returns:
            The readings, None if it ended before its first sample, and the state in which it ended.

        Raises:
            ImitationError: The backend refused the motion, or samples never came.
        """
        self._start(motion, trial)
        while not (self.values["ending"] or self._gone()):
            self._collect()
        ending = self.values["ending"]
        first, last, count = (int(self.values[key]) for key in ("first_stamp", "last_stamp", "samples"))

        def whole() -> bool:
            return all(
                last in s and sum(first <= stamp <= last for stamp in s) == count for s in self._streams
            )

        if ending and count:
            self._node.wait_for(lambda: whole() or self._gone(), f"the samples of trial {trial}", _PATIENCE_S)
        self._listening = False
        if not ending or (count and not whole()):
            # What did arrive still counts as a trial.
            self.state, self.values["reason"], ending = "fault", "the bridge has gone silent", "fault"
            last = min(max(stream, default=0) for stream in self._streams)
        stamps = sorted(stamp for stamp in self._streams[0] if first <= stamp <= last)
        if not (count and stamps):
            return None, ending
        angles, imu, pressures = (np.array([stream[stamp] for stamp in stamps]) for stream in self._streams)
        return Readings(
            (np.array(stamps) - first) / NANOSECONDS, angles, imu[:, :3], imu[:, 3:], pressures
        ), ending

    def _collect(self) -> None:
        """Take the samples in batches. Waking the executor for each would cost a third of a core."""
        time.sleep(_BATCH_S)
        for sensor in self._sensors:
            with sensor.handle:
                while taken := sensor.handle.take_message(sensor.msg_type, False):
                    sensor.callback(taken[0])
        self._node.spin_once(0.0)

    def _gone(self) -> bool:
        return not self._simulated and time.monotonic() > self._heard_at + _SILENCE_S

    def _start(self, motion: Motion, trial: str) -> None:
        # A bridge outlives runs, and must not be taken to speak of an earlier run's trial of the same name.
        name = trial if self._simulated else f"{trial}#{secrets.token_hex(3)}"
        if self._simulated and self._node.count_publishers("status") > 1:
            raise InputError(f"two backends share the namespace {self._node.get_namespace()}")
        self._streams, self._listening = ({}, {}, {}), True
        self._commands.publish(to_trajectory(self._robot, motion, name))
        self._node.wait_for(
            lambda: name in (self.values["trial"], self.values["refused"]), "the backend", _PATIENCE_S
        )
        if self.values["trial"] == name:
            return
        if self._simulated or self.state not in _ADVICE:
            raise ImitationError(f"the backend refused the motion: {self.values['refusal']}")
        self.prepare()  # it was stopped since the last call
        self._start(motion, trial)
