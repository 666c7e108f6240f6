"""The plan: what a run learns and stores, and what the control loop plays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pinocchio as pin

from imitation_ros.arrays import Array, ease, spans, unit
from imitation_ros.balance.pendulum import Feedback, Pendulum
from imitation_ros.errors import InputError
from imitation_ros.robot.motion import Motion

_ROWS = ("contacts", "shares", "centres", "soles", "headings", "positions", "attitudes", "postures")
_DESCENT_S = 0.1  # before touchdown, in which a moved foot only descends
_SHORTEST_MOVE_S = 0.1  # of a swing that must be left, before the descent, to move a footstep in


class Footstep(NamedTuple):
    """One swing of a foot, timed by the plan's clock."""

    foot: int  # 0 left, 1 right
    lift_s: float
    land_s: float
    position: Array  # (2,) m, where the sole's centre lands
    heading: float  # rad


class Phase(NamedTuple):
    """A stretch in which the same feet are planted."""

    start_s: float
    end_s: float
    contacts: tuple[bool, bool]


class PlanState(NamedTuple):
    """What a plan has the robot do at one moment. See `Plan` for the units."""

    shares: Array  # (2,)
    centre: Array  # (3,)
    soles: Array  # (2, 3)
    rotation: Array  # (3, 3) of the trunk
    configuration: Array  # (7 + joints,) the trunk's position and attitude, then the posture


@dataclass(frozen=True)
class Plan(Motion):
    """A motion with all that it is meant to do. Its `angles` are the nominal commands.

    Rows are evenly spaced on the plan's own clock, which the controller may stretch. Pairs are left, then
    right. Positions are metres in the plan's world, whose floor is at z = 0.

    Attributes:
        contacts: (rows, 2) 1 where a foot is planted, else 0.
        shares: (rows, 2) of the weight on each foot.
        centres: (rows, 3) the centre of mass.
        soles: (rows, 2, 3) the centre of each sole, planted or swinging.
        headings: (rows, 2) radians by which each sole is turned about the vertical.
        positions: (rows, 3) of the trunk, which is the root link.
        attitudes: (rows, 4) the trunk's orientation, as quaternions (x, y, z, w) that never flip their sign.
        postures: (rows, joints) the angles that the joints are to reach.
        feedback: None for a plan that is played open loop.
        resumes: Whether a robot that has stepped to save itself goes on with it. A trial is given up instead.
    """

    contacts: Array
    shares: Array
    centres: Array
    soles: Array
    headings: Array
    positions: Array
    attitudes: Array
    postures: Array
    feedback: Feedback | None = None
    resumes: bool = False

    @property
    def corrections(self) -> Array:
        """(rows, joints) what the commands add to the postures for the learned lag, sag and joint zeros."""
        return self.angles - self.postures

    @property
    def pendulum(self) -> Pendulum:
        """The one with the height of the stance."""
        return Pendulum(float(self.centres[0, 2]))

    @cached_property
    def dcm(self) -> Array:
        """(rows, 2) the divergent component of the centre of mass's motion."""
        return self.pendulum.dcm(self.centres, np.gradient(self.centres, self.times, axis=0))[:, :2]

    @cached_property
    def phases(self) -> list[Phase]:
        """The contact phases, in order."""
        firsts = np.r_[0, np.flatnonzero(np.diff(self.contacts, axis=0).any(axis=1)) + 1]
        times, down = [*self.times[firsts].tolist(), self.duration], (self.contacts[firsts] > 0).tolist()
        return [Phase(times[k], times[k + 1], (left, right)) for k, (left, right) in enumerate(down)]

    @cached_property
    def footsteps(self) -> list[Footstep]:
        """Every swing that lands, in order."""
        steps = [
            Footstep(
                foot, self.times[first], self.times[end], self.soles[end, foot, :2], self.headings[end, foot]
            )
            for foot in range(2)
            for first, end in spans(self.contacts[:, foot] == 0)
            if end < len(self.times)
        ]
        return sorted(steps, key=lambda step: step.lift_s)

    def state(self, time: float) -> PlanState:
        """At `time` on the plan's clock: linear between rows, and held outside them."""
        place = self.locate(time)
        shares, centre, soles, position, attitude, posture = (
            place.of(rows)
            for rows in (self.shares, self.centres, self.soles, self.positions, self.attitudes, self.postures)
        )
        attitude = unit(attitude)
        configuration = np.concatenate([position, attitude, posture])
        return PlanState(shares, centre, soles, pin.Quaternion(attitude).matrix(), configuration)

    def with_footstep_moved(self, index: int, position: Array, now_s: float = 0.0) -> "Plan":
        """The plan in which footstep `index` lands at `position` (2,), unchanged up to `now_s`.

        Later footsteps move along, and the centre of mass follows as the pendulum does. The joint angles
        stay nominal: the control loop solves for the difference in each cycle.

        Raises:
            InputError: The foot is about to land, or the other foot takes no later step to join it.
        """
        moved = self.footsteps[index]
        joining = next((s for s in self.footsteps if s.foot != moved.foot and s.lift_s > moved.lift_s), None)
        if joining is None:
            raise InputError(f"footstep {index} cannot move: the robot would not end in its stance")
        if now_s > moved.land_s - _DESCENT_S - _SHORTEST_MOVE_S:
            raise InputError(f"footstep {index} cannot move: it lands at {moved.land_s:.2f} s")
        progress = np.zeros_like(self.contacts)
        for step in (moved, joining):
            start_s = max(step.lift_s, now_s)
            moving_s = max(step.land_s - _DESCENT_S - start_s, _SHORTEST_MOVE_S)
            progress[:, step.foot] = ease((self.times - start_s) / moving_s)
        shift, row = np.r_[position - moved.position, 0], int(self.times.searchsorted(now_s))
        zmps = np.outer((self.shares * progress).sum(axis=1), shift[:2])
        body = np.zeros_like(self.centres)
        body[row:, :2] = self.pendulum.centres(zmps[row:], self.times[1] - self.times[0])
        soles = self.soles + progress[..., None] * shift
        return replace(self, soles=soles, centres=self.centres + body, positions=self.positions + body)

    def nominal(self) -> Motion:
        """The commands alone, as `motion.csv` has them."""
        return Motion(self.times, self.angles, self.teacher_times)

    def balance_arrays(self) -> dict[str, Array]:
        """All but the `nominal` motion, as named arrays."""
        feedback = self.feedback.to_arrays() if self.feedback else {}
        resumes = {"resumes": np.ones(())} if self.resumes else {}
        return {name: getattr(self, name) for name in _ROWS} | feedback | resumes

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Plan":
        """The inverse of `to_arrays`."""
        rows = {name: arrays[name] for name in ("times", "angles", "teacher_times", *_ROWS)}
        return cls(**rows, feedback=Feedback.from_arrays(arrays), resumes=bool(arrays.get("resumes", 0)))


def continuous(quaternions: Array) -> Array:
    """`quaternions` (rows, 4), each with the sign that lies nearer to the one before."""
    flips = np.einsum("kx,kx->k", quaternions[1:], quaternions[:-1]) < 0
    return quaternions * np.r_[1, np.cumprod(1 - 2 * flips)][:, None]


def with_balance(motion: Motion, arrays: Mapping[str, Array]) -> Motion:
    """`motion` as a plan, with the `balance_arrays` of one. If they are for other rows, `motion` itself.

    Feedback needs no headings, trunk positions or postures, so a commander may leave those out.
    """
    centres = arrays.get("centres", np.zeros((0, 3)))
    defaults = {"headings": np.zeros((len(centres), 2)), "positions": centres, "postures": motion.angles}
    rows = {name: arrays.get(name, defaults.get(name, centres[:0])) for name in _ROWS}
    if any(len(values) != len(motion.times) for values in rows.values()):
        return motion
    table = {"times": motion.times, "angles": motion.angles, "teacher_times": motion.teacher_times}
    return Plan.from_arrays({**arrays, **rows, **table, "attitudes": continuous(rows["attitudes"])})
