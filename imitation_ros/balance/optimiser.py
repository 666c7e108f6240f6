"""Gauss-Newton over a whole trajectory. Footsteps, heading and weight shifts all come out of it."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.balance.banded import Term, minimise
from imitation_ros.balance.dynamics import Sweep
from imitation_ros.balance.script import KNOT_S, Script
from imitation_ros.balance.terms import Terms
from imitation_ros.robot.kinematics import TWIST, Kinematics
from imitation_ros.robot.odometry import leg_odometry

Aim = Callable[[Terms], Iterable[Term]]
_LONGEST_STEP = 0.4  # rad
_SETTLED = 0.01  # rad
_DAMPING, _DAMPING_GROWTH = 0.02, 1.5
_FREE_ITERATIONS, _MOST_ITERATIONS = 6, 24
DEBUG = False


def as_copied(_: Terms) -> Iterable[Term]:
    """Ask for nothing beyond the kinematic constraints."""
    return ()


def balanced(terms: Terms) -> Iterable[Term]:
    """Ask for a motion that the robot's model can perform without tipping."""
    return (*terms.zero_moment_point(), *terms.torques())


def first_guess(kinematics: Kinematics, script: Script) -> Array:
    """The script's postures, each standing on the foot that is to bear most weight."""
    leans = Rotation.from_rotvec(script.leans).as_matrix()
    return leg_odometry(kinematics, script.postures, script.shares.argmax(axis=1), leans)


def optimise(kinematics: Kinematics, script: Script, guess: Array, aim: Aim) -> Array:
    """Configurations (knots, 7 + joints) that follow `script` within the constraints, starting from `guess`."""
    robot, targets = kinematics.robot, script.directions(kinematics)
    columns = np.r_[:TWIST, TWIST + np.concatenate(list(robot.segments.values()))]
    configurations, steps = guess, np.zeros((len(guess), TWIST + len(robot.joints)))
    for iteration in range(_MOST_ITERATIONS):
        at = Terms(Sweep(kinematics, configurations, KNOT_S), script, columns)
        terms = [*at.imitation(targets), *at.ends(), *at.servos(), *at.feet(), *at.collisions(), *aim(at)]
        # Growing damping ends the chatter of contact points and active constraints.
        damping = _DAMPING * _DAMPING_GROWTH ** max(iteration - _FREE_ITERATIONS, 0)
        step = minimise(terms, len(guess), np.full(len(columns), damping))
        longest = np.abs(step).max()
        if DEBUG:
            print(iteration, round(longest, 3), [round(t.cost(), 2) for t in terms])
        steps[:, columns] = step * min(1.0, _LONGEST_STEP / longest)
        configurations = np.array(
            [kinematics.integrate(*pair) for pair in zip(configurations, steps, strict=True)]
        )
        if longest < _SETTLED:
            break
    return configurations
