"""A solved trajectory, and the servo commands that produce it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields

import numpy as np
from scipy.interpolate import CubicSpline

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.script import Script
from imitation_ros.robot.description import Robot
from imitation_ros.robot.kinematics import ROOT
from imitation_ros.robot.motion import SAMPLE_S, Motion, limit_speed


@dataclass(frozen=True)
class Trajectory:
    """A script, and the configurations (knots, 7 + joints) in which the robot is to perform it."""

    script: Script
    configurations: Array

    def motion(self, robot: Robot) -> Motion:
        """Commands that lead the wanted angles by the servos' lag, from the stance to the stance."""
        knots = self.script.times
        times = np.arange(round(knots[-1] / SAMPLE_S) + 1) * SAMPLE_S
        spline = CubicSpline(knots, self.configurations[:, ROOT:], bc_type="clamped")
        angles = np.clip(spline(times) + robot.servo_lag * spline(times, 1), robot.lower, robot.upper)
        angles[[0, -1]] = robot.stance
        inside = np.isfinite(self.script.teacher_times)
        window = knots[inside]
        teacher_times = np.interp(times, window, self.script.teacher_times[inside]) if inside.any() else times
        imitating = (times > window.min(initial=np.inf) - 1e-6) & (times < window.max(initial=0) + 1e-6)
        return Motion(times, limit_speed(robot, times, angles), np.where(imitating, teacher_times, np.nan))

    def retimed(self, positions: Array) -> "Trajectory":
        """The trajectory whose knots lie at these fractional knots of this one. It needs solving again."""
        knots, nearest = np.arange(len(self.configurations)), np.round(positions).astype(int)
        arrays = {name: resample(positions, knots, values) for name, values in self.to_arrays().items()}
        arrays["configurations"][:, 3:ROOT] = self.configurations[nearest, 3:ROOT]
        arrays["contacts"], arrays["strides"] = self.script.contacts[nearest], self.script.strides[nearest]
        inside = np.isfinite(self.script.teacher_times)
        teacher_times = np.interp(positions, knots[inside], self.script.teacher_times[inside])
        within = (positions >= knots[inside][0]) & (positions <= knots[inside][-1])
        return self.from_arrays(arrays | {"teacher_times": np.where(within, teacher_times, np.nan)})

    def to_arrays(self) -> dict[str, Array]:
        """Named arrays, for a message or a file."""
        return {**asdict(self.script), "configurations": self.configurations}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Trajectory":
        """The inverse of `to_arrays`; other names are ignored."""
        return cls(
            Script(**{field.name: arrays[field.name] for field in fields(Script)}), arrays["configurations"]
        )
