"""The choice of a mixture's size, by the regression likelihood of points that it was not fitted to."""

from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import unknown_name
from imitation_ros.learning.mixture import em, ipra
from imitation_ros.learning.mixture.gaussian_mixture import GaussianMixture
from imitation_ros.learning.mixture.regression import Regression

LEARNERS = {"ipra": ipra, "em": em}
HELD_OUT_ONE_IN = 5
RUN_LENGTH = 3  # Consecutive samples are held out together, because neighbours in time are near copies.
DEFAULT_MAX_SIZE = 64
STRAY_LOG_SHARE = -10.0  # Nats: the most that one held-out point can lose against the prior.


@dataclass(frozen=True)
class Search:
    """The mixtures that were tried, largest first.

    Attributes:
        candidates: The mixtures, fitted without the held-out points.
        scores: (candidates,) mean log P(y | x) of the held-out points, above that of one component.
        chosen: The index of the candidate that was kept.
        held_out: (n,) which points were held out.
    """

    candidates: list[GaussianMixture]
    scores: Array
    chosen: int
    held_out: Array


def require_learner(name: str) -> None:
    """Raise InputError unless it is a key of `LEARNERS`."""
    if name not in LEARNERS:
        raise unknown_name("learner", name, LEARNERS)


def fit_mixture(
    points: Array,
    inputs: int,
    rng: np.random.Generator,
    learner: str,
    shrinkage: float,
    max_size: int | None = None,
) -> tuple[GaussianMixture, Search]:
    """The mixture that best predicts the other columns of `points` from the first `inputs`.

    The smallest candidate within one standard error of the best is kept, and refitted to all points.

    Args:
        points: (n, d), whitened by the prior. The candidate of one component is the prior itself.
        inputs: How many columns are inputs.
        rng: Draws the held-out points and the learner's start.
        learner: A key of `LEARNERS`.
        shrinkage: The prior's weight in each component, in samples.
        max_size: The most components to try. By default each needs d points on average.

    Raises:
        InputError: The learner is unknown.
    """
    require_learner(learner)
    count, dimensions = points.shape
    runs = np.arange(count) // RUN_LENGTH
    held_out = (rng.permutation(runs[-1] + 1) % HELD_OUT_ONE_IN == HELD_OUT_ONE_IN - 1)[runs]
    training = points[~held_out]
    if max_size is None:
        max_size = min(len(training) // dimensions, DEFAULT_MAX_SIZE)
    prior = GaussianMixture(np.zeros(1), np.zeros((1, dimensions)), np.eye(dimensions)[None])
    if max_size < 2 or held_out.sum() < 2:
        return prior, Search([prior], np.zeros(1), 0, held_out)

    candidates = [*LEARNERS[learner].candidates(training, rng, shrinkage, max_size), prior]
    fits = np.array([Regression(each, inputs).log_likelihood(points[held_out]) for each in candidates])
    # A Gaussian's tails would let one outlier decide, so each candidate is mixed with the prior.
    fits = np.logaddexp(fits, fits[-1] + STRAY_LOG_SHARE)
    shortfalls = fits[fits.mean(axis=1).argmax()] - fits
    standard_errors = shortfalls.std(axis=1, ddof=1) / np.sqrt(held_out.sum())
    chosen = int(np.flatnonzero(shortfalls.mean(axis=1) <= standard_errors)[-1])
    mixture = candidates[chosen]
    mixture = prior if mixture.size == 1 else LEARNERS[learner].refit(mixture, points, shrinkage)
    return mixture, Search(candidates, (fits - fits[-1]).mean(axis=1), chosen, held_out)
