"""How the head and the hands are turned, from a skeleton's rotations or from points on them.

A video and Motive's bones show neither. Points count only while they keep their distances from each other.
"""

from itertools import combinations

import numpy as np
from scipy.ndimage import median_filter

from imitation_ros.arrays import Array, cross, frame_from, norm, spans, transposed, unit
from imitation_ros.body import EXTREMITIES, POINTS, SIDES
from imitation_ros.mocap.capture import Capture
from imitation_ros.mocap.centres import OUTWARD, elbow_axes
from imitation_ros.mocap.filters import bridged
from imitation_ros.mocap.human import bone, chest_axes, orthonormal, pairs
from imitation_ros.mocap.kinematics import about_axis
from imitation_ros.mocap.naming import Body
from imitation_ros.mocap.rig import rig_orientations

_LEAST_CONFIDENCE = 0.5  # of an estimator's point, below which it counts as hidden
# Points on one body part keep their distances. These are shares of the largest distance: by which one may be
# off in a frame, and in most frames. An estimator that does worse is guessing.
_STRAY, _WOBBLE = 0.3, 0.08
_FURTHEST = np.radians([120, 100, 100])  # that the face can turn from the chest, and a hand from its forearm
_USUAL_PRONATION = np.radians(35)
_THUMB_BEHIND = -0.6  # a cosine with the usual thumb that no forearm keeps for long
_LEAST_SEEN = 0.5  # of the frames
_LONGEST_GAP_S, _GLITCH_S = 0.5, 0.05  # in a longer gap, the robot's joints ease to the stance


class _Points(dict[str, Array]):
    """The points (frames, 3) on one body part, by role."""

    def mean(self, *roles: str) -> Array | None:
        found = [self[role] for role in roles if role in self]
        return np.mean(found, axis=0) if found else None

    def lines(self, *ends: tuple[str, str]) -> Array | None:
        """The sum of the vectors from the first role to the second, over the pairs that are there."""
        found = [self[end] - self[start] for start, end in ends if start in self and end in self]
        return np.sum(found, axis=0) if found else None

    def while_rigid(self, axes: Array) -> Array | None:
        """`axes` (frames, 3, 3), NaN where a point is hidden or astray. None if the points wobble."""
        apart = np.stack([norm(first - second) for first, second in combinations(self.values(), 2)], axis=1)
        if not (seen := np.isfinite(apart).all(axis=1)).any():
            return None
        usual = np.median(apart[seen], axis=0)
        errors = np.abs(apart - usual).max(axis=1)
        if not np.median(errors[seen]) < _WOBBLE * usual.max():
            return None
        return np.where((errors < _STRAY * usual.max())[:, None, None], axes, np.nan)


def _head(points: _Points, chest: Array) -> Array | None:
    for role in ("head_front", "head_back", "ear"):  # one of a pair would pull the face to its side
        if not all(side + role in points for side in SIDES):
            points = _Points({key: value for key, value in points.items() if key[1:] != role})
    front = points.mean("face", "lhead_front", "rhead_front")
    back = points.mean("occiput", "lhead_back", "rhead_back", "lear", "rear")
    left = points.lines(*(("r" + role, "l" + role) for role in ("head_front", "head_back", "ear")))
    if front is None or back is None:
        return None
    if left is None:
        if "vertex" not in points:
            return None
        left = cross(points["vertex"] - back, front - back)
    axes = points.while_rigid(frame_from(cross(front - back, left), left))
    if axes is None or np.isnan(axes).all():
        return None
    # A headband may sit at any slant, and the nose is below the ears. So the usual pitch is taken as level.
    return axes @ about_axis(1, np.arcsin(np.nanmedian((axes[..., 0] * chest[..., 2]).sum(axis=1))))


def _hand(points: _Points, forearm: Array, usual_thumb: Array) -> Array | None:
    thumbward = points.lines(("wrist_medial", "wrist_lateral"), ("little", "index"))
    wrist = points.mean("wrist_lateral", "wrist_medial", "wrist")
    if thumbward is None or wrist is None:
        return None
    if (fingers := points.lines(("wrist_lateral", "index"), ("wrist_medial", "little"))) is None:
        knuckles = points.mean("knuckle", "index", "little")
        fingers = (
            forearm if knuckles is None else knuckles - wrist
        )  # markers at the wrist show only the twist
    # Some laboratories call the thumb's side medial, as it is when the palm faces back.
    if np.nanmedian((unit(thumbward) * usual_thumb).sum(axis=1)) < _THUMB_BEHIND:
        thumbward = -thumbward
    return points.while_rigid(frame_from(-fingers, cross(thumbward, fingers)))


def _from_points(capture: Capture, body: Body, points: Array) -> list[Array | None]:
    seen = {}
    for role, column in body.extremities.items():
        sure = True if capture.confidence is None else capture.confidence[:, [column]] >= _LEAST_CONFIDENCE
        if np.isfinite(track := np.where(sure, capture.positions[:, column], np.nan)).mean() > _LEAST_SEEN:
            seen[role] = track
    on_hand = ("wrist", "knuckle", "index", "little")
    hands = [
        _Points(
            {
                role[1:]: seen.pop(role)
                for role in list(seen)
                if role.startswith(tuple(s + p for p in on_hand))
            }
        )
        for s in SIDES
    ]
    chest, forearms = chest_axes(points), unit(bone(points, "elbow", "wrist"))
    hinges = elbow_axes(chest, *pairs(points, "shoulder", "elbow", "wrist"))
    thumbs = np.cos(_USUAL_PRONATION) * cross(forearms, hinges) - np.sin(_USUAL_PRONATION) * OUTWARD * hinges
    return [_head(_Points(seen), chest), *map(_hand, hands, forearms.swapaxes(0, 1), thumbs.swapaxes(0, 1))]


def _cleaned(axes: Array, known: Array, rate: float) -> Array:
    """`axes` (frames, 3, 3) without glitches or brief gaps. A longer gap is NaN."""
    if known.mean() < _LEAST_SEEN:
        return np.full_like(axes, np.nan)
    size = 2 * round(_GLITCH_S * rate) + 1
    axes = orthonormal(median_filter(bridged(axes, known), (size, 1, 1), mode="nearest"))
    for first, end in spans(~known):
        if end - first > _LONGEST_GAP_S * rate:
            axes[first:end] = np.nan
    return axes


def find_orientations(capture: Capture, body: Body, points: Array, measured: Array) -> Array:
    """`HumanMotion.orientations` over a whole capture.

    Args:
        capture: What was read.
        body: The person in it.
        points: (frames, 14, 3) the joint centres, still in the file's axes.
        measured: (frames,) where those are the file's own.
    """
    chest, forearms = chest_axes(points), unit(bone(points, "elbow", "wrist"))
    if capture.rig and all(point in body.roles for point in POINTS):
        found = rig_orientations(capture.rig, body.roles, chest)
    else:
        found = _from_points(capture, body, points)
    usual = [(0, chest[..., 0]), (2, -forearms[:, 0]), (2, -forearms[:, 1])]
    orientations = np.full((len(points), len(EXTREMITIES), 3, 3), np.nan)
    for part, (axes, (axis, direction)) in enumerate(zip(found, usual, strict=True)):
        if axes is not None:
            possible = (axes[..., axis] * direction).sum(axis=-1) > np.cos(_FURTHEST[part])
            orientations[:, part] = _cleaned(transposed(chest) @ axes, possible & measured, capture.rate)
    return orientations
