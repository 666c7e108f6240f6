"""Makes either backend mirror the person on `markers`."""

import secrets
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from visualization_msgs.msg import MarkerArray

from imitation_ros.arrays import Array
from imitation_ros.balance.pendulum import feedback_arrays
from imitation_ros.control.mirror import LONGEST_STEP_S, Mirror
from imitation_ros.control.states import ARMED, describe
from imitation_ros.errors import ImitationError
from imitation_ros.mocap.capture import hide_lost
from imitation_ros.mocap.stream import read_labels
from imitation_ros.mocap.strides import NEITHER
from imitation_ros.mocap.take import Take
from imitation_ros.mocap.watcher import Frame
from imitation_ros.nodes.backend_link import PATIENCE_S, SILENCE_S, BackendLink
from imitation_ros.nodes.bringup.mirror_graph import require_savable
from imitation_ros.nodes.messages import (
    LATCHED,
    NANOSECONDS,
    NEWEST,
    doubles,
    from_stamp,
    plan_id,
    to_status,
    to_trajectory,
)
from imitation_ros.nodes.mirror_messages import MarkerWriter, reader_of
from imitation_ros.nodes.process import StackNode
from imitation_ros.processes import request_realtime_priority
from imitation_ros.retarget.model_file import load_model
from imitation_ros.retarget.pairs import exercise_pairs
from imitation_ros.retarget.pose_model import PoseModel
from imitation_ros.robot.humanoid import SEGMENTS
from imitation_ros.robot.motion import Motion
from imitation_ros.runs.playback.live_feedback import live_feedback

_IDLE_S = 0.015  # between commands when no frame comes
_COMPLAIN_S = 1.0  # of frames with no person, before the user is told why
_REPEAT_S = 10.0  # between two reports that differ only in their reason
_NEAR_STANCE = np.radians(5)


class MirrorNode(StackNode):
    """Answers each frame with a command. Sends none until it has seen a person."""

    leads = True

    def __init__(self) -> None:
        super().__init__()
        names = "model", "experience", "subject", "names", "labels"
        file, experience, self._subject, naming, labels = (self.parameter(name, "") for name in names)
        self._once = self.parameter("once", False)  # whether it ends when the stream's publisher has gone
        robot = self.robot
        model = load_model(file, robot) if file else PoseModel.train(robot, *exercise_pairs(robot))
        self._feedback = live_feedback(robot, experience)
        self._steps = not self.parameter("planted", False) and bool(self._feedback)
        self._mirror = Mirror(model, self._subject, naming, literal=not file, steps=self._steps)
        # After the slow part, since a robot that is armed meanwhile would find its commander silent.
        self._backend = BackendLink(self)
        self._take, self._save = Take(), self.parameter("save", "")
        if self._save:
            require_savable(self._save, self.parameter("overwrite", False))
        self._strides = self.create_publisher(Float64MultiArray, "stride", NEWEST)
        self._strode_at, self._lifted = -np.inf, NEITHER
        self._labels = read_labels(labels) if labels else ()
        self._echo, self._echoed = self.create_publisher(MarkerArray, "mirror/markers", 1), MarkerWriter(())
        self._topic, self._trial = self.resolve_topic_name("markers"), f"mirror#{secrets.token_hex(3)}"
        self._encoders: Array = np.zeros(0)
        self._encoders_at = self._commanded_at = self._first_frame_at = np.inf
        self._began, self._said_at = False, 0.0
        self._said: tuple[object, ...] = ()
        self._status = self.create_publisher(DiagnosticStatus, "mirror/status", LATCHED)
        self._certainty = self.create_publisher(JointState, "mirror/certainty", 100)
        self.create_subscription(JointState, "joint_states", self._on_encoders, NEWEST)

    def _on_encoders(self, message: JointState) -> None:
        self._encoders, self._encoders_at = np.array(message.position), time.monotonic()
        self._mirror.feel(from_stamp(message.header.stamp) / NANOSECONDS, self._encoders)

    def _on_frame(self, read: Callable[[Any], tuple[Frame, Time]], message: Any) -> None:
        now, (frame, stamp) = time.monotonic(), read(message)
        self._first_frame_at = min(self._first_frame_at, now)
        self._mirror.see(now, frame)
        self._command(now)
        certainty = JointState(name=SEGMENTS, position=doubles(self._mirror.certainty))
        certainty.header.stamp = stamp
        self._certainty.publish(certainty)
        if self._save and self._mirror.points is not None:
            self._take.add(now, from_stamp(stamp) / NANOSECONDS, self._mirror.points)
        if not isinstance(message, bytes) and self._echo.get_subscription_count():
            self._publish_echo(frame, stamp)
        self._mirror.prepare()

    def _publish_echo(self, frame: Frame, stamp: Time) -> None:
        """Pass on a stream of another type as a `MarkerArray`, which the display and the recorder know."""
        if tuple(frame) != self._echoed.names:
            self._echoed = MarkerWriter(tuple(frame))
        self._echo.publish(self._echoed.write(hide_lost(np.reshape([*frame.values()], (-1, 3))), stamp))

    def _command(self, now: float) -> None:
        self._began |= self._mirror.state == "following"
        since_s, self._commanded_at = min(now - self._commanded_at, LONGEST_STEP_S), now
        if self._began:
            # With no stamp it starts on arrival, so that two machines' clocks need not agree.
            target = Motion.of(np.array([since_s]), self._mirror.command(now)[None])
            self._backend.commands.publish(to_trajectory(self.robot, target, self._trial))
            if self._steps:
                self._send_stride(now)

    def _send_stride(self, now: float) -> None:
        stride = self._mirror.stride
        if (
            lifted := stride.lifted if stride else NEITHER
        ) != self._lifted or now > self._strode_at + _IDLE_S:
            self._strode_at, self._lifted = now, lifted
            self._strides.publish(Float64MultiArray(data=doubles(np.r_[plan_id(self._trial), stride or ()])))

    def _report(self) -> None:
        """Say what the robot is doing, whenever that changes."""
        mirror = self._mirror
        eased = ", ".join(mirror.eased_segments) if mirror.state == "following" else ""
        if mirror.state == "following":
            reason = f"unsure of the {eased.replace('_', ' ')}, which eases to the stance" if eased else ""
        else:
            reason = mirror.reason if time.monotonic() > self._first_frame_at + _COMPLAIN_S else ""
        # The figures in a reason may change with every frame, so a new reason alone is reported only rarely.
        said, now = (mirror.state, eased, bool(reason), reason), time.monotonic()
        if said[:-1] != self._said[:-1] or (said != self._said and now > self._said_at + _REPEAT_S):
            self._said, self._said_at = said, now
            self.say(f"{mirror.state}: {reason}" if reason else mirror.state)
            level = DiagnosticStatus.WARN if reason else DiagnosticStatus.OK
            self._status.publish(to_status("mirror", mirror.state, {"reason": reason, "eased": eased}, level))

    def _require_robot(self) -> None:
        state, values = self._backend.state, self._backend.values
        if state not in ARMED:
            raise ImitationError(describe(state, values["reason"]))
        if values["refused"] == self._trial != values["trial"]:
            raise ImitationError(f"the backend refused to follow: {values['refusal']}")
        if time.monotonic() > self._encoders_at + SILENCE_S:
            raise ImitationError("the backend has gone silent")

    def _listen(self) -> None:
        """Subscribe once there is a publisher, with whichever type it has."""
        self.say(f"listening for markers on {self._topic}")
        kind, read = reader_of(self.published_type(self._topic), self._labels, self._subject)
        self._encoders = np.zeros(0)
        self.wait_for(lambda: len(self._encoders), "the encoders", PATIENCE_S)
        if np.abs(self._encoders - self.robot.stance).max() > _NEAR_STANCE:
            raise ImitationError("the robot is not in its stance, where mirroring begins")
        request_realtime_priority()
        self.create_subscription(
            kind, self._topic, partial(self._on_frame, read), NEWEST, raw=kind is MarkerArray
        )

    def _at_stance(self) -> bool:
        return self._mirror.state == "waiting" and self._backend.values.get("afoot") != "1"

    def work(self) -> int:
        """Mirror until told to end or, with `once`, until the stream has ended and the robot is at rest."""
        self._backend.prepare()
        self._backend.send_balance(feedback_arrays(self._feedback), self._trial)
        if not self._feedback:
            self.say(
                "This robot keeps both feet planted, since it has no feedback. To let it step, give a run "
                "that has identified its servos as --experience."
            )
        self._listen()
        self._commanded_at = time.monotonic()
        while not (self._once and self._at_stance() and not self.count_publishers(self._topic)):
            self.spin_once(max(self._commanded_at + _IDLE_S - time.monotonic(), 0.0))
            if (now := time.monotonic()) >= self._commanded_at + _IDLE_S:
                self._command(now)
                self._mirror.prepare()
            self._require_robot()
            if self._mirror.stuck:
                raise ImitationError("the robot finds no way back to its stance; it stays as it is")
            self._report()
        if not self._began:
            raise ImitationError(f"there was no person to mirror: {self._mirror.reason}")
        self.say("the robot stayed up, and is back in its stance")
        return 0

    def close(self) -> None:
        """The clip is kept however the mirroring has ended."""
        if self._save and (seconds := self._take.write(Path(self._save))):
            first = "the first " * self._take.full
            self.say(f"Saved {first}{seconds:.1f} s of the person as {self._save}, for `imitate learn`.")
