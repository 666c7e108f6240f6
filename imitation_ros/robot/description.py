"""What the stack knows of a robot: a URDF and the YAML file that explains it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from imitation_ros.arrays import Array
from imitation_ros.body import PARTS
from imitation_ros.errors import InputError, unknown_name
from imitation_ros.resources import shipped_robots
from imitation_ros.robot.corrections import UPRIGHT, corrected
from imitation_ros.robot.dynamixel import Dynamixels, read_dynamixels
from imitation_ros.robot.entries import by_joint, checked_numbers, checked_section, one_of
from imitation_ros.robot.feet import FEET, Foot, read_feet
from imitation_ros.robot.limits import limited
from imitation_ros.robot.model import Model
from imitation_ros.robot.shapes import Shapes, all_shapes, read_shapes, with_meshes_fitted
from imitation_ros.robot.solids import Solid
from imitation_ros.robot.urdf import Urdf, read_urdf

FORMAT = 2  # which only adds keys to format 1
DEFAULT_ROBOT = "hoap2"
SEGMENTS = ("left_leg", "right_leg", "torso", "left_arm", "right_arm")
GRAVITY = 9.81  # m/s^2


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


@dataclass(frozen=True, eq=False)
class Robot:
    """A humanoid. Every joint vector in the stack is in the order of `joints`, in radians.

    Attributes:
        segments: For each of `SEGMENTS`, the indices of its joints.
        points: For each of the human's `POINTS`, the link whose origin stands for it. The toes name the
            foot link, and lie at the front of its sole.
        feet: Left, then right.
        motor_counts: Encoder counts a degree by joint name, in the vendor's order. May be empty.
        servos: None for servos that are taken to be rigid.
        dynamixel: Its Dynamixel bus, if it has one.
        urdf: With the description's corrections. `source` is the file as it stands.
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
    dynamixel: Dynamixels | None = None
    given_shapes: Shapes = field(default_factory=dict)
    unknown_limits: Mapping[str, list[str]] = field(default_factory=dict)

    @cached_property
    def model(self) -> Model:
        """Its rigid bodies. Raises InputError."""
        return Model(self.urdf)

    @cached_property
    def boxes(self) -> Shapes:
        """What stands in for the URDF's collision geometry. Meshes without `given_shapes` are read."""
        return with_meshes_fitted(self.urdf, self.model, self.given_shapes, self.feet)

    @cached_property
    def shapes(self) -> tuple[Solid, ...]:
        """Its collision primitives."""
        return all_shapes(self.urdf, self.model, self.boxes, self.feet)

    @property
    def base(self) -> str:
        """The maker's own root link, whose axes need not be forward, left and up as `urdf.root`'s are."""
        return self.urdf.below(self.urdf.root)[self.urdf.root not in self.source.links]

    @cached_property
    def couplings(self) -> tuple[Array, Array]:
        """(mimic joints, joints) and (mimic joints,): a pose is possible if the first makes it the second."""
        eye, mimics = np.eye(len(self.joints)), [joint for joint in self.urdf.joints if joint.leader]
        rows = [
            eye[self.joint_index(j.name)] - j.multiplier * eye[self.joint_index(j.leader)] for j in mimics
        ]
        return np.reshape(rows, (-1, len(eye))), np.array([joint.offset for joint in mimics])

    @cached_property
    def transmission(self) -> Array:
        """(joints, joints) takes a row of torques to their motors' loads, as seen at each joint."""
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
    def torque(self) -> Array:
        """Peak torques, N m."""
        return np.array([joint.torque for joint in self.urdf.joints])

    @cached_property
    def pad_names(self) -> tuple[str, ...]:
        """The eight pressure pads, those of the left foot first; or none."""
        return tuple(name for foot in self.feet for name in foot.pad_names)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two descriptions whose trials mean the same: same joints, ranges and pads."""
        facts = (self.name, self.joints, self.lower.tolist(), self.upper.tolist(), self.pad_names)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    @property
    def files(self) -> tuple[Path, Path]:
        """The description and its URDF."""
        return self.path, self.urdf.path

    def joint_index(self, name: str) -> int:
        """The place of joint `name` in every joint vector. Raises InputError, listing the joints."""
        return self.joints.index(one_of("joint", name, self.joints))


def _points(entry: Any, feet: tuple[Foot, ...], urdf: Urdf) -> tuple[str, ...]:
    links = {joint.name: joint.link for joint in urdf.joints} | {link: link for link in urdf.links}
    points = []
    for side, foot in zip(FEET, feet, strict=True):
        named = checked_section(f"points.{side}", entry[side], (part for part in PARTS if part != "toe"))
        points += [links[one_of("joint or link", named.get(part, foot.link), links)] for part in PARTS]
    return tuple(points)


def _servos(entry: Any, names: list[str]) -> Servos:
    keys = ("stiffness", "damping", "rotor_inertia")
    entry = checked_section("servos", entry, keys)
    return Servos(*(by_joint(f"servos.{key}", entry[key], names, positive=True) for key in keys))


def _segments(entry: Mapping[str, Any], urdf: Urdf) -> dict[str, Array]:
    """A joint that shares a motor with one of a segment's belongs there too, unless it is in another."""
    names = [joint.name for joint in urdf.joints]
    motors = [joint.leader or joint.name for joint in urdf.joints]
    segments = {s: [names.index(one_of("joint", name, names)) for name in entry[s] or ()] for s in SEGMENTS}
    listed = [index for indices in segments.values() for index in indices]
    if twice := [index for index in listed if listed.count(index) > 1]:
        raise InputError(f"{names[twice[0]]} is listed twice in segments")
    if not (segments["left_leg"] and segments["right_leg"]):
        raise InputError("segments.left_leg and segments.right_leg need joints")
    for index in sorted(set(range(len(names))) - set(listed)):
        for indices in [own for own in segments.values() if motors[index] in [motors[k] for k in own]][:1]:
            indices.append(index)
    return {segment: np.array(indices, dtype=int) for segment, indices in segments.items()}


def described_robot(path: Path, document: Any, source: Urdf | None = None) -> Robot:
    """The robot of the YAML `document` at `path`. Its URDF is read, unless that is given as `source`."""
    keys = ("format", "name", "urdf", "segments", "points", "feet", "stance", "servo_lag", "imu")
    corrections = ("base", UPRIGHT, "locked", "frames", "limits", "guessed_limits", "shapes")
    document = checked_section(
        "the description", document, keys, optional=["motor_counts", "servos", "dynamixel", *corrections]
    )
    if document["format"] not in range(1, FORMAT + 1):
        raise InputError(f"format {document['format']!r} is not known; this release reads up to {FORMAT}")
    source = source or read_urdf((path.parent / document["urdf"]).resolve())
    named = checked_section("segments", document["segments"], SEGMENTS)
    urdf = corrected(source, document, [name for joints in named.values() for name in joints or ()])
    joints, unknown_limits = limited(urdf.joints, document)
    urdf, names = replace(urdf, joints=joints), [joint.name for joint in joints]
    feet, stance = (
        read_feet(document["feet"], urdf.links),
        np.array([np.clip(0, j.lower, j.upper) for j in joints]),
    )
    for name, degrees in (document["stance"] or {}).items():
        stance[names.index(one_of("joint", name, names))] = np.radians(
            checked_numbers(f"stance.{name}", degrees)
        )
    for index, joint in enumerate(joints):
        if joint.leader:
            stance[index] = joint.multiplier * stance[names.index(joint.leader)] + joint.offset
    for joint, angle in zip(urdf.joints, stance, strict=True):
        if not joint.lower - 1e-9 <= angle <= joint.upper + 1e-9:
            raise InputError(f"the stance angle of {joint.name} is outside its range")
    scales = ("gyro_range", "gyro_bandwidth", "accelerometer_range")
    imu = checked_section("imu", document["imu"], ("link", *scales))
    degrees, bandwidth, acceleration = (
        float(checked_numbers(f"imu.{k}", imu[k], positive=True)) for k in scales
    )
    return Robot(
        name=str(document["name"]),
        path=path,
        urdf=urdf,
        source=source,
        segments=_segments(named, urdf),
        points=_points(checked_section("points", document["points"], FEET), feet, urdf),
        feet=feet,
        stance=stance,
        servo_lag=float(checked_numbers("servo_lag", document["servo_lag"], positive=True)),
        imu=Imu(one_of("link", imu["link"], urdf.links), float(np.radians(degrees)), bandwidth, acceleration),
        motor_counts={
            one_of("joint", k, names): float(n) for k, n in document.get("motor_counts", {}).items()
        },
        servos=_servos(document["servos"], names) if "servos" in document else None,
        dynamixel=read_dynamixels(document["dynamixel"], names) if "dynamixel" in document else None,
        given_shapes=read_shapes(document.get("shapes") or {}, urdf.links),
        unknown_limits=unknown_limits,
    )


def load_robot(name: str | Path = DEFAULT_ROBOT) -> Robot:
    """The robot that ships under `name`, or the one that the YAML file `name` describes.

    Raises:
        InputError: The description is missing or wrong. A wrong name is answered with the valid ones.
    """
    shipped = shipped_robots()
    path = shipped.get(str(name), Path(name)).resolve()
    if not path.is_file():
        raise unknown_name("robot or file", str(name), shipped)
    try:
        return described_robot(path, yaml.safe_load(path.read_bytes()))
    except (InputError, yaml.YAMLError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error
