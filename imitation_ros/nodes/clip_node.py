"""Streams a clip on `markers` at its own rate, as a capture system would."""

import time

from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import JointState
from visualization_msgs.msg import MarkerArray

from imitation_ros.control.states import State
from imitation_ros.mocap.clip import ClipOptions
from imitation_ros.mocap.stream import open_stream
from imitation_ros.nodes.messages import LATCHED, NANOSECONDS, NEWEST, from_stamp
from imitation_ros.nodes.mirror_messages import MarkerWriter, wait_for_mirror
from imitation_ros.nodes.process import StackNode, deliver_waiting

_AHEAD_S = 0.1  # of the robot's clock, beyond which the clip waits


class ClipNode(StackNode):
    """Begins once the mirror listens, and withdraws its publisher after the last frame."""

    def __init__(self) -> None:
        super().__init__()
        window = self.parameter("start", -1.0), self.parameter("end", -1.0)
        start, end = (seconds if seconds >= 0 else None for seconds in window)  # negative: the clip's own
        self._stream = open_stream(
            self.parameter("clip", ""), start, end, self.settings(ClipOptions), self.say
        )
        self._markers = self.create_publisher(MarkerArray, "markers", 1)
        self._running, self._robot_s = False, 0.0
        self._backend = (
            self.create_subscription(JointState, "joint_states", self._on_sample, NEWEST),
            self.create_subscription(DiagnosticStatus, "status", self._on_status, LATCHED),
        )

    def _on_sample(self, sample: JointState) -> None:
        self._robot_s = from_stamp(sample.header.stamp) / NANOSECONDS

    def _on_status(self, status: DiagnosticStatus) -> None:
        self._running = status.message == State.RUNNING

    def work(self) -> int:
        """Send each frame when it is due. Those that a busy machine has missed are skipped.

        A simulator that is slower than real time slows the clip too, or the robot would miss steps.
        """
        stream, writer = self._stream, MarkerWriter(self._stream.names)
        wait_for_mirror(self, self._markers)
        began, index, offset_s = time.monotonic(), 0, 0.0
        while index < len(stream.positions):
            self._markers.publish(writer.write(stream.positions[index], self.get_clock().now().to_msg()))
            time.sleep(max(began + (index + 1) / stream.rate - time.monotonic(), 0))
            deliver_waiting(*self._backend)
            ahead_s = time.monotonic() - began - self._robot_s
            offset_s = min(offset_s, ahead_s) if self._running else ahead_s
            began += max(ahead_s - offset_s - _AHEAD_S, 0)
            index = max(int((time.monotonic() - began) * stream.rate), index)
        self.destroy_publisher(self._markers)
        return super().work()
