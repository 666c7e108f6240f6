"""A commander's heartbeat. DDS reports a killed commander late, and a suspended or hung one never."""

import os
import time
from contextlib import suppress
from pathlib import Path

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from std_msgs.msg import Empty

from imitation_ros.nodes.process import StackNode, deliver_waiting

# Best effort, since a reliable reader holds every later beat back until a lost one has been accounted for.
_TOPIC, _QOS = "heartbeat", QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_BEAT_S = 0.05
_OWN_PAUSE_S = 0.2
MOVING_S = 0.5  # of silence that stops a motion
AT_REST_S = 10.0  # the same between motions, when the coach may be busy judging a long trial


def _parent_is_suspended() -> bool:
    """Whether the command that started this node has been stopped, and no longer hears Ctrl-C."""
    with suppress(OSError):
        return Path(f"/proc/{os.getppid()}/stat").read_bytes().rpartition(b")")[2].split()[0] == b"T"
    return False


class Heartbeat:
    """Beats for as long as the node's one thread runs its callbacks."""

    def __init__(self, node: StackNode) -> None:
        self.publisher = node.create_publisher(Empty, _TOPIC, _QOS)
        node.every(_BEAT_S, self._beat)

    def _beat(self) -> None:
        if not _parent_is_suspended():
            self.publisher.publish(Empty())


class HeartbeatMonitor:
    """The backend's side. A commander that does not advertise a heartbeat is never counted as silent."""

    def __init__(self, node: Node) -> None:
        self._beats = node.create_subscription(Empty, _TOPIC, self.restart, _QOS)
        self.restart()

    def restart(self, _: object = None) -> None:
        """Count the silence from now."""
        self._heard_at = self._looked_at = time.monotonic()

    def silent(self, moving: bool) -> bool:
        """Whether a commander has been silent for too long. Beats that wait in the queue count as heard."""
        deliver_waiting(self._beats)
        if not self._beats.get_publisher_count():
            self.restart()
        # If this process was paused, the whole machine may have been, so that time is not counted.
        now = time.monotonic()
        self._heard_at += max(now - self._looked_at - _OWN_PAUSE_S, 0.0)
        self._looked_at = now
        return now > self._heard_at + (MOVING_S if moving else AT_REST_S)
