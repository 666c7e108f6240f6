"""One robot's conversion between converter counts and SI units."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat, StrictBool

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.hardware.hoap2.encoders import Encoders
from imitation_ros.resources import share_path
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.schema import ByName, Schema, Triple, one_of, with_keys
from imitation_ros.yaml_files import reading

FULL_SCALE = 1023  # counts of the sensor boards' converters


@dataclass(frozen=True)
class Axes:
    """Three channels of the inertial board. Each attribute is (3,), for x, y and z; `per_count` is in SI."""

    channels: Array
    per_count: Array
    zero: Array


@dataclass(frozen=True)
class Calibration:
    """A calibration in SI units.

    Attributes:
        measured: Whether its owner has measured the figures on a physical robot.
        pad_channels: (pads,) the channel of each of `Robot.pad_names`.
        pad_curves: (3, pads) the constant, linear and quadratic coefficient of each pad, for newtons.
    """

    measured: bool
    encoders: Encoders
    accelerometer: Axes
    gyro: Axes
    frozen_ms: float
    pad_channels: Array
    pad_curves: Array
    volts_per_count: float
    lowest_volts: float

    def acceleration(self, imu: Array) -> Array:
        """(3,) m/s^2 from the inertial board's six counts."""
        axes = self.accelerometer
        return (imu[axes.channels] - axes.zero) * axes.per_count

    def spin(self, imu: Array) -> Array:
        """(3,) rad/s from the inertial board's six counts."""
        return (imu[self.gyro.channels] - self.gyro.zero) * self.gyro.per_count

    def pressures(self, pads: Array) -> Array:
        """(pads,) newtons in the order of `Robot.pad_names`, from the eight channels of the foot boards."""
        counts, (constant, linear, quadratic) = pads[self.pad_channels], self.pad_curves
        return np.maximum(constant + counts * (linear + counts * quadratic), 0)


class _Sensor(Schema):
    channels: Triple[int]
    per_count: Triple[float]
    zero: Triple[float]

    def axes(self, to_si: float) -> Axes:
        return Axes(np.array(self.channels), np.array(self.per_count) * to_si, np.array(self.zero))


class _Pad(Schema):
    channel: int
    curve: Triple[float]


class _File(Schema):
    newest_format = 1

    format: int
    measured: StrictBool
    pulse_factors: ByName[float] = Field(default={})
    accelerometer: _Sensor
    gyro: _Sensor
    frozen_ms: float
    pads: ByName[_Pad] = Field(default={})
    battery: Annotated[dict[str, PositiveFloat], with_keys("volts_per_count", "lowest_volts")]


def _calibration(file: _File, robot: Robot) -> Calibration:
    for name in file.pads if robot.pad_names else ():
        one_of("pad", name, robot.pad_names)
    for name in robot.pad_names:
        if name not in file.pads:
            raise InputError(f"pads lacks {name}")
        if not any(file.pads[name].curve[1:]):
            raise InputError(f"the curve of {name} does not depend on its counts")
    if not all(file.accelerometer.per_count + file.gyro.per_count):
        raise InputError("no per_count of the accelerometer or the gyro may be 0")
    channels = [file.pads[name].channel for name in robot.pad_names]
    inertial = file.accelerometer.channels + file.gyro.channels
    for what, used in (("pads", channels), ("accelerometer and gyro", inertial)):
        if sorted(used) != list(range(len(used))):
            raise InputError(f"the {what} must use each channel from 0 to {len(used) - 1} once")
    return Calibration(
        measured=file.measured,
        encoders=Encoders(robot, file.pulse_factors),
        accelerometer=file.accelerometer.axes(GRAVITY),
        gyro=file.gyro.axes(np.pi / 180),
        frozen_ms=file.frozen_ms,
        pad_channels=np.array(channels, dtype=int),
        pad_curves=np.reshape([file.pads[name].curve for name in robot.pad_names], (-1, 3)).T,
        **file.battery,
    )


def require_link(robot: Robot) -> None:
    """Raise InputError if the description names no HOAP-2's motors, Dynamixel bus or Unitree link."""
    if not (robot.motor_counts or robot.dynamixel or robot.unitree):
        raise InputError(
            f"the description of {robot.name} names no link of its own, such as a `dynamixel` bus; "
            "drive the robot with --backend ros2_control --controllers NS (see docs/ros2_control.md)"
        )


def calibration_file(file: str | Path = "") -> Path:
    """`file`, by default the emulator's calibration."""
    return Path(file) if file else share_path("config", "calibration", "hoap2.yaml")


def load_calibration(robot: Robot, file: str | Path = "") -> Calibration:
    """The calibration in `file`, by default the emulator's. Raises InputError, naming the wrong entry."""
    require_link(robot)
    with reading(calibration_file(file)) as document:
        return _calibration(_File.parse(document), robot)


def load_pulse_factors(robot: Robot, file: str) -> dict[str, float]:
    """The `pulse_factors` in `file`; none without one, or on another link. Raises InputError."""
    other_link = robot.dynamixel or robot.unitree
    return load_calibration(robot, file).encoders.pulse_factors if file and not other_link else {}
