import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

from imitation_ros.gpcca.likelihood import FLOOR, minimise, objective, principal_start


def problem(seed):
    generator = np.random.default_rng(seed)
    views = [generator.normal(size=(9, columns)) for columns in (3, 2)]
    kernels = np.log([[0.8, 0.05], [1.7, 0.2]]) + generator.normal(size=(2, 2)) / 3
    return generator.normal(size=(9, 2)), kernels, [view - view.mean(axis=0) for view in views]


@given(st.integers(0, 1000))
def test_gradients_match_finite_differences(seed):
    latent, kernels, views = problem(seed)
    _, by_latent, by_kernels = objective(latent, kernels, views)
    generator = np.random.default_rng(seed)
    for step, turn in ((generator.normal(size=latent.shape), 0), (0, generator.normal(size=kernels.shape))):
        up, down = (objective(latent + h * step, kernels + h * turn, views)[0] for h in (1e-6, -1e-6))
        assert (up - down) / 2e-6 == pytest.approx(
            (by_latent * step).sum() + (by_kernels * turn).sum(), abs=1e-5
        )


def test_the_objective_is_the_gaussian_density_at_the_best_scales():
    latent, kernels, views = problem(0)
    total = (latent**2).sum() / 2
    for view, (gamma, noise) in zip(views, np.exp(kernels), strict=True):
        kernel = np.exp(-gamma / 2 * cdist(latent, latent, "sqeuclidean")) + noise * np.eye(9)
        total += np.log(gamma / noise)
        for column in view.T:

            def cost(w, column=column, kernel=kernel):
                return 9 * (w * FLOOR) ** 2 / 2 - multivariate_normal(cov=kernel / w**2).logpdf(column)

            total += minimize_scalar(cost, bounds=(1e-3, 50), method="bounded").fun - 9 / 2 * np.log(
                2 * np.pi
            )
    assert objective(latent, kernels, views)[0] == pytest.approx(total, abs=1e-6)


def test_the_start_does_not_cancel_views_of_opposite_sign():
    view = problem(1)[2][0]
    assert np.allclose(principal_start([view, -3 * view[:, ::-1]], 2), principal_start([view], 2))


def test_more_iterations_lower_the_objective():
    views = problem(2)[2]
    found = [minimise(views, 2, iterations) for iterations in (1, 5, 40)]
    values = [objective(latent, np.log(kernels), views)[0] for latent, kernels in found]
    assert values[0] > values[1] > values[2]
