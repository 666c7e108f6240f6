"""The person in a capture over the whole file, in metres, ready to be cleaned and then fitted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array, cross, ease, frame_from, matvec, norm, transposed, unit
from imitation_ros.body import PARTS, POINTS
from imitation_ros.errors import InputError
from imitation_ros.mocap.anchoring import is_pinned
from imitation_ros.mocap.capture import Capture, thinned
from imitation_ros.mocap.centres import joint_centres
from imitation_ros.mocap.filters import smooth, without_spikes
from imitation_ros.mocap.floor import find_unit
from imitation_ros.mocap.human import LINKS, across, bone, leg_length, link_lengths, pair, pairs
from imitation_ros.mocap.kinematics import from_rotvec
from imitation_ros.mocap.naming import Body
from imitation_ros.mocap.sides import left_by_feet, require_handedness

SMOOTH_SIGMA_S = 0.01
# A first step this long, and this many times as long as later ones, is the jump out of an added rest pose.
POSE_JUMP_M, POSE_JUMP_RATIO = 0.1, 5.0
SETTLED_M, SETTLED_RATIO = 0.015, 2.5  # the same, for the frames that blend out of an added pose
MAX_ADDED_FRAMES = 8
ADDED_CERTAINTY = 0.5
_ADDED_POSE = "an added rest pose, replaced by the first real pose"
LINK_RANGES = [(0.14, 1.2)] * (len(LINKS) - 2) + [(0.02, np.inf), (-np.inf, np.inf)]  # in leg lengths
TWIST_RANGE = np.radians([60, 135])  # a person can hold less, and more means swapped labels
TWIST_AGREEMENT = 0.75  # the least mean resultant length of the twist over the clip
ROOT_REACH = 0.25  # m: a joint this near to the middle of the hips may be the root
PUT_DOWN_M = 0.01  # of lowering a foot, beyond which it is known to be down
EASED_IN_M = 0.02  # of lowering a foot, after which its leg has its usual bone lengths


@dataclass
class Subject:
    """A person given by an animated skeleton. See `MarkedSubject` for one given by markers.

    Attributes:
        rate: Frames a second.
        unit: The name of the file's unit of length.
        points: (frames, 14, 3) joint centres, before any marker fit.
        present: (frames,) whether a frame has a body in it.
        certainty: (frames, 14) as in `HumanMotion`.
        markers: (frames, markers, 3) as measured, NaN where hidden.
        pinned: (3,) the axes of the file along which the root has no translation.
        repairs: A sentence for each correction, and (frames,) where it applies.
        unsmoothed: A skeleton's `points` as a live stream would give them.
        labels: The file's name for each marker.
        put_down: (frames, 2) where cleaning has lowered a planted foot, if it has.
        up: The file's vertical axis, such as "+y", once cleaning has turned it to z.
    """

    rate: float
    unit: str
    points: Array
    present: Array
    certainty: Array
    markers: Array
    pinned: Array
    repairs: dict[str, Array]
    unsmoothed: Array | None = None
    labels: Sequence[str] = ()
    put_down: Array | None = None
    up: str = ""

    @property
    def added(self) -> Array:
        """(frames,) where the file has a rest pose that a converter added."""
        return self.repairs.get(_ADDED_POSE, np.zeros_like(self.present))

    def move(self, rotation: Array, shifts: Array) -> None:
        """Turn the whole person by `rotation` (3, 3), and then add `shifts` (frames, 1, 3)."""
        self.points, self.markers = (values @ rotation.T + shifts for values in (self.points, self.markers))
        if self.unsmoothed is not None:
            self.unsmoothed = self.unsmoothed @ rotation.T + shifts

    def lower_feet(self, lowering: Array) -> None:
        """Lower each foot by `lowering` (frames, 2) metres. The knee moves to keep the bones' lengths."""
        hip, knee, ankle, toe = pairs(self.points, *PARTS[:4])
        self.put_down = lowering > PUT_DOWN_M
        untouched = lowering <= lowering.min(axis=0)
        thigh, shank = (
            np.nanmedian(np.where(untouched, norm(limb), np.nan), axis=0)[:, None]
            for limb in (knee - hip, ankle - knee)
        )
        for joint, share in ((knee, 0.5), (ankle, 1), (toe, 1)):
            joint[..., 2] -= share * lowering
        axis, reach = unit(ankle - hip), norm(ankle - hip)[..., None]
        along = (thigh**2 - shank**2 + reach**2) / (2 * reach)
        outward = unit(cross(cross(axis, knee - hip), axis)) * np.sqrt(np.maximum(thigh**2 - along**2, 0))
        knee += ease(lowering / EASED_IN_M)[..., None] * (hip + along * axis + outward - knee)

    def fit(self, frames: slice) -> tuple[Array, Array]:
        """Joint centres (frames, 14, 3), and the markers' residuals (frames, n) in metres, NaN if hidden."""
        return self.points[frames], self.markers[frames, :, 0]


def require_proportions(points: Array) -> None:
    """Raise InputError unless joint centres (frames, 14, 3) are spaced something like a human's."""
    shares = np.median(link_lengths(points), axis=0) / max(leg_length(points), 1e-9)
    for (start, end), share, (least, most) in zip(LINKS, shares, LINK_RANGES, strict=True):
        if not least < share < most:
            length = f"from {start} to {end} is {share:.2f} leg lengths"
            raise InputError(f"no human body: {length}; are its points named correctly?")


def from_skeleton(capture: Capture, body: Body) -> Subject:
    """The joints of a skeleton, without an added rest pose or glitches."""
    points, repairs = joint_centres(body.landmarks(capture.positions)), {}
    unit_name, metres = find_unit(leg_length(points), is_skeleton=True, claimed=capture.unit)
    points = points * metres
    present, certainty = np.ones(len(points), bool), np.ones(points.shape[:2])
    if capture.confidence is not None:
        certainty = capture.confidence[:, [body.roles[joint] for joint in POINTS]]
    if added := 0 if capture.footage else _added_frames(points):
        points[:added], certainty[:added] = points[added], ADDED_CERTAINTY
        repairs[_ADDED_POSE] = np.arange(len(points)) < added
    require_proportions(points)
    if (twist := _pelvis_twist(points)).any():
        _turn_pelvis(points, twist)
        repairs["the pelvis faced far away from feet and chest, and was turned back"] = present
    require_handedness(points)
    smoothed = smooth(without_spikes(points, capture.rate), SMOOTH_SIGMA_S * capture.rate)
    root = _root(metres * capture.positions[added:], smoothed[added:])
    pinned, markers = np.full(3, is_pinned(root, smoothed[added:], capture.rate)), points[:, :0]
    return Subject(capture.rate, unit_name, smoothed, present, certainty, markers, pinned, repairs, points)


def _root(joints: Array, points: Array) -> Array:
    """(frames, 3) the middle of the hips or one of the `joints` near it, whichever moves least."""
    hips = pair(points, "hip").mean(axis=1)
    near = norm(thinned(joints) - thinned(hips)[:, None]).max(axis=0) < ROOT_REACH
    return min([hips, *joints[:, near].swapaxes(0, 1)], key=lambda track: thinned(track).var(axis=0).sum())


def _pelvis_twist(points: Array) -> Array:
    """(frames,) radians from the pelvis's heading to that of feet and chest, if that is implausible.

    An inertial suit records such a twist when its pelvis sensor has lost its heading. Otherwise, zeros.
    """
    pelvis = frame_from(bone(points, "ankle", "hip").sum(axis=1), across(pair(points, "hip")))
    lefts = (left_by_feet(points), across(pair(points, "shoulder")))
    turns = np.mean([unit(matvec(transposed(pelvis), left))[:, :2] @ [-1j, 1] for left in lefts], axis=0)
    lasting = turns.mean()
    impossible = abs(lasting) > TWIST_AGREEMENT and TWIST_RANGE[0] < abs(np.angle(lasting)) < TWIST_RANGE[1]
    return np.angle(turns) * impossible


def _turn_pelvis(points: Array, twist: Array) -> None:
    """Turn the hips about the legs' axis, in place. Each leg follows, keeping its direction."""
    hip, axis = pair(points, "hip"), unit(bone(points, "ankle", "hip").sum(axis=1))
    arm = hip - hip.mean(axis=1, keepdims=True)
    shift = matvec(from_rotvec(twist[:, None] * axis)[:, None], arm) - arm
    for joint in pairs(points, *PARTS[:4]):
        joint += shift


def _added_frames(points: Array) -> int:
    """How many frames at the start show a rest pose that a converter added, or the way out of it."""
    steps = norm(np.diff(points[: 3 * MAX_ADDED_FRAMES], axis=0)).max(axis=1)
    if len(steps) <= MAX_ADDED_FRAMES:
        return 0
    usual = np.median(steps[MAX_ADDED_FRAMES:])
    if steps[0] < max(POSE_JUMP_M, POSE_JUMP_RATIO * usual):
        return 0
    return 1 + int(np.flatnonzero(steps[:MAX_ADDED_FRAMES] >= max(SETTLED_M, SETTLED_RATIO * usual))[-1])
