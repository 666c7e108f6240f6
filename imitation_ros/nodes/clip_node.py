"""Streams a clip on `markers` at its own rate, as a capture system would."""

import time

from visualization_msgs.msg import MarkerArray

from imitation_ros.mocap.clip import ClipOptions
from imitation_ros.mocap.stream import open_stream
from imitation_ros.nodes.mirror_messages import MarkerWriter, wait_for_mirror
from imitation_ros.nodes.process import StackNode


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

    def work(self) -> int:
        """Send each frame when it is due. Those that a busy machine has missed are skipped."""
        stream, writer = self._stream, MarkerWriter(self._stream.names)
        wait_for_mirror(self, self._markers)
        began = time.monotonic()
        while (index := int((time.monotonic() - began) * stream.rate)) < len(stream.positions):
            self._markers.publish(writer.write(stream.positions[index], self.get_clock().now().to_msg()))
            time.sleep(max(began + (index + 1) / stream.rate - time.monotonic(), 0))
        self.destroy_publisher(self._markers)
        return super().work()
