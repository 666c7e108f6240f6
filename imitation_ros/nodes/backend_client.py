"""Playing a trial on either backend, and collecting every one of its samples."""

from collections.abc import Callable
from functools import partial

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import Imu, JointState
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from imitation_ros.arrays import Array
from imitation_ros.errors import ImitationError
from imitation_ros.nodes.messages import COMMANDS, LATCHED, NANOSECONDS, SAMPLES, from_stamp, to_trajectory
from imitation_ros.nodes.process import StackNode
from imitation_ros.robot.description import Robot
from imitation_ros.robot.motion import Motion, Readings

_PATIENCE_S = 60.0  # for a backend that is known to be there


class BackendClient:
    """The commander's side of the backend's topics and services.

    Attributes:
        state: The backend's state, empty until it has been heard.
        values: The key-value pairs of its status.
    """

    def __init__(self, node: StackNode, robot: Robot, say: Callable[[str], None] = print) -> None:
        """`say` takes what an operator must be told."""
        self._node, self._robot, self._say = node, robot, say
        self.state, self._simulated = "", False
        self.values: dict[str, str] = {}
        self._streams: tuple[dict[int, Array], ...] = ({}, {}, {})
        self._listening = False
        # Status comes last: a backend that we have heard has also discovered our other subscriptions.
        node.create_subscription(JointState, "joint_states", partial(self._on_state, 0, "position"), SAMPLES)
        node.create_subscription(Imu, "imu", self._on_imu, SAMPLES)
        node.create_subscription(JointState, "foot_pressure", partial(self._on_state, 2, "effort"), SAMPLES)
        self._commands = node.create_publisher(JointTrajectory, "joint_trajectory", COMMANDS)
        self._reset = node.create_client(Trigger, "reset")
        node.create_subscription(DiagnosticStatus, "status", self._on_status, LATCHED)

    def _on_state(self, stream: int, field: str, message: JointState) -> None:
        if self._listening:
            self._streams[stream][from_stamp(message.header.stamp)] = np.array(getattr(message, field))

    def _on_imu(self, message: Imu) -> None:
        if self._listening:
            spin, push = message.angular_velocity, message.linear_acceleration
            values = np.array([spin.x, spin.y, spin.z, push.x, push.y, push.z])
            self._streams[1][from_stamp(message.header.stamp)] = values

    def _on_status(self, message: DiagnosticStatus) -> None:
        self.state, self._simulated = message.message, message.name == "sim"
        self.values = {pair.key: pair.value for pair in message.values}

    def prepare(self) -> None:
        """Return once the robot stands and may move: reset if simulated, else armed by its operator."""
        self._node.wait_for(lambda: self.state and self._commands.get_subscription_count())
        if self._simulated and self.state == "disarmed":
            raise ImitationError("the run was stopped")
        if self._simulated:
            self._node.call(self._reset, _PATIENCE_S)
        while self.state not in ("ready", "done"):
            state, reason = self.state, self.values["reason"]
            if not self._simulated:
                self._say(
                    f"Waiting for the operator: the robot is {state}{f' ({reason})' if reason else ''}."
                )
            self._node.wait_for(lambda before=state: self.state != before)  # type: ignore[misc]

    def play(self, motion: Motion, trial: str) -> tuple[Readings | None, str]:
        """Play `motion` as the trial with the id `trial`, which must differ from the last one's.

        Returns:
            The readings, None if it ended before its first sample, and the state in which it ended.

        Raises:
            ImitationError: The backend refused the motion, or samples never came.
        """
        node = self._node
        self._streams, self._listening = ({}, {}, {}), True
        self._commands.publish(to_trajectory(self._robot, motion, trial))
        node.wait_for(
            lambda: trial in (self.values["trial"], self.values["refused"]), "the backend", _PATIENCE_S
        )
        if self.values["trial"] != trial:
            raise ImitationError(f"the backend refused the motion: {self.values['refusal']}")
        node.wait_for(lambda: self.state != "running")
        ending = self.state
        first, last, count = (int(self.values[key]) for key in ("first_stamp", "last_stamp", "samples"))

        def whole() -> bool:
            return all(
                last in s and sum(first <= stamp <= last for stamp in s) == count for s in self._streams
            )

        node.wait_for(lambda: not count or whole(), f"the samples of trial {trial}", _PATIENCE_S)
        self._listening = False
        if not count:
            return None, ending
        stamps = sorted(stamp for stamp in self._streams[0] if first <= stamp <= last)
        angles, imu, pressures = (np.array([stream[stamp] for stamp in stamps]) for stream in self._streams)
        return Readings(
            (np.array(stamps) - first) / NANOSECONDS, angles, imu[:, :3], imu[:, 3:], pressures
        ), ending
