"""Finds a person in a camera's pictures, and streams their joints on `markers`."""

import time
from pathlib import Path
from typing import Any

from builtin_interfaces.msg import Time
from PIL import Image
from visualization_msgs.msg import MarkerArray

from imitation_ros.body import POINTS
from imitation_ros.errors import unknown_name
from imitation_ros.mocap.video import needing_extra
from imitation_ros.nodes.messages import NEWEST, to_stamp
from imitation_ros.nodes.mirror_messages import MarkerWriter, wait_for_mirror
from imitation_ros.nodes.process import StackNode

_WAIT_S = 0.1


class CameraNode(StackNode):
    """Reads the device or file `camera`, or else the topic `image`. A frame keeps its picture's stamp."""

    def __init__(self) -> None:
        super().__init__()
        with needing_extra():
            from imitation_ros.mocap.video.feed import require_pictures
            from imitation_ros.mocap.video.live_body import LiveBody
        self._source, self._body = self.parameter("camera", ""), LiveBody(self.parameter("person", 0))
        if self._source:
            require_pictures(Path(self._source))
        self._markers, self._writer = self.create_publisher(MarkerArray, "markers", 1), MarkerWriter(POINTS)

    def _answer(self, picture: Image.Image, stamp: Time) -> None:
        self._markers.publish(self._writer.write(self._body.see(time.monotonic(), picture), stamp))

    def _listen(self) -> None:
        """Subscribe once there is a publisher, with whichever type it has."""
        from imitation_ros.nodes.image_messages import IMAGE_TYPES, from_image

        def on_image(message: Any) -> None:
            self._answer(from_image(message), message.header.stamp)

        self.say(f"listening for images on {(topic := self.resolve_topic_name('image'))}")
        if (kind := self.published_type(topic)) not in IMAGE_TYPES:
            raise unknown_name("type of image", kind, IMAGE_TYPES)
        self.create_subscription(IMAGE_TYPES[kind], topic, on_image, NEWEST)

    def _read(self) -> None:
        """Follow a device, or a file until its end."""
        from imitation_ros.mocap.video.feed import Feed

        wait_for_mirror(self, self._markers)
        feed = Feed(Path(self._source))
        while not feed.ended:
            self.spin_once(0)
            if taken := feed.take(_WAIT_S):
                self._answer(taken[1], to_stamp(taken[0]))
        self.destroy_publisher(self._markers)

    def work(self) -> int:
        """Answer each picture that there is time for."""
        (self._read if self._source else self._listen)()
        return super().work()
