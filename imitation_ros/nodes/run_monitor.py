"""The latest state of a run, as a display receives it from whichever nodes are running."""

import time
from collections import deque
from contextlib import suppress

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import MarkerArray

from imitation_ros.arrays import Array
from imitation_ros.balance.plan import Plan, with_balance
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.control.states import State
from imitation_ros.errors import InputError
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.nodes import messages
from imitation_ros.nodes.messages import COMMANDS, LATCHED, NANOSECONDS, from_bundle, from_stamp, plan_id
from imitation_ros.nodes.mirror_messages import from_marker_array
from imitation_ros.report.scene.teacher import at_robot_size
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S, Motion

_KEPT = 8  # joint samples, among which the one that goes with the newest pose is sought
_STALE_S = 1.0  # after which a capture system's frame is no longer shown


class RunMonitor:
    """Subscribes for `node`. Each attribute is None or empty until a message has come on its topic.

    Attributes:
        stamp: Nanoseconds of the sample that `configuration` gives.
        teacher: At the robot's size.
        reference: What the trial under way builds on.
        certainties: (teacher's frames, 5), or one row when mirroring.
        commanded: The last command, once `listen_to_commands` has been called.
        state, progress: The backend's state, and the coach's last words with its count of falls.
    """

    def __init__(self, node: Node, kinematics: Kinematics) -> None:
        self._node, self._kinematics, self._robot = node, kinematics, kinematics.robot
        self.stamp, self.pressures = 0, np.zeros(len(self._robot.pad_names))
        self.teacher: HumanMotion | None = None
        self.reference: Trajectory | None = None
        self.certainties: Array | None = None
        self.commanded: Motion | None = None
        self.state, self.progress, self.first_stamp, self._last_stamp = "", "", 0, 0
        self._joints: deque[JointState] = deque(maxlen=_KEPT)
        self._root: Array | None = None
        self._trial, self._plan = "", dict[str, Array]()
        self._capture, self._captured_at = b"", -np.inf
        newest = qos_profile_sensor_data  # a slow display must hold up no backend
        node.create_subscription(JointState, "joint_states", self._on_joints, newest)
        node.create_subscription(JointState, "foot_pressure", self._on_pressure, newest)
        node.create_subscription(Odometry, "odom", self._on_odometry, newest)
        node.create_subscription(JointState, "mirror/certainty", self._on_certainty, newest)
        for topic in ("markers", "mirror/markers", "recorded/markers"):
            node.create_subscription(MarkerArray, topic, self._on_capture, newest, raw=True)
        node.create_subscription(DiagnosticStatus, "status", self._on_status, LATCHED)
        node.create_subscription(Float64MultiArray, "balance_plan", self._on_plan, LATCHED)
        node.create_subscription(DiagnosticStatus, "coach/progress", self._on_progress, LATCHED)
        node.create_subscription(Float64MultiArray, "teacher/motion", self._on_teacher, LATCHED)
        for topic in ("reference/motion", "coach/reference"):
            node.create_subscription(Float64MultiArray, topic, self._on_reference, LATCHED)

    def listen_to_commands(self) -> None:
        """Subscribe to `joint_trajectory`, which tells the commander that it may begin."""
        self._node.create_subscription(JointTrajectory, "joint_trajectory", self._on_command, COMMANDS)

    def configuration(self) -> Array:
        """(7 + joints,) of the robot now. With no `odom` it stands on its lower foot."""
        angles = self._robot.stance
        if self._joints:
            sample = min(self._joints, key=lambda joints: abs(from_stamp(joints.header.stamp) - self.stamp))
            named = dict(zip(sample.name, sample.position, strict=False))
            angles = np.array([named.get(*joint) for joint in zip(self._robot.joints, angles, strict=True)])
        return self._kinematics.standing(angles) if self._root is None else np.r_[self._root, angles]

    def trial_time(self) -> float:
        """Seconds into the trial's motion. It stands still once the trial has ended."""
        if not self.first_stamp or self.state == State.READY:
            return 0.0
        now = self.stamp if self.state == State.RUNNING else self._last_stamp
        return (now - self.first_stamp) / NANOSECONDS

    def plan(self) -> Plan | None:
        """That of the last trial, if it has one."""
        if self._plan.get("id") != plan_id(self._trial) or "soles" not in self._plan:
            return None
        rows = np.arange(len(self._plan["soles"]))
        plan = with_balance(
            Motion.of(rows * SAMPLE_S, np.tile(self._robot.stance, (len(rows), 1))), self._plan
        )
        return plan if isinstance(plan, Plan) else None

    def captured(self) -> Array:
        """(points, 3) the newest frame of a capture system, in its own units, without the lost points."""
        if time.monotonic() > self._captured_at + _STALE_S:
            return np.zeros((0, 3))
        frame, _ = from_marker_array(self._capture)
        points = np.reshape(list(frame.values()), (-1, 3))
        return points[np.isfinite(points).all(axis=1) & points.any(axis=1)]

    def _on_joints(self, message: JointState) -> None:
        self._joints.append(message)
        if self._root is None:
            self.stamp = from_stamp(message.header.stamp)

    def _on_pressure(self, message: JointState) -> None:
        named = dict(zip(message.name, message.effort, strict=False))
        self.pressures = np.array([named.get(pad, 0.0) for pad in self._robot.pad_names])

    def _on_odometry(self, message: Odometry) -> None:
        at, turn = message.pose.pose.position, message.pose.pose.orientation
        self._root = np.array([at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w])
        self.stamp = from_stamp(message.header.stamp)

    def _on_certainty(self, message: JointState) -> None:
        self.certainties = np.array([message.position])

    def _on_capture(self, data: bytes) -> None:
        self._capture, self._captured_at = data, time.monotonic()

    def _on_status(self, message: DiagnosticStatus) -> None:
        values, self.state = messages.status_values(message), message.message
        self.first_stamp, self._last_stamp = int(values["first_stamp"]), int(values["last_stamp"])
        self._trial = values.get("trial", "")

    def _on_plan(self, message: Float64MultiArray) -> None:
        self._plan = from_bundle(message)

    def _on_progress(self, message: DiagnosticStatus) -> None:
        self.progress = f"{message.message}\nfalls: {messages.status_values(message)['falls']}"

    def _on_teacher(self, message: Float64MultiArray) -> None:
        self.teacher = at_robot_size(Teacher.from_arrays(from_bundle(message)).motion, self._kinematics)

    def _on_reference(self, message: Float64MultiArray) -> None:
        arrays = from_bundle(message)
        self.certainties = arrays.get("certainty", self.certainties)
        if "id" in arrays or self.reference is None:  # the coach's is the newer, whichever comes first
            self.reference = Trajectory.from_arrays(arrays)

    def _on_command(self, message: JointTrajectory) -> None:
        if self.reference is None and message.points:
            with suppress(InputError):  # the backend refuses it, and says why
                self.commanded = messages.from_trajectory(self._robot, message, self._robot.stance)
