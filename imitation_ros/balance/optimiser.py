"""Gauss-Newton over a whole trajectory. Footsteps, heading and weight shifts all come out of it."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, unit
from imitation_ros.balance.banded import minimise
from imitation_ros.balance.constraints import constraints
from imitation_ros.balance.plan import continuous
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.balance.tasks.linearisation import Linearisation
from imitation_ros.mocap.human import heading, pair
from imitation_ros.robot.kinematics import ROOT, TWIST, Kinematics
from imitation_ros.robot.odometry import leg_odometry
from imitation_ros.robot.tasks.task import Residual, Task

Objective = Callable[[Linearisation], Iterable[Task]]
_LONGEST_STEP = 0.4  # rad
_NEARLY_SETTLED, _SETTLED = 0.1, 0.01  # rad
_DAMPING, _DAMPING_GROWTH = 0.02, 1.5
# The cost of a step's second difference. What the linearised dynamics leave out grows with that.
_ROUGHNESS = 1.5
# The neck and the wrists are no unknowns, so they keep this smoothing.
_GUESS_S = 0.12  # over which the first guess is smoothed, since odometry jerks at each change of foot
_CONVERGED = 0.03  # of the cost, that the last step may take off
_FREE_ITERATIONS, _STIFFENING_ITERATIONS, _MOST_ITERATIONS = 6, 2, 24


def first_guess(kinematics: Kinematics, targets: Targets) -> Array:
    """The targets' postures, each standing on the foot that is to bear most weight."""
    attitudes = Rotation.from_rotvec(targets.attitudes).as_matrix()
    guess = leg_odometry(kinematics, targets.postures, targets.shares.argmax(axis=1), attitudes)
    flying = targets.airborne[1:] | targets.airborne[:-1]
    guess[1:, :2] += np.cumsum(np.diff(targets.course, axis=0) * flying[:, None], axis=0)
    guess[:, 3:ROOT] = continuous(guess[:, 3:ROOT])
    guess = gaussian_filter1d(guess, _GUESS_S / KNOT_S, axis=0, mode="nearest")
    guess[:, 3:ROOT] = unit(guess[:, 3:ROOT])
    kinematics.update(guess[np.isfinite(targets.teacher_times).argmax()])
    turn = Rotation.from_rotvec([0, 0, -heading(kinematics.points)])
    origin = pair(kinematics.points, "hip").mean(axis=0) * [1, 1, 0]
    guess[:, :ROOT] = np.c_[
        turn.apply(guess[:, :3] - origin), (turn * Rotation.from_quat(guess[:, 3:ROOT])).as_quat()
    ]
    return guess


def optimise(
    kinematics: Kinematics, targets: Targets, guess: Array, objective: Objective, solved: bool = False
) -> Array:
    """Configurations (knots, 7 + joints) that minimise `objective`, starting from `guess`.

    The `constraints` apply whatever the objective. If `guess` was `solved` for another objective, its
    violations of them are kept as offsets, since taking them back would unbalance it.
    """
    columns = kinematics.body_columns
    configurations, steps = guess, np.zeros((len(guess), TWIST + len(kinematics.robot.joints)))
    settled, offsets = float(solved), list[Array]()
    rough = np.kron([1, -2, 1], _ROUGHNESS * np.eye(len(columns)))
    for iteration in range(_MOST_ITERATIONS):
        at = Linearisation(kinematics, configurations, targets)
        terms = [task.residual(at) for task in constraints(kinematics, targets, settled)]
        if solved:
            offsets = offsets or [np.maximum(t.values, 0) if t.one_sided else t.values for t in terms]
            terms = [t._replace(values=t.values - offset) for t, offset in zip(terms, offsets, strict=True)]
        terms += [task.residual(at) for task in objective(at)]
        # The damping grows, so that contact points and active constraints stop alternating.
        growth = _DAMPING_GROWTH ** max(iteration - _FREE_ITERATIONS, 0)
        terms.append(Residual(np.zeros((len(guess) - 2, len(columns))), rough * growth))
        step, gain = minimise(terms, len(guess), len(columns), _DAMPING * growth)
        longest = np.abs(step).max()
        steps[:, columns] = step * _LONGEST_STEP / max(longest, _LONGEST_STEP)
        configurations = np.array(list(map(kinematics.integrate, configurations, steps)))
        if (longest < _SETTLED or gain < _CONVERGED) and settled == 1:
            break
        if longest < _NEARLY_SETTLED or settled or iteration >= _MOST_ITERATIONS / 2:
            settled = min(settled + 1 / _STIFFENING_ITERATIONS, 1)
    return configurations
