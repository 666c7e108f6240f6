"""Whether a physical robot carries the load that a motion was learned with, by its pads or its torques."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.imitation.identification.weighing import load_change
from imitation_ros.imitation.recognition import REPEATABILITY, WEIGHING_SAMPLES, newtons_gained, pad_doubt
from imitation_ros.robot.body_parts import body_parts
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.meshes import moved
from imitation_ros.robot.motion import Readings
from imitation_ros.robot.payloads import describe_payloads
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.permission import refusal

_STANDING = 0.9  # of the bare robot's weight: with less on its feet, someone is holding it
_SPECIMEN_SPREAD = 0.1  # of the weight, by which a robot and its pads may differ from a simulated one
_SAME_PLACE = 0.2  # sole widths between the centres of pressure


def load_check(
    run: RunFolder, say: Callable[[str], None], options: Mapping[str, Any] | None = None
) -> "LoadCheck | None":
    """What the physical robot that `options` locate must pass before it plays `run`. Raises InputError."""
    if run.robot().pad_names:
        return PadCheck(run, options)
    if run.sensed().has_torques:
        return TorqueCheck(run, say, options)
    _go_unweighed(run, say, options)
    return None


def _go_unweighed(run: RunFolder, say: Callable[[str], None], options: Mapping[str, Any] | None) -> None:
    if (payloads := run.payloads()) and run.simulated:
        raise _refusal(run, "has no foot pads to weigh that with", options)
    if payloads:  # they were identified on this robot, and may only be errors of its model
        say(f"It was learned with {describe_payloads(payloads)}. Without foot pads, that is not checked.")


def _refusal(run: RunFolder, finding: str, options: Mapping[str, Any] | None) -> InputError:
    load = f"a load of {describe_payloads(payloads)}" if (payloads := run.payloads()) else "no load"
    return refusal(run, f"it was learned with {load}, and this robot {finding}", options)


def _weighs(robot: Robot, before: Readings, now: Readings, same_specimen: bool = True) -> str:
    """Such as `about 4 kg less at its right forearm`, by the torques. Empty if the load may be the same."""
    if not (change := load_change(Kinematics(robot), before, now, same_specimen)):
        return ""
    amount = f"about {abs(change.kg):.2g} kg {'more' if change.kg > 0 else 'less'}"
    return f"{amount} at its {body_parts(robot)[change.link]}"


class LoadCheck(ABC):
    """Compares `WEIGHING_SAMPLES` readings with those of the accepted trial, at rest in the stance."""

    def before_arming(self, now: Readings) -> None:  # noqa: B027
        """Raise InputError if the readings already show that the load is missing, whatever the pose."""

    @abstractmethod
    def in_stance(self, now: Readings) -> None:
        """Raise InputError unless the readings of the standing robot show the run's load and no other."""


class TorqueCheck(LoadCheck):
    """By the torques that the motors report."""

    def __init__(self, run: RunFolder, say: Callable[[str], None], options: Mapping[str, Any] | None) -> None:
        self._run, self._say, self._options = run, say, options
        self._learned = run.sensed().part(slice(-WEIGHING_SAMPLES, None))

    def in_stance(self, now: Readings) -> None:
        """Over a link that gives no torques, the robot is like any other without pads."""
        run = self._run
        if not now.has_torques:
            _go_unweighed(run, self._say, self._options)
        elif change := _weighs(run.robot(), self._learned, now, same_specimen=not run.simulated):
            raise _refusal(run, f"weighs {change}", self._options)


class PadCheck(LoadCheck):
    """By the foot pads. Of the trial's two ends, it takes the one at which they were loaded most as now."""

    def __init__(self, run: RunFolder, options: Mapping[str, Any] | None = None) -> None:
        self._run, self._kinematics = run, Kinematics(run.robot())
        self._refusal = partial(_refusal, run, options=options)
        pressures = run.sensed().pressures
        self._ends = pressures[-WEIGHING_SAMPLES:].mean(axis=0), pressures[:WEIGHING_SAMPLES].mean(axis=0)
        self._weight = self._kinematics.mass * GRAVITY
        self._half_load = sum(run.payloads().values()) * GRAVITY / 2
        self._spread = (_SPECIMEN_SPREAD if run.simulated else REPEATABILITY) * self._weight

    def _learned(self, pressures: Array) -> Array:
        return min(self._ends, key=lambda end: pad_doubt(end, pressures))

    def _require_load(self, pressures: Array) -> None:
        learned, tolerance = self._learned(pressures), self._half_load
        if not self._run.simulated:
            tolerance = max(tolerance, self._spread + pad_doubt(learned, pressures))
        if self._half_load and (missing := learned.sum() - pressures.sum()) > tolerance:
            raise self._refusal(f"weighs {missing / GRAVITY:.2f} kg less")

    def before_arming(self, now: Readings) -> None:
        """A robot that someone holds cannot be weighed."""
        pressures = now.pressures.mean(axis=0)
        if pressures.sum() > _STANDING * self._weight:
            self._require_load(pressures)

    def in_stance(self, now: Readings) -> None:
        """The weight must be the same, and with a load its place too."""
        pressures = now.pressures.mean(axis=0)
        self._require_load(pressures)
        learned = self._learned(pressures)
        tolerance = max(self._spread + pad_doubt(learned, pressures), self._half_load)
        if (gained := pressures.sum() - learned.sum()) > tolerance:
            raise self._refusal(f"weighs {gained / GRAVITY:.2f} kg more")
        if not self._half_load:
            return
        kinematics, feet = self._kinematics, self._kinematics.robot.feet
        kinematics.update(kinematics.stance)
        places = zip(kinematics.link_transforms([foot.link for foot in feet]), feet, strict=True)
        pads = np.concatenate([moved(place, foot.outline)[4:, :2] for place, foot in places])
        shift = np.linalg.norm((pressures / pressures.sum() - learned / learned.sum()) @ pads)
        if shift > _SAME_PLACE * feet[0].size.min():
            raise self._refusal(f"carries its weight {1000 * shift:.0f} mm from where it did then")


def require_same_weight(robot: Robot, trial: Readings, now: Readings) -> None:
    """Raise InputError unless a standing robot weighs what it did as `trial` began, if that can be told."""
    before, change = trial.part(slice(WEIGHING_SAMPLES)), ""
    if robot.pad_names:
        if gained := newtons_gained(before, now):
            change = f"{gained / GRAVITY:+.2f} kg"
    elif before.has_torques and now.has_torques:
        change = _weighs(robot, before, now)
    if change:
        raise InputError(
            f"the robot's weight has changed by {change} since this run's trials; give it "
            "the same load, or start a new run with this one as --experience"
        )
