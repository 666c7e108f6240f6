"""The limits that can force a stretch of a motion to be slower than the tempo that was asked for."""

from collections.abc import Sequence
from enum import IntEnum

from imitation_ros.arrays import Array


class Limit(IntEnum):
    """Runs store these numbers. A joint's torque or speed is stored as the code that `of_joint` gives."""

    NONE = 0
    STEP_TIME = 1  # a swing or a double support that is shorter than the legs can make
    FRICTION = 2  # a horizontal force that an ordinary floor would not hold
    SOLE = 3  # a zero-moment point too near the edge of the sole
    TORQUE = 4
    SPEED = 5
    TRIAL_BALANCE = 6  # a trial lost its balance there
    TRIAL_LIKENESS = 7  # a trial lagged the teacher
    LATE_LANDING = 8  # only in runs of earlier releases: a foot landed late in the trials

    def of_joint(self, joints: Array) -> Array:
        """The codes for this limit of the joints with those indices."""
        return self.value + _KINDS * (joints + 1)


_KINDS = 16
WORDS = {
    Limit.STEP_TIME: "the time that a step needs",
    Limit.FRICTION: "the floor's friction",
    Limit.SOLE: "the size of the sole",
    Limit.TORQUE: "the torque of {joint}",
    Limit.SPEED: "the speed of {joint}",
    Limit.TRIAL_BALANCE: "trouble with balance in a trial",
    Limit.TRIAL_LIKENESS: "a trial that fell short of the teacher",
    Limit.LATE_LANDING: "a foot that landed late in a trial",
}


def decoded(code: int, joints: Sequence[str]) -> tuple[Limit, str]:
    """The limit of a code, and the name of its joint or an empty one."""
    joint, kind = divmod(int(code), _KINDS)
    return Limit(kind), joints[joint - 1] if joint else ""
