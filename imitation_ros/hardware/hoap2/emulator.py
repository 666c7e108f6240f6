"""A PyBullet HOAP-2 behind the relay, with the counts, the noise and the faults of a physical one."""

import math

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.hardware.boards import Reading
from imitation_ros.hardware.emulator import Emulator, Scenario
from imitation_ros.hardware.faults import FRAME_FAULTS
from imitation_ros.hardware.hoap2.calibration import FULL_SCALE, Calibration
from imitation_ros.hardware.hoap2.protocol import TICK_MS
from imitation_ros.hardware.hoap2.relay import CAUSES, WATCHDOG_MS, Relay

_SETTLE_STEPS = 150
_GYRO_OFFSET = 8.0  # counts, at most, by which the gyro's zero differs from the calibration's
_CHARGED_VOLTS, _FLAT_SHARE = 24.0, 0.95  # the second is a share of the lowest voltage allowed


class Hoap2Emulator(Emulator):
    """It runs the real relay, and serves as that relay's `Boards`."""

    FAULTS = (*FRAME_FAULTS, "unplug", "stall", "freeze", "battery", "jam", "push")
    late_ms = TICK_MS // 2

    _reading: Reading

    def __init__(self, calibration: Calibration, scenario: Scenario) -> None:
        self._calibration, self._encoders, self._heard_ms = calibration, calibration.encoders, 0
        super().__init__(self._encoders.robot, scenario, ["heard_ms", *self._encoders.names])
        self._gyro_zero = calibration.gyro.zero + self._rng.uniform(-_GYRO_OFFSET, _GYRO_OFFSET, 3)
        self._settle_in_stance()
        self.relay = Relay(self, calibration, self._stand_up)

    def read(self) -> Reading:
        """Advance by one step of physics."""
        self._step_physics()
        if self._reading_is_due():
            fresh = self._convert()
            if not self._has("stall"):
                self._reading = fresh._replace(imu=self._reading.imu) if self._has("freeze") else fresh
        return self._reading._replace(answered=not self._has("stall"))

    def write(self, targets: Array) -> None:
        """Set the servos' targets. Like the real ones, they take whatever they are given."""
        self._aim(self._encoders.to_angles(targets))
        self._motion_ms += self.period_ms
        self._log(self.relay.now_ms, self._heard_ms, *targets.tolist())

    def _cycle(self, arrived: bytes) -> bytes:
        relay, was_armed = self.relay, self.relay.armed
        if arrived:
            self._heard_ms = self.now_ms + self.period_ms
        answer = relay.step(arrived)
        if relay.armed != was_armed:
            self._tell("armed" if relay.armed else f"stopped: {CAUSES[relay.cause]}")
        return answer

    def _answer_owed_since(self) -> float:
        """Each report is owed its own, since a bridge says nothing when one is lost."""
        reported_ms = self.now_ms - self.now_ms % TICK_MS
        unanswered = reported_ms - WATCHDOG_MS < self._host_spoke_ms < reported_ms
        late = self.now_ms >= reported_ms + self.late_ms and self._outward.idle
        return reported_ms if unanswered and late else -math.inf

    def _stand_up(self) -> Array:
        self._tell("stood up")
        self._settle_in_stance()
        return self._encoders.to_counts(self.target)

    def _settle_in_stance(self) -> None:
        self.target = self.robot.stance
        self.world.stand(self.target)
        for _ in range(_SETTLE_STEPS):
            self.world.step(self.target)
        self._restart_sensors()
        self._reading = self._convert()

    def _convert(self) -> Reading:
        """The sensors in the boards' counts, by the inverse of the calibration."""
        sample, known = self._read_sensors(), self._calibration
        imu, pads, axes = np.zeros(6), np.zeros(8), known.accelerometer
        imu[known.gyro.channels] = self._gyro_zero + sample.gyro / known.gyro.per_count
        imu[axes.channels] = axes.zero + sample.acceleration / axes.per_count
        constant, linear, quadratic = known.pad_curves
        force = sample.pressures - constant
        root = np.sqrt(np.maximum(linear**2 + 4 * quadratic * force, 0))
        pads[known.pad_channels] = 2 * force / np.maximum(linear + root, 1e-12)
        volts = known.lowest_volts * _FLAT_SHARE if self._has("battery") else _CHARGED_VOLTS
        imu, pads = (np.minimum(np.maximum(np.rint(counts), 0), FULL_SCALE) for counts in (imu, pads))
        battery = round(volts / known.volts_per_count)
        return Reading(self._encoders.to_counts(sample.angles), imu, pads, battery, True)
