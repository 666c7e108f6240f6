"""The plan: what a run learns and stores, and what the control loop plays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, spans
from imitation_ros.balance.feedforward import TASKS
from imitation_ros.balance.pendulum import Pendulum, feedback_arrays, feedback_from
from imitation_ros.robot.motion import Motion
from imitation_ros.robot.specimen import Specimen

_ROWS = ("contacts", "shares", "centres", "soles", "headings", "positions", "attitudes", "postures")
_NO_FEEDFORWARD = np.zeros((0, TASKS))
_FLAGS = ("resumes", "bare")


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
        feedback: The robot as identified, for the balancer to steer by. Without it, servos play the
            `angles` open loop, and the balancer takes over only to stop the robot or to catch it.
        resumes: Whether a robot that has stepped to save itself goes on with it. A trial is given up instead.
        feedforward: (rows, 9 + joints) the errors that the controller is to expect: those of its tasks, as
            `balance.feedforward` lays them out, and then those of the joints. It may have no rows.
        bare: Whether it is played as a table of angles is, with nothing to catch the robot.
    """

    contacts: Array
    shares: Array
    centres: Array
    soles: Array
    headings: Array
    positions: Array
    attitudes: Array
    postures: Array
    feedback: Specimen | None = None
    resumes: bool = False
    feedforward: Array = field(default_factory=_NO_FEEDFORWARD.copy)
    bare: bool = False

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

    def nominal(self) -> Motion:
        """The commands alone, as `motion.csv` has them."""
        return Motion(self.times, self.angles, self.teacher_times)

    def balance_arrays(self) -> dict[str, Array]:
        """All but the `nominal` motion, as named arrays."""
        optional = {name: np.ones(()) for name in _FLAGS if getattr(self, name)}
        optional |= {"feedforward": self.feedforward} if len(self.feedforward) else {}
        return {name: getattr(self, name) for name in _ROWS} | feedback_arrays(self.feedback) | optional

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Plan":
        """The inverse of `to_arrays`."""
        rows = {name: arrays[name] for name in ("times", "angles", "teacher_times", *_ROWS)}
        resumes, bare = (bool(arrays.get(name, 0)) for name in _FLAGS)
        feedforward = arrays.get("feedforward", _NO_FEEDFORWARD)
        return cls(
            **rows, feedback=feedback_from(arrays), resumes=resumes, feedforward=feedforward, bare=bare
        )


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
    rows |= {"feedforward": arrays["feedforward"]} if "feedforward" in arrays else {}
    if any(len(values) != len(motion.times) for values in rows.values()):
        return motion
    table = {"times": motion.times, "angles": motion.angles, "teacher_times": motion.teacher_times}
    return Plan.from_arrays({**arrays, **rows, **table, "attitudes": continuous(rows["attitudes"])})
