"""PyBullet, without what its C code prints."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["STEP_S", "bullet", "silenced"]

STEP_S = 0.002


@contextmanager
def silenced() -> Iterator[None]:
    """Send the process's output nowhere."""
    sys.stdout.flush()
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    with open(os.devnull, "w") as nowhere:
        for stream in saved:
            os.dup2(nowhere.fileno(), stream)
    try:
        yield
    finally:
        for stream, copy in saved.items():
            os.dup2(copy, stream)
            os.close(copy)


with silenced():
    import pybullet as bullet
