"""Masses and servos together, from the pads and from each joint's tracking error.

That error is the servo's lag times the speed plus its compliance times the torque. So a soft servo is a
torque sensor, and a robot with no pads can be weighed too, though only in proportion to its stiffness.
"""

from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.imitation.identification.loads import Loads
from imitation_ros.imitation.identification.problem import Problem
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.specimen import Specimen

# Deviations of the priors.
_SAG = np.radians(3)  # of all servos at their peak torque
_DESCRIBED = 0.03  # the same, as a share of what a description gives
_MISDESCRIBED = 0.5  # in its place, for a robot that sags more than `_HEAVIEST` times as far as described
_HEAVIEST = 1.4
_LAG_S, _INERTIA_S2, _FRICTION = 0.02, 0.003, np.radians(0.2)  # of all servos
_UNEVEN = 0.12  # of one servo's compliance and lag, over the usual
# The noise of a tracking error: the encoder's, and that of friction at rest as a share of the peak torque.
_ENCODER, _STICTION = np.radians(0.06), 0.03


class ServoProblem(Problem):
    """For a robot that takes positions only."""

    def __init__(self, kinematics: Kinematics, prior: Specimen, loads: Loads) -> None:
        joints = len(prior.zeros)
        super().__init__(
            kinematics, prior, loads, sag=1, compliance=joints, lag=1, own_lag=joints,
            inertia=1, friction=1,
        )  # fmt: skip
        self._per_sag = 1 / kinematics.robot.torque

    def _compliance(self, unknowns: Array) -> Array:
        part = self.parts(unknowns)
        return self.prior.compliance + part["sag"] * self._per_sag + part["compliance"]

    def specimen(self, unknowns: Array) -> Specimen:
        """With its masses and servos."""
        part, prior = self.parts(unknowns), self.prior
        return replace(
            prior,
            extra_masses=self.extra_masses(unknowns),
            trunk_shift=part["trunk"],
            compliance=np.maximum(self._compliance(unknowns), 0),
            lag=np.maximum(prior.lag + part["lag"] + part["own_lag"], 0),
            inertia=prior.inertia + part["inertia"],
        )

    def fit(self, weigh: bool) -> Specimen:
        """A robot that sags further than any load would explain has other servos than were described."""
        self._anchor, masses = _MISDESCRIBED, self.kinematics.masses
        if not self.prior.compliance.any() or self.kinematics.robot.pad_names:
            return super().fit(weigh)
        free = super().fit(weigh)
        softer = np.mean(free.compliance / self.prior.compliance)
        self._anchor = _DESCRIBED
        return (
            free if softer * (1 + free.extra_masses.sum() / masses.sum()) > _HEAVIEST else super().fit(weigh)
        )

    def deviations(self, unknowns: Array | None, weigh: bool) -> Array:
        """A servo may differ from the others in proportion to their compliance so far."""
        robot, described = self.kinematics.robot, self.prior.compliance
        compliance = described if unknowns is None else self._compliance(unknowns)
        usual = abs(np.mean(compliance / self._per_sag)) * self._per_sag
        # Without pads, lighter links and stiffer servos look alike. A described stiffness sets the scale.
        anchored = described.any() and not robot.pad_names
        sag = self._anchor * np.mean(described / self._per_sag) if anchored else _SAG
        return self.mass_deviations(unknowns, weigh) + self.vector(
            (), sag=sag, compliance=_UNEVEN * np.maximum(usual, described), lag=_LAG_S,
            own_lag=_UNEVEN * self.prior.lag, inertia=_INERTIA_S2, friction=_FRICTION,
        )  # fmt: skip

    def rows(self, unknowns: Array) -> Array:
        """Those of the pads, and those of the tracking errors."""
        loads, prior, compliance = self.loads, self.prior, self._compliance(unknowns)
        torques, eye = self.torques(unknowns), np.eye(len(compliance))
        known = prior.compliance * torques + prior.lag * loads.speeds + prior.inertia * loads.accelerations
        tracking = self.joint_rows(
            unknowns, compliance, known, _ENCODER + _STICTION * np.abs(compliance) / self._per_sag,
            sag=(torques * self._per_sag)[..., None], compliance=torques[..., None] * eye,
            lag=loads.speeds[..., None], own_lag=loads.speeds[..., None] * eye,
            inertia=loads.accelerations[..., None], friction=loads.directions[..., None],
        )  # fmt: skip
        return np.concatenate([self.pad_rows, tracking])
