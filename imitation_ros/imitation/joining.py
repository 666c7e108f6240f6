"""Learned motions, changed and joined into the teacher and the reference of a new one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from imitation_ros.arrays import Array, ease, norm, resample, spans, unit
from imitation_ros.balance import splicing
from imitation_ros.balance.reference import make_reference, solve
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.body import EXTREMITIES, PARTS, POINTS
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import RATE
from imitation_ros.mocap.human import HumanMotion, heading, pair
from imitation_ros.robot.directions import turned
from imitation_ros.robot.humanoid import SEGMENTS
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.pose import Pose
from imitation_ros.robot.symmetry import ACROSS, mirrored_points

_OTHER_SEGMENTS = [
    SEGMENTS.index(name.replace("left", "right") if "left" in name else name.replace("right", "left"))
    for name in SEGMENTS
]
# Each point but the hip, after the one that it hangs from.
_BONES = (("hip", "knee"), ("knee", "ankle"), ("ankle", "toe"),
          ("hip", "shoulder"), ("shoulder", "elbow"), ("elbow", "wrist"))  # fmt: skip
_LEVEL = np.array([1.0, 1.0, 0.0])


@dataclass(frozen=True)
class Part:
    """A `teacher`, the `trajectory` that imitates it, and the retargeter's `certainty` (frames, 5)."""

    teacher: HumanMotion
    trajectory: Trajectory
    certainty: Array

    def cut(self, kinematics: Kinematics, start_s: float, end_s: float) -> "Part":
        """These seconds of the teacher. They are planned afresh, since they need leads of their own."""
        first, end = round(start_s * self.teacher.rate), round(end_s * self.teacher.rate) + 1
        targets, teacher = self.trajectory.targets, self.teacher.part(first, end)
        angles = resample(self.teacher.times[first:end], targets.phases, targets.postures)
        trajectory = make_reference(kinematics, teacher, angles, "balanced", float(targets.tempo))
        return Part(teacher, trajectory, self.certainty[first:end])

    def mirrored(self, kinematics: Kinematics) -> "Part":
        """With left and right exchanged. Raises InputError for a robot whose sides differ."""
        teacher = replace(
            self.teacher,
            points=mirrored_points(self.teacher.points),
            contacts=self.teacher.contacts[:, ::-1],
            certainty=np.roll(self.teacher.certainty, len(PARTS), axis=1),
            orientations=self.teacher.orientations[:, [0, 2, 1]] * np.outer(ACROSS, ACROSS),
        )
        return Part(
            teacher, splicing.mirrored(kinematics, self.trajectory), self.certainty[:, _OTHER_SEGMENTS]
        )

    def at_speed(self, kinematics: Kinematics, speed: float) -> "Part":
        """At `speed` times its pace."""
        return replace(self, trajectory=splicing.at_speed(kinematics, self.trajectory, speed))


def _transition(robot: Array, first: Array, last: Array) -> Array:
    """A teacher from the points `first` to `last` (14, 3), whose limbs turn as the `robot`'s (knots, 14, 3).

    Nobody was captured doing this, and a straight blend of the points would fold an arm through itself.
    """
    shares = ease(np.linspace(0, 1, len(robot)))[:, None, None]

    def blended(own: Array, start: Array, end: Array) -> Array:
        return own + (1 - shares) * (start - own[0]) + shares * (end - own[-1])

    points = blended(robot, first, last)
    for parent, child in _BONES:
        own, *ends = (pair(body, child) - pair(body, parent) for body in (robot, first, last))
        lengths = (1 - shares) * norm(ends[0])[:, None] + shares * norm(ends[1])[:, None]
        pair(points, child)[:] = pair(points, parent) + lengths * unit(blended(unit(own), *map(unit, ends)))
    return points


def _feet(points: Array) -> Array:
    """(3,) the place on the floor between the ankles of `points` (14, 3)."""
    return pair(points, "ankle").mean(axis=0) * _LEVEL


def joined(kinematics: Kinematics, parts: Sequence[Part]) -> tuple[HumanMotion, Reference]:
    """One teacher, of the first one's size, who does the `parts` in turn; and the balanced reference."""
    splice = splicing.spliced(kinematics, [part.trajectory for part in parts])
    trajectory = solve(kinematics, splice.trajectory.targets, "balanced", splice.trajectory.configurations)
    leg, targets, knots = parts[0].teacher.leg_length, trajectory.targets, len(splice.parts)
    robot = Pose(kinematics, trajectory.configurations).points * leg / kinematics.leg_length
    points, contacts = robot.copy(), targets.contacts.astype(float)
    measured, certainty = np.ones((knots, len(POINTS))), np.ones((knots, len(SEGMENTS)))
    orientations, bridged, last = np.full((knots, len(EXTREMITIES), 3, 3), np.nan), np.zeros(knots), 0
    for index, (part, (first, end)) in enumerate(zip(parts, spans(splice.parts >= 0), strict=True)):
        teacher = part.teacher
        own, contacts[first:end], measured[first:end], certainty[first:end] = (
            resample(splice.times[first:end], teacher.times, values)
            for values in (teacher.points, teacher.contacts, teacher.certainty, part.certainty)
        )
        shown = teacher.resampled(splice.times[first:end].clip(0, teacher.duration), teacher.rate)
        orientations[first:end], bridged[first:end] = shown.orientations, shown.bridged
        own = turned(own, splice.turns[index] - heading(own[0])) * leg / teacher.leg_length
        points[first:end] = own - _feet(own[0]) + _feet(points[last]) + _feet(robot[first] - robot[last])
        if index:
            points[last : first + 1] = _transition(robot[last : first + 1], points[last], points[first])
        last = end - 1
    duration = float(targets.teacher_times[last])
    times = np.linspace(0, duration, math.ceil(duration * RATE) + 1)
    points, contacts, measured, certainty = (
        resample(times, targets.phases, values) for values in (points, contacts, measured, certainty)
    )
    nearest = np.interp(times, targets.phases, np.arange(knots)).round().astype(int)
    motion = HumanMotion(1 / times[1], points, contacts >= 0.5, measured, np.zeros((len(times), 0, 3)))
    motion = replace(motion, orientations=orientations[nearest], bridged=bridged[nearest])
    return motion, Reference(trajectory, certainty, {})
