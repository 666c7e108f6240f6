"""From the pictures of one camera to a person's joints. Its modules need the `video` extra.

1. `network` looks at each picture twice, once mirrored. A landmark's confidence is its visibility, lowered
   where its heat map is flat.
2. `keypoints` puts back a left and a right that the network has exchanged.
3. `fit` finds the depths, the vertical, the floor and the person's proportions over each shot.
4. The result is cleaned like any other estimate, and `retarget.occlusion` corrects doubtful limbs.

It takes about as long as playing the video, on one core, and keeps no pictures in memory.
"""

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
