"""Least squares with one-sided terms over a chain of knots, in time linear in its length.

A residual whose Jacobians are `span` knots wide has `knots - span + 1` blocks of rows. Block k depends on
knots k to k + span - 1.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view
from scipy.linalg import solveh_banded

from imitation_ros.arrays import Array, matvec
from imitation_ros.robot.tasks.task import Residual

SPAN = 3  # a residual may depend on this many consecutive knots
_NEWTON_STEPS = 6
_SHARES = np.array([1.0, 0.7, 0.45, 0.25, 0.1, 0.03])


def change_of(residual: Residual, step: Array) -> Array:
    """What `step` (knots, unknowns) adds to the values of `residual`."""
    windows = sliding_window_view(step.ravel(), residual.jacobians.shape[-1])[:: step.shape[1]]
    if residual.jacobians.ndim == 2:
        return windows @ residual.jacobians.T
    return matvec(residual.jacobians, windows)


def _add(term: Residual, active: Array | None, hessian: Array, gradient: Array) -> None:
    """Add the normal equations of `term`, or of its `active` rows. `hessian[k]` is block column k."""
    unknowns = gradient.shape[1]
    knots = np.arange(len(term.values))
    values, jacobians = term.values, term.jacobians
    if active is not None:
        knots = np.flatnonzero(active.any(axis=1))
        values = values[knots]
        jacobians = (jacobians if jacobians.ndim == 2 else jacobians[knots]) * active[knots, :, None]
    slopes = (values[:, None] @ jacobians)[:, 0]
    for offset in range(jacobians.shape[-1] // unknowns):
        own = slice(offset * unknowns, (offset + 1) * unknowns)
        block = np.swapaxes(jacobians[..., own.start :], -1, -2) @ jacobians[..., own]
        where = knots + offset if active is not None else slice(offset, offset + len(knots))
        hessian[where, : block.shape[-2]] += block
        gradient[where] += slopes[:, own]


def _solve(hessian: Array, gradient: Array) -> Array:
    knots, _, unknowns = hessian.shape
    across, down, along = hessian.strides
    diagonals = as_strided(hessian, (knots, unknowns, SPAN * unknowns), (across, down + along, down))
    band = diagonals.reshape(knots * unknowns, -1).T
    step = solveh_banded(band, -gradient.ravel(), overwrite_ab=True, lower=True, check_finite=False)
    return step.reshape(knots, unknowns)


def _quadratic_cost(hessian: Array, gradient: Array, step: Array) -> float:
    """What `step` adds to the cost whose normal equations these are."""
    knots, unknowns = step.shape
    columns = matvec(hessian[:, : SPAN * unknowns], step).reshape(knots, SPAN, unknowns)
    below = sum(np.vdot(columns[:-offset, offset], step[offset:]) for offset in range(1, SPAN))
    return float(np.vdot(columns[:, 0] + 2 * gradient, step) + 2 * below)


def minimise(terms: Sequence[Residual], knots: int, unknowns: int, damping: float) -> tuple[Array, float]:
    """The step (knots, unknowns) that minimises the terms' costs plus `damping * step**2`.

    With it comes the share of the cost that it takes off.
    One-sided terms make the cost piecewise quadratic; a few Newton steps with a line search find its
    active rows.
    """
    hessian, gradient = np.zeros((knots, (SPAN + 1) * unknowns, unknowns)), np.zeros((knots, unknowns))
    hessian[:, :unknowns] = damping * np.eye(unknowns)
    for term in terms:
        if not term.one_sided:
            _add(term, None, hessian, gradient)

    step, sided = np.zeros((knots, unknowns)), [term for term in terms if term.one_sided]
    for _ in range(_NEWTON_STEPS):
        system = hessian.copy(), gradient.copy()
        changes = [change_of(term, step) for term in sided]
        for term, change in zip(sided, changes, strict=True):
            _add(term, term.values + change > 0, *system)
        direction = _solve(*system) - step
        rows = [
            (term, change, change_of(term, direction)) for term, change in zip(sided, changes, strict=True)
        ]
        costs = [
            _quadratic_cost(hessian, gradient, step + share * direction)
            + sum(term.cost(change + share * slope) for term, change, slope in rows)
            for share in _SHARES
        ]
        step = step + _SHARES[np.argmin(costs)] * direction
        if np.abs(direction).max() < 0.1 * np.abs(step).max():
            break
    gain = sum(term.cost() for term in sided) - min(costs)
    return step, gain / max(sum(term.cost() for term in terms), 1e-12)
