"""Writes every topic of its namespace to a rosbag2."""

import signal
import time
from contextlib import closing
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.qos import DurabilityPolicy, QoSProfile

from imitation_ros.errors import ImitationError
from imitation_ros.nodes.bag import SAMPLE_TOPICS, Bag
from imitation_ros.nodes.messages import LATCHED, SAMPLES, status_values
from imitation_ros.nodes.process import StackNode
from imitation_ros.runs.layout import RECORDING
from imitation_ros.runs.manifest import enter

_COMMANDS = "/joint_trajectory"
# So that playback moves no robot.
_RENAMED = {name: f"/recorded{name}" for name in (_COMMANDS, "/markers", "/stride", "/motions/play")}
_SEARCH_S = 0.2  # between searches for new topics
_QUIET_S, _DRAIN_S = 0.25, 3.5  # at the end: the silence that shows the queues are empty, and its timeout


class RecorderNode(StackNode):
    """Topics are stored without the namespace, which differs from run to run."""

    def __init__(self) -> None:
        self._ending = False
        # In place of rclpy's handlers, which would shut ROS down with messages still queued.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)
        super().__init__()
        self._bag, self._heard_at = Bag(), 0.0
        self._known: set[str] = set()
        self._heard: set[str] = set()
        if self.parameter("into_run", False):  # the folder that the coach announces
            self.create_subscription(DiagnosticStatus, "coach/progress", self._on_progress, LATCHED)
        else:
            self._bag.open(Path("runs", RECORDING))
            self.say(f"Recording into {self._bag.path}")
        self.every(_SEARCH_S, self._search)

    def _on_signal(self, *_: object) -> None:
        self._ending = True

    def _on_progress(self, progress: DiagnosticStatus) -> None:
        if not self._bag.path:
            run = Path(status_values(progress)["folder"])
            bag = self._bag.open(run / RECORDING)
            enter(run, bag / "metadata.yaml", bag / f"{bag.name}.mcap")

    def _search(self) -> None:
        namespace, capture = self.get_namespace().rstrip("/"), self.resolve_topic_name("markers")
        for topic, (kind, *_) in self.get_topic_names_and_types():
            ours = topic.startswith(namespace + "/") or topic == capture  # a capture system's may lie outside
            name = "/markers" if topic == capture else topic.removeprefix(namespace)
            if not ours or name in self._known or not self._bag.knows(kind):
                continue
            # The commander takes our subscription to its commands as the sign that no sample will be missed.
            if name == _COMMANDS and not self._heard.issuperset(SAMPLE_TOPICS):
                continue
            if offers := [publisher.qos_profile for publisher in self.get_publishers_info_by_topic(topic)]:
                self._subscribe(topic, name, kind, offers[0])

    def _subscribe(self, topic: str, name: str, kind: str, offer: QoSProfile) -> None:
        def take(data: bytes, info: dict[str, Any]) -> None:
            self._heard.add(name)
            self._heard_at = time.monotonic()
            self._bag.add(stored, data, info["received_timestamp"])

        stored = _RENAMED.get(name, name)
        self._known.add(name)
        self._bag.declare(stored, kind, latched=offer.durability == DurabilityPolicy.TRANSIENT_LOCAL)
        qos = QoSProfile(depth=SAMPLES.depth, reliability=offer.reliability, durability=offer.durability)
        package, _, message = kind.split("/")
        if find_spec(package):
            described = getattr(import_module(f"{package}.msg"), message)
            self.create_subscription(described, topic, take, qos, raw=True)  # type: ignore[arg-type]

    def work(self) -> int:
        """Record until told to end, and then until the queues are empty."""
        try:
            with closing(self._bag):
                self.spin_until(lambda: self._ending)
                self._heard_at = time.monotonic()
                self.spin_until(lambda: time.monotonic() > self._heard_at + _QUIET_S, _DRAIN_S)
        except OSError as error:
            raise ImitationError(f"cannot record: {error}") from error
        return 0
