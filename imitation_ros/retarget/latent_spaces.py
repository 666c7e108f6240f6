"""Maps of a model's latent spaces over their certainty, as in the GPCCA paper's figures 2 and 3."""

from collections.abc import Mapping

import numpy as np

from imitation_ros.arrays import Array, squared_distances
from imitation_ros.gpcca.model import Gpcca
from imitation_ros.retarget.pose_model import PoseModel

_CELLS = 40  # along each side of a certainty map
_MARGIN = 0.25  # of the points' span, on each side
_BLUR = 0.06  # of the span: how far a training point decides the coordinates that a map does not show


def _space(model: Gpcca, path: Array) -> dict[str, Array]:
    centre = model.latent.mean(axis=0)
    axes = np.zeros((2, len(centre)))
    principal = np.linalg.svd(model.latent - centre, full_matrices=False)[2][:2]
    axes[: len(principal)] = principal
    points, path = (model.latent - centre) @ axes.T, (path - centre) @ axes.T
    low, high = np.min([*points, *path], axis=0), np.max([*points, *path], axis=0)
    span = max((high - low).max(), 1e-3)
    low, high = ((low + high) / 2 + sign * span * (0.5 + _MARGIN) for sign in (-1, 1))
    cells = np.stack(np.meshgrid(*np.linspace(low, high, _CELLS).T), axis=-1).reshape(-1, 2)
    # A flat cut would miss most points of a larger space, so this one bends through them.
    distances = squared_distances(cells, points) / (_BLUR * span) ** 2
    weights = np.exp((distances.min(axis=1, keepdims=True) - distances) / 2)
    hidden = weights @ (model.latent - points @ axes) / weights.sum(axis=1, keepdims=True)
    certainty = 1 / model.deviation(cells @ axes + hidden).reshape(_CELLS, _CELLS)
    return {"points": points, "path": path, "certainty": certainty, "extent": np.c_[low, high].ravel()}


def latent_spaces(model: PoseModel, paths: Mapping[str, Array]) -> dict[str, Array]:
    """Each part's latent space on its two principal axes, with its latent path (frames, size) from `paths`.

    The keys are PART.points (pairs, 2), PART.path (frames, 2), PART.certainty (rows, columns), the paper's
    1 / (sigma_Y + sigma_Z) with row 0 at the bottom, and PART.extent: left, right, bottom, top.
    """
    return {
        f"{part}.{name}": values
        for part, gpcca in model.parts.items()
        for name, values in _space(gpcca, paths[part]).items()
    }
