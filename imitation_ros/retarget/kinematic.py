"""Any human motion as a robot's, on the teacher's clock. It keeps the contacts and the limits, not balance.

Costs are per radian or per leg length. A limb's direction costs 1.

Inverse kinematics solves one frame after another. Ranges and speeds are hard limits. Contacts, the floor and
collisions are stiff penalties, and the limbs' directions give way to them. A foot is pinned wherever it has
got to when it lands, so a slow robot's step is short and does not slide.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, ease, matvec, norm, unit
from imitation_ros.mocap.filters import denoised, smooth
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.retarget.direct import DirectRetargeter, pointable
from imitation_ros.retarget.extremities import with_extremities
from imitation_ros.retarget.footwork import Footwork, footwork
from imitation_ros.robot.directions import (
    ACROSS_HIPS,
    ACROSS_SHOULDERS,
    PICK,
    directions,
    robot_points,
    root_rotations,
)
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.ik import converge
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.pose import Pose, outline_of
from imitation_ros.robot.tasks.joints import Couplings, Posture
from imitation_ros.robot.tasks.limbs import Clearance, Pointing, limb_costs
from imitation_ros.robot.tasks.limits import JointRange, JointStep
from imitation_ros.robot.tasks.placement import PointPositions, RootPose, pose_cost
from imitation_ros.robot.tasks.soles import AboveFloor, SoleCorners
from imitation_ros.robot.tasks.task import Task

_LIMBS = limb_costs(leg=1, arm=1, trunk=2, foot=0)  # the soles have targets of their own
_ACROSS, _HIPS = 0.7, 1.5  # the lines across the hips and the shoulders; and the place of the hips
_PINNED, _ROLLING = 100.0, 4.0  # a planted sole's edge that is on the floor, and its other edge
_LANDING, _SWINGING = 6.0, 0.8  # a sole that is next to a contact, and one that is far from any
_LEANING = 3.0  # a wrist or a knee that is on the floor
_LOW = (0.14, 0.24)  # leg lengths above the floor, between which that cost fades
_POSTURE = 0.08  # from the pose that points the limbs best
_SMOOTH = 0.25  # from where the joints were heading
_STEADY = (6.0, 1.5)  # the same for the root's place and rotation, so that it does not pop as a contact ends
_APART, _GAP, _NEAR = 200.0, 0.012, 0.1  # for body parts and the floor: the cost, and leg lengths
_COUPLED = 300.0
_FASTEST = 15.0  # rad/s. A quicker joint is taken to be jumping, whatever its motor could do.
_PRIOR_S = 0.03  # over which the first poses are smoothed
_SHIFT_S = 0.15  # in which a foot's late landing fades
_DAMPING, _SETTLED, _MOST_STEPS, _FIRST_STEPS = 0.02, 0.03, 12, 30
_TRUST_REGION = JointStep(0.4)
_SUMS = np.vstack([PICK["hip"].mean(axis=0), ACROSS_HIPS, ACROSS_SHOULDERS, PICK["wrist"], PICK["knee"]])


def at_rate(human: HumanMotion, rate: float) -> HumanMotion:
    """`human` at `rate` frames a second, without its jitter or anything too quick for that rate."""
    times = np.arange(int(human.duration * rate + 1e-6) + 1) / rate
    points = denoised(human.points, human.rate)
    if human.rate > rate:
        points = smooth(points, 0.4 * np.sqrt((human.rate / rate) ** 2 - 1))
    return replace(human, points=points).resampled(times, rate)


def _point_targets(kinematics: Kinematics, human: HumanMotion, feet: Footwork) -> tuple[Array, Array]:
    """(frames, 7, 3) each: where `_SUMS` belong, and their costs."""
    kinematics.update(kinematics.stance)
    leg, widths = kinematics.leg_length, norm(_SUMS[1:3] @ kinematics.points)[:, None]
    places = _SUMS @ human.points
    costs, heights = np.zeros_like(places), places[:, 3:, 2] / human.leg_length
    places[:, 0], costs[:, 0] = feet.hips, _HIPS / leg
    places[:, 1:3], costs[:, 1:3] = unit(places[:, 1:3]) * widths, _ACROSS / widths
    # The floor itself stops a hand or a knee that is drawn down to it.
    places[:, 3:, 2] = np.maximum(heights - _LOW[0] / 2, 0) * leg
    costs[:, 3:, 2] = _LEANING / leg * ease((_LOW[1] - heights) / np.ptp(_LOW))
    return places, costs


def _corner_costs(feet: Footwork, leg: float) -> Array:
    """(frames, 2, 4, 3). A foot is pinned from the frame after it lands, wherever it has got to by then."""
    costs = np.zeros(feet.corners.shape) + (_SWINGING + _LANDING * feet.nearness**2)[..., None, None]
    down = np.where(feet.on_heel[..., None] == [False, False, True, True], _PINNED, _ROLLING)[..., None]
    staying = feet.planted & np.vstack([[False, False], feet.planted[:-1]])
    costs[staying] = down[staying]
    costs[feet.planted, :, 2] = down[feet.planted, :, 0]
    return costs / leg


def retarget_kinematically(robot: Robot, human: HumanMotion) -> Array:
    """A configuration (frames, 7 + joints) for each of the human's frames, by inverse kinematics."""
    kinematics, wanted = Kinematics(robot), directions(human.points)
    leg, feet = kinematics.leg_length, footwork(kinematics, human)
    (places, place_costs), corner_costs = _point_targets(kinematics, human, feet), _corner_costs(feet, leg)
    postures = with_extremities(kinematics, human, DirectRetargeter(robot).retarget(human.points))
    postures = np.clip(smooth(postures, _PRIOR_S * human.rate, keep_trend=False), robot.lower, robot.upper)
    points = robot_points(kinematics, postures)
    rotations = root_rotations(points, human.points)
    guesses = np.c_[
        feet.hips - matvec(rotations, _SUMS[0] @ points),
        Rotation.from_matrix(rotations).as_quat(),
        postures,
    ]
    moves, longest = kinematics.differences(guesses), np.minimum(robot.speed, _FASTEST) / human.rate
    limb_weights = _LIMBS * pointable(robot)
    steady = pose_cost(_STEADY[0] / leg, _STEADY[1])
    fixed: list[Task] = [
        AboveFloor(outline=outline_of(robot), cost=_PINNED / leg),
        Clearance(gap=_GAP * leg, within=_NEAR * leg, cost=_APART / leg),
        *([Couplings(cost=_COUPLED)] if len(robot.couplings[0]) else []),
    ]
    solved, shifts, kept = [guesses[0]], np.zeros((2, 4, 3)), np.exp(-1 / (_SHIFT_S * human.rate))
    for frame in range(len(guesses)):
        within, start = JointRange(robot.lower, robot.upper), solved[-1]
        if frame:
            last = start[ROOT:]
            within = JointRange(
                np.maximum(robot.lower, last - longest), np.minimum(robot.upper, last + longest)
            )
            start = kinematics.integrate(start, moves[frame - 1])
            start[ROOT:] = np.clip(start[ROOT:], within.lower, within.upper)
        shifts[~feet.planted[frame]] *= kept
        corners = feet.corners[frame] + shifts
        tasks = [
            Pointing(wanted[frame], cost=limb_weights),
            PointPositions(_SUMS, places[frame], cost=place_costs[frame]),
            SoleCorners(corners, cost=corner_costs[frame]),
            Posture(postures[frame], cost=_POSTURE),
            Posture(start[ROOT:], cost=_SMOOTH * bool(frame)),
            RootPose(start[:3], Rotation.from_quat(start[3:ROOT]).as_matrix(), cost=steady * bool(frame)),
            *fixed,
        ]
        pose, steps = Pose(kinematics, start, kinematics.body_columns), _MOST_STEPS if frame else _FIRST_STEPS
        solved.append(converge(pose, tasks, [within, _TRUST_REGION], _DAMPING, _SETTLED, steps)[0])
        if (landed := feet.planted[frame] & ~(feet.planted[frame - 1] & bool(frame))).any():
            misses = Pose(kinematics, solved[-1]).sole_corners()[0] - corners
            shifts[landed] += misses[landed] * [1, 1, 0]
    return np.array(solved[1:])
