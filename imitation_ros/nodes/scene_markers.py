"""The scene as rviz markers. All are in the fixed frame, so they need no TF."""

from collections.abc import Iterable, Sequence

import numpy as np
from geometry_msgs.msg import Point
from scipy.spatial.transform import Rotation
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from imitation_ros.arrays import Array
from imitation_ros.balance.support import Footprint
from imitation_ros.nodes.sample_publisher import FIXED_FRAME
from imitation_ros.report.scene.figure import Figure
from imitation_ros.report.scene.footing import Footing
from imitation_ros.report.scene.trail import Trail
from imitation_ros.robot.humanoid import SEGMENTS

Colour = Sequence[float]  # red, green, blue and opacity
WHITE, RED, GREEN = (0.95, 0.95, 0.95, 1.0), (0.95, 0.25, 0.2, 1.0), (0.2, 0.8, 0.4, 1.0)
_YELLOW, _CYAN = (1.0, 0.85, 0.1, 1.0), (0.2, 0.85, 0.95, 1.0)
_TYPES = (Marker.CUBE, Marker.CYLINDER, Marker.SPHERE)  # in the order of `solids.PRIMITIVES`
_SIZED = {Marker.LINE_LIST: "x", Marker.LINE_STRIP: "x", Marker.TEXT_VIEW_FACING: "z"}  # the axes rviz reads
# Sizes, in leg lengths of the robot.
_DOT, _LINE, _LETTER = 0.04, 0.015, 0.11
_WEIGHT = 1.2  # the bar of a pad that bears the whole robot
_PIN = 0.5  # that marks the centre of pressure, which a foot would hide
_CERTAIN = 0.6  # the bar of a certainty of 1


def _marker(name: str, kind: int, size: float, colour: Colour, number: int = 0) -> Marker:
    marker = Marker(ns=name, id=number, type=kind)
    marker.header.frame_id = FIXED_FRAME
    marker.color = ColorRGBA(**dict(zip("rgba", map(float, colour), strict=True)))
    for axis in _SIZED.get(kind, "xyz"):
        setattr(marker.scale, axis, float(size))
    return marker


def _through(marker: Marker, points: Array) -> Marker:
    """`marker` with the finite ones of `points` (n, 3). With none it is withdrawn."""
    marker.points = [Point(x=x, y=y, z=z) for x, y, z in points[np.isfinite(points).all(axis=1)].tolist()]
    marker.action = Marker.ADD if marker.points else Marker.DELETE
    return marker


def dots(name: str, points: Array, leg: float, colour: Colour = WHITE) -> Marker:
    """A small ball at each of `points` (n, 3) that is not NaN. `leg` is the robot's leg length."""
    return _through(_marker(name, Marker.SPHERE_LIST, _DOT * leg, colour), points)


def label(name: str, text: str, at: Array, leg: float, colour: Colour = WHITE, number: int = 0) -> Marker:
    """Words that face the camera."""
    marker = _marker(name, Marker.TEXT_VIEW_FACING, _LETTER * leg, colour, number)
    marker.scale.x = marker.scale.z / 3  # the width of a space, which rviz would size for letters 1 m high
    marker.text, place = text, marker.pose.position
    place.x, place.y, place.z = at.tolist()
    return marker


def footing_markers(footing: Footing, leg: float) -> list[Marker]:
    """The pads' pressures as bars, the centre of pressure and the support polygon, of the first frame."""
    tops = footing.pads[0] + np.outer(footing.loads[0], [0, 0, _WEIGHT * leg])
    bars = np.stack([footing.pads[0], tops], axis=1).reshape(-1, 3)
    outline = np.pad(np.r_[footing.polygon[0], footing.polygon[0, :1]], ((0, 0), (0, 1)))
    pin = np.c_[np.tile(footing.centre[0], (2, 1)), [0, _PIN * leg]]
    return [
        _through(_marker("pad_pressures", Marker.LINE_LIST, 2 * _LINE * leg, _CYAN), bars),
        _through(_marker("support_polygon", Marker.LINE_STRIP, _LINE * leg, GREEN), outline),
        _through(_marker("centre_of_pressure", Marker.LINE_LIST, _LINE * leg, _YELLOW), pin),
        _through(_marker("centre_of_pressure", Marker.SPHERE_LIST, 2 * _DOT * leg, _YELLOW, 1), pin),
    ]


def footstep_markers(trail: Trail, sole: Array, leg: float) -> list[Marker]:
    """The outline of a `sole` (2,) at each footstep: white where it is planned, cyan where it was taken."""
    corners = np.array([1, 1, -1, -1]) * sole[0] / 2 + 1j * np.array([1, -1, -1, 1]) * sole[1] / 2
    edges = np.c_[corners, np.roll(corners, -1)].ravel().tolist()

    def outlines(name: str, steps: Iterable[tuple[int, Footprint]], colour: Colour) -> Marker:
        ends = np.array([footprint.world(end) for _, footprint in steps for end in edges], dtype=complex)
        marker = _marker(name, Marker.LINE_LIST, _LINE * leg / 2, colour)
        return _through(marker, np.c_[ends.real, ends.imag, np.zeros(len(ends))])

    return [outlines("planned", trail.planned, WHITE), outlines("taken", trail.taken, _CYAN)]


def certainty_markers(certainty: Array, at: Array, leg: float) -> list[Marker]:
    """A named bar for each of `SEGMENTS`, downwards from `at`: red at a certainty of 0, green at 1."""
    markers = []
    for row, (segment, value) in enumerate(zip(SEGMENTS, np.clip(certainty, 0, 1).tolist(), strict=True)):
        place = at - np.r_[0, 0, 2.2 * _LETTER * leg * row]
        colour = (np.array(RED) * (1 - value) + np.array(GREEN) * value).tolist()
        bar = place + leg * np.array([[0, -_CERTAIN / 2, -_LETTER], [0, _CERTAIN * (value - 0.5), -_LETTER]])
        markers += [
            label("certainty", f"{segment.replace('_', ' ')} {value:.2f}", place, leg, number=row),
            _through(_marker("certainty", Marker.LINE_LIST, _DOT * leg, colour, len(SEGMENTS) + row), bar),
        ]
    return markers


class FigureMarkers:
    """A marker for each solid of a figure, made once, since that takes longer than moving it."""

    def __init__(self, name: str, figure: Figure, colour: Colour | None = None, grown: float = 0.0) -> None:
        """`grown` metres are added to each size, so that faces do not flicker against those of a twin."""
        self._figure, self._grown = figure, grown
        self._markers = [
            _marker(name, _TYPES[kind], 1.0, colour or (*own, 1.0), number)
            for number, (kind, own) in enumerate(zip(figure.kinds, figure.colours, strict=True))
        ]

    def at(self, transforms: Array) -> list[Marker]:
        """The markers with the figure's parts at `transforms` (parts, 4, 4)."""
        solids = self._figure.posed(transforms)[:, :3]
        sizes = np.linalg.norm(solids[..., :3], axis=1)
        turns = Rotation.from_matrix(solids[..., :3] / sizes[:, None]).as_quat()
        rows = np.c_[solids[..., 3], turns, np.maximum(sizes + self._grown, sizes / 2)].tolist()
        for marker, row in zip(self._markers, rows, strict=True):
            at, turn, size = marker.pose.position, marker.pose.orientation, marker.scale
            at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, size.x, size.y, size.z = row
        return self._markers
