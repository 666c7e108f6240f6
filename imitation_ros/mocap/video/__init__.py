"""From the pictures of one camera to a person's joints. Its modules need the `video` extra."""

from collections.abc import Iterator
from contextlib import contextmanager

from imitation_ros.errors import InputError


@contextmanager
def needing_extra() -> Iterator[None]:
    """Turn the failure to import a module of this package into an InputError."""
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"video needs the `video` extra ({error}); in the source folder, run `pip install '.[video]'`"
        ) from None
