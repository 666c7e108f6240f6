"""The description of a URDF as a YAML document, with what was guessed in it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.robot.collada import with_up_axes_applied
from imitation_ros.robot.corrections import TURNING, UPRIGHT, free_base, from_base, locking
from imitation_ros.robot.describe import servos
from imitation_ros.robot.describe.centres import Limb, bones, find_centres
from imitation_ros.robot.describe.limbs import Limbs, Tree, find_limbs
from imitation_ros.robot.describe.mesh_axes import needs_up_axes
from imitation_ros.robot.describe.relatives import Relative, find_relative
from imitation_ros.robot.describe.soles import Sole, find_sole, within_ankle_torque
from imitation_ros.robot.describe.stance import find_stance
from imitation_ros.robot.description import described_robot
from imitation_ros.robot.feet import FEET
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.meshes import mesh_of
from imitation_ros.robot.sections import FORMAT
from imitation_ros.robot.shapes import fitted_shapes, pose_entry, shapes_entry
from imitation_ros.robot.solids import roll_pitch_yaw
from imitation_ros.robot.urdf import Urdf, read_urdf

_INERTIAL_UNIT = re.compile(r"imu|gyro", re.IGNORECASE)
_USUAL_IMU = {"gyro_range": 500, "gyro_bandwidth": 40, "accelerometer_range": 39.2}
_NO_MASS = 1e-3  # of the robot's: the most that a link may weigh and still be only a frame


@dataclass(frozen=True)
class Draft:
    """A description, and the robot that it describes.

    Attributes:
        doubt: The cues that disagreed about which way is forward. Empty if none did.
        guessed_soles: Whether the feet's geometry was missing.
        shortened_soles: Whether weak ankles leave only a part of each sole of use.
        missing_meshes: How many meshes were needed for the shapes, and could not be read.
        relative: The shipped robot whose motors it was given, if any.
    """

    document: dict[str, Any]
    robot: Robot
    doubt: str
    guessed_soles: bool
    shortened_soles: bool
    missing_meshes: int
    relative: Relative | None


def _base(urdf: Urdf) -> str:
    """The first link that is part of the robot, below any world frame or chain of virtual joints."""
    masses = {
        link.get("name"): float(mass.get("value", 0))
        for link in urdf.xml.findall("link")
        for mass in link.findall("inertial/mass")
    }
    if sum(masses.values()) <= 0:
        raise InputError("no link has an <inertial> with a mass, and balance is computed from those")
    base = free_base(urdf)
    while masses.get(base, 0) < _NO_MASS * sum(masses.values()):
        children = [child for child, parent in urdf.parents.items() if parent == base]
        children = [child for child in children if any(masses.get(link) for link in urdf.below(child))]
        if len(children) != 1:
            break
        base = children[0]
    return base


def _unused(tree: Tree, limbs: Limbs, legs: list[Limb], arms: list[Limb]) -> list[str]:
    """The joints of fingers, toes and linkages, and any other that is not a plain revolute one."""
    limbs_own = {link for limb in (*legs, *arms) for link in (*limb.driven, *limb.held)}
    in_limbs = {link for chain in (*limbs.legs, *limbs.arms) if chain for link in tree.below(chain[0])}
    driven = {link for limb in (*legs, *arms) for link in limb.driven} | set(limbs.waist)
    leaders = {tree.joints[link].leader for link in driven}
    return [
        joint.name
        for link, joint in tree.joints.items()
        if link not in driven and joint.name not in leaders
        if (link in in_limbs and link not in limbs_own)
        or joint.kind != "revolute"
        or joint.lower >= joint.upper
    ]


def _frame(tree: Tree, link: str, place: Array, axes: Array | None = None) -> dict[str, Any]:
    """An entry of `frames` at `place` in the tree's frame: with these `axes`, or else with the link's."""
    transform = tree.frames[link].copy()
    transform[:3] = np.c_[transform[:3, :3] if axes is None else axes, place]
    return {"link": link, **pose_entry(np.linalg.inv(tree.frames[link]) @ transform)}


def _foot(frame: str, sole: Sole) -> dict[str, Any]:
    pads = {"pads": {name: pad.round(4).tolist() for name, pad in sole.pads.items()}} if sole.pads else {}
    return {
        "link": frame,
        "centre": [0, 0, 0],
        "size": (np.floor(1e4 * sole.size + 0.01) / 1e4).tolist(),
        **pads,
    }


def _imu_link(tree: Tree, limbs: Limbs) -> str:
    """A link named as an inertial unit, as near to the root as there is one on the trunk; else the root."""
    trunk = [tree.urdf.root, *limbs.waist]
    named = [link for link in tree.urdf.links if _INERTIAL_UNIT.search(link)]
    named = [link for link in named if tree.model.mounts[link][0] in trunk]

    def rank(link: str) -> tuple[int, bool]:
        return trunk.index(tree.model.mounts[link][0]), "gyro" not in link.lower()

    return min(named, key=rank, default=tree.urdf.root)


def _path_from(folder: Path, urdf: Path) -> str:
    """A relative path if the two are close, so that they can be moved together."""
    relative = os.path.relpath(urdf, folder)
    return relative if relative.split(os.sep).count("..") <= 2 else str(urdf)


def _shapes(robot: Robot) -> tuple[dict[str, Any], int]:
    """The entry `shapes`, and how many of the meshes that it needs cannot be read."""
    covered = {robot.model.mounts[solid.link][0] for solid in robot.urdf.collisions}
    solids = [*robot.urdf.collisions]
    solids += [solid for solid in robot.urdf.visuals if robot.model.mounts[solid.link][0] not in covered]
    # A URDF with no collision geometry at all has only its inertias to give shapes.
    bare = {robot.model.mounts[s.link][0] for s in solids} - covered if solids else set(robot.model.bodies)
    missing = sum(not mesh_of(solid) for solid in solids if solid.kind == "mesh")
    return shapes_entry(fitted_shapes(robot.model, solids, robot.feet, bare)), missing


def _stance(robot: Robot) -> dict[str, float]:
    angles = zip(robot.urdf.joints, np.degrees(find_stance(robot)).round(2).tolist(), strict=True)
    return {joint.name: angle for joint, angle in angles if angle and not joint.leader}


def draft(urdf_path: Path, out: Path, begin: Callable[[str], None] = lambda step: None) -> Draft:
    """Describe the URDF or xacro file at `urdf_path`, for a YAML file at `out`. Raises InputError.

    `begin` is told of each step that may take long.
    """
    source = read_urdf(urdf_path.resolve())
    urdf = from_base(source, _base(source))
    sliding = [joint.name for joint in urdf.joints if joint.kind not in TURNING]
    begin("finding the limbs and the soles")
    if up_axes := needs_up_axes(urdf := locking(urdf, sliding)):
        urdf = with_up_axes_applied(urdf)
    tree = Tree(urdf)
    limbs = find_limbs(tree)
    legs, arms = find_centres(tree, limbs)
    locked = _unused(tree, limbs, legs, arms)
    tree = Tree(locking(urdf, locked))  # so that a toe counts as part of its foot
    soles = [find_sole(tree, leg.driven[-1], limbs.upright, bones(leg)) for leg in legs]
    soles = [
        within_ankle_torque(tree, s, leg.centres["ankle"].link) for s, leg in zip(soles, legs, strict=True)
    ]
    if not all(sole.pads for sole in soles):
        soles = [sole._replace(pads={}) for sole in soles]
    frames, points, feet = dict[str, Any](), {}, {}
    for side, leg, arm, sole in zip(FEET, legs, arms, soles, strict=True):
        centres = leg.centres | arm.centres
        points[side] = {part: f"{side}_{part}_centre" for part in centres}
        frames |= {f"{side}_{part}_centre": _frame(tree, *centre) for part, centre in centres.items()}
        frames[f"{side}_sole_centre"] = _frame(tree, leg.driven[-1], sole.axes @ sole.centre, sole.axes)
        feet[side] = _foot(f"{side}_sole_centre", sole)
    chains = {"torso": limbs.waist}
    for side, leg, arm in zip(FEET, legs, arms, strict=True):
        chains |= {f"{side}_leg": leg.driven, f"{side}_arm": arm.driven}
    turned = np.degrees(roll_pitch_yaw(limbs.upright)).round() + 0.0
    document: dict[str, Any] = {
        "format": FORMAT,
        "name": source.xml.get("name"),
        "urdf": _path_from(out.resolve().parent, source.path),
        "base": urdf.root,
        **({UPRIGHT: turned.tolist()} if turned.any() else {}),
        **({"collada_up_axis": True} if up_axes else {}),
        "limits": {},
        "guessed_limits": servos.guessed_limits(tree, list(tree.joints), legs, limbs.upright),
        "servo_lag": servos.LAG_S,
        "imu": {"link": _imu_link(tree, limbs), **_USUAL_IMU},
        "feet": feet,
        "segments": {name: [tree.joints[link].name for link in chain] for name, chain in chains.items()},
        "locked": [*sliding, *locked],
        "stance": {},
        "points": points,
        "frames": frames,
    }
    if relative := find_relative(described_robot(out, document, source)):
        guesses = {
            key: values for key, values in document["guessed_limits"].items() if key in ("lower", "upper")
        }
        document |= relative.entries | {"guessed_limits": guesses}
    begin("fitting boxes to the meshes")
    document["shapes"], missing = _shapes(described_robot(out, document, source))
    begin("finding a stance")
    document["stance"] = _stance(described_robot(out, document, source))
    guessed, shortened = any(sole.guessed for sole in soles), any(sole.shortened for sole in soles)
    return Draft(
        document, described_robot(out, document, source), limbs.doubt, guessed, shortened, missing, relative
    )
