"""A solved trajectory, and the servo commands that produce it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation, Slerp

from imitation_ros.arrays import Array, resample
from imitation_ros.balance.targets import Targets
from imitation_ros.robot.description import Robot
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.motion import SAMPLE_S, BalancePlan, Motion, limit_speed

_STORED_AS = {"attitudes": "leans"}  # its name in run folders and on topics


@dataclass(frozen=True)
class Trajectory:
    """Targets, and the configurations (knots, 7 + joints) in which the robot is to perform it."""

    targets: Targets
    configurations: Array

    def motion(self, robot: Robot) -> Motion:
        """Commands that lead the wanted angles by the servos' lag, from the stance to the stance."""
        knots = self.targets.times
        times = np.arange(round(knots[-1] / SAMPLE_S) + 1) * SAMPLE_S
        spline = CubicSpline(knots, self.configurations[:, ROOT:], bc_type="clamped")
        angles = np.clip(spline(times) + robot.servo_lag * spline(times, 1), robot.lower, robot.upper)
        angles[[0, -1]] = robot.stance
        inside = np.isfinite(self.targets.teacher_times)
        window = knots[inside]
        teacher_times = (
            np.interp(times, window, self.targets.teacher_times[inside]) if inside.any() else times
        )
        imitating = (times > window.min(initial=np.inf) - 1e-6) & (times < window.max(initial=0) + 1e-6)
        return Motion(times, limit_speed(robot, times, angles), np.where(imitating, teacher_times, np.nan))

    def planned_motion(self, kinematics: Kinematics) -> Motion:
        """`motion`, with the contacts, the trunk's attitude and the centre of mass at each of its rows."""
        motion, knots, centres = self.motion(kinematics.robot), self.targets.times, []
        for configuration in self.configurations:
            kinematics.update(configuration)
            centres.append(kinematics.centre_of_mass()[0])
        times = np.minimum(motion.times, knots[-1])
        plan = BalancePlan(
            (resample(times, knots, self.targets.contacts) > 0.25).astype(float),
            Slerp(knots, Rotation.from_quat(self.configurations[:, 3:ROOT]))(times).as_quat(),
            resample(times, knots, np.array(centres)),
        )
        return replace(motion, plan=plan)

    def retimed(self, positions: Array) -> "Trajectory":
        """The trajectory whose knots lie at these fractional knots of this one. It needs solving again."""
        knots, nearest = np.arange(len(self.configurations)), np.round(positions).astype(int)
        arrays = {name: resample(positions, knots, values) for name, values in self.to_arrays().items()}
        arrays["configurations"][:, 3:ROOT] = self.configurations[nearest, 3:ROOT]
        arrays["contacts"], arrays["strides"] = self.targets.contacts[nearest], self.targets.strides[nearest]
        inside = np.isfinite(self.targets.teacher_times)
        teacher_times = np.interp(positions, knots[inside], self.targets.teacher_times[inside])
        within = (positions >= knots[inside][0]) & (positions <= knots[inside][-1])
        return self.from_arrays(arrays | {"teacher_times": np.where(within, teacher_times, np.nan)})

    def to_arrays(self) -> dict[str, Array]:
        """Named arrays, for a message or a file."""
        arrays = {_STORED_AS.get(name, name): values for name, values in asdict(self.targets).items()}
        return {**arrays, "configurations": self.configurations}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Trajectory":
        """The inverse of `to_arrays`; other names are ignored."""
        return cls(
            Targets(*(arrays[_STORED_AS.get(field.name, field.name)] for field in fields(Targets))),
            arrays["configurations"],
        )
