"""The reference: the first motion to try, at the teacher's tempo wherever the robot can keep it."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from imitation_ros.arrays import Array
from imitation_ros.balance.banded import Term
from imitation_ros.balance.dynamics import Sweep
from imitation_ros.balance.optimiser import first_guess, optimise
from imitation_ros.balance.script import KNOT_S, Script, knots_in
from imitation_ros.balance.scripting import write_script
from imitation_ros.balance.terms import SOLE_SHARE, TORQUE_SHARE, Terms
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.mocap.human import LIMBS, HumanMotion
from imitation_ros.retarget.directions import angles_between, directions, turned_toward
from imitation_ros.robot.kinematics import Kinematics

MOST_SLOWDOWN, MOST_LOCAL_SLOWDOWN = 1.45, 2.6
_SLOWER = 1.6  # by this much a round
_ROUNDS = 2
_EASING_S = 0.12  # of a change of tempo
_LAGGING = np.radians(
    25
)  # a limb this far behind, and asked to outpace its servos, is worth slowing down for
_WORTHWHILE = 0.7  # a slow-down is kept if it leaves at most this share of the strain


def solve(kinematics: Kinematics, script: Script, prior: str, guess: Array | None = None) -> Trajectory:
    """Imitate `script`. The `balanced` prior also asks what the model needs to stay up; `copy` does not."""
    targets = script.directions(kinematics)

    def aim(terms: Terms) -> Iterator[Term]:
        yield from (*terms.imitation(targets), *terms.travel(), *terms.traction())
        if prior == "balanced":
            yield from (*terms.zero_moment_point(), *terms.torques())

    start = first_guess(kinematics, script) if guess is None else guess
    return Trajectory(script, optimise(kinematics, script, start, aim))


def limb_speeds(kinematics: Kinematics, script: Script) -> Array:
    """(knots, 9) the fastest, in rad/s, that `script` turns each limb around each knot."""
    speeds = np.linalg.norm(np.gradient(script.directions(kinematics), KNOT_S, axis=0), axis=2)
    return maximum_filter1d(speeds[:, : len(LIMBS)], knots_in(2 * _EASING_S), axis=0)


def strain(kinematics: Kinematics, trajectory: Trajectory, prior: str) -> Array:
    """(knots,) above 0 where the tempo costs the robot its likeness, its balance or its last torque."""
    robot, script = kinematics.robot, trajectory.script
    sweep, shares = Sweep(kinematics, trajectory.configurations, KNOT_S), script.shares
    limbs = directions(sweep.points)
    errors = angles_between(limbs, turned_toward(script.directions(kinematics), limbs))[:, : len(LIMBS)]
    outpaced = limb_speeds(kinematics, script) > np.median(robot.speed)
    strains = [((errors / _LAGGING - 1) * outpaced).max(axis=1)]
    if prior == "balanced":
        room = robot.feet[0].size / 2 * (SOLE_SHARE + 0.15)
        off_centre = np.abs(sweep.from_support(sweep.zmp, shares) / room).max(axis=1)
        torques = np.abs(sweep.torques(sweep.sole_wrenches(shares)) / robot.torque).max(axis=1)
        strains += [(off_centre - 1) * (shares.max(axis=1) == 1), 5 * (torques - (1 + TORQUE_SHARE) / 2)]
    return np.maximum(np.max(strains, axis=0), 0) * np.isfinite(script.teacher_times)


def slowed(trajectory: Trajectory, where: Array) -> Trajectory | None:
    """`trajectory`, not yet solved again, with the knots `where` slowed. None if the limits leave no room."""
    times = trajectory.script.teacher_times
    inside = np.flatnonzero(np.isfinite(times))
    present, easing = KNOT_S / np.diff(times[inside]), _EASING_S / KNOT_S
    weights = gaussian_filter1d(maximum_filter1d(where.astype(float), round(2 * easing) + 1), easing / 2)
    extra = np.minimum((_SLOWER - 1) * weights[inside[1:]], np.maximum(MOST_LOCAL_SLOWDOWN / present - 1, 0))
    added = int(min(extra.sum(), MOST_SLOWDOWN * times[inside[-1]] / KNOT_S - len(extra)))
    if added < 1:
        return None
    clock = np.r_[0, np.cumsum(1 + extra * added / extra.sum())]
    window = np.interp(np.linspace(0, clock[-1], len(inside) + added), clock, inside)
    return trajectory.retimed(np.r_[: inside[0], window, inside[-1] + 1 : len(times)])


def make_reference(kinematics: Kinematics, teacher: HumanMotion, angles: Array, prior: str) -> Trajectory:
    """The reference for a teacher and its retargeted `angles` (frames, joints)."""
    trajectory = solve(kinematics, write_script(kinematics, teacher, angles), prior)
    strains = strain(kinematics, trajectory, prior)
    for _ in range(_ROUNDS):
        if (slower := slowed(trajectory, strains > 0)) is None:
            break
        slower = solve(kinematics, slower.script, prior, slower.configurations)
        left = strain(kinematics, slower, prior)
        if left.sum() > _WORTHWHILE * strains.sum():
            break
        trajectory, strains = slower, left
    return trajectory
