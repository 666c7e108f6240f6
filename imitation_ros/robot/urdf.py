"""A maker's URDF or xacro file, read once. `corrections` changes it in memory, never on disk.

It is read as ROS reads it, and the tags of other tools are skipped. Two joints that a `<mimic>` couples move
as one, on one motor's torque. Closed linkages, the joints' friction and the limits inside a `<ros2_control>`
tag are not modelled.
"""

import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from imitation_ros.errors import InputError
from imitation_ros.robot.joint import Joint, end_of, read_joint
from imitation_ros.robot.lenient_xml import drop_extensions, parse_tree
from imitation_ros.robot.packages import expand_xacro
from imitation_ros.robot.solids import Solid, read_solids
from imitation_ros.robot.stored_urdf import ignore_later_features, is_early_copy
from imitation_ros.robot.urdf_versions import rewrite_as_version_1_0
from imitation_ros.text import about, open_text, require_file

LARGEST_BYTES, MOST_LINKS = 20_000_000, 500
# Without any of these, a tag of xacro's is a stray call in a file that is already expanded.
_XACRO = {f"xacro:{name}" for name in ("include", "macro", "property", "arg", "if", "unless")}


@dataclass(frozen=True, eq=False)
class Urdf:
    """One tree of links.

    Attributes:
        xml: Its links, joints and materials. Change a `copy` only.
        joints: Those that are not fixed, in the file's order.
        parents: Each link's parent, but the root's.
    """

    path: Path
    xml: Element
    joints: tuple[Joint, ...]
    links: tuple[str, ...]
    parents: dict[str, str]
    root: str

    @classmethod
    def of(cls, path: Path, xml: Element) -> "Urdf":
        """Raises ValueError unless `xml` is one tree."""
        links, joints = tuple(link.get("name", "") for link in xml.findall("link")), xml.findall("joint")
        if len(links) > MOST_LINKS:
            raise ValueError(f"it has {len(links)} links; the limit is {MOST_LINKS}")
        for kind, names in (("link", links), ("joint", [joint.get("name", "") for joint in joints])):
            if twice := [name for name in names if names.count(name) > 1 or not name]:
                raise ValueError(f"every {kind} needs a name of its own, unlike {twice[0]!r}")
        parents = {end_of(joint, "child"): end_of(joint, "parent") for joint in joints}
        if unknown := {*parents, *parents.values()} - set(links):
            raise ValueError(f"a joint names the link {min(unknown)!r}, which it does not have")
        roots = [link for link in links if link not in parents]
        moving = tuple(read_joint(joint) for joint in joints if joint.get("type") != "fixed")
        urdf = cls(path, xml, moving, links, parents, roots[0] if roots else "")
        if len(roots) != 1 or len(parents) < len(joints) or len(urdf.below(urdf.root)) < len(links):
            raise ValueError("its links must form one tree")
        return urdf

    def below(self, link: str) -> list[str]:
        """`link` and all that it carries, depth first and in the order of the file's joints."""
        children = [child for child, parent in self.parents.items() if parent == link]
        return [link, *(lower for child in children for lower in self.below(child))]

    def copy(self) -> Element:
        """`xml`, to change."""
        return copy.deepcopy(self.xml)

    def _solids(self, tag: str) -> tuple[Solid, ...]:
        try:
            return tuple(read_solids(self.xml, tag, self.path))
        except ValueError as error:
            raise InputError(f"cannot read the URDF {self.path}: {error}") from error

    @cached_property
    def visuals(self) -> tuple[Solid, ...]:
        """Its visual geometry. Raises InputError."""
        return self._solids("visual")

    @cached_property
    def collisions(self) -> tuple[Solid, ...]:
        """Its collision geometry as the file gives it. Raises InputError."""
        return self._solids("collision")


def as_text(xml: Element) -> str:
    """A URDF's text."""
    ElementTree.indent(xml)
    return ElementTree.tostring(xml, encoding="unicode") + "\n"


def read_urdf(path: Path, as_stored: bool = False) -> Urdf:
    """Read the URDF or xacro file at `path`, or raise InputError.

    With `as_stored`, the copy in a run folder is read as the release that made the run read it.
    """
    with about(f"cannot read the URDF {path}"):
        require_file(path, LARGEST_BYTES)
        try:
            with open_text(path) as file:
                xml = parse_tree(file.read())
            if path.suffix.lower() == ".xacro" or any(element.tag in _XACRO for element in xml.iter()):
                xml = parse_tree(expand_xacro(path))
            if xml.tag != "robot":
                raise ValueError(f"it is not a URDF: its top element is <{xml.tag}>, not <robot>")
            kept = Element("robot", name=xml.get("name") or path.stem, version=xml.get("version", "1.0"))
            kept.extend(element for element in xml if element.tag in ("material", "link", "joint"))
            if as_stored and is_early_copy(path, xml):
                ignore_later_features(kept)
            rewrite_as_version_1_0(kept)
            drop_extensions(kept)
            return Urdf.of(path, kept)
        except ValueError as error:
            raise InputError(str(error)) from error
