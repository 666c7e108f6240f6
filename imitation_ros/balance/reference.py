"""The reference: the first motion to try, at the teacher's tempo wherever the robot can keep it.

A step that is quicker than `agility` allows is given that time. A stretch that exceeds another limit is
slowed a round at a time, for as long as that relieves it. A jump cannot be slowed, and is made smaller. Legs
of five joints cannot shift the weight on flat soles, so they get no steps beyond the teacher's own.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.agility import agility
from imitation_ros.balance.jumps import with_feet_down
from imitation_ros.balance.objectives import balance, imitation, traction, travel
from imitation_ros.balance.optimiser import first_guess, optimise
from imitation_ros.balance.schedule import make_targets
from imitation_ros.balance.strain import strain
from imitation_ros.balance.targets import Targets
from imitation_ros.balance.tempo import at_tempo, eased, with_time_to_step
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.errors import InputError
from imitation_ros.mocap.human import LIMBS, HumanMotion
from imitation_ros.retarget.branches import short_arms
from imitation_ros.retarget.likeness import Likeness, compare, turning
from imitation_ros.retarget.reach import reach_for
from imitation_ros.retarget.twist import Waist
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.pose import Pose

_Schedule = Callable[[bool, Array | None], Targets]  # from the last two arguments of `make_targets`
_TURNING_ROUNDS, _STRIDE_ROUNDS, _SLOWING_ROUNDS, _ARM_POSES = 2, 3, 4, 3
# A limb that outpaces its servos is given time if it lags by the first of these and the likeness suffers,
# or by the second in any case.
_LAGGING, _FAR_BEHIND = np.radians([25, 50])
_WORTHWHILE = 0.85  # a slow-down is kept if it leaves at most this share of the strain
# With this likeness no step is added. It is what a trial must reach, plus a margin for tracking errors.
_ENOUGH = Likeness(
    limb_error_deg=12.0,
    follows=0.78,
    leg_amplitude=0.74,
    arm_amplitude=0.9,
    travel=0.8,
    turn=0.9,
    excursion=0.35,
)
_WORTH_A_STEP = Likeness(limb_error_deg=1.2, follows=0.05)  # either gain
_FAR_ENOUGH, _AIM = 0.82, 0.84  # of the teacher's travel. Longer steps cost likeness and margin of balance.
_LOST_IN_A_LEAP = 0.06  # of that, since a robot takes off a little slower than was planned
_LONGER, _LEAST_GAIN = 1.15, 0.01  # the most factor on the travel that a round tries for, and its least gain
_WORTH_A_STRIDE = 0.5  # of the gain in travel, that `follows` may lose where it is not enough


def solve(kinematics: Kinematics, targets: Targets, prior: str, guess: Array | None = None) -> Trajectory:
    """Imitate `targets`. The `balanced` prior adds the ZMP and torque tasks.

    The `kinematic` one leaves out traction as well, and so uses none of the robot's masses.
    """
    wanted, waist = targets.directions(kinematics), Waist(kinematics)
    fixed = [
        *(traction(kinematics, targets) if prior != "kinematic" else ()),
        *(balance(kinematics, targets) if prior == "balanced" else ()),
    ]
    start = first_guess(kinematics, targets) if guess is None else guess
    solved = optimise(
        kinematics, targets, start, lambda at: [*imitation(at, wanted, waist), *travel(at), *fixed]
    )
    return Trajectory(targets, solved)


def _imitating(kinematics: Kinematics, trajectory: Trajectory) -> tuple[Array, Array]:
    """The teacher's times at the knots of the window, and the robot's points (knots, 14, 3) there."""
    times = trajectory.targets.teacher_times
    inside = np.isfinite(times)
    return times[inside], Pose(kinematics, trajectory.configurations[inside]).points


def _likeness(kinematics: Kinematics, trajectory: Trajectory, teacher: HumanMotion) -> Likeness:
    times, points = _imitating(kinematics, trajectory)
    return compare(points, resample(times, teacher.times, teacher.points))


def _with_steps_to_turn(
    kinematics: Kinematics, teacher: HumanMotion, schedule: _Schedule, prior: str, trajectory: Trajectory
) -> Trajectory:
    """`trajectory` or, if it falls behind in a turn, one with the fewest extra steps that catch up."""
    behind, made = np.zeros(len(teacher.times)), _likeness(kinematics, trajectory, teacher).turn
    for _ in range(_TURNING_ROUNDS):
        if not made < _ENOUGH.turn:
            break
        times, points = _imitating(kinematics, trajectory)
        behind += turning(teacher.points) - np.interp(teacher.times, times, turning(points))
        targets = schedule(True, behind)
        if np.array_equal(targets.contacts, trajectory.targets.contacts):
            break
        stepped = solve(kinematics, targets, prior)
        if (with_steps := _likeness(kinematics, stepped, teacher).turn) <= made:
            break
        trajectory, made = stepped, with_steps
    return trajectory


def _with_fewest_steps(
    kinematics: Kinematics, teacher: HumanMotion, schedule: _Schedule, prior: str
) -> Trajectory:
    """A step into the teacher's stance is a risk, and is taken only where the likeness needs it."""
    planted, stepping = schedule(False, None), schedule(True, None)
    if kinematics.robot.motors and (planted.pivots.any() or not planted.contacts.all()):
        return solve(kinematics, stepping, prior)  # its feet move anyway, and it steps with little risk
    trajectory = solve(kinematics, planted, prior)
    without = _likeness(kinematics, trajectory, teacher)
    cramped = without.leg_amplitude < _ENOUGH.leg_amplitude
    cramped |= without.travel < _ENOUGH.travel or without.excursion < _ENOUGH.excursion
    unlike = without.limb_error_deg > _ENOUGH.limb_error_deg or without.follows < _ENOUGH.follows
    if np.array_equal(planted.contacts, stepping.contacts) or not (cramped or unlike):
        return trajectory
    stepped = solve(kinematics, stepping, prior)
    made = _likeness(kinematics, stepped, teacher)
    closer = without.limb_error_deg - made.limb_error_deg > _WORTH_A_STEP.limb_error_deg
    return (
        stepped if cramped or closer or made.follows - without.follows > _WORTH_A_STEP.follows else trajectory
    )


def _with_longer_strides(
    kinematics: Kinematics, teacher: HumanMotion, prior: str, trajectory: Trajectory
) -> Trajectory:
    """`trajectory` or, if it falls short of the teacher's travel, one asked for longer steps or leaps.

    A person gains ground by rolling over heel and toe, which flat soles make up for by a wider swing of the
    legs. That costs likeness, so the steps grow only while the likeness and the limits hold.
    """
    made = _likeness(kinematics, trajectory, teacher)
    strained = strain(kinematics, trajectory, prior, _FAR_BEHIND).excess.sum()
    for _ in range(_STRIDE_ROUNDS):
        targets = trajectory.targets
        leaps = targets.airborne.any() and made.excursion > _AIM  # so they are not yet all that it can do
        covered = made.travel - _LOST_IN_A_LEAP * leaps
        if strained or not (covered < _FAR_ENOUGH and (targets.strides.any() or leaps)):
            break
        factor = min(_AIM / max(covered, 0.1), _LONGER) ** 1.5
        longer = replace(
            targets, strides=factor * targets.strides, course=factor ** (0.65 * leaps) * targets.course
        )
        striding = solve(kinematics, longer, prior, trajectory.configurations)
        now = _likeness(kinematics, striding, teacher)
        strained = strain(kinematics, striding, prior, _FAR_BEHIND).excess.sum()
        unlike = now.follows < min(
            _ENOUGH.follows, made.follows - _WORTH_A_STRIDE * (now.travel - made.travel)
        )
        if strained or unlike or now.travel < made.travel + _LEAST_GAIN:
            break
        trajectory, made = striding, now
    return trajectory


def _keeps_up(kinematics: Kinematics, trajectory: Trajectory, teacher: HumanMotion) -> bool:
    """Whether it is near enough to the poses that the robot can reach, although a limb may lag at times."""
    times, points = _imitating(kinematics, trajectory)
    made = reach_for(kinematics.robot, teacher).judge(points, times).likeness
    small = made.leg_amplitude < _ENOUGH.leg_amplitude or made.arm_amplitude < _ENOUGH.arm_amplitude
    return not (small or made.limb_error_deg > _ENOUGH.limb_error_deg or made.follows < _ENOUGH.follows)


def _with_fewer_flips(
    kinematics: Kinematics, teacher: HumanMotion, prior: str, trajectory: Trajectory
) -> Trajectory:
    """`trajectory` or, if its arms cannot keep up, one with each arm solved from the best of a few poses.

    An arm with too few joints is retargeted to flip between distant poses, which takes its servos long.
    Solved from one pose, it stays near that one.
    """
    arms = {arm: ROOT + kinematics.robot.segments[arm] for arm in short_arms(kinematics.robot)}
    lags = bool(arms) and strain(kinematics, trajectory, "copy", _LAGGING).excess.any()
    if not lags or _keeps_up(kinematics, trajectory, teacher):
        return trajectory
    targets, columns, solved = trajectory.targets, np.concatenate(list(arms.values())), [trajectory]
    guess, reach = first_guess(kinematics, targets), reach_for(kinematics.robot, teacher)
    for part in np.array_split(guess[np.isfinite(targets.teacher_times)], _ARM_POSES):
        guess[:, columns] = part[len(part) // 2, columns]
        solved.append(solve(kinematics, targets, prior, guess))
    errors = np.array([reach.judge(*_imitating(kinematics, each)[::-1]).errors_deg for each in solved])
    for arm, own in arms.items():
        bones = [LIMBS.index(arm[0] + bone) for bone in ("upperarm", "forearm")]
        best = np.square(errors[..., bones].clip(0)).sum(axis=(1, 2)).argmin()
        guess[:, own] = solved[best].configurations[:, own]
    return solve(kinematics, targets, prior, guess)


def _within_limits(
    kinematics: Kinematics, teacher: HumanMotion, prior: str, trajectory: Trajectory
) -> Trajectory:
    """`trajectory`, eased a little at a time where it exceeds a limit, for as long as that helps."""
    for _ in range(_SLOWING_ROUNDS):
        lagging = _LAGGING
        found = strain(kinematics, trajectory, prior, lagging)
        if found.excess.any() and _keeps_up(kinematics, trajectory, teacher):
            lagging = _FAR_BEHIND
            found = strain(kinematics, trajectory, prior, lagging)
        if (slower := eased(trajectory, found.limits)) is None:
            break
        slower = solve(kinematics, slower.targets, prior, slower.configurations)
        if strain(kinematics, slower, prior, lagging).excess.sum() > _WORTHWHILE * found.excess.sum():
            break
        trajectory = slower
    return trajectory


def make_reference(
    kinematics: Kinematics, teacher: HumanMotion, angles: Array, prior: str, tempo: float = 1.0
) -> Trajectory:
    """The reference for a teacher and its retargeted `angles` (frames, joints), at `tempo` of its speed.

    Raises:
        InputError: `tempo` is not above 0 and at most 1.
    """
    if not 0 < tempo <= 1:
        raise InputError(f"tempo must be a number above 0 and at most 1, not {tempo:g}")
    teacher = with_feet_down(kinematics, teacher)

    def schedule(lead_steps: bool, behind: Array | None) -> Targets:
        targets = at_tempo(make_targets(kinematics, teacher, angles, lead_steps, behind), tempo)
        return with_time_to_step(targets, agility(kinematics))

    if kinematics.robot.shifts_weight_flat:
        trajectory = _with_fewest_steps(kinematics, teacher, schedule, prior)
        trajectory = _with_steps_to_turn(kinematics, teacher, schedule, prior, trajectory)
    else:  # any step would tip it onto the edge of a sole, so none is added to the teacher's own
        trajectory = solve(kinematics, schedule(False, None), prior)
    for improved in (_with_longer_strides, _with_fewer_flips, _within_limits):
        trajectory = improved(kinematics, teacher, prior, trajectory)
    return trajectory
