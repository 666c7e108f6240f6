"""The costs and constraints of a trajectory, linearised about its present configurations.

Weights are per radian or per leg length, so that they suit a robot of any size. One limb pointing a
radian wrong costs 1.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.balance.banded import Term
from imitation_ros.balance.dynamics import UP, Sweep, turned_flat
from imitation_ros.balance.script import KNOT_S, Script
from imitation_ros.mocap.human import LIMBS, POINTS, heading, pair
from imitation_ros.mocap.rotations import skew
from imitation_ros.retarget.directions import DIRECTIONS, direction_jacobians, turned_toward
from imitation_ros.robot.description import GRAVITY
from imitation_ros.robot.kinematics import ROOT, TWIST

FOOT_DIRECTION, LEAD, POSTURE = 0.3, 0.5, 0.1
JOINT_SMOOTHNESS, SOLE_SMOOTHNESS, LEVEL_SMOOTHNESS = 0.002, 0.003, 0.006  # per acceleration
PLANTED, PINNED, RANGE, SPEED, LIFT, APART = 150.0, 300.0, 20.0, 3.0, 40.0, 25.0
ZMP_MIDDLE, ZMP_INSIDE, CENTRE, TORQUE = 3.0, 30.0, 30.0, 5.0
EVEN_LOAD, GRIP, STRIDE, HEADING, ORIGIN = 0.7, 3.0, 5.0, 0.3, 10.0
SAME_STEPS = 0.5
FRICTION_SHARE = 0.25  # of the weight
RANGE_MARGIN = np.radians(1)  # as the vendor advises
SPEED_SHARE, TORQUE_SHARE = 0.96, 0.8  # of the limits
SOLE_SHARE = 0.45  # of a sole's length and width, about its centre, in which the ZMP stays
GAP, NEAR = 0.02, 0.09  # leg lengths that parts keep apart, and within which they are watched
_MOST_PAIRS = 12
_CORNERS = np.array([[1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]]) / 2


def _second(jacobians: Array) -> Array:
    """Jacobians over three knots of the acceleration of what has `jacobians` at each."""
    return np.concatenate([jacobians[:-2], -2 * jacobians[1:-1], jacobians[2:]], axis=-1) / KNOT_S**2


def _middle(jacobians: Array) -> Array:
    """Jacobians over three knots of what depends on the middle one alone."""
    inner = jacobians[1:-1]
    return np.concatenate([np.zeros_like(inner), inner, np.zeros_like(inner)], axis=-1)


def _weighted(values: Array, jacobians: Array, weights: Array | float, one_sided: bool = False) -> Term:
    """A term from residuals (knots, ...) of any shape, with weights that broadcast against them."""
    rows = (len(values), -1)
    scaled = jacobians * np.asarray(weights)[..., None]
    return Term((values * weights).reshape(rows), scaled.reshape(*rows, jacobians.shape[-1]), one_sided)


class Terms:
    """The terms at one sweep. The unknowns of a knot are the velocity's `columns`."""

    def __init__(self, sweep: Sweep, script: Script, columns: Array) -> None:
        self._sweep, self._script, self._columns = sweep, script, columns
        self._kinematics, self._robot = sweep.kinematics, sweep.kinematics.robot
        self._joints = columns[TWIST:] - TWIST
        self._angles = sweep.configurations[:, ROOT + self._joints]
        self._pick = np.eye(len(columns))[TWIST:]
        self._soles = sweep.sole_jacobians[..., columns]
        self._maps = sweep.momentum_maps[..., columns]
        self._leg = self._kinematics.leg_length

    def _corners(self, share: float) -> tuple[Array, Array]:
        """(knots, 2, 4, 3) the corners of the middle `share` of each sole, and their Jacobians."""
        local = np.array([_CORNERS * np.r_[foot.size, 0] * share for foot in self._robot.feet])
        arms = local @ np.swapaxes(self._sweep.sole_rotations, -1, -2)
        jacobians = self._soles[:, :, None, :3] - skew(arms) @ self._soles[:, :, None, 3:]
        return self._sweep.soles[:, :, None] + arms, jacobians

    def imitation(self, targets: Array) -> Iterator[Term]:
        """Point the limbs along `targets` (knots, 11, 3), facing whichever way suits, and smoothly."""
        script, knots = self._script, len(targets)
        units, jacobians = direction_jacobians(
            self._sweep.points, self._sweep.point_jacobians[..., self._columns]
        )
        weights = np.where(np.arange(len(DIRECTIONS)) < len(LIMBS), 1.0, FOOT_DIRECTION)[:, None]
        weights = weights * np.where(np.isnan(script.teacher_times), LEAD, 1.0)[:, None, None]
        targets = turned_toward(targets * weights, units * weights)
        term = _weighted(units - targets / weights, jacobians, weights)
        turning = unit(np.cross(UP, targets).reshape(knots, 1, -1))
        yield Term(term.values, term.jacobians - np.swapaxes(turning, 1, 2) * (turning @ term.jacobians))
        yield Term(POSTURE * (self._angles - script.postures[:, self._joints]), POSTURE * self._pick)
        yield from self._smooth(self._angles, self._sweep.soles)
        # A sole that is still turning as it lands strikes the floor with an edge.
        ups = self._sweep.sole_rotations[..., 2]
        rates = _second(-skew(ups) @ self._soles[:, :, 3:])
        yield _weighted(np.diff(ups, 2, axis=0) / KNOT_S**2, rates, LEVEL_SMOOTHNESS)

    def _smooth(self, angles: Array, soles: Array) -> Iterator[Term]:
        weight = JOINT_SMOOTHNESS / KNOT_S**2
        yield Term(weight * np.diff(angles, 2, axis=0), weight * np.kron([1, -2, 1], self._pick))
        accelerations = np.diff(soles, 2, axis=0) / KNOT_S**2
        yield _weighted(accelerations, _second(self._soles[:, :, :3]), SOLE_SMOOTHNESS / self._leg)

    def nearness(self, base: Sweep, joint_offsets: Array) -> Iterator[Term]:
        """Differ little, and smoothly, from `base` with `joint_offsets` (knots, joints) added."""
        changes = self._angles - (base.configurations[:, ROOT:] + joint_offsets)[:, self._joints]
        yield Term(changes, self._pick)
        yield from self._smooth(changes, self._sweep.soles - base.soles)
        yield _weighted(self._sweep.soles - base.soles, self._soles[:, :, :3], SAME_STEPS / self._leg)

    def ends(self) -> Iterator[Term]:
        """Begin and end at rest in the stance."""
        pinned = np.zeros((len(self._angles), 1))
        pinned[[0, 1, -2, -1]] = PINNED
        yield _weighted(self._angles - self._robot.stance[self._joints], self._pick[None], pinned)

    def servos(self) -> Iterator[Term]:
        """Keep the commands, which lead the angles by the servos' lag, within range and speed."""
        robot, joints, angles = self._robot, self._joints, self._angles
        lead = robot.servo_lag / KNOT_S
        middle, half = (robot.upper + robot.lower)[joints] / 2, (robot.upper - robot.lower)[joints] / 2
        reach = SPEED_SHARE * robot.speed[joints] * KNOT_S
        for stencil, centre, limit, weight in (
            ([1.0], middle, half - RANGE_MARGIN, RANGE),
            ([0.5 - lead, 0.5 + lead], middle, half - RANGE_MARGIN / 2, RANGE),
            ([lead - 1, 1 - 2 * lead, lead], 0.0, reach, SPEED / KNOT_S / robot.speed.mean()),
            ([lead, -1 - 2 * lead, lead + 1], 0.0, reach, SPEED / KNOT_S / robot.speed.mean()),
        ):
            values = np.lib.stride_tricks.sliding_window_view(angles, len(stencil), axis=0) @ stencil - centre
            jacobian = np.kron(stencil, self._pick)
            yield Term(
                weight * np.c_[values - limit, -values - limit], weight * np.r_[jacobian, -jacobian], True
            )

    def feet(self) -> Iterator[Term]:
        """Planted soles are flat and still; the others clear the floor."""
        contacts, leg = self._script.contacts, self._leg
        corners, jacobians = self._corners(1.0)
        heights, rates = corners[..., 2], jacobians[..., 2, :]
        yield _weighted(heights, rates, contacts[..., None] * PLANTED / leg)
        yield _weighted(
            self._script.lifts[..., None] - heights, -rates, (1 - contacts[..., None]) * LIFT / leg, True
        )
        level, rates = corners[:, :, ::3, :2], jacobians[:, :, ::3, :2]
        still = (contacts[1:] * contacts[:-1])[..., None, None] * PLANTED / leg
        yield _weighted(np.diff(level, axis=0), np.concatenate([-rates[:-1], rates[1:]], axis=-1), still)

    def travel(self) -> Iterator[Term]:
        """Turn as the teacher does, and step at least as far, who gains ground by rolling over heel and toe.

        The world's origin and axes are those of the hips at the first knot that imitates.
        """
        sweep, script = self._sweep, self._script
        hips = pair(sweep.points, "hip")[..., :2]
        rates = sweep.point_jacobians[:, [POINTS.index("lhip"), POINTS.index("rhip")], :2][..., self._columns]
        across = hips[:, 0] - hips[:, 1]
        ahead = np.c_[across[:, 1], -across[:, 0]] / np.square(across).sum(axis=1, keepdims=True)
        turning = -ahead[:, None] @ (rates[:, 0] - rates[:, 1])
        imitating = np.isfinite(script.teacher_times)[:, None]
        origin = (np.arange(len(hips)) == imitating.argmax())[:, None]
        off_course = np.angle(np.exp(1j * (heading(sweep.points) - script.headings)))[:, None]
        yield _weighted(
            off_course, turning, HEADING * imitating * np.cos(off_course / 2) ** 2 + ORIGIN * origin
        )
        yield _weighted(hips.mean(axis=1), rates.mean(axis=1), ORIGIN / self._leg * origin)

        along = unit(script.strides)[:, None]
        lacking = along @ (script.strides - (sweep.soles[:, 0] - sweep.soles[:, 1])[:, :2])[..., None]
        weights = STRIDE / self._leg * np.cos(off_course / 2) ** 4
        yield _weighted(
            lacking[..., 0], along @ (self._soles[:, 1, :2] - self._soles[:, 0, :2]), weights, True
        )

    def collisions(self) -> Iterator[Term]:
        """Keep body parts from each other and from the floor."""
        configurations = self._sweep.configurations
        values = np.full((len(configurations), _MOST_PAIRS), -1.0)
        jacobians = np.zeros((*values.shape, len(self._columns)))
        for knot, configuration in enumerate(configurations):
            self._kinematics.update(configuration)
            distances, rates = self._kinematics.clearances(NEAR * self._leg, floor=True)
            nearest = distances.argsort()[:_MOST_PAIRS]
            values[knot, : len(nearest)] = GAP * self._leg - distances[nearest]
            jacobians[knot, : len(nearest)] = -rates[nearest][:, self._columns]
        yield _weighted(values, jacobians, APART / self._leg, True)

    def _support_jacobians(self) -> Array:
        return np.einsum("kf,kfxv->kxv", self._script.shares, self._soles[:, :, :2])

    @cached_property
    def _floor(self) -> tuple[Array, Array]:
        """The floor's wrench about the support's middle, (knots - 2, 6), and its three-knot Jacobians."""
        sweep, middle = self._sweep, self._sweep.support(self._script.shares)[0]
        levers = (sweep.centres - np.pad(middle, ((0, 0), (0, 1))))[1:-1]
        shifts = self._maps[:, :3] / self._kinematics.mass
        shifts[:, :2] -= self._support_jacobians()
        jacobians = _second(self._maps)
        jacobians[:, 3:] += skew(levers) @ jacobians[:, :3] - skew(sweep.forces[1:-1]) @ _middle(shifts)
        return sweep.wrench_at(middle)[1:-1], jacobians

    def traction(self) -> Iterator[Term]:
        """Press evenly on the floor, and ask little of its friction."""
        wrench, jacobians = self._floor
        weight = self._kinematics.mass * GRAVITY
        yield _weighted(wrench[:, :3] - weight * UP, jacobians[:, :3], EVEN_LOAD / weight)
        grip = FRICTION_SHARE * weight * np.array([1, 1, np.hypot(*self._robot.feet[0].size) / 2])
        used, rates = wrench[:, [0, 1, 5]] / grip, jacobians[:, [0, 1, 5]] / grip[:, None]
        yield _weighted(np.c_[used, -used] - 1, np.concatenate([rates, -rates], axis=1), GRIP, True)

    def zero_moment_point(self) -> Iterator[Term]:
        """Keep the ZMP well inside the support, and draw it to the middle."""
        sweep, script, leg = self._sweep, self._script, self._leg
        zmp, rates = sweep.zmp[1:-1], self._floor[1]
        offsets = zmp - sweep.support(script.shares)[0][1:-1]
        tipping = np.stack([-rates[:, 4], rates[:, 3]], axis=1) - offsets[..., None] * rates[:, 2:3]
        jacobians = tipping / sweep.loads[1:-1, :, None]
        yield _weighted(offsets, jacobians, ZMP_MIDDLE / leg)
        jacobians = jacobians + _middle(self._support_jacobians())

        # The support's edges run along the soles' edges and from sole to sole.
        corners, rates = (
            values.reshape(len(values), 8, *values.shape[3:]) for values in self._corners(SOLE_SHARE)
        )
        across = unit(np.cross(UP, sweep.soles[:, 0] - sweep.soles[:, 1]))[:, None]
        normals = np.concatenate(
            [np.swapaxes(sweep.sole_rotations[..., :2], -1, -2).reshape(-1, 4, 3), across], axis=1
        )
        normals = np.concatenate([normals, -normals], axis=1)[..., :2]
        reaches = normals @ np.swapaxes(corners[..., :2], 1, 2)
        reaches = np.where(np.repeat(script.contacts, 4, axis=1)[:, None] > 0, reaches, -np.inf)
        edges = (normals[:, :, None] @ rates[np.arange(len(rates))[:, None], reaches.argmax(axis=2), :2])[
            :, :, 0
        ]
        outside = (normals[1:-1] @ zmp[..., None])[..., 0] - reaches.max(axis=2)[1:-1]
        yield _weighted(outside, normals[1:-1] @ jacobians - _middle(edges), ZMP_INSIDE / leg, True)

    def torques(self) -> Iterator[Term]:
        """Keep every servo below its peak torque."""
        sweep, peak, shares = self._sweep, self._robot.torque[self._joints], self._script.shares
        wrenches = sweep.sole_wrenches(shares)
        used = sweep.torques(wrenches)[1:-1, self._joints] / peak
        jacobians = np.zeros((*used.shape, 3 * len(self._columns)))
        block = np.ix_(self._joints, self._columns)
        for row in np.flatnonzero((np.abs(used) > 0.7 * TORQUE_SHARE).any(axis=1)):
            self._kinematics.update(sweep.configurations[row + 1])
            by_pose, inertia = (
                matrix[block] for matrix in self._kinematics.torque_jacobians(wrenches[row + 1])
            )
            inertia, soles = inertia / KNOT_S**2, np.tensordot(shares[row + 1], self._soles[row + 1], 1)
            jacobians[row] = (
                np.c_[inertia, by_pose - 2 * inertia, inertia] - soles.T[TWIST:] @ self._floor[1][row]
            )
        yield _weighted(
            np.abs(used) - TORQUE_SHARE, jacobians * (np.sign(used) / peak)[..., None], TORQUE, True
        )

    def centre_of_mass(self, offsets: Array) -> Iterator[Term]:
        """Hold the centre of mass at `offsets` (knots, 2) from the middle of the support, in its axes."""
        sweep = self._sweep
        middle, facing = sweep.support(self._script.shares)
        jacobians = self._maps[:, :2] / self._kinematics.mass - self._support_jacobians()
        errors = sweep.centres[:, :2] - middle - turned_flat(offsets, facing)
        yield _weighted(errors, jacobians, CENTRE / self._leg)
