"""The targets for a teacher: poses and contacts that a robot can take, from the stance and back to it."""

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, ease, resample, spans, unit
from imitation_ros.balance.agility import agility
from imitation_ros.balance.contacts import RAISED, foot_heights, steppable, with_leaps, with_room_to_swing
from imitation_ros.balance.rolling import foot_turns, rolling
from imitation_ros.balance.targets import KNOT_S, SHIFT_S, Targets, in_the_air, knots_in
from imitation_ros.balance.turning import with_turning_steps
from imitation_ros.mocap.human import HumanMotion, across, heading, pair
from imitation_ros.retarget.twist import Waist, chest_twist
from imitation_ros.robot.directions import robot_points, root_rotations, turned
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.pose import Pose

_STEP_S = 0.8  # for a step of the lead-in or lead-out
_WALKING = 1.0  # leg lengths a second, from which the teacher's hips are in full stride
_WALKING_STEP_S, _WALKING_SHIFT_S = 0.6, 0.12  # for a lead's step that joins a walk, and its double support
_SETTLE_S = 0.4
_WITH_MOTORS = 0.55  # a factor on those times. Motors do not lag or sag, so the weight can shift briskly.
_LEAD_SPEED, _CALM_SPEED = 0.3, 2.0  # on average, the most of a joint's top speed, and the most rad/s
_LONGEST_LEAD_S = 3.6
_STEP_HEIGHT, _RAISED_HEIGHT = 0.06, 0.09  # leg lengths for the robot's foot: in a step, and when raised
_SAG = 0.03  # leg lengths more for drives that give, which are still undoing that as the foot rises
_LIFT_S, _LOWER_S = 0.12, 0.28  # the second is long, for a soft landing
_TUCKED = 1.3  # how many times as fast as the body the feet may rise in a jump
_ROLL_S = 0.3  # within this of a landing, each foot lies flat
_LEAST_STRIDE = 0.25  # leg lengths
_SAME_PLACE, _SAME_HEADING = 0.12, np.radians(20)  # leg lengths and rad within which no step is needed


def _needs_step(kinematics: Kinematics, postures: Array, attitudes: Array) -> bool:
    """Whether the feet of these postures lie so far from the stance's that a step is needed."""
    configurations = np.c_[attitudes * 0, Rotation.from_rotvec(attitudes).as_quat(), postures]
    poses = Pose(kinematics, np.vstack([kinematics.stance, configurations]))
    left, right = (poses.sole_rotations[:, :, :2, 0] @ [1, 1j]).T
    gaps = turned(poses.soles[:, 0, :2] - poses.soles[:, 1, :2], -np.angle(left + right))
    splays = np.angle(left / right)
    gap, splay = np.linalg.norm(gaps[1:].mean(axis=0) - gaps[0]), abs(splays[1:].mean() - splays[0])
    return bool(gap > _SAME_PLACE * kinematics.leg_length or splay > _SAME_HEADING)


def _lead(
    kinematics: Kinematics, posture: Array, contacts: Array, step: bool, walking: bool
) -> tuple[Array, Array]:
    """Blend from the stance (0) to `posture` (1), and contacts, for the knots before `contacts` begin.

    If the teacher is `walking` by then, the robot walks into the window instead of starting from rest.
    """
    robot = kinematics.robot
    scale = kinematics.time_scale * (_WITH_MOTORS if robot.motors else 1)
    settle_s, shift_s, step_s = scale * _SETTLE_S, scale * SHIFT_S, scale * _STEP_S
    moving_s = (np.abs(posture - robot.stance) / np.minimum(_LEAD_SPEED * robot.speed, _CALM_SPEED)).max()
    both, lifted = [[True, True]], np.flatnonzero(~contacts.all(axis=1))
    rows = both * knots_in(settle_s + shift_s)
    if not contacts[0].all():
        rows += [contacts[0].tolist()] * knots_in(max(step_s, moving_s - shift_s))
    elif step:
        # The foot that the teacher lifts first stays, so that steps alternate.
        bearing = ~contacts[lifted[0]] if len(lifted) else np.array([True, False])
        already_s = lifted[0] * KNOT_S if len(lifted) else 0.0
        pause_s = max(shift_s - already_s, settle_s)
        if walking and len(lifted) and already_s < shift_s:
            step_s, pause_s = scale * _WALKING_STEP_S, max(scale * _WALKING_SHIFT_S - already_s, 0)
            rows += both * (knots_in(settle_s + moving_s - step_s - pause_s) - len(rows))
        rows += [bearing.tolist()] * knots_in(step_s) + both * knots_in(pause_s)
    rows += both * (knots_in(settle_s + moving_s) - len(rows)) if contacts[0].all() else []
    rows, still = rows[: knots_in(scale * _LONGEST_LEAD_S)], knots_in(settle_s)
    return ease((np.arange(len(rows)) - still) / (len(rows) - still)), np.array(rows)


def _lifts(kinematics: Kinematics, contacts: Array, heights: Array) -> Array:
    lifts, time_scale = np.zeros(contacts.shape), agility(kinematics).foot_time_scale
    height = _RAISED_HEIGHT + _SAG * bool(kinematics.robot.servos or kinematics.robot.motors)
    for foot in range(2):
        wanted = np.where(maximum_filter1d(heights[:, foot] > RAISED, 3), height, _STEP_HEIGHT)
        for first, end in spans(~contacts[:, foot]):
            since_s = (np.arange(end - first) + 1) * KNOT_S / time_scale
            clear = np.minimum(since_s / _LIFT_S, since_s[::-1] / _LOWER_S)
            lifts[first:end, foot] = wanted[first:end] * ease(clear)
    for first, end in spans(in_the_air(contacts)):  # the feet fly about as the body does
        since_s = (np.arange(end - first)[:, None] + 1) * KNOT_S
        arc = _TUCKED * GRAVITY / 2 * since_s * since_s[::-1] / kinematics.leg_length
        lifts[first:end] = np.minimum(np.maximum(heights[first:end], _RAISED_HEIGHT), arc)
    return lifts * kinematics.leg_length


def _strides(contacts: Array, ankles: Array) -> Array:
    """`Targets.strides` from where each foot lies flat, given the `ankles` (knots, 2, 3) in leg lengths."""
    strides, roll = np.zeros((len(contacts), 2)), knots_in(_ROLL_S)
    for foot in range(2):
        for lifting, landing in spans(~contacts[:, foot]):
            if landing == len(contacts) or not contacts[landing - 1, 1 - foot]:
                continue
            own, other = (
                ankles[landing : landing + roll, foot],
                ankles[max(landing - roll, 0) : landing, 1 - foot],
            )
            place, beside = own[own[:, 2].argmin(), :2], other[other[:, 2].argmin(), :2]
            way = place - ankles[lifting, foot, :2]
            gained = (place - beside) @ unit(way)
            if min(gained, np.linalg.norm(way)) > _LEAST_STRIDE:
                strides[landing] = (1 - 2 * foot) * gained * unit(way)
    return strides


def make_targets(
    kinematics: Kinematics,
    teacher: HumanMotion,
    angles: Array,
    lead_steps: bool = True,
    behind: Array | None = None,
) -> Targets:
    """The targets for retargeted `angles` (frames, joints), at the teacher's tempo.

    Without `lead_steps`, the robot takes no step that the teacher did not take. `behind` (frames,) is how
    far an earlier solution trailed the teacher's heading, and asks for steps to make that up.
    """
    times = np.linspace(0, teacher.duration, max(knots_in(teacher.duration), 1) + 1)
    rotations = root_rotations(robot_points(kinematics, angles), teacher.points)
    left = rotations[:, :, 1]  # stays level in a bow, unlike the forward axis
    level = Rotation.from_rotvec(np.outer(np.arctan2(left[:, 0], left[:, 1]), [0, 0, 1]))
    attitudes = (level * Rotation.from_matrix(rotations)).as_rotvec()
    postures, attitudes, heights, down = (
        resample(times, teacher.times, values)
        for values in (angles, attitudes, foot_heights(teacher), teacher.contacts)
    )
    points = resample(times, teacher.times, teacher.points)
    headings = np.unwrap(heading(points))
    contacts = steppable(kinematics, down >= 0.5, heights)
    straddles = turned(across(pair(points, "ankle")), -headings)[:, 1] / teacher.leg_length
    contacts = with_leaps(kinematics, contacts, straddles)
    if kinematics.robot.motors:  # servos lack too much time for that, and are given it by slowing down
        contacts = with_room_to_swing(contacts, heights, agility(kinematics))

    ankles = turned(pair(points, "ankle"), -headings[0]) / teacher.leg_length
    strides = _strides(contacts, ankles)

    if behind is not None:
        contacts = with_turning_steps(contacts, resample(times, teacher.times, behind))
    standing = slice(0, max(np.argmin(np.r_[contacts.all(axis=1), False]), 1))
    step_in = lead_steps and _needs_step(kinematics, postures[standing], attitudes[standing])
    hips = pair(points, "hip").mean(axis=1)[:, :2] / teacher.leg_length
    walking = np.linalg.norm(np.gradient(hips, times, axis=0), axis=1)[[0, -1]] > _WALKING
    blend_in, contacts_in = _lead(kinematics, postures[0], contacts, step_in, walking[0])
    pitches, turns = foot_turns(kinematics, teacher, times)
    step_out = lead_steps and (step_in or not contacts.all() or rolling(contacts, pitches, turns)[1].any())
    blend_out, contacts_out = _lead(kinematics, postures[-1], contacts[::-1], step_out, walking[-1])
    leads = len(blend_in), len(blend_out)

    def with_leads(values: Array, at_rest: Array) -> Array:
        before, after = (
            at_rest + b[:, None] * (v - at_rest) for b, v in ((blend_in, values[0]), (blend_out, values[-1]))
        )
        return np.concatenate([before, values, after[::-1]])

    contacts = np.concatenate([contacts_in, contacts, contacts_out[::-1]])
    strides = np.pad(strides, (leads, (0, 0)))
    landings = np.flatnonzero(np.diff(contacts.sum(axis=1)) > 0) + 1
    if walking[0] and len(landings) > 1 and landings[0] <= leads[0]:
        strides[landings[0]] = -strides[landings[1]]  # the step that joins a walk is as long as the next
    pitches, pivots = rolling(contacts, np.pad(pitches, (leads, (0, 0))), np.pad(turns, (leads, (0, 0))))
    return Targets(
        teacher_times=np.pad(times, leads, constant_values=np.nan),
        postures=with_leads(postures, kinematics.robot.stance),
        attitudes=with_leads(attitudes, Rotation.from_quat(kinematics.stance[3:ROOT]).as_rotvec()),
        contacts=contacts.astype(float),
        lifts=_lifts(kinematics, contacts, np.pad(heights, (leads, (0, 0)))),
        headings=np.pad(headings - headings[0], leads, mode="edge"),
        strides=strides * kinematics.leg_length,
        twists=with_leads(Waist(kinematics).reachable(chest_twist(points))[:, None], np.zeros(1))[:, 0],
        pitches=pitches,
        pivots=pivots,
        course=np.pad(ankles.mean(axis=1)[:, :2] * kinematics.leg_length, (leads, (0, 0)), mode="edge"),
    )
