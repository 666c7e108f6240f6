"""The fitted skeleton, drawn over the video that it came from."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from imitation_ros.arrays import Array
from imitation_ros.body import POINTS, SIDES
from imitation_ros.mocap.clip import Clip
from imitation_ros.mocap.human import LINKS, HumanMotion
from imitation_ros.mocap.video.decoding import pictures
from imitation_ros.mocap.video.encoding import encode
from imitation_ros.outputs import replacing

_LINES = (*LINKS, *((side + "ankle", side + "toe") for side in SIDES))
_COLOURS = {"ll": "#ff2fb0", "rr": "#00b7ff", "lr": "white"}
_DOUBTFUL, _PLANTED = 0.5, "#35e06b"  # the certainty below which a bone is drawn thin; and a foot's ring
_WIDTH = 0.005  # of the picture's longer side


def _draw(picture: Image.Image, shares: Array, certainty: Array, contacts: Array) -> None:
    draw, scale = ImageDraw.Draw(picture), max(picture.size)
    width = max(round(_WIDTH * scale), 2)
    places = {
        name: (at.real, at.imag) for name, at in zip(POINTS, scale * shares, strict=True) if np.isfinite(at)
    }
    for start, end in _LINES:
        if start in places and end in places:
            sure = certainty[POINTS.index(end)] >= _DOUBTFUL
            draw.line(
                [places[start], places[end]], _COLOURS[start[0] + end[0]], width if sure else width // 3
            )
    for side, down in zip(SIDES, contacts, strict=True):
        if down and side + "ankle" in places:
            (x, y), radius = places[side + "ankle"], 3 * width
            draw.ellipse([x - radius, y - radius, x + radius, y + radius], None, _PLANTED, width // 2)


def write_overlay(source: Path, clip: Clip, motion: HumanMotion, path: Path) -> None:
    """Write the window `motion` of the video `source` to `path`, with its skeleton. Raises InputError."""

    def drawn() -> Iterator[tuple[float, Image.Image]]:
        assert clip.footage
        for seconds, picture in pictures(source, motion.start, motion.start + motion.duration + 1e-3):
            frame = round((seconds - motion.start) * motion.rate)
            shares = clip.footage.pixels[round(seconds * motion.rate)]
            _draw(picture, shares, motion.certainty[frame], motion.contacts[frame])
            yield seconds - motion.start, picture

    with replacing(path) as partial, partial.open("wb") as file:
        encode(file, path.suffix.lower(), drawn())
