"""A commander's connection to a backend: it follows the status, and gets the robot ready to move."""

import math
import secrets
import time
from collections.abc import Mapping

from diagnostic_msgs.msg import DiagnosticStatus
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from imitation_ros.arrays import Array
from imitation_ros.control.states import ARMED, AT_REST, State, describe
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.nodes.bringup.backend_graph import BACKEND_OF
from imitation_ros.nodes.heartbeat import Heartbeat
from imitation_ros.nodes.messages import COMMANDS, LATCHED, plan_id, status_values, to_bundle, to_trajectory
from imitation_ros.nodes.process import StackNode
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Motion

PATIENCE_S = 60.0  # the timeout for a backend that has been heard
SILENCE_S = 10.0  # after which a backend counts as gone
_VIEWERS_S = 30.0  # for the displays and the recorder to start
_ADVICE: dict[str, str] = {
    State.DISARMED: "`imitate arm` lets it move.",
    State.FAULT: "Fix that, then `imitate arm`.",
    State.FALLEN: "Stand it up, then `imitate reset` and `imitate arm`.",
}


class Order:
    """A motion as the messages that command it. They are slow to make, and can be sent many times."""

    def __init__(self, robot: Robot, motion: Motion) -> None:
        if len(motion.times) == 1:
            motion = Motion.held(motion.angles[0], motion.times[0])
        self.duration, self.table = motion.duration, to_trajectory(robot, motion, "")
        self.plan = to_bundle({"id": 0, **arrays}) if (arrays := motion.balance_arrays()) else None


class BackendLink:
    """The commander's side of the backend's status, commands and reset.

    Attributes:
        state: The backend's state, empty until it has been heard.
        values: The key-value pairs of its status.
        simulated: Whether it is our simulator.
        kind: The value of `--backend` that it stands for.
        commands: The publisher of `joint_trajectory`.
    """

    def __init__(self, node: StackNode) -> None:
        self._node = node
        self._expected = node.parameter("backend", "")  # the value of `--backend`, or empty for any
        self._viewers = node.parameter("onlookers", 0)  # displays and recorders to wait for at first
        self.state, self.kind, self.simulated, self._heard_at = "", "", False, 0.0
        self.values: dict[str, str] = {}
        self._plans = node.create_publisher(Float64MultiArray, "balance_plan", LATCHED)
        self._heartbeat = Heartbeat(node)
        self.commands = node.create_publisher(JointTrajectory, "joint_trajectory", COMMANDS)
        self._reset = node.create_client(Trigger, "reset")
        self._status = node.create_subscription(DiagnosticStatus, "status", self._on_status, LATCHED)

    def _on_status(self, message: DiagnosticStatus) -> None:
        self.simulated, self._heard_at = message.name == "sim", time.monotonic()
        self.kind = BACKEND_OF.get(message.name, message.name)
        if self._expected and self.kind != self._expected:
            raise InputError(
                f"the namespace {self._node.get_namespace()} belongs to {message.name}, "
                f"but this run's backend is {self._expected}"
            )
        self.state, self.values = message.message, status_values(message)

    @property
    def backed_out_s(self) -> float:
        """The time in the last trial at which the robot began to back out to its stance, or NaN."""
        return float(self.values.get("backed_out_s", math.nan))

    @property
    def cancelled(self) -> bool:
        """Whether it did so on request."""
        return self.values.get("cancelled") == "1"

    def connect(self) -> None:
        """Return once the backend has been heard, and the viewers are ready."""
        node = self._node

        def connected() -> bool:
            watched = self.simulated or self._heartbeat.publisher.get_subscription_count()
            return bool(self.state and watched and self.commands.get_subscription_count())

        if self._viewers:  # each subscribes to the commands once it is ready
            node.spin_until(lambda: self.commands.get_subscription_count() > self._viewers, _VIEWERS_S)
            self._viewers = 0
        if not node.spin_until(connected, SILENCE_S):
            node.say(f"Waiting for the backend in the namespace {node.get_namespace()}.")
            node.spin_until(connected)

    def prepare(self) -> None:
        """Return once the robot stands and may move: reset if simulated, else armed by its operator."""
        node = self._node
        self.connect()
        if self.simulated and self.state == State.DISARMED:
            raise ImitationError("the run was stopped")
        if self.simulated:
            node.call(self._reset, PATIENCE_S)
        while self.state not in AT_REST:
            before = self.state, self.values["reason"]
            if self.simulated and self.state == State.FAULT:  # it has no operator to fix that
                raise ImitationError(describe(*before))
            if self.state == State.RUNNING and not self.simulated:
                node.say(f"Waiting for the robot: {before[1] or 'it is moving'}.")
            elif not self.simulated:
                node.say(f"Waiting for the operator: {describe(*before)}. {_ADVICE[self.state]}")
            node.spin_until(lambda before=before: (self.state, self.values["reason"]) != before)  # type: ignore[misc]

    def send_balance(self, arrays: Mapping[str, Array], trial: str) -> None:
        """Hand over a plan's `balance_arrays`, or a feedback's, and wait, since two topics keep no order."""
        if arrays:
            self._send_bundle(to_bundle({"id": 0, **arrays}), trial)

    def _send_bundle(self, bundle: Float64MultiArray, trial: str) -> None:
        bundle.data[0] = plan_id(trial)
        self._plans.publish(bundle)
        self._node.wait_for(lambda: self.values["plan"] == str(plan_id(trial)), "the backend", PATIENCE_S)

    def unique(self, trial: str) -> str:
        """An id for the trial. A bridge outlives runs, so its status may still name an earlier run's."""
        return trial if self.simulated else f"{trial}#{secrets.token_hex(3)}"

    def start(self, order: Order, trial: str) -> bool:
        """Whether the motion began, as the trial with that id. It does not if the robot has been stopped.

        Raises:
            ImitationError: The backend refused it for another reason.
        """
        node = self._node
        if self.simulated and self._status.get_publisher_count() > 1:
            raise InputError(f"two backends share the namespace {node.get_namespace()}")
        if order.plan:
            self._send_bundle(order.plan, trial)
        order.table.header.frame_id = trial
        self.commands.publish(order.table)
        node.wait_for(
            lambda: trial in (self.values["trial"], self.values["refused"]), "the backend", PATIENCE_S
        )
        if self.values["trial"] != trial and (self.simulated or self.state in ARMED):
            raise ImitationError(f"the backend refused the motion: {self.values['refusal']}")
        return self.values["trial"] == trial

    def leave(self) -> None:
        """Stop being a commander. A bridge that has none left stops its robot."""
        self._node.destroy_publisher(self.commands)
