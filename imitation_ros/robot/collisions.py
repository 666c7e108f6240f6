"""Which of a robot's shapes must stay apart, and how far apart they are."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin

from imitation_ros.arrays import Array
from imitation_ros.body import POINTS
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.solids import Solid, pose, write_solids
from imitation_ros.robot.urdf import as_text

_NESTED = 0.2  # of the usual gap, below which a pair in the stance counts as nested
_LOW, _LOW_ROOM = 1.0, 0.4  # of the usual gap: the height below which a shape is low, and its own gap
_FLOOR_SIZE = np.array([1000.0, 1000.0, 2.0])
_BATCH = 64  # configurations whose bounding boxes are compared at once


class Near(NamedTuple):
    """Pairs of shapes that are close, in the order of the configurations."""

    rows: Array  # (n,) the configuration of each
    distances: Array  # (n,) m, negative in overlap
    ends: Array  # (n, 2, 3) the nearest points
    bodies: Array  # (n, 2) Pinocchio's joints that carry them
    factors: Array  # (n,) by which the distance counts


def _watched_pairs(robot: Robot) -> list[tuple[int, int]]:
    """Pairs of indices into `robot.shapes`, with the floor as one more shape. Its pairs come last.

    Each leg is checked against the other, a forearm or hand against everything outside its own arm, and
    everything but the feet against the floor.
    """

    def carried_by(*links: str) -> set[int]:
        below = {lower for link in links for lower in robot.urdf.below(robot.model.mounts[link][0])}
        return {index for index, shape in enumerate(robot.shapes) if shape.link in below}

    limbs = {s: carried_by(*(robot.urdf.joints[k].link for k in own)) for s, own in robot.segments.items()}
    every, pairs = set(range(len(robot.shapes))), set(product(limbs["left_leg"], limbs["right_leg"]))
    for arm, elbow in (("left_arm", "lelbow"), ("right_arm", "relbow")):
        pairs |= set(product(carried_by(robot.points[POINTS.index(elbow)]) & limbs[arm], every - limbs[arm]))
    raised = every - carried_by(*(foot.link for foot in robot.feet))
    return sorted({(min(p), max(p)) for p in pairs}) + [(index, len(every)) for index in sorted(raised)]


class Collisions:
    """Distances between shapes. Bounding boxes spare most of the queries."""

    def __init__(self, robot: Robot, model: pin.Model, stance: Array, room: float) -> None:
        """`room` is the gap that shapes should keep, which some cannot have in the configuration `stance`.

        The distance of such a pair is scaled up, so that the stance has that gap. A pair that almost touches
        is nested, and is not checked. A shape close to the floor, such as the end of a shin, sinks as the
        ankle bends, so it needs only a part of the gap.
        """
        self._model, self._geometry = model, pin.GeometryModel()
        xml = ElementTree.fromstring(robot.model.text)
        floor = Solid(robot.urdf.root, "box", pose((0, 0, -_FLOOR_SIZE[2] / 2)), _FLOOR_SIZE)
        solids = [*robot.shapes, floor]
        write_solids(xml, "collision", solids)
        parsed = pin.buildGeomFromUrdfString(model, as_text(xml), pin.GeometryType.COLLISION)
        for index, solid in enumerate(solids):
            place = sum(other.link == solid.link for other in solids[:index])
            shape = parsed.geometryObjects[parsed.getGeometryId(f"{solid.link}_{place}")]
            if solid is floor:
                shape.parentJoint = 0
            self._geometry.addGeometryObject(shape)
        self._pairs = np.array(_watched_pairs(robot), dtype=int).reshape(-1, 2)
        for first, second in self._pairs.tolist():
            self._geometry.addCollisionPair(pin.CollisionPair(first, second))
        self._results = pin.GeometryData(self._geometry)
        self._placements = list(self._results.oMg)
        self._bodies = np.array([shape.parentJoint for shape in self._geometry.geometryObjects])[self._pairs]
        self._halves = np.array([solid.size / 2 for solid in solids])
        self._reaches = np.linalg.norm(self._halves, axis=1)[self._pairs].sum(axis=1)
        self._data, self._factors = model.createData(), np.ones(len(self._pairs))
        for _, pair, result in self._queries(stance[None], room, False, True):
            gap = result.min_distance / room
            self._factors[pair] = 0 if gap < _NESTED else 1 / gap
        for _, pair, _ in self._queries(stance[None], _LOW * room, True, True):
            if not self._bodies[pair, 1]:
                self._factors[pair] = 1 / _LOW_ROOM

    def _place(self, configuration: Array) -> None:
        pin.updateGeometryPlacements(self._model, self._data, self._geometry, self._results, configuration)

    def _candidates(self, configurations: Array, within: float, floor: bool, nested: bool) -> Array:
        """(n, 2) each configuration and pair whose bounding boxes are closer than `within`."""
        transforms = np.empty((len(configurations), len(self._placements), 4, 4))
        for own, configuration in zip(transforms, configurations, strict=True):
            self._place(configuration)
            own[:] = [placement.homogeneous for placement in self._placements]
        # The pairs grow with the square of the shapes, so bounding spheres first rule out most of them.
        watched = np.flatnonzero(((self._factors > 0) | nested) & (floor | (self._bodies[:, 1] > 0)))
        centres = transforms[..., :3, 3][:, self._pairs[watched]]
        apart = np.linalg.norm(centres[:, :, 0] - centres[:, :, 1], axis=2)
        rows, close = np.nonzero(apart < self._reaches[watched] + within)
        shapes = self._pairs[watched[close]]
        transforms, halves = transforms[rows[:, None], shapes], self._halves[shapes]
        axes = transforms[..., :3, :3]
        overlaps = np.abs(np.swapaxes(axes, 2, 3) @ axes[:, ::-1])
        apart = np.abs((transforms[:, :1, None, :3, 3] - transforms[:, 1:, None, :3, 3]) @ axes)[:, :, 0]
        gaps = (apart - halves - (overlaps @ halves[:, ::-1, :, None])[..., 0]).max(axis=(1, 2))
        return np.stack([rows, watched[close]], axis=1)[gaps < within]

    def _queries(
        self, configurations: Array, within: float, floor: bool, nested: bool
    ) -> Iterator[tuple[int, int, "pin.DistanceResult"]]:
        """Each configuration and pair that is nearer than `within`. A result lasts until the next."""
        for first in range(0, len(configurations), _BATCH):
            batch = configurations[first : first + _BATCH]
            placed = len(batch) - 1
            for row, pair in self._candidates(batch, within, floor, nested).tolist():
                if row != placed:
                    self._place(batch[placed := row])
                result = pin.computeDistance(self._geometry, self._results, pair)
                if result.min_distance < within:
                    yield first + row, pair, result

    def near(self, configurations: Array, within: float, floor: bool, nested: bool) -> Near:
        """The pairs that are nearer than `within` in `configurations`, which are in Pinocchio's order."""
        rows, pairs, distances, ends = [], [], [], []
        for row, pair, result in self._queries(configurations, within, floor, nested):
            rows.append(row)
            pairs.append(pair)
            distances.append(result.min_distance)
            ends.append((result.getNearestPoint1().copy(), result.getNearestPoint2().copy()))
        factors = np.ones(len(pairs)) if nested else self._factors[pairs]
        points = np.array(ends).reshape(-1, 2, 3)
        return Near(np.array(rows, dtype=int), np.array(distances), points, self._bodies[pairs], factors)
