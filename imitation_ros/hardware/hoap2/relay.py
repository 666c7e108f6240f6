"""The robot's end of the link. It checks every row, and stops by itself when the bridge falls silent.

`protocol` specifies the frames. Any relay must keep these rules:

1. It ignores a command whose (echo, sequence) is not above the last one's, or whose echo lies in the future.
2. Anything but RUN stops an armed relay. Otherwise a command counts only if its epoch is the present one and
   its echo is less than `WATCHDOG_MS` old. So no delayed or repeated frame can arm the robot after a stop.
3. RUN arms it, if the sensors and the battery are sound and every encoder is within `_RANGE_SLACK` of its
   range. Arming writes nothing. A joint that is more than `_DISPLACED` from its target has been moved by
   hand, so its reading becomes its target. A refused arming and STOOD_UP each count as a stop.
4. It skips rows that it has, and rows that would leave a gap, and queues the rest up to `QUEUE_ROWS`. If one
   is out of range, or further from its predecessor than the top speed allows (57 counts a millisecond), it
   takes none and stops.
5. It plays one row in each tick, and interpolates linearly in every control cycle. With an empty queue it
   writes nothing.
6. It stops when the newest echo is `WATCHDOG_MS` old. If it has no rows and has played none since that
   report, it waits for `IDLE_WATCHDOG_MS`. An echo proves both directions at once.
7. It also stops when a board has been silent for `STALE_MS`, when the inertial channels have not changed for
   the calibration's `frozen_ms`, and when the battery is below its `lowest_volts`.

To stop is to write no further target, to empty the queue and to raise the epoch.
"""

import secrets
from collections import deque
from collections.abc import Callable

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.hardware.boards import Boards, Reading
from imitation_ros.hardware.hoap2.calibration import Calibration
from imitation_ros.hardware.hoap2.protocol import TICK_MS, Cause, CommandFrame, Decoder, Report, Want, encode

QUEUE_ROWS = 12  # that the relay holds at most, the one being played included
WATCHDOG_MS = 96  # from the newest report that the bridge has answered, while the robot moves
IDLE_WATCHDOG_MS = 2000  # the same at rest, when the bridge may be busy reading a long motion
STALE_MS = 40  # since every board last answered
_DISPLACED = np.radians(3)  # a joint this far from its target on arming is held where it is
_RANGE_SLACK = np.radians(2)  # an encoder further out of range has not been zeroed
_GYRO_CHANNELS = slice(3, 6)
CAUSES = {
    Cause.NONE: "the robot has not been armed",
    Cause.REQUEST: "stop requested",
    Cause.LINK: "the relay's watchdog lost the bridge",
    Cause.SENSORS: "a sensor board has stalled",
    Cause.BATTERY: "the battery is low",
    Cause.BAD_ROW: "the relay was sent a row that is out of range or too fast",
    Cause.POSE: "an encoder is out of its joint's range; zero the robot",
}


class Relay:
    """Call `step` in a loop. It waits for the boards, and so runs by the robot's clock.

    Attributes:
        now_ms: The robot's clock.
        armed: Whether rows are played.
        cause: Why they are not.
    """

    def __init__(
        self, boards: Boards, calibration: Calibration, stand_up: Callable[[], Array] | None = None
    ) -> None:
        """Only an emulator gives `stand_up`, which acts for an operator and returns the new targets."""
        if boards.period_ms < 1 or TICK_MS % boards.period_ms:
            raise InputError(f"the boards' period must divide {TICK_MS} ms, and {boards.period_ms} does not")
        self._boards, self._calibration, self._stand_up = boards, calibration, stand_up
        self._limits, self._decoder = calibration.encoders, Decoder(CommandFrame)
        self._boot, self._epoch = secrets.randbits(16), secrets.randbits(16)
        self.now_ms, self.armed, self.cause = 0, False, Cause.NONE
        self._newest = (0, 0)  # echo and sequence number of the newest command
        self._reading = boards.read()
        self._answered_ms = self._changed_ms = self._moved_ms = 0
        self._battery, self._sums = self._reading.battery, np.zeros(15)
        self._targets = self._origin = self._reading.encoders
        self._queue: deque[Array] = deque()  # while `_playing`, the targets go from `_origin` to its first
        self._playing, self._reached = False, 0

    @property
    def unanswered_ms(self) -> int:
        """The age of the newest report that the bridge has answered."""
        return self.now_ms - self._newest[0] * TICK_MS

    def step(self, incoming: bytes) -> bytes:
        """One control cycle. Takes the bytes that have arrived, and returns those to send."""
        self._sense(self._boards.read())
        at_tick = self.now_ms % TICK_MS == 0
        if at_tick and self._playing:
            self._origin, self._playing = self._queue.popleft(), False
            self._reached += 1
        for command in self._decoder.feed(incoming):
            self._obey(command)
        if self.armed and (cause := self._stop_cause()):
            self._stop(cause)
        outgoing = encode(self._report()) if at_tick else b""
        self._playing |= at_tick and bool(self._queue)
        if self._playing:
            share = (self.now_ms % TICK_MS + self._boards.period_ms) / TICK_MS
            self._targets = self._origin + np.floor(share * (self._queue[0] - self._origin) + 0.5).astype(int)
            self._boards.write(self._targets)
            self._moved_ms = self.now_ms
        return outgoing

    def _sense(self, reading: Reading) -> None:
        self.now_ms += self._boards.period_ms
        if reading.answered:
            self._answered_ms = self.now_ms
        if self._calibration.frozen_ms <= 0 or (reading.imu != self._reading.imu).any():
            self._changed_ms = self.now_ms
        # Copies, since a driver may fill the same buffers again.
        self._reading = reading._replace(encoders=reading.encoders.copy(), imu=reading.imu.copy())
        self._sums += np.concatenate([reading.imu, reading.pads, [reading.battery]])

    def _report(self) -> Report:
        analogue, self._sums = self._sums * self._boards.period_ms / TICK_MS, np.zeros(15)
        analogue[_GYRO_CHANNELS] = self._reading.imu[_GYRO_CHANNELS]  # its own filter is slow enough
        self._battery = analogue[-1]
        return Report(
            self._boot, self.now_ms // TICK_MS, self._epoch, self.armed, self._stand_up is not None,
            self.cause, self._reached + len(self._queue), self._reached, self._targets,
            self._reading.encoders, analogue,
        )  # fmt: skip

    def _stop_cause(self) -> Cause:
        moving = self._queue or self._moved_ms >= self.now_ms - self.unanswered_ms
        if self.unanswered_ms >= (WATCHDOG_MS if moving else IDLE_WATCHDOG_MS):
            return Cause.LINK
        frozen = self.now_ms - self._changed_ms > max(self._calibration.frozen_ms, 0)
        if frozen or self.now_ms - self._answered_ms >= STALE_MS:
            return Cause.SENSORS
        if self._battery * self._calibration.volts_per_count < self._calibration.lowest_volts:
            return Cause.BATTERY
        return Cause.NONE

    def _stop(self, cause: Cause) -> None:
        """Write no further target. The new epoch invalidates every command that is still on its way."""
        self.armed, self.cause, self._playing = False, cause, False
        self._epoch = (self._epoch + 1) % 2**16
        self._queue.clear()

    def _obey(self, command: CommandFrame) -> None:
        if (command.echo, command.sequence) <= self._newest or command.echo * TICK_MS > self.now_ms:
            return
        self._newest = command.echo, command.sequence
        if self.armed and command.want != Want.RUN:
            self._stop(Cause.REQUEST)
        if command.epoch != self._epoch or self.unanswered_ms >= WATCHDOG_MS:
            return
        if command.want == Want.STOOD_UP:
            self._stop(Cause.REQUEST)
            if self._stand_up:
                self._targets = self._stand_up()
        elif command.want == Want.RUN and self.armed:
            self._enqueue(command)
        elif command.want == Want.RUN:
            self._arm()

    def _arm(self) -> None:
        limits, pose = self._limits, self._reading.encoders
        nearest, per_radian = np.clip(pose, limits.lower, limits.upper), np.abs(limits.per_radian)
        unzeroed = (np.abs(pose - nearest) > _RANGE_SLACK * per_radian).any()
        if cause := self._stop_cause() or (Cause.POSE if unzeroed else Cause.NONE):
            self._stop(cause)
            return
        held = np.where(np.abs(self._targets - pose) > _DISPLACED * per_radian, pose, self._targets)
        self._targets = self._origin = np.clip(held, limits.lower, limits.upper)
        self.armed, self.cause, self._reached = True, Cause.NONE, 0

    def _enqueue(self, command: CommandFrame) -> None:
        known = self._reached + len(self._queue) + 1 - command.first
        if known < 0:
            return  # rows are missing before these; the bridge will see that, and send them again
        rows, limits = command.rows[known:][: QUEUE_ROWS - len(self._queue)], self._limits
        steps = np.diff(np.vstack([self._queue[-1] if self._queue else self._origin, rows]), axis=0)
        if ((rows < limits.lower) | (rows > limits.upper) | (np.abs(steps) > limits.speed * TICK_MS)).any():
            self._stop(Cause.BAD_ROW)
        else:
            self._queue.extend(rows)
