"""What neither the identified robot nor the forward model explains: the error that varies along a motion.

It comes from such things as a foot that lands early, and it repeats from trial to trial. The planner takes it
as a known disturbance, and so leans against it before it comes.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.states import STEP_KNOTS, Episode
from imitation_ros.learning.forward_model import ForwardModel

NO_RESIDUAL = np.zeros((0, 3))
_SMOOTHING_S = 0.16
_LARGEST = 0.4  # sole widths
_FALLING = np.radians(5)  # of tilt, from which a trial that fell says nothing more


def residual_of(measured: Measurement, episode: Episode, model: ForwardModel) -> Array:
    """(steps, 3) the phase of the motion, then how far forward and left of the model's the pressure was."""
    state, predicted = episode.states[:1] * 0, []
    for action in episode.commanded:
        state = model.predict(state, action[None])[0]
        predicted.append(state[0, -2:])
    steps, body = len(predicted), measured.body
    # The pressure cannot pass a sole's edge. What the robot then tips by stands for the rest.
    tilts = measured.knot_tilts[::STEP_KNOTS][:steps]
    tipped = body.centres[::STEP_KNOTS, 2:][:steps] * tilts[:, ::-1] * [1, -1]
    largest = _LARGEST * body.kinematics.robot.feet[0].size.min()
    errors = np.clip(episode.states[1:, -2:] - np.reshape(predicted, (-1, 2)) + tipped, -largest, largest)
    if measured.trial.fell:
        upright = np.flatnonzero(np.r_[True, np.linalg.norm(tilts, axis=1) < _FALLING])[-1]
        errors[upright:] = 0
    smooth = gaussian_filter1d(errors, _SMOOTHING_S / KNOT_S / STEP_KNOTS, axis=0) if steps else errors
    return np.c_[measured.trial.attempt.base.targets.phases[::STEP_KNOTS][:steps], smooth]


def residual_at(residual: Array, phases: Array) -> Array:
    """(len(phases), 2) a `residual_of` at these phases, and 0 where its trial did not get."""
    if not len(residual):
        return np.zeros((len(phases), 2))
    return np.stack([np.interp(phases, residual[:, 0], errors, 0, 0) for errors in residual[:, 1:].T], axis=1)
