"""The newest picture of a camera, or of a video that is played at its own pace."""

import time
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from threading import Condition, Thread

from PIL import Image

from imitation_ros.errors import ImitationError
from imitation_ros.mocap.video.decoding import device_pictures, pictures
from imitation_ros.text import about

Taken = tuple[
    int, Image.Image
]  # the nanoseconds of the system's clock at which a picture came, and that picture


def _as_they_come(path: Path) -> Generator[Image.Image]:
    if path.is_char_device():
        yield from device_pictures(path)
        return
    began = time.monotonic()
    for seconds, picture in pictures(path):
        time.sleep(max(began + seconds - time.monotonic(), 0))
        yield picture


def require_pictures(path: Path) -> None:
    """Raise InputError unless a `Feed` could read `path`."""
    with about(path), closing(_as_they_come(path)) as source:
        next(source, None)


class Feed:
    """Reads in a thread of its own, so that a slow user skips pictures and never falls behind.

    Attributes:
        ended: Whether the last picture has been taken.
    """

    def __init__(self, path: Path) -> None:
        """`path` is a Video4Linux device, or a file."""
        self.ended = self._finished = False
        self._newest: Taken | None = None
        self._error: ImitationError | None = None
        self._changed = Condition()
        Thread(target=self._read, args=(path,), daemon=True).start()

    def _read(self, path: Path) -> None:
        try:
            with about(path):
                for picture in _as_they_come(path):
                    with self._changed:
                        self._newest = time.time_ns(), picture
                        self._changed.notify()
        except ImitationError as error:
            self._error = error
        finally:
            self._finished = True

    def take(self, timeout_s: float) -> Taken | None:
        """The newest picture, or None if no new one comes in time. Raises InputError if reading failed."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest, timeout_s)
            taken, self._newest = self._newest, None
            self.ended = self._finished and taken is None
        if self._error:
            raise self._error
        return taken
