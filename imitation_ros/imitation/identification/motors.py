"""Masses, motors, zeros and mounting together, from the torques that the motors report.

A reported torque is the true one over the motor's strength. So the robot is weighed in proportion to its
strength, which is the proportion that a controller needs. The torques also show where the weight is against
gravity, which tells a joint's zero from the inertial unit's mounting and from a slope of the floor.
"""

from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.imitation.identification.alignment import alignment_deviations
from imitation_ros.imitation.identification.loads import Loads
from imitation_ros.imitation.identification.problem import INDEPENDENT, Problem
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.specimen import Specimen

# Deviations of the priors.
_STRENGTH, _OWN_STRENGTH = 0.03, 0.06  # of all motors, and of one against the rest
_FRICTION, _OWN_FRICTION, _VISCOUS = 0.4, 0.35, 0.5  # of what is described
# The noise of a torque: shares of the peak torque, and of the dry friction in a joint at rest and in motion.
_SENSING, _STICTION, _SLIDING = 0.0015, 0.5, 0.1
_WEAKEST = 0.5


class MotorProblem(Problem):
    """For trials with torques. `prior` has the zeros and the mounting with which `loads` were worked out."""

    def __init__(self, kinematics: Kinematics, prior: Specimen, loads: Loads, alignment: Array) -> None:
        """`alignment` holds the trials' `alignment_rows`."""
        robot, joints = kinematics.robot, len(prior.zeros)
        assert robot.motors
        super().__init__(
            kinematics, prior, loads, alignment=alignment.shape[1] - 1, weakness=1,
            own_weakness=joints, friction=1, own_friction=joints, viscous=1,
        )  # fmt: skip
        self._motors = robot.motors
        self._alignment = np.c_[self.vector((len(alignment),), alignment=alignment[:, :-1]), alignment[:, -1]]
        self._alignment /= np.sqrt(INDEPENDENT)  # they are weighted already
        stuck = 1 - np.abs(loads.directions)
        # Friction at rest keeps its value, so all the rows of a joint that never moves count as one.
        lasting = np.sqrt(
            1 + (stuck.sum(axis=0) / max(len(stuck), 1)) ** 4 * loads.spans[:, None] * INDEPENDENT
        )
        friction = np.hypot(_STICTION * stuck * lasting, _SLIDING) * self._motors.dry_friction
        self._noise = np.hypot(_SENSING * robot.torque, friction)

    def _gains(self, unknowns: Array) -> Array:
        part = self.parts(unknowns)
        return np.clip(1 + part["weakness"] + part["own_weakness"], _WEAKEST, 1 / _WEAKEST)

    def specimen(self, unknowns: Array) -> Specimen:
        """With all but its delay."""
        part, masses, extra = self.parts(unknowns), self.kinematics.masses, self.extra_masses(unknowns)
        gains, joints = self._gains(unknowns), len(self.prior.zeros)
        friction = self._motors.dry_friction * np.maximum(1 + part["friction"] + part["own_friction"], 0)
        return replace(
            self.prior,
            extra_masses=extra,
            trunk_shift=part["trunk"]
            * masses[0]
            / max(masses[0] + extra[0], 1e-9),  # which moves the extra too
            zeros=part["alignment"][:joints],
            imu_mount=part["alignment"][joints : joints + 3],
            strength=1 / gains,
            friction=friction / gains,
        )

    def deviations(self, unknowns: Array | None, weigh: bool) -> Array:
        """The zeros of the arms stay 0, since a load that lies off a link's centre would pass for them."""
        robot = self.kinematics.robot
        alignment = alignment_deviations(len(robot.joints), sloping=True)
        bearing = np.concatenate([robot.segments[name] for name in ("left_leg", "right_leg", "torso")])
        alignment[np.setdiff1d(range(len(robot.joints)), bearing)] = 0
        return self.mass_deviations(unknowns, weigh) + self.vector(
            (), alignment=alignment, weakness=_STRENGTH,
            own_weakness=_OWN_STRENGTH, friction=_FRICTION, own_friction=_OWN_FRICTION, viscous=_VISCOUS,
        )  # fmt: skip

    def rows(self, unknowns: Array) -> Array:
        """Those of any pads, of the alignment, and of the torques."""
        loads, motors, eye = self.loads, self._motors, np.eye(len(self.prior.zeros))
        torques = self.torques(unknowns) + motors.rotor_inertia * loads.accelerations
        dry, viscous = motors.dry_friction * loads.directions, motors.viscous_friction * loads.speeds
        reported = self.joint_rows(
            unknowns, self._gains(unknowns), torques + dry + viscous, self._noise,
            weakness=torques[..., None], own_weakness=torques[..., None] * eye,
            friction=dry[..., None], own_friction=dry[..., None] * eye, viscous=viscous[..., None],
        )  # fmt: skip
        return np.concatenate([self.pad_rows, self._alignment, reported])
