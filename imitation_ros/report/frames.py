"""The frames of an animation: the teacher, the first trial and the best, side by side."""

import textwrap
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from imitation_ros.arrays import Array
from imitation_ros.report.raster import camera_rays, paint
from imitation_ros.report.stage import EYE, LIGHT, PITCH, YAW, Stage, Take

_FINE = 2  # pictures are drawn this many times larger, and reduced to smooth their edges
_ASPECT = 0.87  # a panel's width over its height
_PAPER, _FLOOR, _GRID, _INK = "#f4f6fa", "#dfe4ed", "#c6cedb", "#1d2433"
_MOODS = {"good": "#17794a", "bad": "#c62f2a", "": "#5f6b7e"}
_FALLEN = np.array([0.9, 0.2, 0.17])
_font = cache(ImageFont.load_default)


def _draw_floor(pen: ImageDraw.ImageDraw, to_pixel: Array, focus: Array, radius: float) -> None:
    """A disc about `focus`, with a grid that stays put. `to_pixel` is (2, 3), from x, y and 1."""

    def pixels(offsets: Array) -> list[float]:
        return (np.c_[focus + offsets, np.ones(len(offsets))] @ to_pixel.T).ravel().tolist()

    turns, cell = np.linspace(0, 2 * np.pi, 72), radius / 3
    pen.polygon(pixels(radius * np.c_[np.cos(turns), np.sin(turns)]), _FLOOR)
    for axis in range(2):
        for offset in np.arange(-3, 4) * cell - focus[axis] % cell:
            if abs(offset) < radius:
                half = np.sqrt(radius**2 - offset**2)
                pen.line(pixels(np.roll([[offset, -half], [offset, half]], axis, axis=1)), _GRID, _FINE)


def _panel(take: Take, frame: int, span: float, height: int) -> Image.Image:
    """A square picture `span` metres across, under its heading."""
    size = 2 * round(height * _ASPECT / 2) * _FINE, (fine := height * _FINE)
    focus, falling = take.focus[frame], frame >= take.falls_from
    middle_height = span * (EYE + (1 / _ASPECT - 1) / 2)
    rays = camera_rays(YAW, PITCH, span / size[0], np.r_[focus, middle_height], size)
    to_pixel, image = np.linalg.inv(rays)[:2], Image.new("RGB", size, _PAPER)
    pen = ImageDraw.Draw(image)
    _draw_floor(pen, to_pixel[:, [0, 1, 3]], focus, 0.44 * span)
    figure = take.figure
    colours = 0.55 * figure.colours + 0.45 * _FALLEN if falling else figure.colours
    solids = Image.fromarray(
        paint(figure.kinds, figure.posed(take.transforms[frame]), colours, rays, np.array(LIGHT), size)
    )
    image.paste(solids, mask=solids)
    if take.markers is not None:
        seen, radius = take.markers[frame] @ to_pixel[:, :3].T + to_pixel[:, 3], fine / 220
        for x, y in seen[np.isfinite(seen).all(axis=1)]:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), _INK)
    middle, letter = size[0] / 2, round(fine * 0.054)
    pen.text((middle, letter), take.title, _INK, _font(letter), "mm")
    outcome = textwrap.shorten(take.outcome, 42, placeholder="...")
    pen.text((middle, 2.2 * letter), outcome, _MOODS[take.mood], _font(round(0.74 * letter)), "mm")
    if falling:
        pen.rounded_rectangle(
            (middle - 2.4 * letter, fine - 1.8 * letter, middle + 2.4 * letter, fine - 0.4 * letter),
            letter / 2,
            _MOODS["bad"],
        )
        word = "Fell" if frame == len(take.transforms) - 1 else "Falling"
        pen.text((middle, fine - 1.1 * letter), word, "white", _font(letter), "mm")
    return image.reduce(_FINE)


class Frames:
    """Pictures of a stage, `height` pixels high. A panel that has not changed is not drawn again."""

    def __init__(self, stage: Stage, numbers: list[int], height: int) -> None:
        """The takes `numbers` stand beside the teacher."""
        self._span, self._height = stage.span(numbers), height
        self._takes = [stage.teacher, *map(stage.take, numbers)]
        self._last: dict[int, tuple[int, Image.Image]] = {}

    def at(self, tick: int) -> Image.Image:
        """The picture at this tick of the stage's clock."""
        for place, take in enumerate(self._takes):
            if place not in self._last or self._last[place][0] != take.shown[tick]:
                self._last[place] = (
                    take.shown[tick],
                    _panel(take, take.shown[tick], self._span, self._height),
                )
        return Image.fromarray(np.hstack([np.asarray(panel) for _, panel in self._last.values()]))
