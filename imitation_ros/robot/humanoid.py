"""What the stack knows of a robot. `description` reads that from a URDF and a YAML file."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.dynamixel import Dynamixels
from imitation_ros.robot.feet import Foot
from imitation_ros.robot.model import Model
from imitation_ros.robot.shapes import Shapes, all_shapes, with_meshes_fitted
from imitation_ros.robot.solids import Solid
from imitation_ros.robot.unitree import UnitreeLink
from imitation_ros.robot.urdf import Urdf
from imitation_ros.schema import one_of

SEGMENTS = ("left_leg", "right_leg", "torso", "left_arm", "right_arm")
GRAVITY = 9.81  # m/s^2
_FULL_LEG = 6  # joints


@dataclass(frozen=True)
class Imu:
    """The inertial unit: rad/s, Hz and m/s^2."""

    link: str
    gyro_range: float
    gyro_bandwidth: float
    accelerometer_range: float


@dataclass(frozen=True)
class Servos:
    """Each joint's servo as a spring and a damper on a rotor. All are (joints,).

    Attributes:
        stiffness: N m/rad.
        damping: N m s/rad.
        rotor_inertia: kg m^2, at the joint.
    """

    stiffness: Array
    damping: Array
    rotor_inertia: Array


@dataclass(frozen=True)
class Motors:
    """Motors that take a position, a speed, two gains and a torque. All but `period` are (joints,).

    Attributes:
        period: Seconds from one command to the next.
        stiffness: N m/rad, and
        damping: N m s/rad, with which they hold a stance with no controller.
        rotor_inertia: kg m^2, at the joint.
        dry_friction: N m.
        viscous_friction: N m s/rad.
        full_torque_speed: rad/s up to which the peak torque is there. None is left at the top speed.
    """

    period: float
    stiffness: Array
    damping: Array
    rotor_inertia: Array
    dry_friction: Array
    viscous_friction: Array
    full_torque_speed: Array


@dataclass(frozen=True, eq=False)
class Robot:
    """A humanoid. Every joint vector in the stack is in the order of `joints`, in radians.

    Attributes:
        segments: For each of `SEGMENTS`, the indices of its joints.
        points: For each of the human's `POINTS`, the link whose origin stands for it. The toes name the
            foot link, and lie at the front of its sole.
        feet: Left, then right.
        motor_counts: Encoder counts a degree by joint name, in the vendor's order. May be empty.
        servos: None for servos that are taken to be rigid, and for a robot with `motors`.
        motors: None for a robot that takes positions only.
        dynamixel: Its Dynamixel bus, if it has one.
        unitree: Its link over Unitree's DDS topics, if it has one.
        urdf: With the description's corrections. `source` is the file without them.
        given_shapes: The description's own collision boxes.
        unknown_limits: For each kind of limit, the joints that have only a placeholder or a guess.
    """

    name: str
    path: Path
    urdf: Urdf
    source: Urdf
    segments: Mapping[str, Array]
    points: tuple[str, ...]
    feet: tuple[Foot, ...]
    stance: Array
    servo_lag: float
    imu: Imu
    motor_counts: Mapping[str, float]
    servos: Servos | None = None
    motors: Motors | None = None
    dynamixel: Dynamixels | None = None
    unitree: UnitreeLink | None = None
    given_shapes: Shapes = field(default_factory=dict)
    unknown_limits: Mapping[str, list[str]] = field(default_factory=dict)

    @cached_property
    def model(self) -> Model:
        """Its rigid bodies. Raises InputError."""
        return Model(self.urdf)

    @cached_property
    def boxes(self) -> Shapes:
        """The boxes that replace the collision meshes: `given_shapes`, and fitted ones for the rest."""
        return with_meshes_fitted(self.urdf, self.model, self.given_shapes, self.feet)

    @cached_property
    def shapes(self) -> tuple[Solid, ...]:
        """Its collision primitives."""
        return all_shapes(self.urdf, self.model, self.boxes, self.feet)

    @property
    def base(self) -> str:
        """The maker's own root link, whose axes need not be forward, left and up as `urdf.root`'s are."""
        return self.urdf.below(self.urdf.root)[self.urdf.root not in self.source.links]

    @property
    def shifts_weight_flat(self) -> bool:
        """Whether each leg has the six joints that it needs to shift the weight with both soles flat."""
        return min(len(self.segments[leg]) for leg in ("left_leg", "right_leg")) >= _FULL_LEG

    @cached_property
    def couplings(self) -> tuple[Array, Array]:
        """(mimic joints, joints) and (mimic joints,): the constraint `matrix @ angles = offsets`."""
        eye, mimics = np.eye(len(self.joints)), [joint for joint in self.urdf.joints if joint.leader]
        rows = [
            eye[self.joint_index(j.name)] - j.multiplier * eye[self.joint_index(j.leader)] for j in mimics
        ]
        return np.reshape(rows, (-1, len(eye))), np.array([joint.offset for joint in mimics])

    @cached_property
    def transmission(self) -> Array:
        """(joints, joints) maps joint torques to the load on each joint's motor, at that joint."""
        gears = np.eye(len(self.joints))
        for index, joint in enumerate(self.urdf.joints):
            if joint.leader:
                gears[index] = joint.multiplier * gears[self.joint_index(joint.leader)]
        return gears @ np.divide(1, gears.T, out=np.zeros_like(gears), where=gears.T != 0)

    @cached_property
    def _coupling_inverse(self) -> Array:
        return np.linalg.pinv(self.couplings[0]).T

    def coupled(self, angles: Array) -> Array:
        """The poses nearest to `angles` (..., joints) in which every mimic joint follows its leader."""
        rows, offsets = self.couplings
        return angles - (angles @ rows.T - offsets) @ self._coupling_inverse if len(rows) else angles

    @cached_property
    def joints(self) -> tuple[str, ...]:
        """Joint names, in the URDF's order."""
        return tuple(joint.name for joint in self.urdf.joints)

    @cached_property
    def lower(self) -> Array:
        """Lowest angles."""
        return np.array([joint.lower for joint in self.urdf.joints])

    @cached_property
    def upper(self) -> Array:
        """Highest angles."""
        return np.array([joint.upper for joint in self.urdf.joints])

    @cached_property
    def speed(self) -> Array:
        """Top speeds, rad/s."""
        return np.array([joint.speed for joint in self.urdf.joints])

    @cached_property
    def acceleration(self) -> Array:
        """Top accelerations, rad/s^2. Infinite where the URDF gives none."""
        return np.array([joint.acceleration for joint in self.urdf.joints])

    @cached_property
    def torque(self) -> Array:
        """Peak torques, N m."""
        return np.array([joint.torque for joint in self.urdf.joints])

    @cached_property
    def pad_names(self) -> tuple[str, ...]:
        """The eight pressure pads, those of the left foot first; or none."""
        return tuple(name for foot in self.feet for name in foot.pad_names)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the name, joints, ranges and pads, by which a GPCCA model is matched to its robot."""
        facts = (self.name, self.joints, self.lower.tolist(), self.upper.tolist(), self.pad_names)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    @property
    def files(self) -> tuple[Path, Path]:
        """The description and its URDF."""
        return self.path, self.urdf.path

    def joint_index(self, name: str) -> int:
        """The index of joint `name` in every joint vector. Raises InputError, listing the joints."""
        return self.joints.index(one_of("joint", name, self.joints))
