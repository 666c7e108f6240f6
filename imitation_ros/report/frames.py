"""The frames of an animation: the teacher, the first trial and the best, side by side."""

import textwrap
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial import ConvexHull

from imitation_ros.arrays import Array
from imitation_ros.report.renderer import Camera, Renderer
from imitation_ros.report.scene.surfaces import box_corners
from imitation_ros.report.stage import ARROW, EYE, LIGHT, Take, span_of

_FINE = 2  # pictures are drawn this many times larger, and reduced to smooth their edges
_ASPECT = 0.87  # a panel's width over its height
_PAPER, _FLOOR, _GRID, _SHADOW, _INK = "#f4f6fa", "#dfe4ed", "#c6cedb", "#c3c9d4", "#1d2433"
_MOODS = {"good": "#17794a", "bad": "#c62f2a", "": "#5f6b7e"}
_BADGES = {"shove": "#c2410c", "recovery": "#2563c9", "wait": _MOODS[""], "fall": _MOODS["bad"]}
_font = cache(ImageFont.load_default)


def _draw_floor(pen: ImageDraw.ImageDraw, camera: Camera, focus: Array, radius: float) -> None:
    """A disc about `focus`, with a grid that is fixed in the world."""

    def pixels(offsets: Array) -> list[float]:
        return camera.pixels(np.c_[focus + offsets, np.zeros(len(offsets))]).ravel().tolist()

    turns, cell = np.linspace(0, 2 * np.pi, 72), radius / 3
    pen.polygon(pixels(radius * np.c_[np.cos(turns), np.sin(turns)]), _FLOOR)
    for axis in range(2):
        for offset in np.arange(-3, 4) * cell - focus[axis] % cell:
            if abs(offset) < radius:
                half = np.sqrt(radius**2 - offset**2)
                pen.line(pixels(np.roll([[offset, -half], [offset, half]], axis, axis=1)), _GRID, _FINE)


def _draw_shadow(pen: ImageDraw.ImageDraw, camera: Camera, take: Take, frame: int) -> None:
    """The shadow shows whether a foot is off the floor."""
    for corners in box_corners(take.surfaces, take.transforms[frame]):
        cast = camera.pixels(corners - corners[:, 2:] * np.divide(LIGHT, LIGHT[2]))
        pen.polygon(cast[ConvexHull(cast, qhull_options="QJ").vertices].ravel().tolist(), _SHADOW)


def _draw_arrow(pen: ImageDraw.ImageDraw, ends: Array, width: float) -> None:
    """From the first of the pixels `ends` to the second."""
    tail, tip = ends @ [1, 1j]
    along = (tip - tail) / (length := abs(tip - tail))
    neck, half = length - min(2.6 * width, 0.7 * length), 0.5j * width
    side = np.array([half, neck + half, neck + 2.6 * half])
    outline = tail + along * np.r_[side, length, side[::-1].conj()]
    pen.polygon(outline.view(float).tolist(), _BADGES["shove"], "white", _FINE)


def _draw_badge(
    pen: ImageDraw.ImageDraw, middle: tuple[float, float], letter: int, kind: str, text: str
) -> None:
    (x, y), half = middle, _font(letter).getlength(text) / 2 + 0.7 * letter
    pen.rounded_rectangle((x - half, y - 0.7 * letter, x + half, y + 0.7 * letter), letter / 2, _BADGES[kind])
    pen.text(middle, text, "white", _font(letter), "mm")


def _panel(take: Take, renderer: Renderer, frame: int, span: float, height: int) -> Image.Image:
    """A square picture `span` metres across, under its heading."""
    size = 2 * round(height * _ASPECT / 2) * _FINE, (fine := height * _FINE)
    focus, falling = take.focus[frame], frame >= take.falls_from
    middle_height = span * (EYE + (1 / _ASPECT - 1) / 2)
    camera, image = Camera(np.r_[focus, middle_height], span, size), Image.new("RGB", size, _PAPER)
    pen = ImageDraw.Draw(image)
    _draw_floor(pen, camera, focus, 0.44 * span)
    _draw_shadow(pen, camera, take, frame)
    figure = renderer.picture(frame, camera)
    image.paste(figure, mask=figure)
    if take.markers is not None:
        seen, radius = camera.pixels(take.markers[frame]), fine / 220
        for x, y in seen[np.isfinite(seen).all(axis=1)]:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), _INK)
    middle, letter = size[0] / 2, round(fine * 0.054)
    pen.text((middle, letter), take.title, _INK, _font(letter), "mm")
    outcome = textwrap.shorten(take.outcome, 42, placeholder="...")
    pen.text((middle, 2.2 * letter), outcome, _MOODS[take.mood], _font(round(0.74 * letter)), "mm")
    notice, bottom = take.notice_at(frame), (middle, fine - 1.1 * letter)
    if notice and notice.kind == "shove":
        ends = take.transforms[frame, 0, :3, 3] - span * np.outer(ARROW, take.push)
        _draw_arrow(pen, camera.pixels(ends), 0.6 * letter)
    if falling:
        _draw_badge(pen, bottom, letter, "fall", "Fell" if frame == len(take.transforms) - 1 else "Falling")
    elif notice:
        _draw_badge(pen, bottom, letter, notice.kind, notice.text)
    return image.reduce(_FINE)


class Frames:
    """Pictures of a stage, `height` pixels high. A panel that has not changed is not drawn again."""

    def __init__(self, takes: list[Take], height: int) -> None:
        """The `takes` stand side by side, and share one clock."""
        self._takes, self._span, self._height = takes, span_of(takes), height
        self._renderers = [Renderer(take) for take in self._takes]
        self._last: dict[int, tuple[object, Image.Image]] = {}

    @property
    def telling_ticks(self) -> list[int]:
        """A few ticks that show all the colours between them."""
        last = len(self._takes[0].shown) - 1
        marked = (t.shown.searchsorted((n.first + n.end) // 2) for t in self._takes for n in t.notices[:2])
        return sorted({0, last // 2, last, *(min(int(tick), last) for tick in marked)})

    def close(self) -> None:
        """Free the renderers."""
        for renderer in self._renderers:
            renderer.close()

    def at(self, tick: int) -> Image.Image:
        """The picture at this tick of the stage's clock."""
        for place, (take, renderer) in enumerate(zip(self._takes, self._renderers, strict=True)):
            frame = take.shown[tick]
            content = (
                take.transforms[frame].tobytes(),
                take.notice_at(frame),
                max(frame - take.falls_from, -1),
            )
            if place not in self._last or self._last[place][0] != content:
                self._last[place] = content, _panel(take, renderer, frame, self._span, self._height)
        return Image.fromarray(np.hstack([np.asarray(panel) for _, panel in self._last.values()]))
