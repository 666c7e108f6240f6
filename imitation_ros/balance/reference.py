"""The reference: the first motion to try, at the teacher's tempo wherever the robot can keep it."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.agility import agility
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.objectives import SOLE_SHARE, TORQUES, balance, imitation, traction, travel
from imitation_ros.balance.optimiser import first_guess, optimise
from imitation_ros.balance.schedule import make_targets
from imitation_ros.balance.targets import KNOT_S, Targets, knots_in
from imitation_ros.balance.tasks.torques import efforts
from imitation_ros.balance.tempo import EASING_S, slowed, with_time_to_step
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.mocap.human import LIMBS, HumanMotion
from imitation_ros.retarget.likeness import Likeness, compare, turning
from imitation_ros.retarget.twist import Waist
from imitation_ros.robot.directions import angles_between, directions, turned_toward
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.pose import Pose

_ROUNDS = _TURNING_ROUNDS = 2
# The motion is slowed where a limb lags by this much and is asked to outpace its servos.
_LAGGING = np.radians(25)
_WORTHWHILE = 0.7  # a slow-down is kept if it leaves at most this share of the strain
# With this likeness no step is added. It is what a trial must reach, plus a margin for tracking errors.
_ENOUGH = Likeness(limb_error_deg=12.0, follows=0.78, leg_amplitude=0.74, turn=0.9)
_WORTH_A_STEP_DEG = 1.2  # of mean limb error


def solve(kinematics: Kinematics, targets: Targets, prior: str, guess: Array | None = None) -> Trajectory:
    """Imitate `targets`. The `balanced` prior adds the ZMP and torque tasks; `copy` does not."""
    wanted, waist = targets.directions(kinematics), Waist(kinematics)
    fixed = [*traction(kinematics), *(balance(kinematics) if prior == "balanced" else ())]
    start = first_guess(kinematics, targets) if guess is None else guess
    solved = optimise(
        kinematics, targets, start, lambda at: [*imitation(at, wanted, waist), *travel(at), *fixed]
    )
    return Trajectory(targets, solved)


def limb_speeds(kinematics: Kinematics, targets: Targets) -> Array:
    """(knots, 9) the fastest, in rad/s, that `targets` turns each limb around each knot."""
    speeds = np.linalg.norm(np.gradient(targets.directions(kinematics), KNOT_S, axis=0), axis=2)
    return maximum_filter1d(speeds[:, : len(LIMBS)], knots_in(2 * EASING_S), axis=0)


def strain(kinematics: Kinematics, trajectory: Trajectory, prior: str) -> Array:
    """(knots,) above 0 where the tempo makes a limb lag, the ZMP leave its bounds or a servo saturate."""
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
        strains += [(off_centre - 1) * (shares.max(axis=1) == 1), 5 * (effort - (1 + TORQUES.share) / 2)]
    return np.maximum(np.max(strains, axis=0), 0) * np.isfinite(targets.teacher_times)


def _imitating(kinematics: Kinematics, trajectory: Trajectory) -> tuple[Array, Array]:
    """The teacher's times at the knots of the window, and the robot's points (knots, 14, 3) there."""
    times = trajectory.targets.teacher_times
    inside = np.isfinite(times)
    return times[inside], Pose(kinematics, trajectory.configurations[inside]).points


def _likeness(kinematics: Kinematics, trajectory: Trajectory, teacher: HumanMotion) -> Likeness:
    times, points = _imitating(kinematics, trajectory)
    return compare(points, resample(times, teacher.times, teacher.points))


def _targets(
    kinematics: Kinematics,
    teacher: HumanMotion,
    angles: Array,
    lead_steps: bool = True,
    behind: Array | None = None,
) -> Targets:
    return with_time_to_step(
        make_targets(kinematics, teacher, angles, lead_steps, behind), agility(kinematics)
    )


def _with_steps_to_turn(
    kinematics: Kinematics, teacher: HumanMotion, angles: Array, prior: str, trajectory: Trajectory
) -> Trajectory:
    """`trajectory` or, if it falls behind in a turn, one with the fewest extra steps that catch up."""
    behind, made = np.zeros(len(angles)), _likeness(kinematics, trajectory, teacher).turn
    for _ in range(_TURNING_ROUNDS):
        if not made < _ENOUGH.turn:
            break
        times, points = _imitating(kinematics, trajectory)
        behind += turning(teacher.points) - np.interp(teacher.times, times, turning(points))
        targets = _targets(kinematics, teacher, angles, behind=behind)
        if np.array_equal(targets.contacts, trajectory.targets.contacts):
            break
        stepped = solve(kinematics, targets, prior)
        if (with_steps := _likeness(kinematics, stepped, teacher).turn) <= made:
            break
        trajectory, made = stepped, with_steps
    return trajectory


def _with_fewest_steps(kinematics: Kinematics, teacher: HumanMotion, angles: Array, prior: str) -> Trajectory:
    """A step into the teacher's stance is a risk, and is taken only where the likeness needs it."""
    planted, stepping = (_targets(kinematics, teacher, angles, lead_steps) for lead_steps in (False, True))
    trajectory = solve(kinematics, planted, prior)
    without = _likeness(kinematics, trajectory, teacher)
    cramped = without.leg_amplitude < _ENOUGH.leg_amplitude
    cramped |= without.travel < (able := agility(kinematics)).travel or without.excursion < able.excursion
    unlike = without.limb_error_deg > _ENOUGH.limb_error_deg or without.follows < _ENOUGH.follows
    if np.array_equal(planted.contacts, stepping.contacts) or not (cramped or unlike):
        return trajectory
    stepped = solve(kinematics, stepping, prior)
    gain = without.limb_error_deg - _likeness(kinematics, stepped, teacher).limb_error_deg
    return stepped if cramped or gain > _WORTH_A_STEP_DEG else trajectory


def make_reference(kinematics: Kinematics, teacher: HumanMotion, angles: Array, prior: str) -> Trajectory:
    """The reference for a teacher and its retargeted `angles` (frames, joints)."""
    if kinematics.robot.shifts_weight_flat:
        trajectory = _with_fewest_steps(kinematics, teacher, angles, prior)
        trajectory = _with_steps_to_turn(kinematics, teacher, angles, prior, trajectory)
    else:  # any step would tip it onto the edge of a sole, so none is added to the teacher's own
        trajectory = solve(kinematics, _targets(kinematics, teacher, angles, False), prior)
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
