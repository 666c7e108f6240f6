"""The one stage that cleans any human motion, whatever it was read from.

It sets the body upright, stands it on a level floor at z = 0 that does not drift, and pins its planted feet
to that floor. Each step is judged over the whole clip.

C3D, TRC, BVH, AMC, AMASS and markers on the skin count as calibrated: their vertical and their floor stand
unless they are clearly wrong. Videos, other NumPy files and plain tables of keypoints are estimates.
"""

from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array, resample, spans
from imitation_ros.mocap.anchoring import anchoring
from imitation_ros.mocap.capture import Capture
from imitation_ros.mocap.contacts import LOADED_SHARE, find_contacts
from imitation_ros.mocap.filters import smooth
from imitation_ros.mocap.floor import Floor, find_floor, find_up
from imitation_ros.mocap.gravity import find_vertical
from imitation_ros.mocap.human import feet_of
from imitation_ros.mocap.mass import weight_shares
from imitation_ros.mocap.subject import Subject

_NOTABLE_SHIFT, _NOTABLE_TILT = 0.015, np.radians(3)  # smaller corrections are not listed as repairs
# A planted foot is pinned if it is this many metres high for this long: in an estimate, and in a calibrated
# capture, where a skeleton's fit alone can leave it 3 cm high.
_HOVER_M, _HOVER_S = {False: 0.03, True: 0.04}, 0.2
_ON_FLOOR_M = 0.003  # and stays pinned until it is this low
_PIN_SIGMA_S = 0.03
_UPPER_BODY_ONLY = "only the upper body was captured, so the legs stand still and the arms and trunk follow"


def clean(subject: Subject, frames: slice, capture: Capture) -> Floor:
    """Clean `subject` in place, list what was done in its repairs, and return the floor that was found.

    Args:
        subject: The person, in metres and the file's axes.
        frames: Those with a body in them.
        capture: What the person was read from, which says how far its vertical can be trusted.
    """
    rate = subject.rate
    subject.up, to_z_up = find_up(subject.points[subject.present], capture.usual_up)
    subject.move(to_z_up, np.zeros((1, 1, 3)))
    pinned, upright = np.abs(to_z_up) @ subject.pinned > 0.5, np.eye(3)

    def over_all_frames(values: Array) -> Array:
        return resample(np.arange(len(subject.points)), np.arange(frames.start, frames.stop), values)

    def stand(upright: Array) -> tuple[Floor, Array]:
        points = subject.points[frames] @ upright.T
        anchors = anchoring(points, rate, pinned)
        floor = find_floor(points + anchors, rate, capture.calibrated, upright)
        shifts = anchors @ upright @ floor.rotation_to_level.T - floor.heights[:, None, None] * [0, 0, 1]
        subject.move(floor.rotation_to_level, over_all_frames(shifts))
        return floor, anchors

    if capture.lacks_legs:  # legs that were added show nothing of the vertical
        subject.repairs[_UPPER_BODY_ONLY] = subject.present
    else:
        rigid_feet = capture.calibrated or capture.is_skeleton
        upright = find_vertical(subject.points[frames], rate, capture.calibrated, rigid_feet, pinned)
    floor, anchors = stand(upright)
    hovering = _hovering(subject.points[frames], rate, floor.planted, _HOVER_M[capture.calibrated])
    lowering = over_all_frames(hovering)
    if lowering.any():
        subject.lower_feet(lowering)
        floor = replace(floor, planted=stand(np.eye(3))[0].planted)  # on both feet this time
    subject.repairs |= _repairs(floor, anchors, lowering, subject.present)
    return floor


def _repairs(floor: Floor, anchors: Array, lowering: Array, present: Array) -> dict[str, Array]:
    """The corrections that are large enough to mention, and the frames of each."""
    repairs = {}
    if np.abs(anchors).max() > _NOTABLE_SHIFT:
        repairs["the root had no translation, so the body was stood on its lower foot"] = present
    if floor.slope > _NOTABLE_TILT:
        repairs[f"the world was tilted by {np.degrees(floor.slope):.0f} deg, and was levelled"] = present
    if floor.drift:
        repairs[f"the height drifted by {100 * floor.drift:.0f} cm, and was held to the floor"] = present
    for side, heights in zip(("left", "right"), lowering.T, strict=True):
        if heights.max() > _NOTABLE_SHIFT:
            what = f"the planted {side} foot hovered by up to {100 * heights.max():.0f} cm, and was put down"
            repairs[what] = heights > _ON_FLOOR_M
    return repairs


def _hovering(points: Array, rate: float, planted: Array, least: float) -> Array:
    """(frames, 2): the metres by which to lower each foot, where it bears weight above the floor."""
    clearance = (feet_of(points)[..., 2] - planted).min(axis=2)
    # A height that both feet share is a step in the ground, or tiptoe, and is left alone.
    clearance -= clearance.min(axis=1, keepdims=True)
    clearance *= find_contacts(points, rate, planted).all(axis=1, keepdims=True)
    lowering = np.zeros_like(clearance)
    for heights, shares, lowered in zip(clearance.T, weight_shares(points).T, lowering.T, strict=True):
        for first, last in spans(heights > _ON_FLOOR_M):
            high = shares[first:last][heights[first:last] > least]
            if len(high) >= _HOVER_S * rate and high.mean() > LOADED_SHARE:
                lowered[first:last] = heights[first:last]
    return smooth(lowering, _PIN_SIGMA_S * rate)
