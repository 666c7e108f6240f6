import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imitation_ros.errors import InputError
from imitation_ros.learning.belief_propagation import infer_actions
from imitation_ros.learning.evidence import Evidence
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.mixture.gaussian_mixture import GaussianMixture


def linear_model(slopes, offsets, noise_factors, weights=(1.0,)):
    """A model of the given experts, whose gates are the constant `weights`."""
    size, inputs = slopes[0].shape
    factors = [
        np.block([[np.eye(inputs), np.zeros((inputs, size))], [slope, noise]])
        for slope, noise in zip(slopes, noise_factors, strict=True)
    ]
    means = np.hstack([np.zeros((len(slopes), inputs)), offsets])
    return ForwardModel(GaussianMixture(np.log(weights), means, np.array(factors)), size)


def kalman_smoother(slope, offset, noise, start, start_deviation, means, deviations, evidence):
    """Rauch-Tung-Striebel on (state, action), in plain covariances. Also gives the log likelihood."""
    size = len(start)
    means, deviations = (np.vstack([each, np.ones(each.shape[1])]) for each in (means, deviations))
    move = np.vstack([slope, np.zeros((means.shape[1], slope.shape[1]))])
    predicted, filtered, log_likelihood = [], [], 0.0
    state, state_covariance = start, np.diag(start_deviation**2)
    for step in range(len(means)):
        mean = np.concatenate([state, means[step]])
        covariance = np.diag(np.concatenate([np.zeros(size), deviations[step] ** 2]))
        covariance[:size, :size] = state_covariance
        predicted.append((mean, covariance))
        for row, value, deviation in zip(
            evidence.matrix, evidence.values[step], evidence.deviations[step], strict=True
        ):
            if not np.isnan(value):
                variance = row @ covariance[:size, :size] @ row + deviation**2
                gain, surprise = covariance[:, :size] @ row / variance, value - row @ mean[:size]
                mean, covariance = mean + gain * surprise, covariance - np.outer(gain, gain) * variance
                log_likelihood -= (surprise**2 / variance + np.log(variance)) / 2
        filtered.append((mean, covariance))
        state, state_covariance = slope @ mean + offset, slope @ covariance @ slope.T + noise @ noise.T
    smoothed = [filtered[-1]]
    for (mean, covariance), (ahead, spread) in zip(filtered[-2::-1], predicted[:0:-1], strict=True):
        gain = covariance @ move.T @ np.linalg.inv(spread)
        later, later_covariance = smoothed[0]
        smoothed.insert(
            0, (mean + gain @ (later - ahead), covariance + gain @ (later_covariance - spread) @ gain.T)
        )
    return np.array([m for m, _ in smoothed]), np.array([np.diag(c) for _, c in smoothed]), log_likelihood


def random_problem(rng, size, action_size, rows, steps):
    values = np.where(rng.random((steps, rows)) < 0.3, np.nan, rng.normal(size=(steps, rows)))
    evidence = Evidence(rng.normal(size=(rows, size)), values, rng.uniform(0.1, 1, (steps, rows)))
    shape = (steps - 1, action_size)
    return (
        rng.normal(size=size),
        rng.uniform(0.1, 1, size),
        rng.normal(size=shape),
        rng.uniform(0.2, 2, shape),
        evidence,
    )


def random_expert(rng, size, action_size):
    noise = np.tril(rng.normal(size=(size, size)), -1) * 0.1 + 0.3 * np.eye(size)
    return rng.normal(size=(size, size + action_size)) * 0.5, rng.normal(size=size), noise


@given(st.integers(0, 999), st.integers(1, 4), st.integers(1, 3), st.integers(1, 6), st.integers(2, 12))
def test_one_component_is_a_kalman_smoother(seed, size, action_size, rows, steps):
    rng = np.random.default_rng(seed)
    expert = random_expert(rng, size, action_size)
    *priors, evidence = random_problem(rng, size, action_size, rows, steps)
    plan = infer_actions(linear_model(*([each] for each in expert)), *priors, [evidence])
    means, variances, _ = kalman_smoother(*expert, *priors, evidence)
    np.testing.assert_allclose(plan.states, means[:, :size], atol=1e-7)
    np.testing.assert_allclose(plan.actions, means[:-1, size:], atol=1e-7)
    np.testing.assert_allclose(plan.state_variances, variances[:, :size], atol=1e-7)
    np.testing.assert_allclose(plan.action_variances, variances[:-1, size:], atol=1e-7)
