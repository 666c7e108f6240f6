"""The reference: the first motion to try, at the teacher's tempo wherever the robot can keep it."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.banded import Term
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.optimiser import first_guess, optimise
from imitation_ros.balance.schedule import make_targets
from imitation_ros.balance.targets import KNOT_S, Targets, knots_in
from imitation_ros.balance.terms.imitation import imitation
from imitation_ros.balance.terms.linearisation import Linearisation
from imitation_ros.balance.terms.torques import TORQUE_SHARE, efforts, torques
from imitation_ros.balance.terms.traction import traction
from imitation_ros.balance.terms.travel import travel
from imitation_ros.balance.terms.zero_moment_point import SOLE_SHARE, zero_moment_point
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.mocap.human import LIMBS, HumanMotion
from imitation_ros.retarget.directions import angles_between, directions, turned_toward
from imitation_ros.retarget.likeness import Likeness, compare
from imitation_ros.robot.kinematics import Kinematics

MOST_SLOWDOWN, MOST_LOCAL_SLOWDOWN = 1.45, 2.6
_SLOWER = 1.6  # by this much a round
_ROUNDS = 2
_EASING_S = 0.12  # of a change of tempo
_LAGGING = np.radians(
    25
)  # a limb this far behind, and asked to outpace its servos, is worth slowing down for
_WORTHWHILE = 0.7  # a slow-down is kept if it leaves at most this share of the strain
# The likeness that makes a step needless: that at which a trial is accepted, and a margin for the playing.
_ENOUGH = Likeness(limb_error_deg=12.0, follows=0.78, leg_amplitude=0.74, travel=0.62)
_WORTH_A_STEP_DEG = 1.2  # of mean limb error


def solve(kinematics: Kinematics, targets: Targets, prior: str, guess: Array | None = None) -> Trajectory:
    """Imitate `targets`. The `balanced` prior also asks what the model needs to stay up; `copy` does not."""
    wanted = targets.directions(kinematics)

    def objective(at: Linearisation) -> Iterator[Term]:
        yield from (*imitation(at, wanted), *travel(at), *traction(at))
        if prior == "balanced":
            yield from (*zero_moment_point(at), *torques(at))

    start = first_guess(kinematics, targets) if guess is None else guess
    return Trajectory(targets, optimise(kinematics, targets, start, objective))


def limb_speeds(kinematics: Kinematics, targets: Targets) -> Array:
    """(knots, 9) the fastest, in rad/s, that `targets` turns each limb around each knot."""
    speeds = np.linalg.norm(np.gradient(targets.directions(kinematics), KNOT_S, axis=0), axis=2)
    return maximum_filter1d(speeds[:, : len(LIMBS)], knots_in(2 * _EASING_S), axis=0)


def strain(kinematics: Kinematics, trajectory: Trajectory, prior: str) -> Array:
    """(knots,) above 0 where the tempo costs the robot its likeness, its balance or its last torque."""
    robot, targets = kinematics.robot, trajectory.targets
    body, shares = TrajectoryKinematics(kinematics, trajectory.configurations, KNOT_S), targets.shares
    limbs = directions(body.points)
    errors = angles_between(limbs, turned_toward(targets.directions(kinematics), limbs))[:, : len(LIMBS)]
    outpaced = limb_speeds(kinematics, targets) > np.median(robot.speed)
    strains = [((errors / _LAGGING - 1) * outpaced).max(axis=1)]
    if prior == "balanced":
        room = robot.feet[0].size / 2 * (SOLE_SHARE + 0.15)
        off_centre = np.abs(body.from_support(body.zmp, shares) / room).max(axis=1)
        effort = np.abs(efforts(body, shares)).max(axis=1)
        strains += [(off_centre - 1) * (shares.max(axis=1) == 1), 5 * (effort - (1 + TORQUE_SHARE) / 2)]
    return np.maximum(np.max(strains, axis=0), 0) * np.isfinite(targets.teacher_times)


def slowed(trajectory: Trajectory, where: Array) -> Trajectory | None:
    """`trajectory`, not yet solved again, with the knots `where` slowed. None if the limits leave no room."""
    times = trajectory.targets.teacher_times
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


def _likeness(kinematics: Kinematics, trajectory: Trajectory, teacher: HumanMotion) -> Likeness:
    times = trajectory.targets.teacher_times
    inside, points = np.isfinite(times), []
    for configuration in trajectory.configurations[inside]:
        kinematics.update(configuration)
        points.append(kinematics.points)
    return compare(np.array(points), resample(times[inside], teacher.times, teacher.points))


def _with_fewest_steps(kinematics: Kinematics, teacher: HumanMotion, angles: Array, prior: str) -> Trajectory:
    """A step into the teacher's stance is a risk, and is taken only where the likeness needs it."""
    planted, stepping = (
        make_targets(kinematics, teacher, angles, lead_steps) for lead_steps in (False, True)
    )
    trajectory = solve(kinematics, planted, prior)
    without = _likeness(kinematics, trajectory, teacher)
    cramped = without.leg_amplitude < _ENOUGH.leg_amplitude or without.travel < _ENOUGH.travel
    unlike = without.limb_error_deg > _ENOUGH.limb_error_deg or without.follows < _ENOUGH.follows
    if np.array_equal(planted.contacts, stepping.contacts) or not (cramped or unlike):
        return trajectory
    stepped = solve(kinematics, stepping, prior)
    gain = without.limb_error_deg - _likeness(kinematics, stepped, teacher).limb_error_deg
    return stepped if cramped or gain > _WORTH_A_STEP_DEG else trajectory


def make_reference(kinematics: Kinematics, teacher: HumanMotion, angles: Array, prior: str) -> Trajectory:
    """The reference for a teacher and its retargeted `angles` (frames, joints)."""
    trajectory = _with_fewest_steps(kinematics, teacher, angles, prior)
    strains = strain(kinematics, trajectory, prior)
    for _ in range(_ROUNDS):
        if (slower := slowed(trajectory, strains > 0)) is None:
            break
        slower = solve(kinematics, slower.targets, prior, slower.configurations)
        left = strain(kinematics, slower, prior)
        if left.sum() > _WORTHWHILE * strains.sum():
            break
        trajectory, strains = slower, left
    return trajectory
