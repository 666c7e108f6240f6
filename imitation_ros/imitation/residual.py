"""What the trials of one motion have in common, and how they differ.

What they have in common is the residual: the errors that neither identification nor feedback has removed,
such as those of an early touchdown or a swinging load. The forward model is fitted to the differences alone.
Fitted to the trials themselves, it would see a feedforward wherever there is a disturbance, and take the
one for the cause of the other.
"""

from collections.abc import Sequence

import numpy as np

from imitation_ros.arrays import Array, resample
from imitation_ros.imitation.states import Episode

NO_RESIDUAL = np.zeros((0, 0))
_OLDER = 0.5  # the weight of a trial over that of the next


def _stacked(episodes: Sequence[Episode]) -> tuple[Array, Array]:
    """States and actions (trials, steps, 2 size) at the newest one's phases, and where they are known."""
    aligned = (episode.at(episodes[-1].phases) for episode in episodes)
    rows = np.array([np.c_[episode.states, episode.actions] for episode in aligned])
    return np.nan_to_num(rows), np.isfinite(rows).all(axis=2, keepdims=True)


def _mean(rows: Array, weights: Array) -> Array:
    return (rows * weights).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-9)


def residual_of(episodes: Sequence[Episode]) -> Array:
    """(steps, 1 + 2 size) the phase, then the mean state and action. Both are 0 where no trial got to."""
    rows, known = _stacked(episodes)
    ages = np.arange(len(rows))[::-1, None, None]
    return np.c_[episodes[-1].phases, _mean(rows, known * _OLDER**ages)]


def residual_at(residual: Array, phases: Array) -> list[Array]:
    """The mean states and the mean actions of a `residual_of`, at these phases."""
    return np.split(resample(phases, residual[:, 0], residual[:, 1:]), 2, axis=1)


def differences(episodes: Sequence[Episode]) -> Array:
    """(transitions, 3 size + 3) each trial's state, action, context and next state, less the trials' mean."""
    rows, known = _stacked(episodes)
    known = known[:, 1:] & known[:, :-1]
    count, size = known.sum(axis=0), episodes[-1].states.shape[1]
    steps = np.concatenate([rows[:, :-1], rows[:, 1:, :size]], axis=2)
    steps = (steps - _mean(steps, known)) * np.sqrt(count / np.maximum(count - 1, 1))
    phases = np.broadcast_to(episodes[-1].contexts[:-1], (*steps.shape[:2], episodes[-1].contexts.shape[1]))
    joined = np.concatenate([steps[..., : 2 * size], phases, steps[..., 2 * size :]], axis=2)
    return joined[(known & (count > 1))[..., 0]]
