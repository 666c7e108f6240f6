"""ROS images as pictures."""

import io

import av
import numpy as np
from PIL import Image as Pillow
from sensor_msgs.msg import CompressedImage, Image

from imitation_ros.errors import InputError, unknown_name
from imitation_ros.mocap.video.decoding import upright_picture

IMAGE_TYPES = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}
_ENCODINGS = {  # FFmpeg's name for each, and the shape of a pixel
    "rgb8": ("rgb24", (3,)),
    "bgr8": ("bgr24", (3,)),
    "rgba8": ("rgba", (4,)),
    "bgra8": ("bgra", (4,)),
    "mono8": ("gray", ()),
    "yuv422_yuy2": ("yuyv422", (2,)),
}


def from_image(message: Image | CompressedImage) -> Pillow.Image:
    """The picture in a message. Raises InputError if it cannot be decoded."""
    try:
        if isinstance(message, CompressedImage):
            picture = Pillow.open(io.BytesIO(message.data), formats=("JPEG", "PNG"))
            return upright_picture(av.VideoFrame.from_image(picture))
        if message.encoding not in _ENCODINGS:
            raise unknown_name("image encoding", message.encoding, _ENCODINGS)
        name, pixel = _ENCODINGS[message.encoding]
        rows = np.frombuffer(message.data, np.uint8).reshape(message.height, message.step)
        pixels = rows[:, : message.width * max(pixel, default=1)].reshape(
            message.height, message.width, *pixel
        )
        return upright_picture(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), name))
    except (OSError, ValueError, AssertionError, ZeroDivisionError) as error:
        raise InputError(f"an image on the topic cannot be decoded: {error}") from None
