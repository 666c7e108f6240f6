"""A solved trajectory, and the plan that performs it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np
from scipy.interpolate import BSpline
from scipy.ndimage import gaussian_filter1d

from imitation_ros.arrays import Array, ease, resample, unit
from imitation_ros.balance.dynamics import TrajectoryKinematics, second_difference
from imitation_ros.balance.pendulum import feedback_for
from imitation_ros.balance.plan import Plan, continuous
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.limiter import limit_speed
from imitation_ros.robot.motion import SAMPLE_S, TOLERANCE_S
from imitation_ros.robot.specimen import Specimen

_FADE_S = 0.4  # in which the allowance for sag and zeros comes in, and goes
_SHIFT_S = 0.08  # over which a shift of the load is smoothed
_DEGREE = 2  # a cubic would lift a foot half a knot sooner, while it still bears weight
_STORED_AS = {"attitudes": "leans"}  # its name in run folders and on topics


def curve(values: Array) -> BSpline:
    """The B-spline whose control points are `values` (knots, ...), and which is at rest beyond them.

    Its acceleration around a knot is the second difference that the solver balanced. A spline through the
    values would ring, and so push a foot into the floor just before lifting it.
    """
    padded = np.pad(values, [(_DEGREE, _DEGREE)] + [(0, 0)] * (values.ndim - 1), mode="edge")
    breaks = np.arange(len(padded) + _DEGREE + 1) - _DEGREE - (_DEGREE + 1) / 2
    return BSpline(breaks * KNOT_S, padded, _DEGREE)


@dataclass(frozen=True)
class Trajectory:
    """Targets, and the configurations (knots, 7 + joints) in which the robot is to perform it."""

    targets: Targets
    configurations: Array

    def body(self, kinematics: Kinematics) -> TrajectoryKinematics:
        """Its kinematics and dynamics, with the masses of `kinematics`."""
        return TrajectoryKinematics(
            kinematics, self.configurations, KNOT_S, edges=np.sign(self.targets.pitches)
        )

    def plan(self, robot: Robot, specimen: Specimen | None = None) -> Plan:
        """The plan whose commands make up for the lag, sag and joint zeros of `specimen`.

        By default the robot is as its description says.
        """
        specimen, knots = specimen or Specimen.described(robot), self.targets.times
        body = self.body(specimen.kinematics(robot))
        # A lean shifts the load. Left to the ankles' torque, it would roll both soles onto their edges.
        shares = self.targets.shares
        leaning = gaussian_filter1d(body.load_shares(shares, body.zmp) - shares, _SHIFT_S / KNOT_S, axis=0)
        shares = np.clip(shares + leaning * np.minimum(4 * shares.min(axis=1, keepdims=True), 1), 0, 1)
        sag = specimen.compliance * body.torques(body.sole_wrenches(shares))
        accelerations = second_difference(self.configurations[:, ROOT:], KNOT_S)
        offsets = sag + specimen.inertia * accelerations - specimen.zeros

        times = np.arange(round(knots[-1] / SAMPLE_S) + 1) * SAMPLE_S
        postures = curve(self.configurations[:, ROOT:])
        fade = ease(np.minimum(times, times[-1] - times) / _FADE_S)[:, None]
        # The balancer leads the servos by itself. So the table of a steered plan runs a lag later, where
        # each row is nearest to the pose that it stands for.
        feedback = feedback_for(robot, specimen)
        sent = np.maximum(times - specimen.lag.mean() * fade[:, 0], 0) if feedback else times
        angles = postures(sent) + specimen.lag * postures(sent, 1) + fade * curve(offsets)(sent)
        angles = np.clip(robot.coupled(angles), robot.lower, robot.upper)
        angles[[0, -1]] = robot.stance
        headings = np.unwrap(np.angle(body.sole_rotations[:, :, :2, 0] @ [1, 1j]), axis=0)
        return Plan(
            times,
            limit_speed(robot, times, angles),
            self._teacher_times(times),
            contacts=(resample(times, knots, self.targets.contacts) > 0.25).astype(float),
            shares=resample(times, knots, shares),
            centres=curve(body.centres)(times),
            soles=curve(body.soles)(times),
            headings=curve(headings)(times),
            positions=curve(self.configurations[:, :3])(times),
            attitudes=unit(curve(continuous(self.configurations[:, 3:ROOT]))(times)),
            postures=postures(times),
            feedback=feedback,
        )

    def _teacher_times(self, times: Array) -> Array:
        inside = np.isfinite(self.targets.teacher_times)
        if not inside.any():
            return np.full(len(times), np.nan)
        window = self.targets.times[inside]
        imitating = (times > window[0] - TOLERANCE_S) & (times < window[-1] + TOLERANCE_S)
        return np.where(imitating, np.interp(times, window, self.targets.teacher_times[inside]), np.nan)

    def retimed(self, positions: Array) -> "Trajectory":
        """The trajectory whose knots lie at these fractional knots of this one. It needs solving again."""
        configurations = resample(positions, np.arange(len(self.configurations)), self.configurations)
        configurations[:, 3:ROOT] = self.configurations[np.round(positions).astype(int), 3:ROOT]
        return Trajectory(self.targets.retimed(positions), configurations)

    def to_arrays(self) -> dict[str, Array]:
        """Named arrays, for a message or a file."""
        arrays = {_STORED_AS.get(name, name): values for name, values in asdict(self.targets).items()}
        return {**arrays, "configurations": self.configurations}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Trajectory":
        """The inverse of `to_arrays`; other names are ignored. Older runs have flat feet and no flight."""
        stored = {field.name: _STORED_AS.get(field.name, field.name) for field in fields(Targets)}
        given: dict[str, Any] = {name: arrays[key] for name, key in stored.items() if key in arrays}
        return cls(Targets(**given), arrays["configurations"])
