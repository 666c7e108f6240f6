"""How the head and the hands of an animated skeleton are turned, from its joints' rotations.

A rotation is relative to the skeleton's rest pose. Whether that is a T-pose with the palms down, an A-pose or
has hanging arms, its face and its thumbs point forward, unless it has a thumb that shows otherwise.
A rest pose that does not stand gives hands only if it has such a thumb.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, cross, frame_from, norm, transposed, unit
from imitation_ros.body import POINTS, SIDES
from imitation_ros.mocap.human import across, chest_axes, limb_directions, pair
from imitation_ros.mocap.kinematics import ancestors

_STANDING = 0.7  # the least cosine between the rest pose's thighs and trunk, and its hips and shoulders
_THUMB_FORWARD = 0.5  # the least cosine at which a thumb agrees with the usual rest pose
_SHORTEST_HAND = 0.05  # forearms. A shorter bone only joins two joints that share a place.
_QUARTER_TURNS = Rotation.create_group("O").as_matrix()


@dataclass(frozen=True)
class Rig:
    """A skeleton's bones. Each ends at a point, and the first points are those of the capture.

    Attributes:
        names: One for each point.
        parents: The point at which each bone begins, or -1.
        offsets: (points, 3) each bone in the rest pose.
        turn: A bone's rotation, (frames, 3, 3) or (3, 3), against the one before. It is computed on demand,
            since all of a long capture's would not fit in memory.
        twisting: The bones that can only twist, as the lower part of a forearm does.
    """

    names: Sequence[str]
    parents: Sequence[int]
    offsets: Array
    turn: Callable[[int], Array]
    twisting: Collection[int] = ()

    def rest(self, point: int) -> Array:
        """(3,) where a point lies in the rest pose."""
        return self.offsets[ancestors(self.parents, point)].sum(axis=0)

    def children(self, point: int) -> list[int]:
        """The bones that begin at a point."""
        return [child for child, parent in enumerate(self.parents) if parent == point]

    def below(self, point: int) -> list[int]:
        """A point and all that it carries."""
        return [point, *(lower for child in self.children(point) for lower in self.below(child))]

    def rotation(self, bone: int, since: int = -1) -> Array:
        """A bone's rotation from its rest, in the world or against the bone `since`."""
        chain = [link for link in ancestors(self.parents, bone) if link not in ancestors(self.parents, since)]
        return reduce(np.matmul, map(self.turn, reversed(chain)), np.eye(3))

    def is_animated(self, bone: int, since: int) -> bool:
        """Whether a bone ever leaves its rest against the bone `since`."""
        return not np.allclose(self.rotation(bone, since), np.eye(3))


def _squared(axes: Array) -> Array:
    """The rotation by quarter turns that is nearest to `axes` (3, 3)."""
    return _QUARTER_TURNS[(_QUARTER_TURNS * axes).sum(axis=(1, 2)).argmax()]


def _rest_axes(points: Array) -> Array | None:
    """Forward, left and up (3, 3) of a rest pose (14, 3). None if it is a heap of bones along one axis."""
    limbs, widths = limb_directions(points), [unit(across(pair(points, p))) for p in ("hip", "shoulder")]
    stands = min(*(-limbs[[0, 4]] @ limbs[-1]), widths[0] @ widths[1]) > _STANDING
    return _squared(chest_axes(points)) if stands else None


def _head(rig: Rig, roles: Mapping[str, int], rest: Array | None, chest: Array) -> Array | None:
    arms = [ancestors(rig.parents, roles[side + "shoulder"]) for side in SIDES]
    top = next((point for point in arms[0] if point in arms[1]), -1)
    necks = [child for child in rig.children(top) if child not in arms[0] + arms[1]]
    if top < 0 or not necks:
        return None
    head = max(necks, key=lambda neck: norm(rig.offsets[rig.below(neck)]).sum())
    while children := rig.children(head):
        head = children[0]
        if len(children) > 1:  # eyes and a jaw begin at the head's joint
            break
    if not rig.is_animated(head, since=rig.parents[top]) or not rig.is_animated(head, since=top):
        return None
    turned = rig.rotation(head)
    # Without a rest pose to tell, the face is on the side of the bone that mostly faces as the chest does.
    return turned @ (_squared((transposed(turned) @ chest).mean(axis=0)) if rest is None else rest)


def _hand(rig: Rig, elbow: int, wrist: int, rest: Array | None) -> Array | None:
    forearm, beyond = rig.rest(wrist) - rig.rest(elbow), rig.below(wrist)[1:]
    thumbs = [point for point in beyond if "thumb" in rig.names[point].lower()]
    fingers = [point for point in beyond if point not in thumbs]
    if not fingers:
        return None
    tip = max(fingers, key=lambda point: norm(rig.rest(point) - rig.rest(wrist)))
    bones = [bone for bone in reversed(ancestors(rig.parents, tip)) if bone in fingers]
    long = [bone for bone in bones if norm(rig.offsets[bone]) > _SHORTEST_HAND * norm(forearm)]
    hand = next((bone for bone in long if bone not in rig.twisting), tip)
    if not rig.is_animated(hand, since=wrist):
        return None
    left = None if rest is None else cross(rest[:, 0], forearm)
    if thumbs:
        by_thumb = cross(rig.rest(thumbs[-1]) - rig.rest(wrist), forearm)
        if left is None or (by_thumb.any() and unit(by_thumb) @ unit(left) < _THUMB_FORWARD):
            left = by_thumb
    return None if left is None else rig.rotation(hand) @ frame_from(-forearm, left)


def rig_orientations(rig: Rig, roles: Mapping[str, int], chest: Array) -> list[Array | None]:
    """The axes in the file's world of each of `EXTREMITIES`, or None for one that is not animated.

    Args:
        rig: The skeleton.
        roles: The point of each of `POINTS`.
        chest: (frames, 3, 3) the chest's axes.
    """
    known = [roles[point] if roles[point] < len(rig.parents) else -1 for point in POINTS]  # some are guessed
    rest = _rest_axes(np.array([rig.rest(point) for point in known]))
    hands = (_hand(rig, roles[side + "elbow"], roles[side + "wrist"], rest) for side in SIDES)
    return [_head(rig, roles, rest, chest), *hands]
