"""A brief stretch that no robot can do, replaced by a move from the pose before it to the pose after it.

A bridge needs a foot on the floor throughout, feet that stayed in place if they were not seen, and no large
turn. It may cover neither end of a window. Its ends lie `CLEARANCE_S` beyond the stretch.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array, ease, norm, spans, unit
from imitation_ros.body import PARTS
from imitation_ros.mocap.feasibility import CLEARANCE_S, Obstacle, name_spans, obstacles
from imitation_ros.mocap.human import HumanMotion, bone, feet_of, heading, limb_directions, orthonormal, pair
from imitation_ros.mocap.kinematics import between

# `HumanMotion.bridged` stores a place in this, counted from 1, so the order must stay.
BRIDGEABLE = (Obstacle.HANDS_ON_FLOOR, Obstacle.NOT_UPRIGHT, Obstacle.NO_BODY)
LONGEST_S = 2.0  # of one stretch, without its margins
MOST_SHARE = 0.4  # of a window. With more, too little of the motion would be the teacher's.
_MOST_TURN, _MOST_SWING = np.radians([60, 135])  # of the hips and of a limb, from one end to the other
_MOST_STRETCH = 0.03  # of a leg
# Leg lengths within which a foot has stayed in place, by whether it was seen. In kneeling it rolls over.
_IN_PLACE = {False: 0.15, True: 0.35}


def _blended(values: Array) -> Array:
    """`values` (frames, ...) eased from the first frame's to the last frame's."""
    shares = ease(np.linspace(0, 1, len(values))).reshape(-1, *[1] * (values.ndim - 1))
    return values[:1] + shares * (values[-1:] - values[:1])


def _bridge(part: HumanMotion, seen: bool, leg: float) -> HumanMotion | None:
    """The move from the first pose of `part` to its last, or None if there is no sensible one.

    A foot that was `seen` to go elsewhere keeps its own steps. One that was not must be where it was.
    """
    ends, points = part.points[[0, -1]], _blended(part.points)
    steps = norm(np.diff(feet_of(ends), axis=0))[0].max(axis=1) > _IN_PLACE[seen] * leg
    contacts = (part.contacts & seen) | (part.contacts[0] & part.contacts[-1] & ~steps)
    for joint in PARTS[2:4]:
        pair(points, joint)[:, steps] = pair(part.points, joint)[:, steps]
    turn, swing = np.cos(np.diff(heading(ends))[0]), limb_directions(ends).prod(axis=0).sum(axis=-1).min()
    thigh, shank = (norm(bone(ends, *joints)).mean(axis=0)[:, None] for joints in (PARTS[:2], PARTS[1:3]))
    stretch = (norm(bone(points, "hip", "ankle"))[..., None] - thigh - shank).max()
    if turn < np.cos(_MOST_TURN) or swing < np.cos(_MOST_SWING) or not contacts.any(axis=1).all():
        return None
    if (steps.any() and not seen) or stretch > _MOST_STRETCH * leg:
        return None
    hip, knee, ankle = (pair(points, joint) for joint in PARTS[:3])
    knee[:] = between(hip, ankle, knee + (ankle - _blended(ankle)) / 2, thigh, shank)
    for start, end in (PARTS[4:6], PARTS[5:]):  # blending points alone would shorten the bones
        bones = bone(part.points, start, end)
        pair(points, end)[:] = pair(points, start) + unit(_blended(bones)) * _blended(norm(bones))[..., None]
    orientations, certainty = orthonormal(_blended(part.orientations)), _blended(part.certainty)
    return replace(part, points=points, contacts=contacts, certainty=certainty, orientations=orientations)


def _with_bridge(
    motion: HumanMotion, first: int, end: int, cause: Obstacle, seen: bool
) -> HumanMotion | None:
    """`motion` with the frames from `first` up to `end` bridged, if that leaves no obstacle in them."""
    if (bridge := _bridge(motion.part(first, end), seen, motion.leg_length)) is None:
        return None
    bridge = replace(bridge, bridged=np.full(end - first, BRIDGEABLE.index(cause) + 1))
    arrays = {}
    for name in ("points", "contacts", "certainty", "orientations", "bridged"):
        arrays[name] = getattr(motion, name).copy()
        arrays[name][first:end] = getattr(bridge, name)
    motion = replace(motion, **arrays)
    return None if any(frames[first:end].any() for frames in obstacles(motion).values()) else motion


def with_bridges(motion: HumanMotion) -> HumanMotion:
    """`motion` with each brief obstacle bridged where that gives a sensible motion. The others stay."""
    found, margin, count = obstacles(motion), round(CLEARANCE_S * motion.rate), len(motion.points)
    blocked = np.any(list(found.values()), axis=0)
    for first, end in spans(~blocked):  # obstacles with no room between them are one
        blocked[first:end] = first > 0 and end < count and end - first < 2 * margin
    for first, end in spans(blocked):
        causes = [cause for cause, frames in found.items() if frames[first:end].any()]
        if not set(causes) <= set(BRIDGEABLE) or end - first > LONGEST_S * motion.rate:
            continue
        for room in (margin, 2 * margin):
            start, stop = first - room, end + room
            if (
                start < 0
                or stop > count
                or np.count_nonzero(motion.bridged) + stop - start > MOST_SHARE * count
            ):
                break
            if bridged := _with_bridge(motion, start, stop, causes[0], Obstacle.NO_BODY not in causes):
                motion = bridged
                break
    return motion


def bridges_left_out(motion: HumanMotion) -> Iterator[str]:
    """In words, what the bridges of `motion` stand for, with the clip's seconds."""
    for code, cause in enumerate(BRIDGEABLE, start=1):
        if (frames := motion.bridged == code).any():
            when = name_spans(frames, motion.rate, motion.start, most=len(frames))
            yield f"the stretch with {cause} at {when} of the clip, which is bridged and not imitated"
