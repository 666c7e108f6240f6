"""The robot's states, its clock, and its silence.

Unitree's simulator sends a `mode_machine` of 0, no CRC and no tick. That is accepted on loopback alone.
"""

import time

import numpy as np

from imitation_ros.hardware.unitree.frames import STATE, Record
from imitation_ros.hardware.unitree.network import STATES, Network, take

SIMULATOR = 0  # the `mode_machine` of Unitree's Python simulator
SILENT_S = 2.0  # by the wall clock, after which the link counts as lost
_OWN_PAUSE_S = 0.1
_TICKS = 2**32  # milliseconds
_AT_REST = 1e-4  # rad/s, below which a joint's travel in a step is lost in rounding
_LONGEST_STEP_S = 0.01  # by which the simulator may be ahead of the wall clock


def simulated_seconds(before: Record, after: Record, wall_s: float) -> float:
    """The time between two states of a simulator that sends no tick, and came `wall_s` apart.

    It lags behind the wall clock by a varying share, and repeats states. But its integrator moves each
    joint by the step times the new speed, so the step follows by least squares.
    """
    (earlier, *_), (angles, speeds, *_) = (s["motors"]["motion"].T.astype(float) for s in (before, after))
    if np.abs(speeds).max() < _AT_REST:
        return max(wall_s, 0.0)
    step_s = float((angles - earlier) @ speeds / (speeds @ speeds))
    return min(abs(step_s), max(wall_s, 0.0) + _LONGEST_STEP_S)


class Receiver:
    """Keeps the newest sound state.

    Attributes:
        state: None before the first.
        time: Its seconds by the robot's clock, from the first.
        silent_s: For how long, by the wall clock, none has come.
        simulator: Whether it is from Unitree's simulator, which sends no tick and no CRC.
        sender: The publication handle of its writer.
        rejected: How many states had a wrong CRC, or numbers that are not finite.
    """

    def __init__(self, network: Network) -> None:
        self._reader, self._loopback = network.reader(STATES), network.address.loopback
        self._waitset = network.waitset(self._reader)
        self.state: Record | None = None
        self.time = self.silent_s = 0.0
        self.simulator, self.sender, self.rejected = False, 0, 0
        self._tick, self._milliseconds, self._stamp, self._looked_at = 0, 0.0, 0, time.monotonic()

    def wait(self, seconds: float) -> None:
        """Return once a message has come, or the time is up."""
        self._waitset.wait(int(seconds * 1e9))

    def poll(self) -> bool:
        """Whether there is a new state. One whose clock has not advanced is not new."""
        fresh, now = any(map(self._accept, take(self._reader))), time.monotonic()
        # If this process was paused, the whole machine may have been, so that time is not counted.
        self.silent_s = 0.0 if fresh else self.silent_s + min(now - self._looked_at, _OWN_PAUSE_S)
        self._looked_at = now
        return fresh

    def _accept(self, message: Record) -> bool:
        state, intact = STATE.decode(message.payload)
        simulator = state is not None and self._loopback and int(state["mode_machine"]) == SIMULATOR
        if state is None or not (intact or simulator) or not _finite(state):
            self.rejected += 1
            return False
        tick, info = int(state["tick"]), message.sample_info
        if self.state is None:
            step_ms = 0.0
        elif info.publication_handle != self.sender:
            step_ms = 1000.0  # a gap, so that nothing earlier is trusted
        elif simulator and not tick:
            step_ms = 1e3 * simulated_seconds(self.state, state, (info.source_timestamp - self._stamp) / 1e9)
        else:
            step_ms = (tick - self._tick) % _TICKS
        if self.state is not None and not step_ms:
            return False
        self._milliseconds += step_ms
        self.state, self.simulator, self.time = state, simulator, self._milliseconds / 1000
        self._tick, self._stamp, self.sender = tick, info.source_timestamp, info.publication_handle
        return True


def _finite(state: Record) -> bool:
    imu = state["imu"]
    return bool(np.isfinite(state["motors"]["motion"].sum() + (imu["gyro"] + imu["acceleration"]).sum()))
