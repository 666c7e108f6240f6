"""Whether a physical robot carries the load that a motion was learned with, by what its feet weigh."""

from collections.abc import Callable

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Readings
from imitation_ros.robot.payloads import describe_payloads
from imitation_ros.runs.folder import RunFolder

WEIGHING_SAMPLES = 20
_STANDING = 0.9  # of the bare robot's weight: with less on its feet, someone is holding it
_REPEATABILITY = 0.03  # of the weight, between two weighings of one physical robot
_SAME_PLACE = 0.2  # sole widths between the centres of pressure


def load_check(run: RunFolder, say: Callable[[str], None]) -> "LoadCheck | None":
    """What a physical robot must pass before it plays `run`, if anything. Raises InputError."""
    if not (payloads := run.payloads()):
        return None
    if run.simulated or run.robot().pad_names:
        return LoadCheck(run)
    # The trials found those masses on the robot itself, and they need be no more than its model lacks.
    say(f"It was learned with {describe_payloads(payloads)}. Without foot pads, that is not checked.")
    return None


class LoadCheck:
    """Compares the pads with how they read at the end of the accepted trial, at rest in the stance."""

    def __init__(self, run: RunFolder) -> None:
        """`run` has `payloads`. Raises InputError if its robot has no pads to weigh them with."""
        self._run, self._payloads, self._kinematics = run, run.payloads(), Kinematics(run.robot())
        if not self._kinematics.robot.pad_names:
            raise self._refusal("has no foot pads to weigh that with")
        self._learned = run.trial(run.summary["trials"]).readings.pressures[-WEIGHING_SAMPLES:].mean(axis=0)
        self._weight = self._kinematics.mass * GRAVITY
        half_load = sum(self._payloads.values()) * GRAVITY / 2
        self._tolerance = half_load if run.simulated else max(half_load, _REPEATABILITY * self._weight)

    def _refusal(self, finding: str) -> InputError:
        return InputError(
            f"{self._run.path} was learned with a load of {describe_payloads(self._payloads)}, and this "
            f"robot {finding}; `imitate learn --from` makes a motion for the robot as it is"
        )

    def _require_weight(self, pressures: Array) -> None:
        if (missing := self._learned.sum() - pressures.sum()) > self._tolerance:
            raise self._refusal(f"weighs {missing / GRAVITY:.2f} kg less")

    def before_arming(self, pressures: Array) -> None:
        """Raise InputError if the pads (8,) already show that the load is missing, whatever the pose."""
        if pressures.sum() > _STANDING * self._weight:
            self._require_weight(pressures)

    def in_stance(self, pressures: Array) -> None:
        """Raise InputError unless the pads (8,) of the standing robot show the load, and in its place."""
        self._require_weight(pressures)
        kinematics, feet = self._kinematics, self._kinematics.robot.feet
        kinematics.update(kinematics.stance)
        pads = np.concatenate(
            [
                sole[:2] + (foot.pads - foot.centre[:2]) @ rotation[:2, :2].T
                for foot, sole, rotation in zip(
                    feet, kinematics.soles, kinematics.sole_rotations, strict=True
                )
            ]
        )
        shift = np.linalg.norm((pressures / pressures.sum() - self._learned / self._learned.sum()) @ pads)
        if shift > _SAME_PLACE * feet[0].size.min():
            raise self._refusal(f"carries its weight {1000 * shift:.0f} mm from where it did then")


def require_same_weight(before: Readings, pressures: Array) -> None:
    """Raise InputError unless the pads (8,) of a standing robot weigh what they did as a trial began."""
    weight = before.pressures[:WEIGHING_SAMPLES].sum(axis=1).mean()
    if abs(change := pressures.sum() - weight) > _REPEATABILITY * weight:
        raise InputError(
            f"the robot's weight has changed by {change / GRAVITY:+.2f} kg since this run's trials; give it "
            "the same load, or start a new run with this one as --experience"
        )
