"""The person in a capture over the whole file, in metres with z up, ready to be fitted a window at a time."""

from dataclasses import dataclass, field

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.mocap.capture import Capture
from imitation_ros.mocap.centres import joint_centres
from imitation_ros.mocap.filters import smooth, without_spikes
from imitation_ros.mocap.floor import find_unit, find_up
from imitation_ros.mocap.human import POINTS, leg_length
from imitation_ros.mocap.naming import Body
from imitation_ros.mocap.sides import require_handedness

SMOOTH_SIGMA_S = 0.01
POSE_JUMP_M, POSE_JUMP_RATIO = (
    0.1,
    5.0,
)  # a step this long, and this much longer than later ones, is no motion
SETTLED_M, SETTLED_RATIO = 0.015, 2.5  # the same, for the frames that blend out of an added pose
MAX_ADDED_FRAMES = 8
ADDED_CERTAINTY = 0.5


@dataclass
class Subject:
    """A person given by an animated skeleton. See `MarkedSubject` for one given by markers.

    Attributes:
        rate: Frames a second.
        unit: The name of the file's unit of length.
        up: The file's vertical axis, such as "+y".
        points: (frames, 14, 3) joint centres, good enough to find the floor with.
        present: (frames,) whether a frame has a body in it.
        certainty: (frames, 14) as in `HumanMotion`.
        markers: (frames, markers, 3) as measured, NaN where hidden.
        labels: The file's name for each marker.
        repairs: What was mended, and (frames,) where.
    """

    rate: float
    unit: str
    up: str
    points: Array
    present: Array
    certainty: Array
    markers: Array
    labels: list[str] = field(default_factory=list)
    repairs: dict[str, Array] = field(default_factory=dict)

    def fit(self, frames: slice) -> tuple[Array, Array]:
        """Joint centres (frames, 14, 3), and each marker's miss (frames, markers) in metres, NaN if hidden."""
        return self.points[frames], self.markers[frames, :, 0]


def from_skeleton(capture: Capture, body: Body) -> Subject:
    """The joints of a BVH or AMC file, without an added rest pose or glitches."""
    points = joint_centres({role: capture.positions[:, column] for role, column in body.roles.items()})
    unit, metres = find_unit(leg_length(points), is_skeleton=True)
    points = points * metres
    added = _added_frames(points)
    points[:added] = points[added]
    require_handedness(points)
    up, to_z_up = find_up(points, capture.usual_up)
    points = smooth(without_spikes(points @ to_z_up.T, capture.rate), SMOOTH_SIGMA_S * capture.rate)
    frames = len(points)
    subject = Subject(
        capture.rate, unit, up, points, np.ones(frames, bool), np.ones((frames, len(POINTS))), points[:, :0]
    )
    if added:
        subject.certainty[:added] = ADDED_CERTAINTY
        subject.repairs["an added rest pose, replaced by the first real pose"] = np.arange(frames) < added
    return subject


def _added_frames(points: Array) -> int:
    """How many frames at the start show a rest pose that a converter added, or the way out of it."""
    steps = np.linalg.norm(np.diff(points[: 3 * MAX_ADDED_FRAMES], axis=0), axis=-1).max(axis=1)
    if len(steps) <= MAX_ADDED_FRAMES:
        return 0
    usual = np.median(steps[MAX_ADDED_FRAMES:])
    if steps[0] < max(POSE_JUMP_M, POSE_JUMP_RATIO * usual):
        return 0
    return 1 + int(np.flatnonzero(steps[:MAX_ADDED_FRAMES] >= max(SETTLED_M, SETTLED_RATIO * usual))[-1])
