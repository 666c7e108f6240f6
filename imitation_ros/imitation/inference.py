"""The next feedforward, by belief propagation. The evidence is that the robot follows its plan."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array
from imitation_ros.balance.feedforward import SWAY, SWING, TRUNK
from imitation_ros.balance.targets import Targets
from imitation_ros.imitation.actions import envelope
from imitation_ros.imitation.residual import residual_at
from imitation_ros.imitation.states import STEP_KNOTS, STEP_S, contexts
from imitation_ros.learning.belief_propagation import infer_actions
from imitation_ros.learning.evidence import Evidence
from imitation_ros.learning.forward_model import ForwardModel
from imitation_ros.robot.humanoid import Robot

_QUICKEST_S = 0.06  # a change is smoothed over this, since a touchdown is not repeated more exactly
JOLT_S = 0.2  # the same for a push on a robot with motors, whose estimate of the DCM a touchdown shakes
_LARGEST = 0.12  # of an action
# Motors save a robot on narrow soles by rolling its trunk and by moving a step sideways. Those errors differ
# from day to day, and a plan that cancelled them would take the means away.
_SIDEWAYS = 0.01


class Deviations(NamedTuple):
    """Standard deviations (size,) in the units of a state: of a change of action, and of the evidence."""

    actions: Array
    errors: Array


class Inferred(NamedTuple):
    """Rows (steps, size): the actions, their beliefs' variances, and the states that the model expects."""

    actions: Array
    variances: Array
    states: Array


def _free(targets: Targets) -> Array:
    """(steps, 1) 1, but 0 in the stance at both ends, and in a flight, where the floor can answer nothing."""
    return (envelope(len(targets.contacts)) * ~targets.ballistic[:, None])[::STEP_KNOTS]


def bounded(actions: Array, targets: Targets, robot: Robot) -> Array:
    """`actions` (steps, size), cut to what a plan may feed forward."""
    most = np.full(actions.shape[1], _LARGEST)
    if robot.motors:
        most[[SWAY.start + 1, SWING.start + 1, TRUNK.start]] = _SIDEWAYS
    return np.clip(actions, -most * _free(targets), most * _free(targets))


def infer(
    robot: Robot,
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
    if robot.motors:
        changes[:, SWAY] = gaussian_filter1d(changes[:, SWAY], JOLT_S / STEP_S, axis=0)
    actions = bounded(tried + changes, targets, robot)
    expected = model.rollout(np.c_[actions - tried, context][:-1])
    return Inferred(actions, variances, errors + np.pad(expected, ((1, 0), (0, 0))))
