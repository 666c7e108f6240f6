import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import least_squares

from imitation_ros.balance.banded import minimise
from imitation_ros.robot.tasks.task import Residual

KNOTS, UNKNOWNS = 7, 3


def dense(term):
    blocks = np.broadcast_to(term.jacobians, (*term.values.shape, term.jacobians.shape[-1]))
    pads = [(k * UNKNOWNS, (KNOTS - k) * UNKNOWNS - blocks.shape[-1]) for k in range(len(blocks))]
    return np.concatenate([np.pad(block, ((0, 0), pad)) for block, pad in zip(blocks, pads, strict=True)])


@given(st.integers(0, 2**16), st.booleans())
def test_it_finds_the_minimum_that_scipy_does(seed, one_sided):
    rng, terms = np.random.default_rng(seed), []
    for span in (1, 2, 3):
        values = rng.normal(size=(KNOTS - span + 1, 2))
        terms.append(
            Residual(values, rng.normal(size=(*values.shape, span * UNKNOWNS)), one_sided and span == 2)
        )
        terms.append(Residual(values, rng.normal(size=(2, span * UNKNOWNS)), one_sided and span == 3))

    values, matrix = np.concatenate([term.values.ravel() for term in terms]), np.vstack([*map(dense, terms)])
    floors = np.concatenate([np.full(term.values.size, 0 if term.one_sided else -np.inf) for term in terms])

    def residuals(step):
        return np.concatenate([step * 0.5, np.maximum(values + matrix @ step, floors)])

    least = 2 * least_squares(residuals, np.zeros(KNOTS * UNKNOWNS)).cost
    found, gain = minimise(terms, KNOTS, UNKNOWNS, 0.25)
    before, after = (np.square(residuals(step.ravel())).sum() for step in (0 * found, found))
    assert gain == pytest.approx(1 - after / before)
    assert after == pytest.approx(least, rel=0.02 if one_sided else 1e-6)
