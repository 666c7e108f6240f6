"""Joint positions or keypoints, from any container. Nameless ones are recognised by count and geometry.

The known orders are those of SMPL, Kimodo, MediaPipe, COCO, Halpe, Human3.6M and OpenPose. If none fits,
`joint_order` searches the points. The axes must be right-handed.

One camera misjudges depth. On four short clips, MediaPipe's world landmarks had limb directions 10 to 22
degrees from the truth after cleaning. Landmarks that are centred on the hips hold no jump.
"""

from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.body import POINTS
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import Capture, hide_lost, require_within_limits, visible
from imitation_ros.mocap.joint_order import MAX_SEARCHED, PLAUSIBLE, Distances
from imitation_ros.mocap.projection import has_depth_from_hips, require_depth


class Order(NamedTuple):
    """A convention for the order of nameless points."""

    title: str
    columns: tuple[int, ...]  # of each of `POINTS`, or -1
    counts: tuple[int, ...] = ()  # the numbers of points that it comes in; hands and a face may follow
    is_skeleton: bool = False

    def names(self, count: int) -> tuple[str, ...]:
        """A name for each of `count` points: our own for those among `columns`, and none for the rest."""
        known = dict(zip(self.columns, POINTS, strict=True))
        known |= zip(_FACES.get((self.title, count), ()), ("face", "lear", "rear"), strict=False)
        known |= zip(
            _HANDS.get((self.title, count), ()), ("lindex", "llittle", "rindex", "rlittle"), strict=False
        )
        return tuple(known.get(at, "") for at in range(count))


SMPL = Order(
    "SMPL", (1, 4, 7, 10, 16, 18, 20, 2, 5, 8, 11, 17, 19, 21), (22, 24, 45, 52, 55, 73, 127, 144), True
)
_MEDIAPIPE = Order("MediaPipe", (23, 25, 27, 31, 11, 13, 15, 24, 26, 28, 32, 12, 14, 16), (33, 75, 543, 553))
_KNOWN = (
    SMPL,
    _MEDIAPIPE,
    Order("SOMA", (22, 23, 24, 25, 11, 12, 13, 26, 27, 28, 29, 17, 18, 19), (30,), True),
    Order("SOMA", (67, 68, 69, 70, 12, 13, 14, 72, 73, 74, 75, 40, 41, 42), (77,), True),
    Order("MediaPipe upper body", (23, -1, -1, -1, 11, 13, 15, 24, -1, -1, -1, 12, 14, 16), (25,)),
    Order("COCO", (11, 13, 15, -1, 5, 7, 9, 12, 14, 16, -1, 6, 8, 10), (17,)),
    Order("COCO WholeBody", (11, 13, 15, 17, 5, 7, 9, 12, 14, 16, 20, 6, 8, 10), (23, 133)),
    Order("Halpe", (11, 13, 15, 20, 5, 7, 9, 12, 14, 16, 21, 6, 8, 10), (26, 136)),
    Order("Human3.6M", (4, 5, 6, -1, 11, 12, 13, 1, 2, 3, -1, 14, 15, 16), (17,)),
    Order("OpenPose", (12, 13, 14, 19, 5, 6, 7, 9, 10, 11, 22, 2, 3, 4), (25, 49, 67, 118, 135, 137)),
)
# By the order and the number of points: the nose and the ears; and each hand's first and last knuckle.
_FACES = {
    **{("MediaPipe", count): (0, 7, 8) for count in _MEDIAPIPE.counts},
    **{("OpenPose", count): (0, 18, 17) for count in (25, 67)},
    **dict.fromkeys([("COCO", 17), ("COCO WholeBody", 23), ("COCO WholeBody", 133)], (0, 3, 4)),
    **dict.fromkeys([("Halpe", 26), ("Halpe", 136)], (0, 3, 4)),
}
_HANDS = {
    ("SMPL", 52): (22, 28, 37, 43),
    **{("SMPL", count): (25, 31, 40, 46) for count in (55, 127, 144)},
    ("COCO WholeBody", 133): (96, 108, 117, 129),
}
_HOPELESS = 3 * PLAUSIBLE
_CLEARLY_BETTER = 30.0  # in cost, by which a search must beat a known order


def _order_of(positions: Array) -> Order:
    """The order of `positions` (frames, joints, 3). Raises InputError if none fits and none is found."""
    count = positions.shape[1]
    known = [order for order in _KNOWN if count in order.counts]
    # The distances between image landmarks mean nothing until they are rescaled.
    if _MEDIAPIPE in known and has_depth_from_hips(positions[:, list(_MEDIAPIPE.columns)]):
        return _MEDIAPIPE
    if count <= MAX_SEARCHED:
        distances = Distances(positions)
        known.sort(key=lambda order: float(distances.cost(np.array(order.columns))))
        best = np.array(known[0].columns if known else ())
        if known and distances.proportions(best) < PLAUSIBLE / 2:
            return known[0]
        cost, found = distances.cost(best) if known else np.inf, distances.search()
        if found is not None and distances.cost(found) < cost - _CLEARLY_BETTER:
            return Order("reordered", tuple(found.tolist()), is_skeleton=True)
        # Implausible keypoints are let through, since later checks can name a better cause.
        if known and known[0].is_skeleton and distances.proportions(best) > _HOPELESS:
            known = []
    if not known:
        raise InputError(
            f"no human skeleton was found among its {count} nameless points; "
            "save their names as `joint_names` beside them in an .npz"
        )
    return known[0]


def joints_capture(values: Array, names: tuple[str, ...] = (), confidence: Array | None = None) -> Capture:
    """A capture with no rate yet.

    Args:
        values: (frames, joints, 3), or with a confidence as a fourth number.
        names: One for each joint, if the file has them.
        confidence: (frames, joints). It is ignored unless it runs from 0 to 1.
    """
    if values.ndim != 3 or values.shape[2] not in (2, 3, 4, 5):
        raise InputError(f"its array has the shape {values.shape}, and joints have (frames, joints, 3)")
    require_within_limits(*values.shape[:2])
    if names and len(names) != values.shape[1]:
        raise InputError(f"it has {len(names)} names for {values.shape[1]} joints")
    confidence = values[..., 3] if confidence is None and values.shape[2] > 3 else confidence
    if confidence is not None:
        confidence = np.nan_to_num(confidence)
        usable = confidence.shape == values.shape[:2] and 0 <= confidence.min() <= confidence.max() <= 1
        confidence = confidence if usable and confidence.any() else None
    values = np.pad(values[..., :3], [(0, 0), (0, 0), (0, int(values.shape[2] == 2))])
    positions = hide_lost(values if confidence is None else values * (confidence > 0)[..., None])
    if not visible(positions).any():
        raise InputError("it holds no trajectories: every point is hidden")
    require_depth(positions, rescaled=False)
    order = Order("named", ()) if names else _order_of(positions)
    # A skeleton's root may be at 0,0,0, which elsewhere marks a lost point.
    whole = np.isfinite(values).all() and (visible(positions).sum(axis=1) >= values.shape[1] - 1).all()
    is_skeleton = order.is_skeleton and confidence is None and bool(whole)
    title, names = f"{order.title} joints", names or order.names(values.shape[1])
    positions = values if is_skeleton else positions
    return Capture(title, 0.0, names, positions, is_skeleton, calibrated=False, confidence=confidence)
