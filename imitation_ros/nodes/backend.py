"""What every backend shares: one set of topics and services over the control loop."""

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory

from imitation_ros.arrays import Array
from imitation_ros.balance.pendulum import feedback_from
from imitation_ros.balance.plan import with_balance
from imitation_ros.control.device import Device
from imitation_ros.control.loop import ControlLoop
from imitation_ros.control.playback import from_now
from imitation_ros.control.states import ARMED, State
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.mocap.strides import Stride
from imitation_ros.nodes import messages
from imitation_ros.nodes.bringup.claim import Claim, LocalBackend
from imitation_ros.nodes.bringup.confinement import peers_of_this_process, route
from imitation_ros.nodes.bringup.namespaces import ros_name
from imitation_ros.nodes.messages import (
    COMMANDS,
    LATCHED,
    NANOSECONDS,
    NEWEST,
    from_bundle,
    from_stamp,
    plan_id,
)
from imitation_ros.nodes.process import StackNode
from imitation_ros.nodes.sample_publisher import SamplePublisher
from imitation_ros.robot.motion import Motion, Sample
from imitation_ros.runs.options import radius_of

_LEVELS = dict.fromkeys((State.DISARMED, State.FALLEN), DiagnosticStatus.WARN) | {
    State.FAULT: DiagnosticStatus.ERROR
}
_PROCESS_BYTES = 12  # those of an endpoint's DDS identifier that name its participant


class BackendNode(StackNode):
    """Turns messages into calls of the loop, and the loop's samples and states into messages.

    A subclass supplies the device, the stamps and the pace.
    """

    confines_itself = True

    def __init__(self) -> None:
        super().__init__()
        self.claim = Claim(self.get_namespace())
        peer = next((route(host)[1] for host in peers_of_this_process()), "")
        self.claim.advertise(LocalBackend(self.get_namespace(), ros_name(self.robot.name), peer))
        self.loop = ControlLoop(self.open_device(), self.publish_sample, self._on_state)
        if radius := self.parameter("radius", ""):
            self.loop.balance.radius = radius_of(radius)
        self._trial, self._ending, self._refusal = "", "", ("", "")
        self._stamps: list[int] = []
        self._afoot = False
        self._plan: tuple[int, dict[str, Array]] = (-1, {})
        # Status is created last, so that a node that receives it has discovered the other publishers too.
        self._samples = SamplePublisher(self, self.robot, self.root_pose)
        # REP 107 has one topic for all robots, so there each is told by its namespace.
        names = {"/diagnostics": self.get_fully_qualified_name(), "diagnostics": self.role}
        once = {self.resolve_topic_name(topic): (topic, name) for topic, name in names.items()}
        self._diagnostics = [
            (self.create_publisher(DiagnosticArray, topic, 10), name) for topic, name in once.values()
        ]
        self.create_subscription(Float64MultiArray, "balance_plan", self._on_plan, LATCHED)
        self.commands = self.create_subscription(
            JointTrajectory, "joint_trajectory", self._on_trajectory, COMMANDS
        )
        self.strides = self.create_subscription(Float64MultiArray, "stride", self._on_stride, NEWEST)
        for action in (self.arm, self.loop.stop, self.loop.cancel, self.reset):
            self.offer(action.__name__, action)
        self._status = self.create_publisher(DiagnosticStatus, "status", LATCHED)
        self.every(1.0, self._diagnose)

    def open_device(self) -> Device:
        """Connect to the robot. Raises InputError."""
        raise NotImplementedError

    def stamp(self, sample: Sample) -> int:
        """Nanoseconds for the next sample to be published."""
        raise NotImplementedError

    def now(self) -> int:
        """Nanoseconds of ROS time, by which a command's stamp is read."""
        return self.get_clock().now().nanoseconds

    def root_pose(self) -> Array:
        """(7,) position and quaternion of the root link at the last sample, for display."""
        return self.loop.estimator.odometry.root_pose()

    def details(self) -> dict[str, object]:
        """Further key-value pairs for this backend's status."""
        return {}

    def arm(self) -> None:
        """Allow motion. Like `reset` and `command`, it refuses by raising ImitationError."""
        self.loop.arm()

    def reset(self) -> None:
        """Take note that the robot has been stood up. A simulated one is stood up now."""
        self.loop.reset()

    def command(self, motion: Motion, trial: str, live: bool) -> None:
        """Play a motion or, if `live`, move toward its only row."""
        streaming = live and self.loop.following
        if live:
            feedback = None if streaming else feedback_from(self._balance_of(trial))
            self.loop.follow(motion.angles[0], motion.duration, feedback)
        else:
            self.loop.play(motion)
        if not streaming:
            self._trial, self._stamps, self._ending = trial, [], ""
            self.announce()

    def _balance_of(self, trial: str) -> dict[str, Array]:
        return self._plan[1] if self._plan[0] == plan_id(trial) else {}

    def _on_plan(self, message: Float64MultiArray) -> None:
        arrays = from_bundle(message)
        if "id" in arrays:
            self._plan = int(arrays["id"]), arrays
            self._status.publish(self.status())

    def _on_stride(self, message: Float64MultiArray) -> None:
        if message.data and message.data[0] == plan_id(self._trial):
            self.loop.step(Stride.checked(message.data[1:]))

    def _on_trajectory(self, message: JointTrajectory) -> None:
        """Play a command, or refuse it whole and say why."""
        loop, trial, now = self.loop, message.header.frame_id, self.now()
        try:
            if loop.state not in ARMED:
                raise InputError(f"the robot is {loop.state}")
            if loop.commanded and not loop.following:
                raise InputError(f"trial {self._trial} is under way")
            self._require_one_commander(trial)
            motion = messages.from_trajectory(self.robot, message, loop.target)
            start_s = (stamp - now) / NANOSECONDS if (stamp := from_stamp(message.header.stamp)) else 0.0
            motion = from_now(self.robot, motion, start_s, loop.target)
            live = len(message.points) == 1
            self.command(motion if live else with_balance(motion, self._balance_of(trial)), trial, live)
        except ImitationError as error:
            self._refusal = trial, str(error)
            self._status.publish(self.status())

    def _require_one_commander(self, trial: str) -> None:
        """Messages name no sender, so with several commanders only the live stream under way is followed."""
        following = self.loop.following and trial and trial == self._trial
        if not following and self.commands.get_publisher_count() > 1:
            publishers = self.get_publishers_info_by_topic(self.commands.topic_name)
            senders = {bytes(p.endpoint_gid[:_PROCESS_BYTES]): p.node_name for p in publishers}
            if len(senders) > 1:
                raise InputError(f"there is a second commander: {' and '.join(sorted(senders.values()))}")

    def _on_state(self, state: str, reason: str) -> None:
        if state != State.RUNNING:
            self._ending = self._ending or state
        self.announce()

    def announce(self) -> None:
        """Publish the status."""
        self._status.publish(self.status())
        self._diagnose()

    def status(self) -> DiagnosticStatus:
        """The state, with the last trial and the last refusal."""
        first, last = (self._stamps[0], self._stamps[-1]) if self._stamps else (0, 0)
        values = {
            "cause": self.loop.cause.name,
            "reason": self.loop.reason,
            "trial": self._trial,
            "ending": self._ending,
            "backed_out_s": self.loop.backed_out_s,
            "cancelled": int(self.loop.cancelled),
            "afoot": int(self.loop.afoot),
            "first_stamp": first,
            "last_stamp": last,
            "samples": len(self._stamps),
            "refused": self._refusal[0],
            "refusal": self._refusal[1],
            "plan": self._plan[0],
            **self.details(),
        }
        level = _LEVELS.get(self.loop.state, DiagnosticStatus.OK)
        status = messages.to_status(self.role, self.loop.state, values, level)
        status.hardware_id = self.robot.name
        return status

    def _diagnose(self) -> None:
        message = DiagnosticArray(status=[self.status()])
        message.header.stamp = messages.to_stamp(self.now())
        for publisher, name in self._diagnostics:
            message.status[0].name = name
            publisher.publish(message)

    def publish_sample(self, sample: Sample, in_trial: bool) -> None:
        """Publish one sample. A trial's samples run from its motion's time 0, with no others between."""
        self._samples.publish(sample, nanoseconds := self.stamp(sample))
        if self._afoot != self.loop.afoot:
            self._afoot = self.loop.afoot
            self._status.publish(self.status())
        if in_trial:
            self._stamps.append(nanoseconds)
            if len(self._stamps) == 1:  # so that a listener can place the samples even if we die
                self._status.publish(self.status())

    def close(self) -> None:
        """Stop the robot now, and release the namespace."""
        self.loop.device.hold()
        self.loop.device.close()
        self.claim.close()
