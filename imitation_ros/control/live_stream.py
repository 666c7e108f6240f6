"""Following a stream of live targets, such as the mirror's."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.limiter import limit_step

_JUMP_S = 0.1  # a live target may be this long at top speed from the one before
_PAUSE_S = 0.3  # after which the next live target begins a new stream
# Until a joint has caught up with a new stream: this share of its top speed, and at most so many rad/s.
_APPROACH_SHARE, _APPROACH_SPEED = 0.15, 0.8


class LiveStream:
    """Goes in a straight line to each target in the time given for it, as joint_trajectory_controller does.

    A target that cannot be reached in its time is chased at top speed within a stream, and approached
    slowly at the start of one.
    """

    def __init__(self, robot: Robot, held: Array, time: float) -> None:
        self._robot, self._position, self._time = robot, held, time
        self._origin = self._goal = held
        self._slow = np.minimum(_APPROACH_SHARE, _APPROACH_SPEED / robot.speed)
        self._set_out = self._arrival = -np.inf
        self._caught_up = np.zeros(len(held), dtype=bool)

    def _on_line(self, time: float) -> Array:
        if time >= self._arrival:
            return self._goal
        share = (time - self._set_out) / (self._arrival - self._set_out)
        return self._origin + share * (self._goal - self._origin)

    def aim(self, goal: Array, seconds: float) -> None:
        """Make for `goal`, to be there in `seconds`. Raises InputError if it jumps away from the last."""
        speed, paused_s = self._robot.speed, max(self._time - self._arrival, 0.0)
        if (np.abs(goal - self._position) <= speed * seconds).all():
            self._caught_up[:] = True
        elif paused_s > _PAUSE_S:
            self._caught_up[:] = False
        elif (
            jumps := np.abs(goal - self._on_line(self._time)) > speed * max(paused_s + seconds, _JUMP_S)
        ).any():
            raise InputError(f"{self._robot.joints[jumps.argmax()]} is too fast for a live target")
        self._origin, self._goal = self._position, goal
        self._set_out, self._arrival = self._time, self._time + seconds

    def solve(self, due: float, step_s: float) -> Array:
        """(joints,) the target for the time `due`, at most `step_s` of travel from the last."""
        self._time, slow_s = due, self._slow * step_s
        self._caught_up |= np.abs(self._goal - self._position) <= self._robot.speed * slow_s
        allowed_s = np.where(self._caught_up, step_s, slow_s)
        self._position = limit_step(self._robot, self._on_line(due), self._position, allowed_s)
        return self._position
