"""What the whole-body controller is to track in one cycle."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_propagation, maximum_filter1d
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, ease, matvec, spans, transposed
from imitation_ros.balance.feedforward import TASKS
from imitation_ros.balance.plan import Plan
from imitation_ros.balance.support import Footprint
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics, rotation_vector

BODY, SPIN = 2, 3  # the rows after those of the left and the right sole
_SMOOTHING = 40.0  # rad/s, of the critically damped filter on live targets
_APPROACH = 0.7  # rad/s
_AT_REST = 1e-6
_STRIDE = 0.75  # leg lengths between two feet that a robot can still stand on at rest
_BETWEEN = 0.25  # of the way between the feet, from its middle
_INSIDE = 0.7  # of the way to the soles' edge
_RUN_UP_S = 0.5  # before and after a jump, in which the body is never at rest
_FLAT = np.zeros(2)
_ON_EDGE = np.radians([1, 4])  # the pitches between which a planted sole comes onto its heel or toe
_LEAPING = 0.5  # leg lengths a second up or down, from which the body next to a flight cannot be stopped


class Goal(NamedTuple):
    """In the world's axes. The first four fields begin with the left sole, the right sole and the body.

    The body's place is the centre of mass, and its rotation is the trunk's. The twists and accelerations have
    a fourth row, `SPIN`, whose last three are the angular momentum about the centre of mass for a kilogram.
    """

    places: Array  # (3, 3) m
    rotations: Array  # (3, 3, 3)
    twists: Array  # (4, 6) the linear part first
    accelerations: Array  # (4, 6)
    posture: Array  # (3, joints) angles, speeds and accelerations
    shares: Array  # (2,) of the weight on each foot
    coming: Array  # (2,) the shares to come, averaged as the DCM weighs them
    staying: Array  # (2,) the part of those that a foot bears before it next lifts
    contacts: Array  # (2,) 1 for a planted foot and 0 for a swinging one
    landing_s: Array  # (2,) until each foot is next planted
    edges: Array = _FLAT  # (2,) 1 for a foot that stands on its toe, -1 on its heel, and 0 for any other
    load: float = 1.0  # the floor's vertical force, in weights
    # A factor on the pendulum's rate in the DCM, for the loads to come (Hopkins, Hong and Leonessa 2014).
    pace: float = 1.0
    committed: float = 0.0  # 1 from the launch of a jump to the end of its landing, when it cannot be left
    feedforward: Array = np.zeros(TASKS)  # as `balance.feedforward` lays it out, in the trunk's heading

    @property
    def feet(self) -> list[Footprint]:
        """The left and the right sole, seen from above."""
        return [Footprint.of(self.places[foot], self.rotations[foot]) for foot in range(2)]


class Goals:
    """A plan's goal at any time, from one table with a row for each of the plan's."""

    def __init__(self, kinematics: Kinematics, plan: Plan) -> None:
        self.plan, step_s = plan, plan.times[1] - plan.times[0]
        self._sole, self._leg = kinematics.robot.feet[0].size, kinematics.leg_length
        configurations = np.c_[plan.positions, plan.attitudes, plan.postures]
        soles, centres, maps = kinematics.along(
            configurations, lambda at: (at.sole_rotations, at.centre(), at.momentum_map())
        )
        # A plan without feedback does not say what load it was made for, so it is watched as if it had none.
        centres = plan.centres if plan.feedback else centres
        rotations = np.concatenate([soles, Rotation.from_quat(plan.attitudes).as_matrix()[:, None]], axis=1)
        places = np.concatenate([plan.soles, centres[:, None]], axis=1)
        turns = Rotation.from_matrix((rotations[1:] @ transposed(rotations[:-1])).reshape(-1, 3, 3))
        moves = np.concatenate([np.diff(places, axis=0), turns.as_rotvec().reshape(-1, 3, 3)], axis=2)
        momenta = matvec(maps[1:] + maps[:-1], kinematics.differences(configurations)) / (2 * kinematics.mass)
        moves = np.concatenate([moves, momenta[:, None]], axis=1)
        posture = np.stack([plan.postures, *_derivatives(np.diff(plan.postures, axis=0), step_s)], axis=1)
        twists, accelerations = _derivatives(moves, step_s)
        loads = np.maximum(1 + accelerations[:, BODY, 2] / GRAVITY, 0)
        paces, (coming, staying) = np.ones(len(loads)), np.array([plan.shares] * 2)
        steps = step_s * np.sqrt(GRAVITY / np.maximum(centres[:, 2], self._leg / 3))
        for row in range(len(coming) - 2, -1, -1):
            paces[row] = (paces[row + 1] + steps[row] * loads[row]) / (1 + steps[row] * paces[row + 1])
            decay = np.exp(-steps[row] * loads[row] / paces[row])
            coming[row] += decay * (coming[row + 1] - coming[row])
            staying[row] += decay * (staying[row + 1] - staying[row])
            staying[row] *= plan.contacts[row]
        planted_at = np.where(plan.contacts > 0, plan.times[:, None], plan.duration)
        landing_s = np.minimum.accumulate(planted_at[::-1])[::-1] - plan.times[:, None]
        feet = plan.shares, coming, staying, plan.contacts, landing_s
        pitches = -soles[..., 2, 0]
        edges = np.sign(pitches) * ease((np.abs(pitches) - _ON_EDGE[0]) / np.ptp(_ON_EDGE)) * plan.contacts
        flying = ~plan.contacts.any(axis=1)
        leaping = flying | (np.abs(twists[:, BODY, 2]) > _LEAPING * self._leg)
        self._committed = committed = binary_propagation(flying, mask=leaping)
        fields: tuple[Array, ...] = (
            places,
            rotations,
            twists,
            accelerations,
            posture,
            *feet,
            edges,
            loads,
            paces,
            committed,
        )
        fed = plan.feedforward if len(plan.feedforward) else np.zeros((len(loads), TASKS + posture.shape[2]))
        posture[:, 0] -= fed[:, TASKS:]
        fields += (fed[:, :TASKS],)
        self._table = np.concatenate([field.reshape(len(field), -1) for field in fields], axis=1)
        ends = np.cumsum([field[0].size for field in fields]).tolist()
        self._layout = [
            (slice(end - f[0].size, end), f[0].shape) for end, f in zip(ends, fields, strict=True)
        ]

    def at(self, time: float) -> Goal:
        """Linear between rows, and held outside them."""
        goal = self._between_rows(time)
        if not goal.committed:
            return goal
        # A plan's accelerations are constant around each knot. Blended, a launch would lose its last push.
        knot = self._between_rows(round(time / KNOT_S) * KNOT_S)
        goal.posture[2] = knot.posture[2]
        return goal._replace(accelerations=knot.accelerations, load=knot.load)

    def _between_rows(self, time: float) -> Goal:
        row = self.plan.locate(time).of(self._table)
        values = (
            row[columns].reshape(shape) if shape else row.item(columns.start)
            for columns, shape in self._layout
        )
        return Goal._make(values)

    def resumable_before(self, time: float) -> float:
        """The last time up to `time` at which a robot at rest could take the plan up.

        Both feet are then planted, and the DCM is between them. A body that rests there has the same DCM.
        Where it can be, that is well before the weight is on one foot, so that an error has time to fade.
        """
        plan, half = self.plan, self._sole / 2
        left, right, dcm = (places[..., :2] @ [1, 1j] for places in (*plan.soles.swapaxes(0, 1), plan.dcm))
        along = np.clip(((dcm - right) / (left - right)).real, 0, 1)
        off = (dcm - right - along * (left - right)) * np.exp(-1j * plan.headings.mean(axis=1))
        inside = (np.abs(off.real) < half[0] * _INSIDE) & (np.abs(off.imag) < half[1] * _INSIDE)
        usable = inside & (np.abs(left - right) < _STRIDE * self._leg) & plan.contacts.all(axis=1)
        usable &= ~maximum_filter1d(
            self._committed, 2 * round(_RUN_UP_S / (plan.times[1] - plan.times[0])) + 1
        )
        first, end = [(0, 1), *spans(usable & (plan.times <= time))][-1]
        calm = np.flatnonzero(np.abs(along[first:end] - 0.5) < _BETWEEN)
        return float(plan.times[first + calm[-1] if len(calm) else first])


class StandingGoals:
    """Goals on both feet, for targets that come one at a time. The world is the left sole's frame."""

    def __init__(self, kinematics: Kinematics, angles: Array) -> None:
        self._kinematics, self._posture = kinematics, np.array([angles, 0 * angles, 0 * angles])
        self.goal, self._caught_up = self._standing(), False

    def toward(self, target: Array, step_s: float) -> Goal:
        """The goal `step_s` after the last. It trails `target` (joints,) a little, to have derivatives.

        A first target that is far away is approached slowly, until the goal has caught up.
        """
        angles, speeds, _ = self._posture
        if not self._caught_up:
            way, most = np.abs(target - angles).max(), 2 * _APPROACH / _SMOOTHING
            self._caught_up, target = way <= most, angles + (target - angles) * most / max(way, most)
        if np.abs(target - angles).max() + np.abs(speeds).max() > _AT_REST:
            accelerations = _SMOOTHING * (_SMOOTHING * (target - angles) - 2 * speeds)
            speeds = speeds + accelerations * min(step_s, 0.5 / _SMOOTHING)
            self._posture = np.array([angles + speeds * step_s, speeds, accelerations])
            before, self.goal = self.goal, self._standing()
            trunk, twists, kinematics = self.goal.rotations[BODY], self.goal.twists, self._kinematics
            turn = rotation_vector(trunk @ before.rotations[BODY].T)
            twists[BODY] = np.append(self.goal.places[BODY] - before.places[BODY], turn) / step_s
            spin = kinematics.momentum_map()[3:, 3:] @ np.append(twists[BODY, 3:] @ trunk, speeds)
            twists[SPIN, 3:] = trunk @ spin / kinematics.mass
            self.goal.accelerations[:] = (twists - before.twists) / step_s
        return self.goal

    def _standing(self) -> Goal:
        (at := self._kinematics).update_joints(self._posture[0])
        places = (np.vstack([at.soles, at.centre()]) - at.soles[0]) @ at.sole_rotations[0]
        rotations = at.sole_rotations[0].T @ np.array([*at.sole_rotations, np.eye(3)])
        halves, still = np.full(2, 0.5), np.zeros((2, 4, 6))
        return Goal(
            places,
            rotations,
            still[0],
            still[1],
            self._posture,
            halves,
            halves,
            halves,
            2 * halves,
            0 * halves,
        )


def _derivatives(moves: Array, step_s: float) -> tuple[Array, Array]:
    """The velocities and accelerations at the rows between which these `moves` lie, at rest at both ends."""
    padded = np.concatenate([0 * moves[:1], moves, 0 * moves[:1]]) / step_s
    velocities, accelerations = (padded[1:] + padded[:-1]) / 2, np.diff(padded, axis=0) / step_s
    velocities[[0, -1]] = accelerations[[0, -1]] = 0
    return velocities, accelerations
