"""A PyBullet HOAP-2 behind the relay, with the counts, the noise and the faults of a physical one."""

from collections.abc import Callable, Mapping
from typing import TextIO

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.hardware.boards import Reading
from imitation_ros.hardware.faults import OF_FRAMES, Faults
from imitation_ros.hardware.hoap2.calibration import FULL_SCALE, Calibration
from imitation_ros.hardware.hoap2.relay import CAUSES, Relay
from imitation_ros.sim.bullet import STEP_S
from imitation_ros.sim.sensors import Sensors
from imitation_ros.sim.world import World

TIMED = ("unplug", "stall", "freeze", "battery", "jam", "push")
FAULTS = OF_FRAMES + TIMED
_SETTLE_STEPS = 150
_STEPS_A_CONVERSION = 2  # of the analogue channels
_GYRO_OFFSET = 8.0  # counts, at most, by which the gyro's zero differs from the calibration's
_CHARGED_VOLTS, _FLAT_SHARE = 24.0, 0.95  # the second of the lowest voltage allowed
_PUSH_NEWTONS = (25.0, 0.0, 0.0)


class EmulatedBoards:
    """The `Boards` of a simulated robot. Each `read` is one step of physics.

    Attributes:
        active: The timed faults that it has now.
    """

    period_ms = round(STEP_S * 1000)

    def __init__(self, calibration: Calibration, payloads: Mapping[str, float], rng: np.random.Generator):
        self._calibration, self._encoders, self._rng = calibration, calibration.encoders, rng
        self.world = World(calibration.encoders.robot, payloads)
        self._gyro_zero = calibration.gyro.zero + rng.uniform(-_GYRO_OFFSET, _GYRO_OFFSET, 3)
        self.active: set[str] = set()
        self.written: Array | None = None  # the targets of the last `write`, until the next `read`
        self._steps = 0
        self.stand_up()

    def stand_up(self) -> Array:
        """Do as an operator would: put the robot on its feet, in its stance. Returns the servos' targets."""
        self._target = self._encoders.robot.stance
        self.world.stand(self._target)
        for _ in range(_SETTLE_STEPS):
            self.world.step(self._target)
        self._sensors = Sensors(self.world, self._rng, _STEPS_A_CONVERSION * STEP_S)
        self._reading = self._convert()
        return self._encoders.to_counts(self._target)

    def write(self, targets: Array) -> None:
        """Set the servos' targets. Like the real ones, they take whatever they are given."""
        self.written = targets
        if "jam" not in self.active:
            self._target = self._encoders.to_angles(targets)

    def read(self) -> Reading:
        """Advance by one cycle."""
        if "push" in self.active:
            self.world.push(_PUSH_NEWTONS)
        self.world.step(self._target)
        self._steps, self.written = self._steps + 1, None
        if self._steps % _STEPS_A_CONVERSION == 0:
            fresh = self._convert()
            if "stall" not in self.active:
                self._reading = fresh._replace(imu=self._reading.imu) if "freeze" in self.active else fresh
        return self._reading._replace(answered="stall" not in self.active)

    def _convert(self) -> Reading:
        self._sensors.watch()
        sample, known = self._sensors.sample(0.0, self._target), self._calibration
        imu, pads = np.zeros(6), np.zeros(8)
        imu[known.gyro.channels] = self._gyro_zero + sample.gyro / known.gyro.per_count
        axes = known.accelerometer
        imu[axes.channels] = axes.zero + sample.acceleration / axes.per_count
        constant, linear, quadratic = known.pad_curves
        force = sample.pressures - constant
        root = np.sqrt(np.maximum(linear**2 + 4 * quadratic * force, 0))
        pads[known.pad_channels] = 2 * force / np.maximum(linear + root, 1e-12)
        volts = known.lowest_volts * _FLAT_SHARE if "battery" in self.active else _CHARGED_VOLTS
        imu, pads = (np.minimum(np.maximum(np.rint(counts), 0), FULL_SCALE) for counts in (imu, pads))
        return Reading(
            self._encoders.to_counts(sample.angles), imu, pads, round(volts / known.volts_per_count), True
        )


class Emulator:
    """The relay, its emulated boards and a cable. `step` is that of a relay, but never waits."""

    period_ms = EmulatedBoards.period_ms

    def __init__(
        self,
        calibration: Calibration,
        payloads: Mapping[str, float] | None = None,
        faults: Mapping[str, float] | None = None,
        seed: int = 0,
        baud: int = 0,
        say: Callable[[str], None] = print,
        log: TextIO | None = None,
    ) -> None:
        """`faults` are those of `parse_faults`. `log` gets a CSV row for each write to the servos."""
        noise, *chances = np.random.default_rng(seed).spawn(3)
        self.boards = EmulatedBoards(calibration, payloads or {}, noise)
        self.relay = Relay(self.boards, calibration, self._stand_up)
        self._faults = Faults(faults or {}, chances, baud)
        self._heard_ms = 0
        self._say, self._log = say, log
        if log:
            print("time_ms", "heard_ms", *calibration.encoders.names, sep=",", file=log)

    @property
    def unanswered_ms(self) -> int:
        """For how long the bridge has owed an answer."""
        return self.relay.unanswered_ms

    def _tell(self, event: str) -> None:
        self._say(f"{self.relay.now_ms / 1000:.3f} s: {event}")

    def _stand_up(self) -> Array:
        self._tell("stood up")
        return self.boards.stand_up()

    def inject(self, kind: str) -> None:
        """Begin one of the `TIMED` faults now."""
        self._faults.begin(kind, self.relay.now_ms)
        self._tell(f"fault injected: {kind}")

    def step(self, incoming: bytes) -> bytes:
        """One control cycle. Takes the bytes that have arrived, and returns those to send."""
        relay, was_armed = self.relay, self.relay.armed
        for kind in self._faults.due():
            self.inject(kind)
        self.boards.active = self._faults.active(relay.now_ms)
        plugged = "unplug" not in self.boards.active
        arrived = self._faults.inward.carry(incoming, relay.now_ms) * plugged
        outgoing = self._faults.outward.carry(relay.step(arrived), relay.now_ms) * plugged
        if arrived:
            self._heard_ms = relay.now_ms
        if self.boards.written is not None:
            self._faults.motion_ms += self.boards.period_ms
            if self._log:
                row = relay.now_ms, self._heard_ms, *self.boards.written.tolist()
                self._log.write(",".join(map(str, row)) + "\n")
        if relay.armed != was_armed:
            self._tell("armed" if relay.armed else f"stopped: {CAUSES[relay.cause]}")
        return outgoing
