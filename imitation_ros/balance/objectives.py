"""What a trajectory can be asked for: to imitate, to balance, or to stay near another.

Costs are per radian or per leg length unless they say otherwise. A limb's direction costs 1.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from imitation_ros.arrays import Array, spans, unit
from imitation_ros.balance.agility import agility
from imitation_ros.balance.dynamics import UP
from imitation_ros.balance.targets import KNOT_S, Targets, knots_in, swings_of
from imitation_ros.balance.tasks.difference import ACCELERATION, CHANGE, Difference
from imitation_ros.balance.tasks.floor import (
    CentredZmp,
    CentreOverSupport,
    FloorWrench,
    FrictionCone,
    ZmpInside,
)
from imitation_ros.balance.tasks.linearisation import Linearisation
from imitation_ros.balance.tasks.teacher import ChestTwist, Lurch, PointingAtAnyHeading, StepLength
from imitation_ros.balance.tasks.torques import Torques
from imitation_ros.mocap.human import heading
from imitation_ros.retarget.likeness import size_of_turn
from imitation_ros.retarget.twist import Waist
from imitation_ros.robot.directions import PICK
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.tasks.joints import Posture
from imitation_ros.robot.tasks.limbs import Heading, limb_costs
from imitation_ros.robot.tasks.placement import CentreOfMass, PointPositions
from imitation_ros.robot.tasks.soles import LevelSoles, SolePositions
from imitation_ros.robot.tasks.task import Task

LIMBS = limb_costs(leg=1, arm=1, trunk=1, foot=0.3)  # A planted foot lies flat, whatever the teacher's does.
LEAD = 0.5  # a factor on those in the lead-in and lead-out, whose postures are only a blend
LOOSE_POSTURE = 0.1  # For the arms and the waist's twist. It only settles what other tasks leave open.
POSTURE = 0.25  # With less, a long step tilts the pelvis until the waist is at its stop.
BRACED = 1.2  # more for the waist in a jump, which would otherwise bend sideways to spare its motors
TWIST = 0.7  # Without it, the waist turns freely to suit the arms or the balance.
WRUNG, FREE_TWIST = 4.0, np.radians(8)  # beyond that, or the waist would make a turn that the hips trail in
LURCH, FREE_LEAN = 5.0, np.radians(5)  # It outweighs the arms but not balance. With more lean, a walk nods.

# With imitation, these act as a low-pass filter whose corner is at 1/sqrt(cost) rad/s. A large robot's corner
# is lower by its time scale, since the same acceleration of a joint shakes it more.
JOINT_SMOOTHNESS = 0.002  # per rad/s^2: a corner at 3.6 Hz, about where the servos stop following
SOLE_SMOOTHNESS = (
    0.006  # per leg length/s^2. More, since an abrupt swing lands hard and feels like a contact.
)
LEVEL_SMOOTHNESS = 0.006  # per rad/s^2 of tilt. A sole that is still turning strikes the floor with an edge.

IN_A_JUMP, IN_A_LANDING = 0.25, 0.5  # factors on those, and on `EVEN_LOAD`

HEADING, TURNING = 0.3, 0.8  # Weak where the teacher only twists, as planted feet fight it; more in a turn.
SQUARE = 1.2  # more in a jump, which would otherwise be made sideways to spare the motors that pitch
_TURNS = np.radians([30, 60])  # the sizes of turn between which the one gives way to the other
_AT_THE_ENDS = 4.0  # times that, where the robot is in its stance and the hips face as the feet do
STRIDE = 4.0  # With more the trunk lunges; with less, steps shrink.
LEAP = 140.0  # for the way that the centre of mass makes from knot to knot in a flight
_LEAP_KNOTS = 4  # of the launch and of the landing, in which the body gains ground too
_LONGEST_SWING = 12  # knots before and after a flight, in which the way of a foot in the air counts too
_HARDEST_PULL = 0.01  # leg lengths a knot
WIDTH = 6.0  # People walk nearly on a line, which leaves a robot no margin against a sideways shove.
_COURSE_S = 0.3  # over which the heading of the feet is smoothed, to tell which way is sideways
ORIGIN = 10.0  # At one knot. It only fixes the world frame; nothing opposes it.

EVEN_LOAD = 1.25  # per weight, times the time scale. With less, long steps bounce; with more, the waist nods.
GRIP = 3.0  # per allowance of friction. Moderate, since the allowance has a margin.
FRICTION, SPIN_FRICTION = 0.35, 0.18  # of the weight. The lever of a spin is half a sole's diagonal.
ZMP_MIDDLE = 1.0  # per sole width. A gentle pull, which buys margin wherever it costs little likeness.
ZMP_IN_A_JUMP = 1.5  # more, since a launch leaves no time to take an error back
STANCE = 0.45  # leg lengths between the feet, beyond which motors may shift the load as a lunge needs
ZMP_INSIDE = 10.0  # per sole width. Here balance overrules imitation.
SOLE_SHARE = 0.45  # of a sole's length and width. The rest is margin for what the model gets wrong.
TORQUES = Torques(share=0.8, cost=5.0)  # Using up the whole margin costs as much as a limb a radian wrong.
# Of the peak torque, that feedback needs in addition. A landing must also take up the errors of the launch.
JUMP_RESERVE, LANDING_RESERVE = 0.15, 0.3
STRIDE_RESERVE, _STRIDE_S = 0.4, 0.6  # the same for motors, within this time of the landing of a stride
SAME_STEPS = 0.5  # for a sole's shift. Weak, so that a foot may move where balance needs it.


def _calm(targets: Targets) -> Array:
    """(knots - 2, 1) a factor on the costs of accelerations, which a jump needs."""
    return 1 - (np.where(targets.landing, 1 - IN_A_LANDING, 1 - IN_A_JUMP) * targets.jumping)[1:-1, None]


def _smoothness(kinematics: Kinematics, targets: Targets, angles: Task, soles: Task) -> Iterator[Task]:
    slowness, segments = kinematics.time_scale**2 * _calm(targets), kinematics.robot.segments
    legs = np.isin(range(len(kinematics.robot.joints)), [*segments["left_leg"], *segments["right_leg"]])
    costs = JOINT_SMOOTHNESS * np.where(legs, slowness, kinematics.time_scale**2)
    yield Difference(angles, ACCELERATION, cost=costs)
    yield Difference(soles, ACCELERATION, cost=SOLE_SMOOTHNESS * slowness[..., None] / kinematics.leg_length)


def imitation(at: Linearisation, wanted: Array, waist: Waist) -> Iterator[Task]:
    """Point the limbs smoothly along `wanted` (knots, 11, 3), twist as the teacher does, and do not lurch."""
    targets, in_lead = at.targets, np.isnan(at.targets.teacher_times)[:, None, None]
    yield PointingAtAnyHeading(wanted, cost=LIMBS * np.where(in_lead, LEAD, 1.0))
    costs = np.where(waist.rates, LOOSE_POSTURE, POSTURE)
    costs[np.r_[at.robot.segments["left_arm"], at.robot.segments["right_arm"]]] = LOOSE_POSTURE
    bending = np.isin(range(len(costs)), at.robot.segments["torso"]) & (waist.rates == 0)
    yield Posture(targets.postures, cost=costs + BRACED * np.outer(targets.jumping, bending))
    yield from _smoothness(at.kinematics, targets, Posture(at.robot.stance), SolePositions())
    flat = np.where(maximum_filter1d(targets.pitches != 0, 3, axis=0)[1:-1], IN_A_JUMP, 1.0)[..., None]
    yield Difference(LevelSoles(), ACCELERATION, cost=LEVEL_SMOOTHNESS * at.kinematics.time_scale**2 * flat)
    yield Lurch(wanted, FREE_LEAN, cost=LURCH, one_sided=True)
    if waist.rates.any() and np.isfinite(targets.twists).all():
        yield ChestTwist(waist, targets.twists, cost=TWIST)
        yield ChestTwist(waist, targets.twists, cost=WRUNG, tolerance=FREE_TWIST)


def _leaps(at: Linearisation) -> Task:
    """Have each jump carry the feet as far as the teacher's.

    That spans more knots than a task can. So the flight is asked for as much more speed as the feet lack.
    """
    behind = at.targets.course - at.soles.mean(axis=1)[:, :2]
    more, flying = np.zeros(at.centres.shape), np.zeros(len(behind))
    swings = swings_of(at.targets.contacts)
    for first, end in spans(at.targets.airborne):
        own = [knot for *swing, _ in swings if swing[0] <= first < swing[1] for knot in swing]
        before = max(min(*own, first - _LEAP_KNOTS), first - _LONGEST_SWING, 0)
        after = min(max(*own, end + _LEAP_KNOTS), end + _LONGEST_SWING, len(behind) - 1)
        more[first : end + 1, :2] = (behind[after] - behind[before]) / (end - first + 2 * _LEAP_KNOTS)
        # The pull stops growing, so that a jump that is too long for the robot does not wring it.
        lacking = np.linalg.norm(more[first]) / (_HARDEST_PULL * at.kinematics.leg_length)
        flying[first : end + 1] = 1 / max(lacking, 1) ** 0.5
    costs = LEAP / at.kinematics.leg_length * np.outer(flying[1:], [1, 1, 0])
    return Difference(CentreOfMass(at.centres + np.cumsum(more, axis=0)), CHANGE, cost=costs)


def travel(at: Linearisation) -> Iterator[Task]:
    """Match the teacher's heading and step length.

    The world's origin and axes are those of the hips at the first knot that imitates.
    """
    targets, leg, facing = at.targets, at.kinematics.leg_length, heading(at.points)
    imitating = np.isfinite(targets.teacher_times)
    origin = ORIGIN * (np.arange(len(facing)) == imitating.argmax())
    off_course = np.unwrap(facing) - targets.headings
    off_course -= 2 * np.pi * np.round(off_course[imitating.argmax()] / (2 * np.pi))
    # A turn is held in the leads too, or the hips would make it over the feet and then give it back.
    costs = np.interp(size_of_turn(targets.headings), _TURNS, [HEADING, TURNING]) - HEADING * ~imitating
    costs += SQUARE * targets.jumping
    costs[[0, -1]] *= _AT_THE_ENDS
    # Beyond a radian the pull stops growing, so that a turn that cannot be made does not wring the legs.
    yield Heading(facing - off_course, cost=(costs / (1 + off_course**2) ** 0.25 + origin)[:, None])
    yield PointPositions(PICK["hip"].mean(axis=0)[None], 0.0, cost=origin[:, None, None] * [1, 1, 0] / leg)
    costs = STRIDE * at.kinematics.time_scale / leg * np.cos(off_course / 2) ** 4
    yield StepLength(targets.strides, cost=costs[:, None], one_sided=True)
    if targets.airborne.any():
        yield _leaps(at)
    landings = np.diff(targets.contacts, axis=0, prepend=1).max(axis=1, keepdims=True) > 0
    leftward = gaussian_filter1d(at.sole_rotations[:, :, :2, 1].sum(axis=1), _COURSE_S / KNOT_S, axis=0)
    widths = agility(at.kinematics).width * unit(leftward)
    yield StepLength(widths, cost=WIDTH / leg * landings, one_sided=True)


def traction(kinematics: Kinematics, targets: Targets) -> Iterator[Task]:
    """Press evenly on the floor, and ask little of its friction."""
    weight = kinematics.mass * GRAVITY
    standing = ~targets.ballistic[1:-1, None]
    costs = EVEN_LOAD * kinematics.time_scale / weight * _calm(targets) * standing
    yield FloorWrench([0, 1, 2], weight * UP, cost=costs)
    lever = np.hypot(*kinematics.robot.feet[0].size) / 2
    ratios = np.array([FRICTION, FRICTION, SPIN_FRICTION * lever])
    yield FrictionCone(ratios, cost=GRIP / (weight * ratios) * standing[..., None], one_sided=True)


def _torques(kinematics: Kinematics, targets: Targets) -> Torques:
    reserve = targets.leaping * np.where(targets.landing, LANDING_RESERVE, JUMP_RESERVE)
    if kinematics.robot.motors:
        striding = maximum_filter1d(targets.strides.any(axis=1), 2 * knots_in(_STRIDE_S) + 1)
        reserve = reserve + STRIDE_RESERVE * striding * (1 - targets.jumping)
    return replace(TORQUES, share=TORQUES.share - reserve[1:-1, None])


def balance(kinematics: Kinematics, targets: Targets) -> list[Task]:
    """Keep the ZMP well inside the support and near its middle, and the torques below their peaks."""
    costs = ~targets.ballistic[1:-1, None] / kinematics.robot.feet[0].size.min()
    return [
        CentredZmp(
            STANCE * kinematics.leg_length if kinematics.robot.motors else np.inf,
            cost=(ZMP_MIDDLE + ZMP_IN_A_JUMP * targets.leaping[1:-1, None]) * costs,
        ),
        ZmpInside(share=SOLE_SHARE, cost=ZMP_INSIDE * costs),
        _torques(kinematics, targets),
    ]


def nearness(
    kinematics: Kinematics, targets: Targets, angles: Array, soles: Array, centres: Array
) -> list[Task]:
    """Differ little, and smoothly, from `angles` and `soles`, with the centre of mass at `centres`.

    `centres` (knots, 2) are from the support's middle. They are held as stiffly as the ZMP's bound, so that
    the planned lean is the one played.
    """
    posture, steps = Posture(angles), SolePositions(soles, cost=SAME_STEPS / kinematics.leg_length)
    centre = CentreOverSupport(centres, cost=ZMP_INSIDE / kinematics.robot.feet[0].size.min())
    return [
        posture,
        steps,
        *_smoothness(kinematics, targets, posture, steps),
        centre,
        _torques(kinematics, targets),
    ]
