"""Smooth random actions, for exploring before there is a model."""

import numpy as np

from imitation_ros.arrays import Array

KERNEL_REACH = 4  # Standard deviations of the smoothing kernel that are kept on each side.


def smooth_noise(rng: np.random.Generator, steps: int, dimensions: int, correlation_steps: float) -> Array:
    """Gaussian noise (steps, dimensions) with mean 0 and variance 1 at every step, ends included.

    Samples n steps apart correlate by about exp(-(n / `correlation_steps`)^2). 0 gives white noise.
    """
    if correlation_steps <= 0:
        return rng.standard_normal((steps, dimensions))
    width = correlation_steps / 2
    reach = int(np.ceil(KERNEL_REACH * width))
    kernel = np.exp(-((np.arange(-reach, reach + 1) / width) ** 2) / 2)
    white = rng.standard_normal((steps + 2 * reach, dimensions))
    windows = np.lib.stride_tricks.sliding_window_view(white, len(kernel), axis=0)
    return windows @ (kernel / np.linalg.norm(kernel))
