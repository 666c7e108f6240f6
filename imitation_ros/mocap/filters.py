"""Filters along time (axis 0) that neither delay a motion nor slow it at the ends."""

import numpy as np

from imitation_ros.arrays import Array, resample

SPIKE_S = 0.02  # a glitch lasts at most this long
SPIKE_M = 0.02  # and leaves the path by at least this much


def _extended(values: Array, frames: int) -> Array:
    """`values` continued at both ends with the speed that they have there."""
    return np.pad(values, [(frames, frames)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")


def smooth(values: Array, sigma_frames: float) -> Array:
    """`values` under a Gaussian filter."""
    reach = int(np.ceil(3 * sigma_frames))
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma_frames) ** 2)
    extended = _extended(values, reach)
    total = np.zeros(values.shape)
    for shift, weight in enumerate(weights / weights.sum()):
        total += weight * extended[shift : shift + len(values)]
    return total


def without_spikes(points: Array, rate: float) -> Array:
    """`points` (frames, n, 3) in metres, with brief jumps replaced by the running median."""
    reach = int(SPIKE_S * rate)
    cleaned = points.copy()
    for track in np.swapaxes(cleaned, 0, 1):
        windows = np.lib.stride_tricks.sliding_window_view(_extended(track, reach), 2 * reach + 1, axis=0)
        median = np.sort(windows, axis=-1)[..., reach]
        spikes = np.linalg.norm(track - median, axis=-1) > SPIKE_M
        track[spikes] = median[spikes]
    return cleaned


def velocity(values: Array, rate: float, sigma_s: float) -> Array:
    """The rate of change of `values`, smoothed over `sigma_s` seconds."""
    return np.gradient(smooth(values, sigma_s * rate), axis=0) * rate


def bridged(values: Array, known: Array) -> Array:
    """`values` interpolated across the frames that are not `known`, and held beyond the known ones."""
    frames = np.arange(len(values))
    return values if known.all() else resample(frames, frames[known], values[known])
