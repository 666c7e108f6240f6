"""The bridge's rows on their way to the relay: those of a whole motion, or those that chase a live target."""

from collections import deque
from itertools import islice

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.hardware.hoap2.encoders import MOTORS, Encoders
from imitation_ros.hardware.hoap2.protocol import QUEUE_ROWS, ROWS_A_COMMAND, TICK_MS, Report
from imitation_ros.robot.motion import SAMPLE_S, Motion, ramp

_RUN_UP_ROWS = 10  # of standing still before a motion, in which the relay's queue fills
_LIVE_ROWS = 3  # ahead of the robot: enough for a round trip, and the price is that much lag
_LIVE_JUMP_MS = 100  # a live target may be this long at top speed from the one before
_LIVE_PAUSE_MS = 300  # after which the next target begins a new stream
_APPROACH_SHARE = 0.15  # of its top speed, until a joint has caught up with a new stream


class RowStream:
    """Numbers rows from 1, and keeps each until the relay has it.

    Attributes:
        last: (MOTORS,) the newest row, at first the targets that the relay holds.
        count: The number of that row.
    """

    def __init__(self, encoders: Encoders, held: Array) -> None:
        self._encoders, self.last, self.count = encoders, held, 0
        self._waiting: deque[Array] = deque()
        self._goal: Array | None = None
        self._aimed_tick, self._caught_up = 0, np.zeros(MOTORS, dtype=bool)

    def _extend(self, rows: Array) -> None:
        self._waiting.extend(rows)
        self.last, self.count = rows[-1], self.count + len(rows)

    def add_motion(self, motion: Motion, hold_s: float) -> range:
        """Queue a ramp to `motion`, itself, and `hold_s` more. Returns the row numbers from its time 0 on."""
        encoders, self._goal = self._encoders, None
        lead = ramp(encoders.robot, encoders.to_angles(self.last), motion.angles[0]).angles
        own = motion.at(np.arange(round((motion.duration + hold_s) / SAMPLE_S) + 1) * SAMPLE_S)
        run_up = np.tile(self.last, (_RUN_UP_ROWS, 1))
        self._extend(encoders.trail(np.vstack([run_up, encoders.to_counts(np.vstack([lead, own]))]), TICK_MS))
        return range(self.count + 1 - len(own), self.count + 1)

    def aim(self, angles: Array, tick: int) -> None:
        """Chase a live target from now on. Raises InputError if it jumps away from the one before."""
        goal = self._encoders.to_counts(angles)
        if self._goal is None or (tick - self._aimed_tick) * TICK_MS > _LIVE_PAUSE_MS:
            self._caught_up[:] = False
        else:
            elapsed_ms = max((tick - self._aimed_tick) * TICK_MS, _LIVE_JUMP_MS)
            if (jumps := np.abs(goal - self._goal) > self._encoders.speed * elapsed_ms).any():
                raise InputError(f"{self._encoders.names[jumps.argmax()]} is too fast for a live target")
        self._goal, self._aimed_tick = goal, tick

    def _chase(self, reached: int) -> None:
        top = self._encoders.speed * TICK_MS
        while self._goal is not None and self.count < reached + _LIVE_ROWS:
            gap = self._goal - self.last
            if not gap.any():
                return
            gentle = np.ceil(top * _APPROACH_SHARE).astype(int)
            self._caught_up |= np.abs(gap) <= gentle
            reach = np.where(self._caught_up, top, gentle)
            self._extend((self.last + np.clip(gap, -reach, reach))[None])

    def due(self, report: Report) -> Array:
        """(rows, MOTORS) what to send in answer to `report`, beginning after the last row that it has."""
        while len(self._waiting) > max(self.count - report.received, 0):
            self._waiting.popleft()
        self._chase(report.reached)
        room = min(ROWS_A_COMMAND, max(QUEUE_ROWS - report.received + report.reached, 0))
        return np.array(list(islice(self._waiting, room)), dtype=int).reshape(-1, MOTORS)
