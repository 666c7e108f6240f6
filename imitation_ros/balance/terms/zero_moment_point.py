"""Zero-moment point (ZMP): the floor can supply the moment that the motion needs, so no sole tips.

The ZMP comes from the full dynamics. Its residuals are in sole widths.
"""

from collections.abc import Iterator

import numpy as np

from imitation_ros.arrays import unit
from imitation_ros.balance.banded import Term
from imitation_ros.balance.dynamics import UP
from imitation_ros.balance.terms.linearisation import Linearisation, of_middle_knot, weighted

ZMP_MIDDLE = 1.0  # A gentle pull, which buys margin wherever it costs little likeness.
ZMP_INSIDE = 10.0  # One-sided, and ten times stiffer: here balance overrules imitation.
SOLE_SHARE = 0.45  # of a sole's length and width. The rest is margin for what the model gets wrong.


def zero_moment_point(at: Linearisation) -> Iterator[Term]:
    """Keep the ZMP well inside the support, and draw it to the middle."""
    body, targets, width = at.body, at.targets, at.robot.feet[0].size.min()
    zmp, rates = body.zmp[1:-1], at.floor_wrench[1]
    offsets = zmp - body.support(targets.shares)[0][1:-1]
    tipping = np.stack([-rates[:, 4], rates[:, 3]], axis=1) - offsets[..., None] * rates[:, 2:3]
    jacobians = tipping / body.loads[1:-1, :, None]
    yield weighted(offsets, jacobians, ZMP_MIDDLE / width)
    jacobians = jacobians + of_middle_knot(at.support_jacobians)

    # The support's edges run along the soles' edges and from sole to sole.
    corners, rates = (
        values.reshape(len(values), 8, *values.shape[3:]) for values in at.sole_corners(SOLE_SHARE)
    )
    across = unit(np.cross(UP, body.soles[:, 0] - body.soles[:, 1]))[:, None]
    normals = np.concatenate(
        [np.swapaxes(body.sole_rotations[..., :2], -1, -2).reshape(-1, 4, 3), across], axis=1
    )
    normals = np.concatenate([normals, -normals], axis=1)[..., :2]
    reaches = normals @ np.swapaxes(corners[..., :2], 1, 2)
    reaches = np.where(np.repeat(targets.contacts, 4, axis=1)[:, None] > 0, reaches, -np.inf)
    edges = (normals[:, :, None] @ rates[np.arange(len(rates))[:, None], reaches.argmax(axis=2), :2])[:, :, 0]
    outside = (normals[1:-1] @ zmp[..., None])[..., 0] - reaches.max(axis=2)[1:-1]
    yield weighted(outside, normals[1:-1] @ jacobians - of_middle_knot(edges), ZMP_INSIDE / width, True)
