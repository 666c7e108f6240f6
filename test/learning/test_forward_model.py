import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imitation_ros.errors import InputError
from imitation_ros.learning.belief_propagation import infer_actions
from imitation_ros.learning.evidence import Evidence
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.learning.linear_prior import RIDGES, _ridge_regression


def fit(*samples, **options):
    return ForwardModel.fit(*samples, np.random.default_rng(0), **options)


def curved(count=600):
    rng = np.random.default_rng(1)
    states, actions = rng.uniform(-2, 2, (count, 2)), rng.uniform(-2, 2, (count, 1))
    return states, actions, 0.9 * states + np.abs(actions) + 0.02 * rng.normal(size=(count, 2))


def test_the_ridge_errors_are_those_of_really_leaving_one_out():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(15, 4))
    y = x[:, :1] + rng.normal(size=(15, 1))
    x, y = x - x.mean(axis=0), y - y.mean()
    design, errors = np.column_stack([x, np.ones(15)]), np.empty((len(RIDGES), 15))
    for index, left_out in np.ndindex(errors.shape):
        rest, penalty = np.delete(design, left_out, axis=0), 15 * RIDGES[index] * np.diag([1, 1, 1, 1, 0])
        slopes = np.linalg.solve(rest.T @ rest + penalty, rest.T @ np.delete(y, left_out))
        errors[index, left_out] = y[left_out, 0] - design[left_out] @ slopes
    np.testing.assert_allclose(_ridge_regression(x, y)[1][:, 0], errors[(errors**2).sum(axis=1).argmin()])


@pytest.mark.parametrize("count", [40, 200, 1000])
def test_a_linear_system_is_predicted_far_from_the_data(count):
    rng = np.random.default_rng(0)
    slopes, inputs = rng.normal(size=(20, 14)) / 4, rng.normal(size=(count, 20))
    model = fit(inputs[:, :14], inputs[:, 14:], inputs @ slopes + 0.01 * rng.normal(size=(count, 14)))
    far = 10 + rng.normal(size=(5, 20))
    assert model.size == 1
    np.testing.assert_allclose(model.predict(far[:, :14], far[:, 14:])[0], far @ slopes, atol=0.5)
    deviations = np.sqrt(np.diag(model.predict(inputs[:1, :14], inputs[:1, 14:])[1][0]))
    assert (deviations > 0.007).all()
    assert (deviations < 0.025).all()


def test_the_mixture_beats_the_global_regression_on_a_kink():
    states, actions, next_states = curved()
    models = [fit(states[:400], actions[:400], next_states[:400], max_size=size) for size in (None, 1)]
    mixed, linear = (np.std(m.predict(states[400:], actions[400:])[0] - next_states[400:]) for m in models)
    assert mixed < linear / 5


def test_units_and_offsets_do_not_matter():
    states, actions, next_states = curved()
    scale, offset = np.array([1e-5, 1e4]), np.array([0.3, -1e7])
    moved = (states * scale + offset, actions * 1e-3)
    expected = fit(states, actions, next_states).predict(states, actions)[0]
    predicted = fit(*moved, next_states * scale + offset).predict(*moved)[0]
    np.testing.assert_allclose((predicted - offset) / scale, expected, atol=1e-6)


def test_an_input_that_never_varied_has_no_effect_and_is_novel():
    states, actions, next_states = curved()
    actions = np.hstack([actions, np.full_like(actions, 0.3)])
    model, nudged = fit(states, actions, next_states), actions + np.array([0, 0.1])
    assert model.size > 1
    assert np.abs(model.regression.slopes[..., -1]).max() < 1e-6
    assert 0.5 < np.median(model.novelty(states, actions)) < 1.5
    assert model.novelty(states, nudged).min() > 10
    assert model.novelty(states + 30, actions).min() > 10


@given(
    st.sampled_from([1, 2, 3, 7, 40, 200]),
    st.sampled_from([1, 2, 5, 200]),
    st.lists(st.sampled_from([0.0, 1e-12, 1e-6, 1.0, 1e6]), min_size=5, max_size=5),
    st.sampled_from(["ipra", "em"]),
    st.sampled_from([None, 0.0]),
)
def test_few_duplicated_constant_or_collinear_samples_give_a_finite_plan(
    count, distinct, scales, learner, shrinkage
):
    rows = np.random.default_rng(0).normal(size=(distinct, 5))
    rows[:, 1] = rows[:, 0]
    states, actions, next_states = np.split(rows[np.arange(count) % distinct] * scales + 1, [2, 3], axis=1)
    model = fit(states, actions, next_states, learner=learner, shrinkage=shrinkage)
    goal = Evidence.goal(2, [0, 1], [3, -1], 0.01, 6)
    for refinements in (0, 2):
        plan = infer_actions(model, [0, 0], 0.0, np.zeros((5, 1)), 1.0, [goal], refinements=refinements)
        results = [*vars(plan).values(), *model.predict(states, actions), model.novelty(states, actions)]
        assert all(np.isfinite(each).all() for each in results)


def test_a_seed_gives_one_model_and_arrays_carry_it_exactly():
    samples = curved()
    copy = ForwardModel.from_arrays(fit(*samples).to_arrays())
    np.testing.assert_equal(copy.predict(*samples[:2]), fit(*samples).predict(*samples[:2]))


def test_newer_or_partial_arrays_are_refused():
    arrays = fit(*curved(10)).to_arrays()
    with pytest.raises(InputError, match="format 2"):
        ForwardModel.from_arrays({"version": np.array([2.0])})
    del arrays["means"]
    with pytest.raises(InputError, match="lacks means"):
        ForwardModel.from_arrays(arrays)


def test_bad_samples_and_options_are_named():
    states, actions, next_states = curved(10)
    with pytest.raises(InputError, match="ipra, em"):
        fit(states, actions, next_states, learner="kmeans")
    with pytest.raises(InputError, match="shrinkage"):
        fit(states, actions, next_states, shrinkage=-1)
    with pytest.raises(InputError, match="must be"):
        fit(states, actions[1:], next_states)
    with pytest.raises(InputError, match="at least one"):
        fit(states[:0], actions[:0], next_states[:0])
    actions[4] = np.nan
    with pytest.raises(InputError, match="sample 4"):
        fit(states, actions, next_states)


def test_it_falls_back_on_given_slopes_where_the_samples_say_nothing():
    rng, slopes = np.random.default_rng(0), np.array([[0.5, 2.0, -3.0]])
    states, actions = rng.standard_normal((200, 1)), np.c_[rng.standard_normal(200), np.zeros(200)]
    following = 0.5 * states + 1.0 * actions[:, :1] + 0.01 * rng.standard_normal((200, 1))
    model = ForwardModel.fit(states, actions, following, rng, max_size=1, slopes=slopes)
    rest, tried, untried = model.predict(np.zeros((3, 1)), np.array([[0, 0], [1, 0], [0, 1e-3]]))[0][:, 0]
    assert (tried - rest, 1e3 * (untried - rest)) == pytest.approx((1.5, -3.0), abs=0.05)
    assert model.rollout(np.tile([1.0, 0.0], (40, 1)))[-1] == pytest.approx(tried / 0.5, rel=0.1)
