"""What the simulator and the hardware bridge share: one set of topics and services."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import WrenchStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Imu, JointState
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from imitation_ros.arrays import Array
from imitation_ros.bringup.claim import Claim
from imitation_ros.control.states import ARMED
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.nodes.messages import COMMANDS, LATCHED, SAMPLES, doubles, from_trajectory, to_stamp
from imitation_ros.nodes.process import StackNode
from imitation_ros.robot.description import DEFAULT_ROBOT, FEET, load_robot
from imitation_ros.robot.motion import Motion, Sample, require_playable

FIXED_FRAME = "odom"
_LEVELS = {
    "disarmed": DiagnosticStatus.WARN,
    "fallen": DiagnosticStatus.WARN,
    "fault": DiagnosticStatus.ERROR,
}
_DISPLAY_EVERY = 2  # samples
_PROCESS_BYTES = 12  # those of an endpoint's DDS identifier that name its participant


@dataclass(frozen=True)
class RobotSettings:
    """The parameter that every node with a robot has."""

    robot: str = DEFAULT_ROBOT


class BackendNode(StackNode):
    """Publishes samples and status, and checks commands. A subclass moves the robot.

    Attributes:
        state: disarmed, ready, running, done, fallen or fault.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.claim = Claim(self.get_namespace())
        self.robot = load_robot(self.settings(RobotSettings).robot)
        self.state, self._reason, self._trial, self._refusal = "disarmed", "", "", ("", "")
        self._stamps: list[int] = []
        self._recording, self._ending, self._published = False, "", 0
        self._joints = JointState(name=self.robot.joints)
        self._pads = JointState(name=self.robot.pad_names)
        self._imu = Imu(orientation_covariance=[-1.0] + [0.0] * 8)  # it gives no orientation
        self._imu.header.frame_id = self.robot.imu.link
        # Status comes last: whoever has heard it has also discovered the publishers of samples.
        self._joint_states = self.create_publisher(JointState, "joint_states", SAMPLES)
        self._imu_samples = self.create_publisher(Imu, "imu", SAMPLES)
        self._foot_pressure = self.create_publisher(JointState, "foot_pressure", SAMPLES)
        self._wrenches = [self.create_publisher(WrenchStamped, f"foot_wrench/{side}", 10) for side in FEET]
        self._odom = self.create_publisher(Odometry, "odom", 10)
        self._diagnostics = self.create_publisher(DiagnosticArray, "diagnostics", 10)
        self.commands = self.create_subscription(
            JointTrajectory, "joint_trajectory", self.on_trajectory, COMMANDS
        )
        for service, action in (("arm", self.arm), ("stop", self.stop), ("reset", self.reset)):
            self.create_service(Trigger, service, partial(_serve, action))
        self._status = self.create_publisher(DiagnosticStatus, "status", LATCHED)
        self.create_timer(1.0, self._diagnose)

    def arm(self) -> None:
        """Allow motion. Like `stop`, `reset` and `command`, it refuses by raising ImitationError."""
        raise NotImplementedError

    def stop(self) -> None:
        """End any motion now."""
        raise NotImplementedError

    def reset(self) -> None:
        """The robot stands, or is to be stood up."""
        raise NotImplementedError

    def command(self, motion: Motion, trial: str) -> None:
        """Play a checked motion. One of a single row is a live target."""
        raise NotImplementedError

    def target(self) -> Array:
        """(joints,) the angles that the servos chase now."""
        raise NotImplementedError

    def root_pose(self) -> Array:
        """(7,) position and quaternion of the root link at the last sample, for display."""
        raise NotImplementedError

    def on_trajectory(self, message: JointTrajectory) -> None:
        """Play a command, or refuse it whole and say why."""
        try:
            if self.state not in ARMED:
                raise InputError(f"the robot is {self.state}")
            if self._recording:
                raise InputError(f"trial {self._trial} is under way")
            self._require_one_commander(message.header.frame_id)
            motion = from_trajectory(self.robot, message, self.target())
            require_playable(self.robot, motion)
            self.command(motion, message.header.frame_id)
        except ImitationError as error:
            self._refusal = message.header.frame_id, str(error)
            self._status.publish(self.status())

    def _require_one_commander(self, trial: str) -> None:
        """Messages do not say who sent them, so among rivals only the live stream under way is followed."""
        following = self.state == "running" and not self._ending and trial and trial == self._trial
        if not following and self.commands.get_publisher_count() > 1:
            publishers = self.get_publishers_info_by_topic(self.commands.topic_name)
            senders = {bytes(p.endpoint_gid[:_PROCESS_BYTES]): p.node_name for p in publishers}
            if len(senders) > 1:
                raise InputError(f"there is a second commander: {' and '.join(sorted(senders.values()))}")

    def begin(self, trial: str, recording: bool = True) -> None:
        """Enter `running`. With `recording`, it is a whole trial, and no other command is taken meanwhile."""
        self._trial, self._stamps, self._recording, self._ending = trial, [], recording, ""
        self.set_state("running")

    def set_state(self, state: str, reason: str = "") -> None:
        """Publish a new state. Any but `running` ends the trial."""
        self.state, self._reason = state, reason
        if state != "running":
            self._recording, self._ending = False, self._ending or state
        self._status.publish(self.status())
        self._diagnose()

    def status(self) -> DiagnosticStatus:
        """The state, with the last trial and the last refusal."""
        first, last = (self._stamps[0], self._stamps[-1]) if self._stamps else (0, 0)
        values = {
            "reason": self._reason,
            "trial": self._trial,
            "ending": self._ending,
            "first_stamp": first,
            "last_stamp": last,
            "samples": len(self._stamps),
            "refused": self._refusal[0],
            "refusal": self._refusal[1],
            **self.details(),
        }
        return DiagnosticStatus(
            level=_LEVELS.get(self.state, DiagnosticStatus.OK),
            name=self.get_name(),
            message=self.state,
            hardware_id=self.robot.name,
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )

    def details(self) -> dict[str, object]:
        """What else this backend's status says."""
        return {}

    def close(self) -> None:
        """Leave the namespace to another backend."""
        self.claim.close()

    def _diagnose(self) -> None:
        message = DiagnosticArray(status=[self.status()])
        message.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(message)

    def publish_sample(self, sample: Sample, nanoseconds: int, in_trial: bool = False) -> None:
        """Publish one sample. A trial's samples run from its motion's time 0, with no others between."""
        stamp = to_stamp(nanoseconds)
        self._joints.header.stamp = self._imu.header.stamp = self._pads.header.stamp = stamp
        self._joints.position, self._pads.effort = doubles(sample.angles), doubles(sample.pressures)
        spin, push = self._imu.angular_velocity, self._imu.linear_acceleration
        spin.x, spin.y, spin.z = sample.gyro.tolist()
        push.x, push.y, push.z = sample.acceleration.tolist()
        self._joint_states.publish(self._joints)
        self._imu_samples.publish(self._imu)
        self._foot_pressure.publish(self._pads)
        if in_trial:
            self._stamps.append(nanoseconds)
            if len(self._stamps) == 1:  # so that a listener can place the samples even if we die
                self._status.publish(self.status())
        self._published += 1
        if self._published % _DISPLAY_EVERY == 0:
            self._display(sample)

    def _display(self, sample: Sample) -> None:
        """Publish what only displays read, if one listens."""
        stamp = self._joints.header.stamp
        for publisher, foot, forces in zip(
            self._wrenches, self.robot.feet, sample.pressures.reshape(2, 4), strict=True
        ):
            if publisher.get_subscription_count():
                message = WrenchStamped()
                message.header.stamp, message.header.frame_id = stamp, foot.link
                message.wrench.force.z = float(forces.sum())
                message.wrench.torque.x, message.wrench.torque.y = (
                    forces @ foot.pads[:, ::-1] * np.r_[1, -1]
                ).tolist()
                publisher.publish(message)
        if self._odom.get_subscription_count():
            odometry = Odometry(child_frame_id=self.robot.urdf.root)
            odometry.header.stamp, odometry.header.frame_id = stamp, FIXED_FRAME
            at, turn = odometry.pose.pose.position, odometry.pose.pose.orientation
            at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w = self.root_pose().tolist()
            self._odom.publish(odometry)


def _serve(action: Callable[[], None], _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
    try:
        action()
        response.success = True
    except ImitationError as error:
        response.message = str(error)
    return response
