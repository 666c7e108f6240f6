"""Linear least squares in points through time and a few shared numbers, in time linear in the frames."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import solveh_banded

from imitation_ros.arrays import Array


class Equations(NamedTuple):
    """Rows that say: `along` . (`mix` @ points) + `shared` . numbers = `target`, give or take `deviation`.

    The first two axes of each array broadcast to (frames, rows). A `mix` that is wider than the points of one
    frame goes on into the next, and then has as many frames fewer.
    """

    mix: Array  # (..., points)
    along: Array  # (..., 3)
    target: Array | float
    deviation: Array | float  # infinite for a row that does not apply
    shared: Array | float = 0.0  # (..., numbers)


def _rows(term: Equations, frames: int, points: int, numbers: int) -> tuple[sparse.csr_array, Array]:
    """The weighted rows: their columns for the points, and those for the numbers and the target."""
    count = frames - term.mix.shape[-1] // points + 1
    shape = np.broadcast_shapes((count, 1), term.mix.shape[:-1], term.along.shape[:-1])
    frame, row = np.nonzero(np.broadcast_to(np.isfinite(term.deviation), shape))

    def used(values: Array | float, width: int) -> Array:
        return np.broadcast_to(values, (*shape, width))[frame, row]

    weights = 1 / used(np.expand_dims(term.deviation, -1), 1)
    mix, along = used(term.mix, term.mix.shape[-1]), weights * used(term.along, 3)
    at, point = np.nonzero(mix)
    columns = 3 * (frame[at] * points + point)[:, None] + np.arange(3)
    entries = (mix[at, point, None] * along[at]).ravel(), (at.repeat(3), columns.ravel())
    rest = weights * np.c_[used(term.shared, numbers), used(np.expand_dims(term.target, -1), 1)]
    return sparse.csr_array(entries, shape=(len(frame), 3 * frames * points)), rest


def solve(terms: Sequence[Equations], frames: int, points: int, deviations: Array) -> tuple[Array, Array]:
    """The likeliest points (frames, points, 3) and shared numbers, whose prior is 0 +- `deviations`."""
    parts, rests = zip(*(_rows(term, frames, points, len(deviations)) for term in terms), strict=True)
    rows, rest = sparse.vstack(parts, format="csr"), np.concatenate(rests)
    normal, coupling = sparse.tril(rows.T @ rows), rows.T @ rest
    band = np.zeros(((normal.row - normal.col).max() + 1, normal.shape[0]), order="F")
    band[normal.row - normal.col, normal.col] = normal.data
    solved = solveh_banded(band, coupling, overwrite_ab=True, lower=True, check_finite=False)
    schur = (rest.T @ rest - coupling.T @ solved)[:-1]
    numbers = np.linalg.solve(schur[:, :-1] + np.diag(deviations**-2.0), schur[:, -1])
    return (solved @ np.r_[-numbers, 1]).reshape(frames, points, 3), numbers
