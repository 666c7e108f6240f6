"""Limbs that a camera saw badly, corrected by GPCCA from how they move with the body elsewhere.

That suits a motion that repeats or is symmetric. It cannot know of a gesture that is made only while hidden.
"""

from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array, ease, norm, transposed, unit
from imitation_ros.body import PARTS, POINTS, SIDES
from imitation_ros.gpcca.model import Gpcca
from imitation_ros.gpcca.spread import spread_rows
from imitation_ros.mocap.filters import bridged, smooth, velocity
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.robot.directions import chest_rotation

HIDDEN, SEEN = 0.3, 0.8  # certainties: up to the first the model alone counts, and from the second not at all
_LIMBS = {
    f"{word} {limb}": [POINTS.index(side + part) for part in parts]
    for word, side in zip(("left", "right"), SIDES, strict=True)
    for limb, parts in (("leg", PARTS[:4]), ("arm", PARTS[4:]))
}
_LATENT_SIZE, _SPACING, _POSES = 4, 0.15, (24, 150)
_REST_SCALE = 1 / 3  # gives the rest of the body about one limb's weight
_LEAST_HIDDEN_S, _LEAST_SEEN_S = 0.2, 1.0  # of a limb: to be worth a model, and to learn from
_LOOK_AHEAD_S, _SIGMA_S = 0.15, 0.06  # speeds tell a swing forwards from the same pose on the way back


def _expected(own: Array, others: Array, seen: Array) -> tuple[Array, Array]:
    """A limb's view (frames, n) as the `others` imply it, and the certainty of that (frames,)."""
    keys = np.flatnonzero(seen)[spread_rows(np.c_[own, others][seen], _SPACING, *_POSES)]
    values, _, certainty = Gpcca.train(others[keys], own[keys], _LATENT_SIZE).infer(others)
    return values, certainty


def with_hidden_limbs_filled(motion: HumanMotion) -> tuple[HumanMotion, dict[str, Array]]:
    """`motion` with each doubtful limb drawn towards the model's, and by limb the frames (frames,) of that.

    One view is the limb's bones and the other is the rest of the body, both from the chest. The model's error
    at the ends of a gap is carried across it, so a model that knows nothing gives an interpolation.
    A foot that is down stays where it is.
    """
    points, chest, rate = motion.points.copy(), chest_rotation(motion.points), motion.rate
    bones = {name: np.diff(points[:, joints], axis=1) @ chest for name, joints in _LIMBS.items()}
    views = {name: unit(vectors).reshape(len(points), -1) for name, vectors in bones.items()}
    filled = {}
    for name, joints in _LIMBS.items():
        certainty = np.minimum.accumulate(motion.certainty[:, joints], axis=1)[:, 1:]
        seen, doubts = certainty[:, -1] >= SEEN, ease((SEEN - certainty) / (SEEN - HIDDEN))
        if name.endswith("leg"):
            doubts *= ~motion.contacts[:, [int(name.startswith("right"))]]
        if (doubts.max(axis=1) > 0.5).sum() < _LEAST_HIDDEN_S * rate or seen.sum() < _LEAST_SEEN_S * rate:
            continue
        rest = np.hstack([chest[:, 2], *(view for other, view in views.items() if other != name)])
        rest = np.c_[rest, _LOOK_AHEAD_S * velocity(rest, rate, _SIGMA_S)]
        expected, sureness = _expected(views[name], _REST_SCALE * rest, seen)
        expected = smooth(expected, _SIGMA_S * rate)
        guess = unit((expected + bridged(views[name] - expected, seen)).reshape(bones[name].shape))
        shares = smooth(doubts * sureness[:, None], _SIGMA_S * rate, keep_trend=False)[..., None]
        blended = unit(shares * guess + (1 - shares) * unit(bones[name])) * norm(bones[name])[..., None]
        points[:, joints[1:]] = points[:, joints[:1]] + np.cumsum(blended @ transposed(chest), axis=1)
        filled[name] = doubts.max(axis=1) > 0.5
    return replace(motion, points=points), filled
