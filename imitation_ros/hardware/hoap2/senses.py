"""What the bridge makes of the relay's reports: samples in SI units, and whether the robot is safe."""

from collections import deque

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.hardware.hoap2.calibration import Calibration
from imitation_ros.hardware.hoap2.odometry import Odometry
from imitation_ros.hardware.hoap2.protocol import Report
from imitation_ros.robot.description import GRAVITY
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S, Sample
from imitation_ros.robot.tilt import TiltEstimator

IMU, PADS, BATTERY = slice(0, 6), slice(6, 14), 14  # places in `Report.analogue`
_REST_SAMPLES = 50
_REST_SPREAD = np.radians(0.6)  # rad/s, the largest standard deviation of a gyro at rest
_REST_TRAVEL = np.radians(0.2)  # of any joint meanwhile
_ZERO_DRIFT = np.radians(10)  # rad/s: a steady reading further from the calibration's zero is no zero
_GRAVITY_S = 0.5  # over which the accelerometer is averaged, to leave gravity
_LYING, _LEVEL = np.radians(30), np.radians(8)  # of the more level sole
_WEIGHT_SHARES = (0.6, 2.0)  # of the bare robot's weight, on the pads of one that stands
_BLOCKED = np.radians(25)  # between a joint and its target; at top speed a sound one lags by 11 degrees


class Senses:
    """Call `update` with every report, in order.

    Attributes:
        gyro_zero: (3,) counts, as last taken at rest.
    """

    def __init__(self, calibration: Calibration) -> None:
        self._calibration, self._encoders = calibration, calibration.encoders
        self._kinematics = Kinematics(calibration.encoders.robot)
        self.gyro_zero = calibration.gyro.zero
        self.odometry = Odometry(self._kinematics)
        self.forget()

    def forget(self) -> None:
        """Drop all history: the robot has been handled, or has not been heard."""
        self._recent: deque[Array] = deque(maxlen=_REST_SAMPLES)
        self._up_in_soles: Array | None = None
        self._at_rest, self._load = False, 0.0
        self.take_as_level()

    def take_as_level(self) -> None:
        """Measure the tilt from here on, as the simulator does at the start of a trial."""
        self._tilt = TiltEstimator(self._kinematics)

    def update(self, report: Report, moving: bool) -> Sample:
        """The report in SI units. The gyro's zero is left alone while `moving`."""
        known, imu = self._calibration, report.analogue[IMU]
        self._recent.append(np.concatenate([imu[known.gyro.channels], report.encoders]))
        self._at_rest = not moving and self._take_gyro_zero()
        limit = self._encoders.robot.imu.gyro_range
        sample = Sample(
            report.tick * SAMPLE_S,
            self._encoders.to_angles(report.encoders),
            np.clip(known.spin(imu, self.gyro_zero), -limit, limit),
            known.acceleration(imu),
            known.pressures(report.analogue[PADS]),
        )
        self._tilt.update(sample)
        self.odometry.update(self._tilt)
        up = sample.acceleration @ self._kinematics.sole_rotations
        before = up if self._up_in_soles is None else self._up_in_soles
        self._up_in_soles = before + (up - before) * SAMPLE_S / _GRAVITY_S
        self._load = float(sample.pressures.sum())
        return sample

    def _take_gyro_zero(self) -> bool:
        if len(self._recent) < _REST_SAMPLES:
            return False
        recent, gyro = np.array(self._recent), self._calibration.gyro
        counts, per_count = recent[:, :3], np.abs(gyro.per_count)
        at_rest = bool(
            (counts.std(axis=0) * per_count < _REST_SPREAD).all()
            and (np.ptp(recent[:, 3:], axis=0) < _REST_TRAVEL * np.abs(self._encoders.per_radian)).all()
            and (np.abs(counts.mean(axis=0) - gyro.zero) * per_count < _ZERO_DRIFT).all()
        )
        if at_rest:
            self.gyro_zero = counts.mean(axis=0)
        return at_rest

    def _slope(self) -> float:
        """Radians between the more level sole and the horizontal, by the accelerometer and the joints."""
        if self._up_in_soles is None:
            return 0.0
        return float(np.arccos(min(unit(self._up_in_soles)[:, 2].max(), 1.0)))

    def fall(self, on_its_feet: bool) -> str:
        """Why the robot counts as fallen, or nothing. Unless `on_its_feet`, it may be held in the air."""
        if on_its_feet and self._tilt.tipped:
            return "it has tipped too far from what its pose implies"
        return "it is not upright" if self._slope() > _LYING else ""

    def blockage(self, report: Report) -> str:
        """Which joint does not follow its target, or nothing."""
        errors = np.abs((report.targets - report.encoders) / self._encoders.per_radian)
        name = self._encoders.names[errors.argmax()]
        return f"{name} does not follow its target" if errors.max() > _BLOCKED else ""

    def not_standing(self) -> str:
        """What the robot has yet to do before a trial may start, or nothing."""
        least, most = (share * self._kinematics.mass * GRAVITY for share in _WEIGHT_SHARES)
        if not least < self._load < most:
            return "carry its weight on its feet"
        if self._slope() > _LEVEL:
            return "stand level"
        return "" if self._at_rest else "stand still for a second"
