"""A body as boxes, cylinders and spheres, and the one that a URDF describes."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, unit
from imitation_ros.robot.description import Robot

KINDS = ("box", "cylinder", "sphere")  # each 1 across and about its origin; a cylinder's axis is z
BOX, CYLINDER, SPHERE = range(3)
_UNPAINTED = (0.75, 0.76, 0.8)
_ROD = 0.25  # of its length: the thickness of a rod that stands in for a mesh


@dataclass(frozen=True)
class Figure:
    """Solids, each fixed to one of the parts of a body.

    Attributes:
        kinds: (solids,) indices of `KINDS`.
        parts: (solids,) the part that carries each.
        placements: (solids, 4, 4) from the unit solid to its part. They hold its size too.
        colours: (solids, 3) red, green and blue from 0 to 1.
    """

    kinds: Array
    parts: Array
    placements: Array
    colours: Array

    def posed(self, transforms: Array) -> Array:
        """(..., solids, 4, 4) from each unit solid to the world, given the parts' (..., parts, 4, 4)."""
        return transforms[..., self.parts, :, :] @ self.placements

    def top(self, transforms: Array) -> float:
        """A height that no solid passes in any of these poses."""
        rows = self.posed(transforms)[..., 2, :]
        return float((rows[..., 3] + np.abs(rows[..., :3]).sum(axis=-1) / 2).max())


def rods(starts: Array, ends: Array, thickness: Array | float) -> Array:
    """(..., 4, 4) the transforms that stretch a unit solid's z axis from `starts` to `ends` (..., 3)."""
    along = ends - starts + np.array([0, 0, 1e-9])  # which gives a rod of no length a direction
    across = unit(np.cross(along, np.eye(3)[np.abs(along).argmin(axis=-1)]))
    width = np.asarray(thickness)[..., None]
    columns = across * width, np.cross(unit(along), across) * width, along, (starts + ends) / 2
    transforms = np.zeros((*along.shape[:-1], 4, 4))
    transforms[..., :3, :], transforms[..., 3, 3] = np.stack(columns, axis=-1), 1
    return transforms


def _numbers(element: Element | None, name: str, default: str = "0 0 0") -> Array:
    return np.array((default if element is None else element.get(name, default)).split(), dtype=float)


def _primitives(link: Element, tag: str) -> Iterator[tuple[int, Array, Element]]:
    """The kind, placement and element of each primitive among the link's `visual` or `collision` elements."""
    for element in link.findall(tag):
        for shape in element.findall("geometry/*"):
            if shape.tag not in KINDS:
                continue
            diameter = 2 * float(shape.get("radius", 0))
            size = _numbers(shape, "size", f"{diameter} {diameter} {shape.get('length', diameter)}")
            origin, placement = element.find("origin"), np.eye(4)
            rotation = Rotation.from_euler("xyz", _numbers(origin, "rpy")).as_matrix()
            placement[:3] = np.c_[rotation * size, _numbers(origin, "xyz")]
            if size.min() > 0:
                yield KINDS.index(shape.tag), placement, element


def _rods_to_children(urdf: Element, link: Element) -> Iterator[tuple[int, Array, Element]]:
    for joint in urdf.findall("joint"):
        end = _numbers(joint.find("origin"), "xyz")
        if end.any() and any(parent.get("link") == link.get("name") for parent in joint.findall("parent")):
            yield CYLINDER, rods(np.zeros(3), end, _ROD * float(np.linalg.norm(end))), link


def robot_figure(robot: Robot) -> Figure:
    """The robot, whose parts are `robot.urdf.links`.

    A link with a mesh or no visual is drawn by its collision primitives, or else by rods to its children.
    """
    urdf, solids = ElementTree.fromstring(robot.urdf.text), []
    paints = {
        material.get("name"): _numbers(colour, "rgba")[:3]
        for material in urdf.iter("material")
        for colour in material.findall("color")
    }
    for part, link in enumerate(urdf.findall("link")):
        shapes = list(_primitives(link, "visual"))
        if not shapes or link.find("visual/geometry/mesh") is not None:
            shapes += list(_primitives(link, "collision")) or list(_rods_to_children(urdf, link))
        for kind, placement, element in shapes:
            materials = [*element.findall("material"), *link.findall("visual/material")]
            colours = [_numbers(own, "rgba")[:3] for own in element.findall("material/color")]
            colours += [paints[m.get("name")] for m in materials if m.get("name") in paints]
            solids.append((kind, part, placement, colours[0] if colours else _UNPAINTED))
    return Figure(*map(np.array, zip(*solids, strict=True)))
