"""Mirroring and retiming a trajectory, and joining several into one. Every result needs solving again."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, ease
from imitation_ros.balance.agility import agility
from imitation_ros.balance.support import Footprint, middle_of
from imitation_ros.balance.targets import KNOT_S, SHIFT_S, Targets, knots_in
from imitation_ros.balance.tempo import with_time_to_step
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.robot.directions import turned
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.pose import Pose
from imitation_ros.robot.symmetry import ACROSS, Symmetry

_SAME_PLACE, _SAME_HEADING = 0.08, np.radians(12)  # leg lengths and rad within which two stances are one
_STRIDING = 0.3  # leg lengths a second of the root, from which the robot cannot stop without a step
# A transition's mean speed: this share of a joint's top speed, and at most these rad/s on a small robot.
_SPEED_SHARE, _FASTEST = 0.3, 1.5
_SHORTEST_S = 0.24  # of a transition on a small robot, in which the one motion's speed becomes the other's


class Splice(NamedTuple):
    """Several trajectories as one, whose `teacher_times` run on through the transitions.

    Attributes:
        parts: (knots,) the index of the trajectory whose window a knot is in; -1 in leads and transitions.
        times: (knots,) the teacher's time in that trajectory.
        turns: (trajectories,) radians by which each has been turned about the vertical.
    """

    trajectory: Trajectory
    parts: Array
    times: Array
    turns: Array


def _mirrored_targets(targets: Targets, symmetry: Symmetry) -> Targets:
    """Every field that tells left from right belongs here."""
    return replace(
        targets,
        postures=symmetry.of(targets.postures),
        attitudes=-ACROSS * targets.attitudes,
        contacts=targets.contacts[:, ::-1],
        lifts=targets.lifts[:, ::-1],
        headings=-targets.headings,
        strides=-ACROSS[:2] * targets.strides,
        twists=-targets.twists,
        pitches=targets.pitches[:, ::-1],
        pivots=-targets.pivots[:, ::-1],
        course=ACROSS[:2] * targets.course,
        pushes=ACROSS[:2] * targets.pushes,
    )


def mirrored(kinematics: Kinematics, trajectory: Trajectory) -> Trajectory:
    """`trajectory` with left and right exchanged. Raises InputError for a robot whose sides differ."""
    symmetry, (roots, angles) = Symmetry(kinematics), np.hsplit(trajectory.configurations, [ROOT])
    configurations = np.c_[roots * np.r_[ACROSS, -ACROSS, 1], symmetry.of(angles)]
    return Trajectory(_mirrored_targets(trajectory.targets, symmetry), configurations)


def at_speed(kinematics: Kinematics, trajectory: Trajectory, speed: float) -> Trajectory:
    """`trajectory` with its window at `speed` times its pace.

    A jump keeps its own, and a step takes no less than the legs need.
    """
    own, (first, last) = trajectory.targets, _window(trajectory)
    clock = np.r_[0, np.cumsum(np.where(own.jumping[first:last] == 1, 1, 1 / speed))]
    window = np.interp(np.linspace(0, clock[-1], round(clock[-1]) + 1), clock, np.arange(first, last + 1))
    targets = own.retimed(np.r_[:first, window, last + 1 : len(own.contacts)])
    targets = with_time_to_step(replace(targets, tempo=float(own.tempo) * speed), agility(kinematics))
    positions = np.interp(targets.phases, own.phases, np.arange(len(own.postures)))
    return Trajectory(targets, trajectory.retimed(positions).configurations)


def _end_to_end(trajectories: Sequence[Trajectory]) -> Trajectory:
    first = trajectories[0].targets
    names = [field.name for field in fields(first) if np.ndim(getattr(first, field.name))]
    arrays = {name: np.concatenate([getattr(t.targets, name) for t in trajectories]) for name in names}
    return Trajectory(replace(first, **arrays), np.concatenate([t.configurations for t in trajectories]))


def _feet(kinematics: Kinematics, trajectory: Trajectory, knot: int) -> list[Footprint]:
    pose = Pose(kinematics, trajectory.configurations[knot])
    return list(map(Footprint.of, pose.soles, pose.sole_rotations))


def _window(trajectory: Trajectory) -> list[int]:
    """The first and the last knot that imitate."""
    return np.flatnonzero(np.isfinite(trajectory.targets.teacher_times))[[0, -1]].tolist()


def _swinging(trajectory: Trajectory) -> Array:
    """The knots at which a foot is not flat on the floor, or a jump is being launched or landed."""
    targets = trajectory.targets
    return np.flatnonzero(~targets.contacts.all(axis=1) | targets.pitches.any(axis=1) | (targets.jumping > 0))


def _stands_alike(kinematics: Kinematics, ends: Sequence[tuple[Trajectory, int]]) -> bool:
    """Whether the robot stands at each of these knots, and with its feet placed alike."""
    leg, stances = kinematics.leg_length, []
    for trajectory, knot in ends:
        way = np.linalg.norm(
            trajectory.configurations[knot + 1, :2] - trajectory.configurations[knot - 1, :2]
        )
        if knot in _swinging(trajectory) or way > 2 * KNOT_S * _STRIDING * leg:
            return False
        left, right = _feet(kinematics, trajectory, knot)
        stances.append((right.local(left.place), left.heading / right.heading))
    (gap, splay), (other_gap, other_splay) = stances
    return abs(gap - other_gap) < _SAME_PLACE * leg and abs(cmath.phase(splay / other_splay)) < _SAME_HEADING


def _seam(kinematics: Kinematics, before: Trajectory, after: Trajectory) -> tuple[int, int]:
    """The last knot that is kept of `before`, and the first of `after`. Of the leads, only steps are kept."""
    last, first = _window(before)[1], _window(after)[0]
    if _stands_alike(kinematics, [(before, last), (after, first)]):
        return last, first
    last, first = (_swinging(before) + 1).max(initial=last), (_swinging(after) - 1).min(initial=first)
    return min(int(last), len(before.configurations) - 1), max(int(first), 0)


def _moved(trajectory: Trajectory, turn: float, shift: complex) -> Trajectory:
    """Turned about the world's vertical, and then shifted."""
    targets, configurations = trajectory.targets, trajectory.configurations.copy()
    configurations[:, :3] = turned(configurations[:, :3], turn) + np.r_[shift.real, shift.imag, 0]
    attitudes = Rotation.from_rotvec([0, 0, turn]) * Rotation.from_quat(configurations[:, 3:ROOT])
    configurations[:, 3:ROOT] = attitudes.as_quat()
    ways = {name: turned(getattr(targets, name), turn) for name in ("strides", "course")}
    return Trajectory(replace(targets, headings=targets.headings + turn, **ways), configurations)


def _going_on(trajectory: Trajectory, knot: int, before: Targets, last: int) -> Trajectory:
    """With the running totals of its `knot` at those of the `last` knot `before`."""
    totals = {name: getattr(trajectory.targets, name) for name in ("course", "pivots")}
    totals = {name: own - own[knot] + getattr(before, name)[last] for name, own in totals.items()}
    return replace(trajectory, targets=replace(trajectory.targets, **totals))


def _transition(kinematics: Kinematics, ends: Trajectory, standing_s: float) -> Trajectory:
    """The knots between the two `ends`, around which the robot is on both feet for `standing_s` already."""
    scale, targets = kinematics.time_scale, ends.targets
    speeds = np.minimum(_SPEED_SHARE * kinematics.robot.speed, _FASTEST / scale)
    moving_s = (np.abs(np.diff(targets.postures, axis=0)) / speeds).max()
    knots = knots_in(max(moving_s, 2 * SHIFT_S - standing_s, _SHORTEST_S * scale))
    plain = replace(targets, teacher_times=np.arange(2.0), strides=0 * targets.strides, limits=np.zeros(2))
    between = replace(ends, targets=plain).retimed(ease(np.arange(1, knots) / knots))
    return replace(between, targets=replace(between.targets, teacher_times=np.full(knots - 1, np.nan)))


def _knots(trajectory: Trajectory, first: int, last: int) -> Trajectory:
    return trajectory.retimed(np.arange(first, last + 1))


def spliced(kinematics: Kinematics, trajectories: Sequence[Trajectory]) -> Splice:
    """One after another, each from where the last one leaves the feet, with no return to the stance.

    The result is at tempo 1, so a window that was played more slowly takes more of the teacher's time.
    """
    pieces: list[tuple[int, Trajectory]] = []
    before, first, turns = trajectories[0], 0, [0.0]
    for index, after in enumerate(trajectories[1:]):
        last, following = _seam(kinematics, before, after)
        here, there = (middle_of(_feet(kinematics, *end)) for end in ((before, last), (after, following)))
        facing = before.targets.headings[last] - after.targets.headings[following]
        turns.append(facing + math.remainder(cmath.phase(here.heading / there.heading) - facing, math.tau))
        after = _moved(after, turns[-1], here.place - there.place * cmath.rect(1, turns[-1]))
        after = _going_on(after, following, before.targets, last)
        standing = last - _swinging(before).max(initial=0, where=_swinging(before) < last)
        standing += _swinging(after).min(
            initial=len(after.configurations), where=_swinging(after) > following
        )
        ends = _end_to_end([_knots(before, last, last), _knots(after, following, following)])
        transition = _transition(kinematics, ends, (standing - following) * KNOT_S)
        pieces += [(index, _knots(before, first, last)), (-1, transition)]
        before, first = after, following
    pieces.append((len(turns) - 1, _knots(before, first, len(before.configurations) - 1)))

    whole = _end_to_end([piece for _, piece in pieces])
    times, indices = whole.targets.teacher_times, [np.full(len(p.configurations), k) for k, p in pieces]
    parts = np.where(np.isfinite(times), np.concatenate(indices), -1)
    tempos = np.array([float(trajectory.targets.tempo) for trajectory in trajectories])
    clock = np.r_[0, np.cumsum(np.nan_to_num(np.diff(times) / tempos[parts[1:]], nan=KNOT_S))]
    start, end = _window(whole)
    clock = np.pad(
        clock[start : end + 1] - clock[start], (start, len(clock) - end - 1), constant_values=np.nan
    )
    whole = replace(whole, targets=replace(whole.targets, teacher_times=clock, tempo=1.0))
    return Splice(whole, parts, times, np.array(turns))
