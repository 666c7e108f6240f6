"""A backend's samples as messages."""

from collections.abc import Callable

import numpy as np
from geometry_msgs.msg import PoseStamped, WrenchStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Imu, JointState

from imitation_ros.arrays import Array
from imitation_ros.balance.feedforward import ERROR_NAMES
from imitation_ros.nodes.messages import NANOSECONDS, SAMPLES, doubles, to_stamp
from imitation_ros.robot.feet import FEET
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Sample

FIXED_FRAME = "odom"
_DISPLAY_EVERY = 2  # samples


class SamplePublisher:
    """Publishes the sensors and the commands with one stamp, and what displays need beside them."""

    def __init__(self, node: Node, robot: Robot, root_pose: Callable[[], Array]) -> None:
        """`root_pose` gives (7,) the root link's position and quaternion at the last sample."""
        self._robot, self._root_pose, self._published = robot, root_pose, 0
        self._joints, self._commands = JointState(name=robot.joints), JointState(name=robot.joints)
        self._pads, self._errors = JointState(name=robot.pad_names), JointState(name=ERROR_NAMES)
        self._imu = Imu(orientation_covariance=[-1.0] + [0.0] * 8)  # it gives no orientation
        owner, mount = robot.model.mounts[robot.imu.link]  # a sample is in the root link's axes
        aligned = owner == robot.urdf.root and np.allclose(mount[:3, :3], np.eye(3))
        self._imu.header.frame_id = robot.imu.link if aligned else robot.urdf.root
        messages = {
            "joint_states": self._joints,
            "imu": self._imu,
            "foot_pressure": self._pads,
            "joint_commands": self._commands,
            "tracking_errors": self._errors,
        }
        self._topics = [(node.create_publisher(type(m), topic, SAMPLES), m) for topic, m in messages.items()]
        self._wrenches = [node.create_publisher(WrenchStamped, f"foot_wrench/{side}", 10) for side in FEET]
        self._odom = node.create_publisher(Odometry, "odom", 10)
        self._pose = node.create_publisher(PoseStamped, "pose", 10)
        self._last: tuple[int, Array] | None = None  # the stamp and the pose that were last displayed

    def publish(self, sample: Sample, nanoseconds: int) -> None:
        """Publish one sample."""
        stamp = to_stamp(nanoseconds)
        self._joints.position, self._commands.position = doubles(sample.angles), doubles(sample.command)
        self._joints.velocity, self._joints.effort = doubles(sample.speeds), doubles(sample.torques)
        self._commands.effort, self._pads.effort = doubles(sample.demands), doubles(sample.pressures)
        self._errors.position = doubles(sample.errors)
        spin, push = self._imu.angular_velocity, self._imu.linear_acceleration
        spin.x, spin.y, spin.z = sample.gyro.tolist()
        push.x, push.y, push.z = sample.acceleration.tolist()
        for publisher, message in self._topics:
            message.header.stamp = stamp
            publisher.publish(message)
        self._published += 1
        if self._published % _DISPLAY_EVERY == 0:
            self._display(sample)
            self._locate(sample, nanoseconds)

    def _display(self, sample: Sample) -> None:
        """Publish what only displays read, if one listens."""
        stamp = self._joints.header.stamp
        for publisher, foot, forces in zip(
            self._wrenches, self._robot.feet, np.split(sample.pressures, 2), strict=True
        ):
            if len(forces) and publisher.get_subscription_count():
                message = WrenchStamped()
                message.header.stamp, message.header.frame_id = stamp, foot.link
                message.wrench.force.z = float(forces.sum())
                message.wrench.torque.x, message.wrench.torque.y = (
                    forces @ foot.pads[:, ::-1] * np.r_[1, -1]
                ).tolist()
                publisher.publish(message)

    def _locate(self, sample: Sample, nanoseconds: int) -> None:
        """Publish the root link's pose, if anyone listens. Odometry has its twist too, in its own axes."""
        last, self._last = self._last, None
        if not (self._odom.get_subscription_count() or self._pose.get_subscription_count()):
            return
        pose, odometry = self._root_pose(), Odometry(child_frame_id=self._robot.urdf.root)
        odometry.header.stamp, odometry.header.frame_id = to_stamp(nanoseconds), FIXED_FRAME
        at, turn, twist = odometry.pose.pose.position, odometry.pose.pose.orientation, odometry.twist.twist
        at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w = pose.tolist()
        twist.angular.x, twist.angular.y, twist.angular.z = sample.gyro.tolist()
        if last:
            velocity = (pose - last[1])[:3] * NANOSECONDS / (nanoseconds - last[0])
            own = velocity @ Rotation.from_quat(pose[3:]).as_matrix()
            twist.linear.x, twist.linear.y, twist.linear.z = own.tolist()
        self._last = nanoseconds, pose
        self._odom.publish(odometry)
        self._pose.publish(PoseStamped(header=odometry.header, pose=odometry.pose.pose))
