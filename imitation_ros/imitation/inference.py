"""The next feedforward, by belief propagation. The evidence is that the robot follows its plan."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array
from imitation_ros.balance.feedforward import SWAY
from imitation_ros.balance.targets import Targets
from imitation_ros.imitation.actions import envelope
from imitation_ros.imitation.residual import residual_at
from imitation_ros.imitation.states import STEP_KNOTS, STEP_S, contexts
from imitation_ros.learning.belief_propagation import infer_actions
from imitation_ros.learning.evidence import Evidence
from imitation_ros.learning.forward_model import ForwardModel

_QUICKEST_S = 0.06  # a change is smoothed over this, since a touchdown is not repeated more exactly
_LARGEST = 0.12  # of an action


@dataclass(frozen=True)
class Deviations:
    """Standard deviations (size,) in the units of a state: of a change of action, and of the evidence.

    Where the estimate of the DCM rings for `jolt_s` after a touchdown, a push changes no quicker than that.
    """

    actions: Array
    errors: Array
    jolt_s: float = 0.0


class Inferred(NamedTuple):
    """Rows (steps, size): the actions, their beliefs' variances, and the states that the model expects."""

    actions: Array
    variances: Array
    states: Array


def _free(targets: Targets) -> Array:
    """(steps, 1) 1, but 0 in the stance at both ends, and in a flight, where the floor can answer nothing."""
    return (envelope(len(targets.contacts)) * ~targets.ballistic[:, None])[::STEP_KNOTS]


def bounded(actions: Array, targets: Targets) -> Array:
    """`actions` (steps, size), cut to what a plan may feed forward."""
    return np.clip(actions, -_LARGEST * _free(targets), _LARGEST * _free(targets))


def infer(
    model: ForwardModel,
    residual: Array,
    targets: Targets,
    deviations: Deviations,
    share: float,
    components: int,
) -> Inferred:
    """The actions for `targets` that cancel a `share` of the `residual`.

    Inference puts part of the residual down to the model's noise. So in a phase of contact whose trials
    differ much, the actions stay near those that have been tried.
    """
    errors, tried = residual_at(residual, targets.phases[::STEP_KNOTS])
    context, size = contexts(targets), model.state_size
    plan = infer_actions(
        model,
        initial_mean=np.zeros(size),
        initial_deviation=0.0,
        action_means=np.c_[0 * tried, context][:-1],
        action_deviations=np.c_[_free(targets) * deviations.actions, 0 * context][:-1],
        evidence=[Evidence.observations(size, range(size), -share * errors, deviations.errors)],
        components=components,
    )
    changes, variances = (
        np.pad(rows[:, :size], ((0, 1), (0, 0))) for rows in (plan.actions, plan.action_variances)
    )
    changes = gaussian_filter1d(changes, _QUICKEST_S / STEP_S, axis=0)
    if deviations.jolt_s:
        changes[:, SWAY] = gaussian_filter1d(changes[:, SWAY], deviations.jolt_s / STEP_S, axis=0)
    actions = bounded(tried + changes, targets)
    expected = model.rollout(np.c_[actions - tried, context][:-1])
    return Inferred(actions, variances, errors + np.pad(expected, ((1, 0), (0, 0))))
