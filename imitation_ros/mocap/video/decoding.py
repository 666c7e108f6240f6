"""A video's frames as upright pictures, one at a time. HDR is read without tone mapping."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from PIL import Image

from imitation_ros.errors import InputError

RATE = 30.0  # the most frames a second that are looked at
LONGEST_SIDE = 1280  # pixels; a larger picture is scaled down
MAX_SECONDS, MAX_PIXELS = 600.0, 4096 * 4096
_EARLY = 0.25  # of the interval between frames, by which one may come before it is due
# A playlist would make FFmpeg open other files and addresses, whatever the suffix.
_ONLY_FILES = {"format_whitelist": "mov,matroska,avi", "protocol_whitelist": "file"}
_DEVICE_MODE = {"video_size": "640x480", "framerate": "30"}  # which a webcam can send uncompressed
_TURNS = {90: Image.Transpose.ROTATE_90, 180: Image.Transpose.ROTATE_180, 270: Image.Transpose.ROTATE_270}


def upright_picture(frame: av.VideoFrame, longest_side: int = LONGEST_SIDE) -> Image.Image:
    """`frame` in RGB, turned as its rotation flag says."""
    scale = min(longest_side / max(frame.width, frame.height), 1)
    width, height = (max(round(scale * side), 1) for side in (frame.width, frame.height))
    scaled = frame.reformat(width, height, "rgb24", interpolation="AREA")
    picture, turn = Image.fromarray(scaled.to_ndarray()), _TURNS.get(frame.rotation % 360)
    return picture if turn is None else picture.transpose(turn)


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    try:
        with av.open(str(path.resolve()), options=_ONLY_FILES, metadata_errors="replace") as container:
            if not container.streams.video or container.streams.video[0].codec_context is None:
                raise InputError("it holds no video that can be decoded")
            stream = container.streams.video[0]
            if stream.width * stream.height > MAX_PIXELS:
                raise InputError(f"it has {stream.width} x {stream.height} pixels; the limit is 4K")
            yield container
    except av.FFmpegError as error:
        raise InputError(f"it is damaged, or is not a video ({error.strerror})") from None


def stated_seconds(path: Path) -> float:
    """The video's length by its header, which may be wrong; 0 if it states none. Raises InputError."""
    with _opened(path) as container:
        _require_length(seconds := (container.duration or 0) / av.time_base)
        return seconds


def _require_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise InputError(f"it is longer than the limit of {MAX_SECONDS / 60:g} minutes; trim it")


def _timed_frames(container: InputContainer, start: float) -> Iterator[tuple[float, av.VideoFrame]]:
    """The frames from the last key frame before `start`, each with its seconds from the first of all."""
    frames = (frame for frame in container.decode(video=0) if frame.pts is not None)
    if (first := next(frames, None)) is None:
        raise InputError("it holds no frame with a time stamp")
    if start > 0:
        container.seek(round((first.time + min(start, MAX_SECONDS)) * av.time_base))
        frames = (frame for frame in container.decode(video=0) if frame.pts is not None)
    else:
        yield 0.0, first
    yield from ((frame.time - first.time, frame) for frame in frames)


def device_pictures(path: Path) -> Iterator[Image.Image]:
    """The pictures of a Video4Linux camera, as they come. Raises InputError."""
    try:
        with av.open(str(path), "r", format="v4l2", options=_DEVICE_MODE) as container:
            yield from map(upright_picture, container.decode(video=0))
    except av.FFmpegError as error:
        raise InputError(f"it cannot be read as a camera ({error.strerror})") from None


def pictures(
    path: Path, start: float = 0.0, end: float = math.inf, longest_side: int = LONGEST_SIDE
) -> Iterator[tuple[float, Image.Image]]:
    """At most `RATE` pictures a second from `start` to `end`, each with its seconds from the first frame.

    Only time stamps are trusted, since a phone's frame rate varies and a trimmed file miscounts its frames.

    Raises:
        InputError: The file cannot be decoded, or is beyond the limits.
    """
    with _opened(path) as container:
        slot = -1
        for time, frame in _timed_frames(container, start):
            _require_length(time)
            if time > end:
                return
            if time >= start and (due := math.floor(time * RATE + _EARLY)) > slot:
                slot = due
                yield time, upright_picture(frame, longest_side)
