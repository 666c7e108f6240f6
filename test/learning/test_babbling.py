import numpy as np
import pytest

from imitation_ros.learning.babbling import smooth_noise


@pytest.mark.parametrize(
    ("correlation_steps", "correlation"), [(0, 0.0), (6, np.exp(-1)), (60, np.exp(-0.01))]
)
def test_noise_has_unit_variance_at_every_step_and_the_asked_correlation(correlation_steps, correlation):
    noise = smooth_noise(np.random.default_rng(0), 12, 5000, correlation_steps)
    assert noise.shape == (12, 5000)
    np.testing.assert_allclose(noise.var(axis=1), 1, atol=0.07)
    assert np.corrcoef(noise[0], noise[6])[0, 1] == pytest.approx(correlation, abs=0.04)
