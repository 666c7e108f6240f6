"""Playing a table of angles by a clock of its own."""

import math

import numpy as np

from imitation_ros.arrays import Array, ease
from imitation_ros.control.clock import Clock
from imitation_ros.errors import InputError
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import SAMPLE_S, TOLERANCE_S, Motion, require_playable


def from_now(robot: Robot, motion: Motion, start_s: float, held: Array) -> Motion:
    """A trajectory that starts `start_s` from now, timed from now, as joint_trajectory_controller reads it.

    The way from the `held` pose to the first row takes until that row's time. If that is too fast for a
    motion of several rows, it is left to the loop's own approach.

    Raises:
        InputError: It is not playable, or it ends in the past.
    """
    require_playable(robot, motion)
    times, angles = motion.times + start_s, motion.angles
    if times[-1] < 0:
        raise InputError(f"by its stamp it ended {-times[-1]:.3f} s ago; a stamp of 0 means now")
    if len(times) > 1 and times[0] < 0:
        times = np.r_[0, times[times > 0]]
        angles = motion.at(times - start_s)
    elif len(times) > 1 and times[0] > 0 and (np.abs(angles[0] - held) <= robot.speed * times[0]).all():
        times, angles = np.r_[0, times], np.vstack([held, angles])
    return Motion.of(times, angles)


class Playback:
    """A table of angles that begins at `start` on the device's clock, after an `approach` to its first pose.

    Attributes:
        written_for: The device's time for which the last target was taken. Changes apply from then on.
        backed_out_s: How long after `start` it was given up, on the device's clock; or NaN.
    """

    def __init__(self, approach: Motion, motion: Motion, start: float, hold_s: float) -> None:
        """It ends `hold_s` after its last row."""
        self._approach, self.start, self.clock = approach, start, Clock(start)
        self.written_for, self.backed_out_s = -np.inf, np.nan
        self._motion, self._length_s = motion, round((motion.duration + hold_s) / SAMPLE_S) * SAMPLE_S

    @property
    def end(self) -> float:
        """When it will be over, on the device's clock."""
        return self.clock.when(self._length_s)

    def stretch(self, rate: float) -> None:
        """Play on at `rate` times the motion's own pace, from 0 to wait, up to 1. Raises InputError."""
        if not 0 <= rate <= 1:
            raise InputError(f"the clock's rate must lie between 0 and 1, not {rate:g}")
        self.clock.set_rate(self.written_for, rate)

    def approached(self, time: float) -> float:
        """From 0 to 1, how much of the way to the first pose is done at the device's `time`."""
        return float(ease(np.array(1 + self.clock.read(time) / max(self._approach.duration, TOLERANCE_S))))

    def postpone(self, time: float) -> None:
        """Halt the approach at the device's `time`. The motion has no `start` until `go_on`."""
        self._halted = time, self.start
        self.start, self.clock = math.inf, Clock(math.inf)

    def go_on(self, time: float) -> None:
        """Take up the approach again. The start moves by whole samples, since a trial's first is at it."""
        halted_at, planned = self._halted
        self.start = planned + math.ceil((time - halted_at) / SAMPLE_S) * SAMPLE_S
        self.clock = Clock(self.start)

    def solve(self, due: float, step_s: float) -> Array:
        """(joints,) the target for the device's time `due`, which is `step_s` after the last target's."""
        self.written_for, time = due, self.clock.read(due)
        if time < -TOLERANCE_S:
            return self._approach.locate(time + self._approach.duration).of(self._approach.angles)
        return self._motion.locate(time).of(self._motion.angles)
