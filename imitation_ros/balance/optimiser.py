"""Gauss-Newton over a whole trajectory. Footsteps, heading and weight shifts all come out of it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.balance.banded import Term, minimise
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.balance.terms.collisions import collisions
from imitation_ros.balance.terms.couplings import couplings
from imitation_ros.balance.terms.ends import ends
from imitation_ros.balance.terms.feet import feet
from imitation_ros.balance.terms.landings import landings
from imitation_ros.balance.terms.linearisation import Linearisation
from imitation_ros.balance.terms.servos import servos
from imitation_ros.mocap.human import heading, pair
from imitation_ros.robot.kinematics import ROOT, TWIST, Kinematics
from imitation_ros.robot.odometry import leg_odometry

Objective = Callable[[Linearisation], Iterable[Term]]
_LONGEST_STEP = 0.4  # rad
_NEARLY_SETTLED, _SETTLED = 0.1, 0.01  # rad
_DAMPING, _DAMPING_GROWTH = 0.02, 1.5
_FREE_ITERATIONS, _STIFFENING_ITERATIONS, _MOST_ITERATIONS = 6, 2, 24


def first_guess(kinematics: Kinematics, targets: Targets) -> Array:
    """The targets' postures, each standing on the foot that is to bear most weight."""
    attitudes = Rotation.from_rotvec(targets.attitudes).as_matrix()
    guess = leg_odometry(kinematics, targets.postures, targets.shares.argmax(axis=1), attitudes)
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

    Whatever the objective, they begin and end in the stance, keep the contacts, stay within the joints'
    range and speed, and do not intersect. If `guess` was `solved` for another objective, what it conceded to
    that one is left as it is; taking that back would unbalance it.
    """
    robot = kinematics.robot
    columns = np.r_[:TWIST, TWIST + np.concatenate(list(robot.segments.values()))]
    configurations, steps = guess, np.zeros((len(guess), TWIST + len(robot.joints)))
    settled, conceded = float(solved), list[Array]()
    for iteration in range(_MOST_ITERATIONS):
        at = Linearisation(TrajectoryKinematics(kinematics, configurations, KNOT_S), targets, columns)
        terms = [*ends(at), *servos(at), *couplings(at), *feet(at, settled), *landings(at), *collisions(at)]
        if solved:
            conceded = conceded or [np.maximum(t.values, 0) if t.one_sided else t.values for t in terms]
            terms = [replace(t, values=t.values - before) for t, before in zip(terms, conceded, strict=True)]
        terms += objective(at)
        # Growing damping ends the chatter of contact points and active constraints.
        damping = _DAMPING * _DAMPING_GROWTH ** max(iteration - _FREE_ITERATIONS, 0)
        step = minimise(terms, len(guess), np.full(len(columns), damping))
        longest = np.abs(step).max()
        steps[:, columns] = step * _LONGEST_STEP / max(longest, _LONGEST_STEP)
        configurations = np.array(list(map(kinematics.integrate, configurations, steps)))
        if longest < _SETTLED and settled == 1:
            break
        if longest < _NEARLY_SETTLED or settled or iteration >= _MOST_ITERATIONS / 2:
            settled = min(settled + 1 / _STIFFENING_ITERATIONS, 1)
    return configurations
