"""Each foot's sole: the largest rectangle within what touches the floor, and any pressure pads."""

import re
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.spatial import ConvexHull, QhullError

from imitation_ros.arrays import Array
from imitation_ros.describe.limbs import Tree
from imitation_ros.robot.feet import at_four_corners
from imitation_ros.robot.solids import Solid

_TREAD = 0.005  # leg lengths above the lowest point, within which a surface is taken to touch the floor
_SMALLEST = 0.05  # leg lengths, of a sole's length and width
_USUAL = np.array([0.35, 0.18])  # leg lengths, the least that a guessed sole is given, and half the most
_ROUNDED = 0.85  # of a foot's length and width, that is taken to be flat
_SENSOR = re.compile(r"fsr|pressure|force|load_?cell", re.IGNORECASE)


class Sole(NamedTuple):
    """In the tree's frame, turned upright."""

    centre: Array  # (3,) of the tread
    size: Array  # (2,)
    pads: dict[str, Array]  # (2,) each, from the centre
    guessed: bool  # for want of the foot's geometry


def largest_rectangle(points: Array) -> tuple[Array, Array]:
    """The middle and the size of the largest upright rectangle in the convex hull of `points` (n, 2)."""
    middle, scale = points.mean(axis=0), np.ptp(points, axis=0)
    hull = ConvexHull((points - middle) / scale)
    normals, offsets = hull.equations[:, :2], hull.equations[:, 2]
    rows = np.c_[normals, np.abs(normals) / 2]
    best = minimize(
        lambda box: -np.log(box[2:]).sum(),
        np.r_[hull.points[hull.vertices].mean(axis=0), 0.1, 0.1],
        method="SLSQP",
        bounds=[(-1, 1)] * 2 + [(1e-3, 1)] * 2,
        constraints={"type": "ineq", "fun": lambda box: -(rows @ box + offsets), "jac": lambda _: -rows},
        tol=1e-10,
    ).x
    return middle + best[:2] * scale, best[2:] * scale


def _ball_tips(tree: Tree, foot: str, upright: Array) -> Array | None:
    """A foot that is nothing but balls stands on their lowest points, and not on their sides."""
    own: list[Solid] = [s for s in tree.urdf.collisions if tree.model.mounts[s.link][0] == foot]
    if not own or any(solid.kind != "sphere" for solid in own):
        return None
    return np.array([(tree.frames[s.link] @ s.origin)[:3, 3] @ upright - [0, 0, s.size[2] / 2] for s in own])


def _tread(points: Array, leg: float) -> tuple[Array, Array] | None:
    """The centre and the size of the flat underside of `points` (n, 3), if there is one."""
    lowest = points[:, 2].min(initial=np.inf)
    touching = points[points[:, 2] < lowest + _TREAD * leg, :2]
    if len(touching) < 3 or np.ptp(touching, axis=0).min() < _SMALLEST * leg:
        return None
    try:
        middle, size = largest_rectangle(touching)
    except QhullError:
        return None
    return np.r_[middle, lowest], size


def find_sole(tree: Tree, foot: str, upright: Array, leg: float) -> Sole:
    """The sole of the body `foot`, which is taken to be level while every joint is at 0."""
    fixed = {
        link: tree.frames[link][:3, 3] @ upright
        for link, (owner, _) in tree.model.mounts.items()
        if owner == foot
    }
    tips = _ball_tips(tree, foot, upright)
    tread = _tread(tree.outline(foot) @ upright if tips is None else tips, leg)
    if tread:
        centre, size = tread
    else:
        # Makers often put a frame on the sole. Without one, the foot is as deep as its inertia says.
        rough, lowest = tree.rough_outline(foot) @ upright, min(place[2] for place in fixed.values())
        depth = lowest if lowest < fixed[foot][2] - _SMALLEST * leg else min(rough[:, 2].min(), lowest)
        centre = np.r_[(rough.min(axis=0) + rough.max(axis=0))[:2] / 2, depth]
        size = np.clip(_ROUNDED * np.ptp(rough[:, :2], axis=0), _USUAL * leg, 2 * _USUAL * leg)
    pads = {link: place[:2] - centre[:2] for link, place in fixed.items() if _SENSOR.search(link)}
    return Sole(centre, size, pads if pads and at_four_corners(np.array([*pads.values()])) else {}, not tread)
