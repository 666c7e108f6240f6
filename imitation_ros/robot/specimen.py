"""How one particular robot differs from its description, as far as trials can tell."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics


@dataclass(frozen=True)
class Specimen:
    """A servo is taken to obey: command + zero = angle + lag * speed + inertia * acceleration
    + compliance * torque.

    A motor that takes torques has no compliance or inertia here. It gives its `strength` times the torque
    that it was asked for `lag` seconds earlier, and loses its `friction`.

    Attributes:
        extra_masses: (1 + joints,) kg at the centre of the root link, and of the link that each joint moves.
        trunk_shift: (3,) m by which the root link's centre of mass is off, in its own axes.
        zeros: (joints,) rad, a joint's true angle less what its encoder reads.
        compliance: (joints,) rad/(N m), the inverse of the servo's stiffness.
        lag: (joints,) s, the servo's time constant and the delay of its commands together.
        inertia: (joints,) s^2, mostly the rotor's inertia over the stiffness.
        imu_mount: (3,) the rotation vector that takes the inertial unit's readings into the root link's axes.
        strength: (joints,) a motor's true torque over the one that it reports.
        friction: (joints,) N m of a motor's dry friction.
    """

    extra_masses: Array
    trunk_shift: Array
    zeros: Array
    compliance: Array
    lag: Array
    inertia: Array
    imu_mount: Array
    strength: Array
    friction: Array

    @classmethod
    def described(cls, robot: Robot) -> "Specimen":
        """The robot that is just what its description says."""
        count = len(robot.joints)
        servos, none = robot.servos, np.zeros(count)
        compliance, inertia = (
            (1 / servos.stiffness, servos.rotor_inertia / servos.stiffness) if servos else (none, none)
        )
        return cls(
            extra_masses=np.zeros(1 + count),
            trunk_shift=np.zeros(3),
            zeros=none,
            compliance=compliance,
            lag=none + robot.servo_lag,
            inertia=inertia,
            imu_mount=np.zeros(3),
            strength=none + 1,
            friction=robot.motors.dry_friction if robot.motors else none,
        )

    def kinematics(self, robot: Robot) -> Kinematics:
        """With these masses."""
        return Kinematics(robot, self.extra_masses, self.trunk_shift)

    def softened(self, factor: float) -> "Specimen":
        """The same with servos that are `factor` times as compliant."""
        return replace(self, compliance=factor * self.compliance, inertia=factor * self.inertia)

    def to_arrays(self) -> dict[str, Array]:
        """Named arrays, for a message or a file."""
        return asdict(self)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Specimen":
        """The inverse of `to_arrays`; other names are ignored."""
        none = np.zeros_like(arrays["zeros"])
        arrays = {"strength": none + 1, "friction": none, **arrays}  # as stored before there were motors
        return cls(*(arrays[field.name] for field in fields(cls)))
