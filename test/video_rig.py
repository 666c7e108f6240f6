"""What the tests and the benchmark of video share."""

import numpy as np
from PIL import ImageDraw

from imitation_ros.arrays import resample, unit
from imitation_ros.mocap.human import limb_directions
from imitation_ros.mocap.video.encoding import encode


def write_video(path, pictures):
    """`pictures` are (seconds, picture)."""
    with path.open("wb") as file:
        encode(file, path.suffix, pictures)
    return path


def covered(picture, places, radius):
    """`picture` with a disc over each of the complex `places`."""
    for place in places:
        corners = place - radius * (1 + 1j), place + radius * (1 + 1j)
        ImageDraw.Draw(picture).ellipse([(corner.real, corner.imag) for corner in corners], (90, 70, 50))
    return picture


def true_points(table, times):
    """Joint centres at `times` from a table in the layout of `imitate inspect --points`."""
    rows = np.loadtxt(table, delimiter=",", skiprows=1)
    return resample(times, rows[:, 0], rows[:, 1:].reshape(len(rows), -1, 3))


def degrees_between(first, second):
    return np.degrees(np.arccos((unit(first) * unit(second)).sum(axis=-1).clip(-1, 1)))


def clip_error(points, truth):
    """Mean degrees between the limbs, with one heading for all frames, so that a wrong vertical counts."""
    ours, theirs = limb_directions(points), limb_directions(truth)
    # Upright limbs show little of the heading, so the lines across the hips and the shoulders join them.
    flat, true_flat = (
        np.concatenate([limbs, unit(body[:, [0, 4]] - body[:, [7, 11]])], axis=1) @ [1, 1j, 0]
        for limbs, body in ((ours, points), (theirs, truth))
    )
    turned = flat[:, :9] * np.exp(1j * np.angle(np.nansum(true_flat * flat.conj())))
    return np.nanmean(degrees_between(np.dstack([turned.real, turned.imag, ours[..., 2]]), theirs))
