import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import RBFInterpolator
from scipy.spatial.distance import cdist

from imitation_ros.errors import InputError
from imitation_ros.gpcca.model import Gpcca
from imitation_ros.gpcca.process import Process
from imitation_ros.gpcca.spread import spread_rows

TRAINED, BETWEEN = np.linspace(0, 3, 25), np.linspace(0.1, 2.9, 17)


def first(t):
    return np.c_[np.cos(t), np.sin(t), t / 3]


def second(t):
    return np.c_[t**2 / 4, np.sin(2 * t), 0 * t + 0.3]


@pytest.fixture(scope="module")
def model():
    return Gpcca.train(first(TRAINED), second(TRAINED), 2)


def test_a_process_agrees_with_scipy_and_the_closed_form():
    generator = np.random.default_rng(0)
    inputs, outputs, queries = (generator.normal(size=(n, 3)) for n in (20, 20, 5))
    process, centre = Process(inputs, outputs, 0.8, 0.01), outputs.mean(axis=0)
    peer = RBFInterpolator(inputs, outputs - centre, None, 0.01, "gaussian", np.sqrt(0.4), -1)
    assert np.allclose(process.mean(queries), centre + peer(queries))
    cross, own = (np.exp(-0.4 * cdist(rows, inputs, "sqeuclidean")) for rows in (queries, inputs))
    variances = 1 - np.diag(cross @ np.linalg.solve(own + 0.01 * np.eye(20), cross.T))
    assert np.allclose(process.variance(queries), variances)
    assert np.allclose(process.variance(queries[:1]), variances[:1])


def test_fitting_smooths_noise_away():
    inputs = np.linspace(0, 6, 80)[:, None]
    noisy = np.sin(inputs) + np.random.default_rng(0).normal(0, 0.2, inputs.shape)
    assert np.std(Process.fit(inputs, noisy).mean(inputs) - np.sin(inputs)) < 0.08


def test_it_maps_both_ways(model):
    assert np.abs(model.infer(first(BETWEEN)).values - second(BETWEEN)).max() < 0.02
    assert np.abs(model.infer(second(BETWEEN), 1, 0).values - first(BETWEEN)).max() < 0.02


def test_it_fills_in_a_different_column_in_each_row(model):
    hidden = first(BETWEEN)
    hidden[np.arange(len(hidden)), np.arange(len(hidden)) % 3] = np.nan
    assert np.abs(model.infer(hidden, 0, 0).values - first(BETWEEN)).max() < 0.03


def test_certainty_falls_with_distance_and_is_nothing_with_nothing_seen(model):
    certainties = model.infer(first(np.ones(4)) * [[1], [1.4], [2], [5]]).certainty
    assert certainties[0] > 0.95 and (np.diff(certainties) < 0).all() and certainties[-1] < 0.01
    blind = model.infer(np.full((1, 3), np.nan))
    assert blind.certainty == 0 and np.isfinite(blind.values).all()


def test_interpolation_follows_the_curve_where_a_straight_line_cuts_it(model):
    ends, curve = np.array([0.4, 1.2]), second(np.linspace(0, 3, 600))
    path = model.interpolate(first(ends), np.linspace(0, 1, 9)).values
    assert np.abs(path[[0, -1]] - second(ends)).max() < 0.02
    assert cdist(path, curve).min(axis=1).max() < cdist([second(ends).mean(axis=0)], curve).min()


def test_bad_pairs_are_refused():
    for human, robot in ((first(TRAINED), second(BETWEEN)), (first(TRAINED) * np.nan, second(TRAINED))):
        with pytest.raises(InputError, match="pairs"):
            Gpcca.train(human, robot, 2)


def test_identical_pairs_train():
    model = Gpcca.train(np.ones((5, 3)), np.full((5, 2), 2.0), 4)
    assert np.allclose(model.infer(np.ones((1, 3))).values, 2)


@given(st.integers(0, 1000), st.floats(0.2, 2))
def test_spread_rows_cover_all_and_keep_apart(seed, spacing):
    rows = np.random.default_rng(seed).normal(size=(60, 2))
    chosen = rows[spread_rows(rows, spacing, 1, 60)]
    assert cdist(rows, chosen).min(axis=1).max() <= spacing
    assert (cdist(chosen, chosen) + 9 * np.eye(len(chosen))).min() > spacing
