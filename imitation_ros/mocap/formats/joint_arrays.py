"""Joint positions with no names: which is which follows from how many there are."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.body import POINTS
from imitation_ros.errors import InputError
from imitation_ros.mocap.rotations import about_axis, rotate

HUMANML_FEATURES = 263
# The columns of the left hip, knee, ankle, toe, shoulder, elbow and wrist, and then of the right. -1 is none.
SMPL = (1, 4, 7, 10, 16, 18, 20, 2, 5, 8, 11, 17, 19, 21)
_COCO = (11, 13, 15, -1, 5, 7, 9, 12, 14, 16, -1, 6, 8, 10)
_HUMAN36M = (4, 5, 6, -1, 11, 12, 13, 1, 2, 3, -1, 14, 15, 16)
_LAYOUTS = {
    **dict.fromkeys((22, 24, 45, 52, 55, 73, 127, 144), ("SMPL", SMPL)),
    30: ("SOMA", (22, 23, 24, 25, 11, 12, 13, 26, 27, 28, 29, 17, 18, 19)),
    77: ("SOMA", (67, 68, 69, 70, 12, 13, 14, 72, 73, 74, 75, 40, 41, 42)),
    33: ("MediaPipe", (23, 25, 27, 31, 11, 13, 15, 24, 26, 28, 32, 12, 14, 16)),
    17: ("COCO", _COCO),
}
_HEAD = 0.3  # of the body's size, within which COCO's first five points lie


def named_columns(columns: tuple[int, ...], count: int) -> tuple[str, ...]:
    """A name for each of `count` joints: our own for those among `columns`, and none for the rest."""
    return tuple(POINTS[columns.index(column)] if column in columns else "" for column in range(count))


def layout_of(positions: Array) -> tuple[str, tuple[str, ...]]:
    """The convention of joint `positions` (frames, joints, 3), and their names. Raises InputError."""
    count = positions.shape[1]
    if count not in _LAYOUTS:
        raise InputError(
            f"no known convention has {count} joints (they have {', '.join(map(str, sorted(_LAYOUTS)))}); "
            "save their names as `joint_names` beside them in an .npz"
        )
    title, columns = _LAYOUTS[count]
    if columns is _COCO and (whole := positions[np.isfinite(positions).all(axis=(1, 2))]).size:
        head, body = (np.median(np.ptp(points, axis=1).max(axis=1)) for points in (whole[:, :5], whole))
        title, columns = (title, columns) if head < _HEAD * body else ("Human3.6M", _HUMAN36M)
    return title, named_columns(columns, count)


def humanml_joints(features: Array) -> Array:
    """(frames, 22, 3) from HumanML3D's features (frames, 263).

    They begin with half the root's turn and move in each frame, its height, and the joints about it.
    """
    turns = about_axis(1, -2 * np.r_[0, np.cumsum(features[:-1, 0])])
    moves = np.r_[np.zeros((1, 3)), features[:-1, [1, 3, 2]] * [1, 0, 1]]
    local = np.c_[features[:, [3, 3, 3]] * [0, 1, 0], features[:, 4:67]].reshape(len(features), -1, 3)
    return rotate(turns[:, None], local) + np.cumsum(rotate(turns, moves), axis=0)[:, None]
