"""The names and limits in a URDF, for code that needs no kinematics."""

import html
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from imitation_ros.errors import InputError
from imitation_ros.text import open_text


@dataclass(frozen=True)
class Joint:
    """A revolute joint and the link that it moves. Radians, seconds and newton metres."""

    name: str
    link: str
    lower: float
    upper: float
    speed: float
    torque: float


@dataclass(frozen=True)
class Urdf:
    """A URDF file: its moving joints in the file's order, its links, and those that have a mass."""

    path: Path
    text: str
    joints: tuple[Joint, ...]
    links: tuple[str, ...]
    weighed: tuple[str, ...]
    root: str

    def with_absolute_meshes(self, scheme: str = "") -> str:
        """The text with each mesh's path made absolute and put after `scheme`. URLs stay as they are."""
        return re.sub(
            r'(filename=")(?![a-z]+://)([^"]*)',
            lambda found: found[1] + scheme + html.escape(str(self.path.parent / html.unescape(found[2]))),
            self.text,
        )

    def with_root_centre_moved(self, shift: list[float]) -> bytes:
        """The file with absolute meshes, and the root link's centre of mass moved by `shift` metres."""
        robot = ElementTree.fromstring(self.with_absolute_meshes())
        root = next(link for link in robot.findall("link") if link.get("name") == self.root)
        for inertial in root.findall("inertial"):
            if (origin := inertial.find("origin")) is None:
                origin = ElementTree.SubElement(inertial, "origin")
            centre = map(float, origin.get("xyz", "0 0 0").split())
            origin.set("xyz", " ".join(str(at + by) for at, by in zip(centre, shift, strict=True)))
        return bytes(ElementTree.tostring(robot))


def _joint(element: ElementTree.Element) -> Joint:
    name, limit, child = element.get("name"), element.find("limit"), element.find("child")
    if element.get("type") != "revolute" or not name or limit is None or child is None:
        raise ValueError(f"joint {name!r} must be fixed, or revolute with a <limit> and a <child>")
    lower, upper, speed, torque = (float(limit.get(k, 0)) for k in ("lower", "upper", "velocity", "effort"))
    if not (lower < upper and speed > 0 and torque > 0):
        raise ValueError(f"joint {name!r} needs lower < upper, and a positive velocity and effort")
    return Joint(name, child.get("link", ""), lower, upper, speed, torque)


def read_urdf(path: Path) -> Urdf:
    """Read the URDF at `path`, or raise InputError."""
    try:
        with open_text(path) as file:
            text = file.read()
        robot = ElementTree.fromstring(text)
        joints = tuple(_joint(e) for e in robot.findall("joint") if e.get("type") != "fixed")
    except (OSError, ValueError, ElementTree.ParseError) as error:
        raise InputError(f"cannot read the URDF {path}: {error}") from error
    links = tuple(link.get("name", "") for link in robot.findall("link"))
    roots = set(links) - {child.get("link") for child in robot.findall("joint/child")}
    if len(roots) != 1 or not joints:
        raise InputError(f"the URDF {path} must be one tree of links with revolute joints")
    weighed = tuple(link.get("name", "") for link in robot.findall("link[inertial]"))
    return Urdf(path, text, joints, links, weighed, roots.pop())
