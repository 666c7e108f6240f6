"""One execution: what was asked of the robot, and what it sensed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from imitation_ros.arrays import Array, named_under, prefixed
from imitation_ros.balance.feedforward import TASKS
from imitation_ros.balance.plan import Plan
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.control.states import State
from imitation_ros.robot.motion import Readings

KINDS = ("reference", "babbling", "planned")
_SAME_COMMAND = np.radians(0.3)  # about a gear's play
_NO_ROWS = np.zeros((0, 0))
ENDINGS = (State.DONE, State.FALLEN, State.FAULT, State.DISARMED)


@dataclass(frozen=True)
class Attempt:
    """A motion to try: a base trajectory, and the actions that depart from it.

    Attributes:
        kind: One of `KINDS`.
        base: What the robot is to do, but for any babbling.
        joint_offsets: (knots, joints) radians that babbling adds to the base.
        leans: (knots, 2) metres by which it moves the centre of mass forward and to the left.
        variances: (steps, actions) of the planner's beliefs. Empty unless planned.
        motion: The plan that results.
        predicted: (steps, 9) the errors of the controller's tasks that the forward model expects, in metres
            and radians. Empty before there is a residual to plan against.
    """

    kind: str
    base: Trajectory
    joint_offsets: Array
    leans: Array
    variances: Array
    motion: Plan
    predicted: Array = field(default_factory=_NO_ROWS.copy)

    @property
    def commands(self) -> Array:
        """(rows, n) the plan's angles, and beside them its feedforward on the controller's tasks."""
        angles, fed = self.motion.angles, self.motion.feedforward[:, :TASKS]
        return np.c_[angles, fed if len(fed) else np.zeros((len(angles), TASKS))]

    def repeats(self, commands: Array) -> bool:
        """Whether it begins with the same `commands`, of which there must be some rows."""
        own = self.commands[: len(commands)]
        return bool(len(own) == len(commands) > 0 and np.abs(own - commands).max() < _SAME_COMMAND)

    def to_arrays(self) -> dict[str, Any]:
        """Named numbers, for a message or a file."""
        own = {"joint_offsets": self.joint_offsets, "leans": self.leans, "variances": self.variances}
        own |= {"predicted": self.predicted} if len(self.predicted) else {}
        parts = prefixed("base", self.base.to_arrays()) | prefixed("commands", self.motion.to_arrays())
        return {"kind": KINDS.index(self.kind), **own, **parts}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Attempt":
        """The inverse of `to_arrays`."""
        return cls(
            KINDS[int(arrays["kind"])],
            Trajectory.from_arrays(named_under("base", arrays)),
            arrays["joint_offsets"],
            arrays["leans"],
            arrays["variances"],
            Plan.from_arrays(named_under("commands", arrays)),
            arrays.get("predicted", _NO_ROWS),
        )


@dataclass(frozen=True)
class Trial:
    """An attempt, played.

    Attributes:
        ending: The backend's state afterwards, one of `ENDINGS`.
        backed_out_s: When the robot gave the motion up and made for its stance, or NaN.
        source: 0 for this run's own trials. Trials of one earlier run share a higher number.
    """

    attempt: Attempt
    readings: Readings
    ending: str
    backed_out_s: float = math.nan
    source: int = 0

    @property
    def backed_out(self) -> bool:
        """Whether the robot gave the motion up, with or without a fall after that."""
        return math.isfinite(self.backed_out_s)

    @property
    def completed(self) -> bool:
        """Whether the motion was played to its end."""
        return self.ending == State.DONE and not self.backed_out

    @property
    def fell(self) -> bool:
        """Whether the robot fell, or tipped so far that it would have."""
        return self.ending == State.FALLEN

    @property
    def interrupted(self) -> bool:
        """Whether an operator or a fault cut it short."""
        return self.ending in (State.FAULT, State.DISARMED)

    @property
    def failed_commands(self) -> Array:
        """The attempt's `commands` until the robot fell or backed out. No rows if it did neither."""
        motion, until_s = self.attempt.motion, np.fmin(self.backed_out_s, self.readings.times[-1])
        return self.attempt.commands[(motion.times <= until_s) & (self.fell or self.backed_out)]

    def to_arrays(self) -> dict[str, Any]:
        """Named numbers, for a message or a file."""
        own = {"ending": ENDINGS.index(self.ending), "backed_out_s": self.backed_out_s, "source": self.source}
        sensed = {name: column for name, column in vars(self.readings).items() if len(column)}
        return self.attempt.to_arrays() | prefixed("readings", sensed) | own

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Trial":
        """The inverse of `to_arrays`."""
        readings, ending = Readings(**named_under("readings", arrays)), ENDINGS[int(arrays["ending"])]
        backed_out_s, source = float(arrays["backed_out_s"]), int(arrays["source"])
        return cls(Attempt.from_arrays(arrays), readings, ending, backed_out_s, source)
