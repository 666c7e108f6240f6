"""Quality of service, and the library's types as standard messages."""

import array
import math
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration, Time
from diagnostic_msgs.msg import DiagnosticStatus, KeyValue
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Float64MultiArray, MultiArrayDimension
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.nodes.process import StackNode
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Motion

NANOSECONDS = 1_000_000_000
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)  # a late frame is worth nothing
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
HISTORY = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)  # a late listener gets it all
SAMPLES = QoSProfile(depth=4000)  # reliable, and 80 s deep: a slow listener loses nothing
COMMANDS = QoSProfile(depth=10)  # never latched: a robot that starts later must not find an old command


def to_stamp(nanoseconds: int) -> Time:
    """A stamp from whole nanoseconds."""
    return Time(sec=nanoseconds // NANOSECONDS, nanosec=nanoseconds % NANOSECONDS)


def from_stamp(stamp: Time | Duration) -> int:
    """Whole nanoseconds of a stamp or a duration."""
    return stamp.sec * NANOSECONDS + stamp.nanosec


def doubles(values: Array) -> array.array:
    """The fastest form in which a message takes a float64 sequence."""
    return array.array("d", np.ascontiguousarray(values, dtype=float).tobytes())


def imu_values(message: Any) -> list[float]:
    """The gyro's three and the accelerometer's three of an `Imu`."""
    spin, push = message.angular_velocity, message.linear_acceleration
    return [spin.x, spin.y, spin.z, push.x, push.y, push.z]


def to_status(name: str, text: str, values: Mapping[str, object], level: bytes = b"\0") -> DiagnosticStatus:
    """A status with each of `values` as text. The default level is OK."""
    pairs = [KeyValue(key=key, value=str(value)) for key, value in values.items()]
    return DiagnosticStatus(level=level, name=name, message=text, values=pairs)


def status_values(status: DiagnosticStatus) -> dict[str, str]:
    """The key-value pairs of a status."""
    return {pair.key: pair.value for pair in status.values}


def to_bundle(arrays: Mapping[str, Any]) -> Float64MultiArray:
    """Named arrays end to end in one message. Each has a `layout.dim` labelled `name:rows,columns`."""
    message, values = Float64MultiArray(), [np.asarray(value, dtype=float) for value in arrays.values()]
    message.layout.dim = [
        MultiArrayDimension(label=f"{name}:{','.join(map(str, value.shape))}", size=value.size)
        for name, value in zip(arrays, values, strict=True)
    ]
    message.data = doubles(np.concatenate([np.zeros(0), *(value.ravel() for value in values)]))
    return message


def from_bundle(message: Float64MultiArray) -> dict[str, Array]:
    """The inverse of `to_bundle`. Every array is float64."""
    arrays, data, start = {}, np.array(message.data), 0
    for dimension in message.layout.dim:
        name, _, shape = dimension.label.rpartition(":")
        sizes = [int(size) for size in shape.split(",") if size]
        arrays[name] = data[start : start + math.prod(sizes)].reshape(sizes)
        start += math.prod(sizes)
    return arrays


class Outbox:
    """Publishes bundles on a latched topic."""

    def __init__(self, node: StackNode, topic: str, qos: QoSProfile = LATCHED) -> None:
        self._publisher = node.create_publisher(Float64MultiArray, topic, qos)

    def send(self, arrays: Mapping[str, Any], **more: Any) -> None:
        """Publish `arrays`, after any `more`, such as an `id`."""
        self._publisher.publish(to_bundle({**more, **arrays}))


class Inbox:
    """The newest bundle on a latched topic. `arrays` is empty until one has come."""

    def __init__(self, node: StackNode, topic: str) -> None:
        self._node, self.arrays = node, dict[str, Array]()
        node.create_subscription(Float64MultiArray, topic, self._take, LATCHED)

    def receive(self) -> dict[str, Array]:
        """Run the node until there is a bundle, and return it."""
        self._node.spin_until(lambda: self.arrays)
        return self.arrays

    def _take(self, message: Float64MultiArray) -> None:
        self.arrays = from_bundle(message)

    @property
    def id(self) -> int:
        """The bundle's `id`, or -1 while there is none."""
        return int(self.arrays.get("id", -1))


def plan_id(trial: str) -> int:
    """The `id` of the bundle on `balance_plan` that belongs to the trial of that name."""
    return zlib.crc32(trial.encode())


def to_trajectory(robot: Robot, motion: Motion, trial: str) -> JointTrajectory:
    """A command for a backend, to start on arrival. A motion of one row is a live target."""
    message = JointTrajectory(joint_names=robot.joints)
    message.header.frame_id = trial
    for time, angles in zip(motion.times.tolist(), motion.angles, strict=True):
        seconds, nanoseconds = divmod(round(time * NANOSECONDS), NANOSECONDS)
        when = Duration(sec=seconds, nanosec=nanoseconds)
        message.points.append(JointTrajectoryPoint(positions=doubles(angles), time_from_start=when))
    return message


def from_trajectory(robot: Robot, message: JointTrajectory, held: Array) -> Motion:
    """The motion in a command; joints that it does not name stay at `held`. Raises InputError."""
    columns = [robot.joint_index(name) for name in message.joint_names]
    if len(set(columns)) != len(columns) or any(len(p.positions) != len(columns) for p in message.points):
        raise InputError("each point needs one position for each joint name, and no name may repeat")
    angles = np.tile(held, (len(message.points), 1))
    for row, point in zip(angles, message.points, strict=True):
        row[columns] = point.positions
    return Motion.of(np.array([from_stamp(p.time_from_start) / NANOSECONDS for p in message.points]), angles)
