"""Pictures to a video, with no sound and none of the source's metadata, such as where it was taken."""

from collections.abc import Iterable
from fractions import Fraction
from typing import BinaryIO

import av
from PIL import Image

# A key frame comes often, so that a player can be scrubbed.
_CODECS = {
    ".mp4": ("libx264", {"crf": "23", "preset": "veryfast", "g": "15"}),
    ".webm": ("libvpx-vp9", {"crf": "40", "b": "0", "deadline": "realtime", "cpu-used": "8", "g": "15"}),
}
_TICK = Fraction(1, 600)  # s


def encode(file: BinaryIO, suffix: str, pictures: Iterable[tuple[float, Image.Image]]) -> None:
    """Write `pictures`, each with its seconds, as an `.mp4` or a `.webm`."""
    codec, options = _CODECS[suffix]
    with av.open(file, "w", format=suffix[1:]) as container:
        stream = container.add_stream(codec, 30, options)
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.time_base = _TICK
        for number, (seconds, picture) in enumerate(pictures):
            if not number:
                stream.width, stream.height = (side + side % 2 for side in picture.size)  # must be even
            frame = av.VideoFrame.from_image(picture)
            frame.pts, frame.time_base = round(seconds / _TICK), _TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
