"""Goals for a robot that follows live targets, and steps.

A model of the robot takes the upper body, the lean and the height from the targets, and its soles from a
`Gait`. It sways as the pendulum does under that gait's centre of pressure, with the angular momentum of its
limbs. One step of inverse kinematics gives each knot. Lengths are in leg lengths.
"""

import cmath
import math

import numpy as np
import pinocchio as pin

from imitation_ros.arrays import Array, norm, unit
from imitation_ros.balance.gait import Gait
from imitation_ros.balance.goal import BODY, SPIN, Goal, StandingGoals
from imitation_ros.balance.support import Footprint, flat, middle_of, share_toward
from imitation_ros.mocap.human import pair
from imitation_ros.mocap.kinematics import about_axis
from imitation_ros.mocap.strides import NEITHER, Stride
from imitation_ros.robot.directions import PICK
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.ik import solve_ik
from imitation_ros.robot.kinematics import ROOT, TWIST, rotation_vector
from imitation_ros.robot.motion import SAMPLE_S
from imitation_ros.robot.pose import Pose
from imitation_ros.robot.specimen import Specimen
from imitation_ros.robot.tasks.joints import Couplings
from imitation_ros.robot.tasks.limbs import Clearance
from imitation_ros.robot.tasks.limits import RANGE_MARGIN, JointRange, JointStep
from imitation_ros.robot.tasks.task import Residual

_HELD_S = 10.0  # until a foot that is held up is said to land
_STALE_S = 0.5  # after which a stride no longer counts
# Costs, for a leg length or a radian each second.
_PLANTED, _SWAY, _APART, _HEIGHT, _TRUNK, _UPPER, _LEG = 300.0, 100.0, 30.0, 6.0, 5.0, 5.0, 0.1
# Those of a swinging sole's place and attitude: at the floor, and from this high.
_LOW, _ALOFT, _HIGH = np.array([6, 6, 25, 2, 2, 1.5]), np.array([5, 5, 5, 0.1, 0.1, 0.1]), 0.25
_RATE, _BODY_RATE, _LEG_RATE = 25.0, 9.0, 3.0  # 1/s, at which errors decay
_SPEED_SHARE = 0.75  # of a leg joint's top speed. The rest is for the feedback.
_STRAIGHTEST = 0.975  # from hip to ankle. A straight knee cannot change the leg's length.
_CROUCH = 0.015  # in a step, so that a foot which is aimed a little off still reaches the floor
_GAP, _NEAR = 0.02, 0.1  # that body parts keep apart, and within which they are watched


def _at_rate(jacobian: Array, wanted: Array, cost: Array | float) -> Residual:
    return Residual(-cost * wanted, jacobian * np.asarray(cost)[..., None])


def _critically_damped(error: Array, speed: Array, wanted_speed: Array) -> Array:
    """The speed at the next knot."""
    return speed + SAMPLE_S * _BODY_RATE * (_BODY_RATE * error + 2 * (wanted_speed - speed))


class SteppingGoals:
    """Its world is the estimator's, but for the floor's height. It keeps within `radius` of its start."""

    def __init__(self, robot: Robot, specimen: Specimen, radius: float) -> None:
        self._kinematics, self._upright = specimen.kinematics(robot), specimen.kinematics(robot)
        self._leg = self._kinematics.leg_length
        self._legs = np.isin(
            np.arange(len(robot.joints)), [*robot.segments["left_leg"], *robot.segments["right_leg"]]
        )
        ends = (
            np.minimum(robot.lower + RANGE_MARGIN, robot.stance),
            np.maximum(robot.upper - RANGE_MARGIN, robot.stance),
        )
        self._limits = (
            JointRange(*ends, gain=_RATE),
            JointStep(robot.speed * np.where(self._legs, _SPEED_SHARE, 1)),
        )
        self._tasks = (
            Couplings(cost=_PLANTED, gain=_RATE),
            Clearance(
                gap=_GAP * self._leg,
                within=_NEAR * self._leg,
                floor=False,
                cost=_APART / self._leg,
                gain=_RATE,
            ),
        )
        self._kinematics.update(self._kinematics.stance)
        hips, ankles = (pair(self._kinematics.points, part) for part in ("hip", "ankle"))
        self._ankles = ankles - self._kinematics.soles  # in each sole's axes
        self._reach = max(_STRAIGHTEST * self._leg, float(norm(hips - ankles).max()))
        self.gait, self._started = Gait(self._kinematics, radius), False
        self._stride: Stride | None = None
        self._age_s = 0.0

    @property
    def afoot(self) -> bool:
        """Whether its feet are not yet at rest in the stance."""
        return self._started and not (self.gait.stepping == NEITHER and self.gait.footholds.in_stance)

    def follow(self, stride: Stride | None) -> None:
        """Take the person's newest footwork. With none, the feet go back to the stance."""
        self._stride, self._age_s = stride, 0.0

    def give_up(self, goal: Goal) -> Goal:
        """Begin afresh with the next goal. Returns `goal` with its body at the centre of the radius."""
        self._started, places = False, goal.places.copy()
        places[BODY, :2] = self.gait.footholds.origin.real, self.gait.footholds.origin.imag
        return goal._replace(places=places)

    def _start(self, angles: Array, where: Footprint) -> None:
        """Begin at rest in the pose `angles`, with the middle of the feet at `where`."""
        self._standing, kinematics = StandingGoals(self._upright, angles), self._kinematics
        heading, configuration = cmath.phase(where.heading), kinematics.standing(angles)
        placed = pin.SE3(about_axis(2, heading), np.array([where.place.real, where.place.imag, 0]))
        root = pin.SE3ToXYZQUAT(placed * pin.XYZQUATToSE3(configuration[:ROOT]))
        soles = np.c_[Pose(kinematics, np.r_[root, angles]).soles[:, :2], np.zeros(2), np.full(2, heading)]
        self.gait.stand(soles)
        self._pose, self._started = Pose(kinematics, np.r_[root, angles]), True
        self._velocity, self._twists = np.zeros(TWIST + len(angles)), np.zeros((4, 6))
        self._sway, self._since_s = 0j, SAMPLE_S / 2

    def toward(self, target: Array, feet: list[Footprint], dcm: complex, step_s: float) -> Goal:
        """The goal `step_s` after the last, for the live `target` (joints,) of a robot on both feet.

        The first begins at rest in that pose, where the robot has its `feet`.
        """
        if not self._started:
            self._start(target, middle_of(feet))
        self.gait.sensed = [foot.local(dcm) for foot in feet]
        self._age_s, self._since_s = self._age_s + step_s, self._since_s + step_s
        while self._since_s >= SAMPLE_S / 2:
            self._goal, self._since_s = self._knot(target), self._since_s - SAMPLE_S
        goal, time = self._goal, self._since_s
        moves = (goal.twists + goal.accelerations * (time / 2)) * time
        angles, speeds, accelerations = goal.posture
        return goal._replace(
            places=goal.places + moves[:SPIN, :3],
            rotations=np.array([pin.exp3(turn) for turn in moves[:SPIN, 3:]]) @ goal.rotations,
            twists=goal.twists + goal.accelerations * time,
            posture=np.array([angles + speeds * time, speeds + accelerations * time, accelerations]),
        )

    def _knot(self, target: Array) -> Goal:
        gait, pose, kinematics, before = self.gait, self._pose, self._kinematics, self.gait.soles.copy()
        standing, places, rotations = self._standing.toward(target, SAMPLE_S), *self._frames(pose)
        rate = math.sqrt(GRAVITY / places[BODY, 2])
        dcm = flat(places[BODY]) + self._sway / rate
        gait.follow(self._stride if self._age_s < _STALE_S else None)
        hips = pair(pose.points, "hip") - self._ankle_offsets()
        gait.advance(dcm, rate, pose.soles, hips, self._reach, SAMPLE_S)

        momenta = pose.momentum_map / kinematics.mass
        swaying = momenta[:2] + np.array([momenta[4], -momenta[3]]) / places[BODY, 2]
        sway = self._sway + SAMPLE_S * rate**2 * (flat(places[BODY]) - gait.pressure)
        tasks = [
            _at_rate(swaying, np.array([sway.real, sway.imag]), _SWAY / self._leg),
            *(self._sole(foot, before[foot]) for foot in range(2)),
            self._height(hips),
            self._unstraightened(),
            self._trunk(standing, rotations[BODY]),
            self._posture(standing),
        ]
        velocity = solve_ik(pose, [*tasks, *self._tasks], self._limits)
        self._sway = flat(swaying @ velocity)
        self._pose = Pose(kinematics, kinematics.integrate(pose.configuration, velocity * SAMPLE_S))

        next_places, next_rotations = self._frames(self._pose)
        turns = [rotation_vector(turn) for turn in next_rotations @ rotations.swapaxes(1, 2)]
        twists = np.vstack([np.c_[next_places - places, turns] / SAMPLE_S, momenta @ velocity])
        planted = np.flatnonzero(np.arange(2) != gait.foot)
        twists[planted] = self._twists[planted] = 0  # a sole that rose by a hair would count as lifting
        speeds, last = velocity[TWIST:], self._velocity[TWIST:]
        goal = Goal(
            places,
            rotations,
            (twists + self._twists) / 2,
            (twists - self._twists) / SAMPLE_S,
            np.array([pose.angles, (speeds + last) / 2, (speeds - last) / SAMPLE_S]),
            *self._loads(dcm),
        )
        self._velocity, self._twists = velocity, twists
        return goal

    def _frames(self, pose: Pose) -> tuple[Array, Array]:
        """A goal's places and rotations."""
        trunk = pin.XYZQUATToSE3(pose.configuration[:ROOT]).rotation
        return np.vstack([pose.soles, self._kinematics.centre()]), np.array([*pose.sole_rotations, trunk])

    def _ankle_offsets(self) -> Array:
        return np.array(
            [about_axis(2, s[3]) @ ankle for s, ankle in zip(self.gait.soles, self._ankles, strict=True)]
        )

    def _loads(self, dcm: complex) -> tuple[Array, Array, Array, Array, Array]:
        """A goal's shares, those to come, those that stay, its contacts and its times to landing."""
        gait, contacts = self.gait, (np.arange(2) != self.gait.foot).astype(float)
        shares = np.array([gait.share, 1 - gait.share])
        held = gait.foot != NEITHER and gait.landing_s == math.inf
        left = gait.share if held else share_toward(gait.feet, dcm)
        coming = np.array([left, 1 - left])
        return (
            shares,
            coming,
            coming * contacts,
            contacts,
            (1 - contacts) * min(max(gait.landing_s, 0), _HELD_S),
        )

    def _sole(self, foot: int, before: Array) -> Residual:
        pose, move = self._pose, (self.gait.soles[foot] - before) / SAMPLE_S
        turn = rotation_vector(about_axis(2, before[3]) @ pose.sole_rotations[foot].T)
        wanted = np.r_[move[:3], 0, 0, move[3]] + _RATE * np.r_[before[:3] - pose.soles[foot], turn]
        costs = np.full(6, _PLANTED)
        if foot == self.gait.foot:
            high = min(max(before[2] / (_HIGH * self._leg), 0), 1)
            costs = _LOW + (_ALOFT - _LOW) * high
            wanted[3:] -= turn * (_RATE - _LEG_RATE) * high
        else:
            wanted[:3] -= move[:3]
        return _at_rate(pose.sole_jacobians[foot], wanted, costs / np.repeat([self._leg, 1], 3))

    def _height(self, hips: Array) -> Residual:
        """The hips are as high as in the target, if both legs can reach their places from there."""
        gait, upright = self.gait, self._upright
        wanted = (pair(upright.points, "hip").mean(axis=0) - upright.soles[0]) @ upright.sole_rotations[
            0, :, 2
        ]
        spreads = norm((gait.soles[:, :3] - hips)[np.arange(2) != gait.foot, :2]).tolist()
        if (foot := gait.stepping) != NEITHER:
            hip = gait.soles[1 - foot, :2] + (hips[foot] - hips[1 - foot])[:2] / 2
            low = gait.soles[foot, 2] < _HIGH * self._leg
            spreads.append(float(norm(gait.footholds.place_for(foot)[:2] - hip)) * low)
        reach = self._reach - _CROUCH * self._leg * (gait.stepping != NEITHER)
        highest = math.sqrt(max(reach**2 - max(spreads) ** 2, 0)) + self._ankles[0, 2]
        (place,), (jacobian,) = self._pose.sums(PICK["hip"].mean(axis=0, keepdims=True))
        error, speed = min(wanted, highest) - place[2:], jacobian[2:] @ self._velocity
        rising = self._standing.goal.twists[BODY, 2:3] * (wanted < highest)
        return _at_rate(jacobian[2:], _critically_damped(error, speed, rising), _HEIGHT / self._leg)

    def _unstraightened(self) -> Residual:
        legs, jacobians = self._pose.sums(PICK["hip"] - PICK["ankle"])
        lengthening = (unit(legs)[:, None] @ jacobians)[:, 0]
        limit = _at_rate(lengthening, _BODY_RATE * (self._reach - norm(legs)), _APART / self._leg)
        return limit._replace(one_sided=True)

    def _trunk(self, standing: Goal, rotation: Array) -> Residual:
        turn, jacobian = about_axis(2, self.gait.footholds.heading), self._kinematics.root()[1][3:]
        error = rotation_vector(turn @ standing.rotations[BODY] @ rotation.T)
        wanted = _critically_damped(error, jacobian @ self._velocity, turn @ standing.twists[BODY, 3:])
        return _at_rate(jacobian, wanted, _TRUNK)

    def _posture(self, standing: Goal) -> Residual:
        angles, speeds, _ = standing.posture
        wanted = speeds + np.where(self._legs, _LEG_RATE, _RATE) * (
            angles - speeds * SAMPLE_S - self._pose.angles
        )
        return _at_rate(self._pose.angle_jacobian, wanted, np.where(self._legs, _LEG, _UPPER))
