"""The geometry of the page's charts. The template turns it into SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from imitation_ros.arrays import Array

_MOST_POINTS = 1200  # of a line; a longer one keeps only the extremes of each stretch


class Line(NamedTuple):
    """One curve. `style` names classes of page.css, and one without a `label` is left out of the legend."""

    label: str
    style: str
    x: Array
    y: Array


def ticks(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers, evenly spaced, from at most `low` to at least `high`."""
    rough = max(high - low, 1e-6) / most
    decade = 10 ** np.floor(np.log10(rough))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough * (1 - 1e-9))
    first, last = np.floor(low / step + 1e-9), np.ceil(high / step - 1e-9)
    return (np.arange(first, max(last, first + 1) + 1) * step + 0.0).round(9).tolist()


def svg_points(x: Array, y: Array) -> str:
    """The `points` of a polyline, without those that are not finite."""
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in np.c_[x, y][np.isfinite(x + y)].tolist())


def _extremes(values: Array) -> Array:
    """Indices, in order, of at most about `_MOST_POINTS` values among which are all the peaks."""
    if len(values) <= _MOST_POINTS:
        return np.arange(len(values))
    stretches = np.array_split(np.arange(len(values)), _MOST_POINTS // 2)
    return np.unique([s[pick(values[s])] for s in stretches for pick in (np.argmin, np.argmax)])


@dataclass(frozen=True)
class Chart:
    """A plot from 0 to `x_end`, and from the first of `y_ticks` to the last.

    Attributes:
        take: The take whose time the x axis is, for the player's cursor. `teacher` for the teacher's.
        fall: Where on the x axis a fall begins and ends.
    """

    title: str
    x_label: str
    x_end: float
    y_ticks: Sequence[float]
    lines: Sequence[Line] = ()
    take: str = ""
    fall: tuple[float, float] | None = None
    width: int = 540
    height: int = 190
    left: ClassVar[int] = 44
    top: ClassVar[int] = 8

    @property
    def right(self) -> int:
        """The plot's right edge, in the SVG's units like `left`, `top` and `bottom`."""
        return self.width - 12

    @property
    def bottom(self) -> int:
        """The plot's lower edge."""
        return self.height - 36

    @property
    def x_ticks(self) -> list[float]:
        """Those that fit."""
        return [tick for tick in ticks(0, self.x_end, 10) if tick <= self.x_end]

    def x(self, values: Array | float) -> Any:
        """Where `values` lie across the SVG."""
        return np.interp(values, [0, self.x_end], [self.left, self.right]).round(1)

    def y(self, values: Array | float) -> Any:
        """Where `values` lie down the SVG."""
        return np.interp(values, [self.y_ticks[0], self.y_ticks[-1]], [self.bottom, self.top]).round(1)

    def points(self, line: Line) -> str:
        """`line` as the `points` of a polyline."""
        kept = _extremes(line.y)
        return svg_points(self.x(line.x[kept]), self.y(line.y[kept]))


def covering(lines: Sequence[Line], at_least: float) -> list[float]:
    """Ticks that cover `lines`, and 0 to `at_least`."""
    values = np.concatenate([[0, at_least], *(line.y for line in lines)])
    return ticks(float(np.nanmin(values)), float(np.nanmax(values)))
