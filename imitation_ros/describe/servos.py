"""Guesses for the limits that a URDF leaves out or fills with placeholders. They err on the weak side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.describe.centres import Limb, bones
from imitation_ros.describe.limbs import Tree
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.limits import placeholders

LAG_S = 0.03  # between a hobby servo's and a torque-controlled drive's
_LEG_EFFORT = 0.5  # of the weight times the leg's length. The knees of humanoids have 0.3 to 0.7.
_OWN_WEIGHT = 4.0  # times what a joint outside the legs needs to hold its load out level
_LEAST_EFFORT = 0.1  # of a leg's
_IMPLAUSIBLE = 20.0  # times a leg's
_SPEED = 2.2  # m/s over the leg's length to the power of 0.5, as for bodies that move alike
_FULL_TURN = np.radians(300)  # no knee has such a range
_KNEE, _LEG, _OTHER = (-2.0, 130.0), (-60.0, 60.0), (-100.0, 100.0)  # degrees
_PITCH = {"hip": (-100.0, 60.0), "ankle": (-70.0, 70.0)}


def _range(tree: Tree, link: str, legs: Sequence[Limb], left: Array) -> list[float]:
    """Degrees. A range about the axis `left` is turned round for a joint whose axis points right."""
    leg = next((leg for leg in legs if link in leg.driven), None)
    if leg is None:
        return list(_OTHER)
    knee, sign = leg.driven.index(leg.centres["knee"].link), tree.axes[link] @ left
    place = leg.driven.index(link)
    ends = _KNEE if place == knee else _PITCH["hip" if place < knee else "ankle"] if abs(sign) > 0.9 else _LEG
    return sorted(end * (1 if sign >= 0 else -1) for end in ends)


def _shortest(figures: dict[str, float], count: int) -> Any:
    """One number if all `count` joints have the same."""
    return (
        next(iter(figures.values())) if len(figures) == count and len({*figures.values()}) == 1 else figures
    )


def guessed_limits(tree: Tree, kept: Sequence[str], legs: Sequence[Limb], left: Array) -> dict[str, Any]:
    """A description's `guessed_limits`, for the joints of the bodies `kept`."""
    length = bones(legs[0])
    leg_effort = _LEG_EFFORT * tree.model.mass * GRAVITY * length
    knee = tree.joints[legs[0].centres["knee"].link]
    # A maker who has given the knee a full turn has measured no range that is as wide.
    widest = knee.upper - knee.lower - 1e-6 if knee.upper - knee.lower > _FULL_TURN else np.inf
    guesses: dict[str, dict[str, float]] = {"effort": {}, "velocity": {}, "lower": {}, "upper": {}}
    for link in kept:
        joint = tree.joints[link]
        lacking, in_leg = placeholders(joint), any(link in leg.driven for leg in legs)
        own = _OWN_WEIGHT * tree.mass(link) * GRAVITY * tree.reach(link)
        if "effort" in lacking or joint.torque > _IMPLAUSIBLE * leg_effort:
            effort = leg_effort if in_leg else np.clip(own, _LEAST_EFFORT * leg_effort, leg_effort)
            guesses["effort"][joint.name] = float(f"{effort:.2g}")
        if "velocity" in lacking:
            guesses["velocity"][joint.name] = round(max(_SPEED / length**0.5, 4.0), 1)
        if "lower" in lacking or joint.upper - joint.lower > widest:
            guesses["lower"][joint.name], guesses["upper"][joint.name] = _range(tree, link, legs, left)
    return {key: _shortest(figures, len(kept)) for key, figures in guesses.items() if figures}
