"""A backend's samples, put together again from their topics."""

import time
from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
from rclpy.callback_groups import CallbackGroup, MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Imu, JointState

from imitation_ros.nodes.messages import SAMPLES, from_stamp, imu_values
from imitation_ros.nodes.process import deliver_waiting
from imitation_ros.robot.motion import Readings, Sample

_STREAMS: dict[str, Any] = {  # the type of each topic of a sample, and what reads its fields of `Sample`
    "joint_states": (JointState, lambda m: {"angles": m.position, "speeds": m.velocity, "torques": m.effort}),
    "imu": (Imu, lambda m: {"gyro": imu_values(m)[:3], "acceleration": imu_values(m)[3:]}),
    "foot_pressure": (JointState, lambda m: {"pressures": m.effort}),
    "joint_commands": (JointState, lambda m: {"command": m.position, "demands": m.effort}),
    "tracking_errors": (JointState, lambda m: {"errors": m.position}),
}


class SampleReader:
    """Keeps the samples that come while it is `collecting`.

    Attributes:
        heard_at: When the last message came, by the monotonic clock.
    """

    def __init__(self, node: Node, qos: QoSProfile = SAMPLES, group: CallbackGroup | None = None) -> None:
        self.collecting, self.heard_at = False, time.monotonic()
        self._samples: defaultdict[int, dict[str, Any]] = defaultdict(dict)  # by stamp, then by topic
        self._subscriptions = [
            node.create_subscription(kind, topic, partial(self._on_message, topic), qos, callback_group=group)
            for topic, (kind, _) in _STREAMS.items()
        ]

    def _on_message(self, topic: str, message: Any) -> None:
        self.heard_at = time.monotonic()
        if self.collecting:
            self._samples[from_stamp(message.header.stamp)][topic] = message

    def take(self) -> None:
        """Read whatever has come, without waking the executor."""
        deliver_waiting(*self._subscriptions)

    def restart(self) -> None:
        """Drop the samples so far, and collect."""
        self._samples, self.collecting = defaultdict(dict), True

    def has(self, stamp: int) -> bool:
        """Whether every topic has been received with this stamp."""
        return len(self._samples.get(stamp, ())) == len(_STREAMS)

    def stamps(self) -> list[int]:
        """Those that it `has`, in order."""
        return sorted(filter(self.has, self._samples))

    def readings(self, stamps: list[int]) -> Readings:
        """The samples with these stamps, of which there must be some."""

        def sample(messages: dict[str, Any]) -> Sample:
            parts = (read(messages[topic]) for topic, (_, read) in _STREAMS.items())
            return Sample(0.0, **{name: np.array(values) for part in parts for name, values in part.items()})

        return Readings.of([sample(self._samples[stamp]) for stamp in stamps])


class _Unattended(MutuallyExclusiveCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


class RecentSamples(SampleReader):
    """Keeps only the newest samples. No executor wakes for them, which would cost a third of a core."""

    def __init__(self, node: Node, count: int) -> None:
        super().__init__(node, QoSProfile(depth=2 * count), _Unattended())
        self.collecting, self._count = True, count

    def newest(self) -> list[int]:
        """The last `count` stamps, or as many as there have been."""
        self.take()
        # After a pause in `take`, the later topics are ahead. Their stamps must not push the whole ones out.
        for stamp in sorted(self._samples)[: -5 * self._count]:
            del self._samples[stamp]
        return self.stamps()[-self._count :]
