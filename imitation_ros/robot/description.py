"""What the stack knows of a robot: a URDF and the YAML file that explains it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from imitation_ros.arrays import Array
from imitation_ros.body import PARTS
from imitation_ros.errors import InputError, unknown_name
from imitation_ros.resources import shipped_robots
from imitation_ros.robot.dynamixel import Dynamixels, read_dynamixels
from imitation_ros.robot.entries import by_joint, checked_numbers, checked_section, one_of
from imitation_ros.robot.urdf import Urdf, read_urdf

FORMAT = 1
DEFAULT_ROBOT = "hoap2"
SEGMENTS = ("left_leg", "right_leg", "torso", "left_arm", "right_arm")
FEET = ("left", "right")
GRAVITY = 9.81  # m/s^2


@dataclass(frozen=True)
class Foot:
    """A rectangular sole. `centre` (3,) of the tread and `pads` (4 or 0, 2) are in the frame of `link`."""

    link: str
    centre: Array
    size: Array
    pad_names: tuple[str, ...]
    pads: Array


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
    """

    name: str
    path: Path
    urdf: Urdf
    segments: Mapping[str, Array]
    points: tuple[str, ...]
    feet: tuple[Foot, ...]
    stance: Array
    servo_lag: float
    imu: Imu
    motor_counts: Mapping[str, float]
    servos: Servos | None = None
    dynamixel: Dynamixels | None = None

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


def _foot(side: str, entry: Any, urdf: Urdf) -> Foot:
    entry = checked_section(f"feet.{side}", entry, ("link", "centre", "size"), optional=["pads"])
    named, pads = entry.get("pads") or {}, np.zeros((0, 2))
    if named:
        pads = checked_numbers(f"feet.{side}.pads", list(named.values()), (4, 2))
        if any(len(set(axis)) != 2 for axis in pads.T) or len(np.unique(pads, axis=0)) != 4:
            raise InputError(f"feet.{side}.pads must be the four corners of a rectangle")
    return Foot(
        one_of("link", entry["link"], urdf.links),
        checked_numbers(f"feet.{side}.centre", entry["centre"], (3,)),
        checked_numbers(f"feet.{side}.size", entry["size"], (2,), positive=True),
        tuple(map(str, named)),
        pads,
    )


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


def _robot(path: Path, document: Any) -> Robot:
    keys = ("format", "name", "urdf", "segments", "points", "feet", "stance", "servo_lag", "imu")
    document = checked_section(
        "the description", document, keys, optional=["motor_counts", "servos", "dynamixel"]
    )
    if document["format"] != FORMAT:
        raise InputError(f"format {document['format']!r} is not known; this release reads format {FORMAT}")
    urdf = read_urdf(path.parent / document["urdf"])
    names = [joint.name for joint in urdf.joints]
    segments = {
        segment: np.array([names.index(one_of("joint", name, names)) for name in joints or ()], dtype=int)
        for segment, joints in checked_section("segments", document["segments"], SEGMENTS).items()
    }
    feet = tuple(_foot(side, checked_section("feet", document["feet"], FEET)[side], urdf) for side in FEET)
    if len(feet[0].pads) != len(feet[1].pads):
        raise InputError("give pads for both feet, or for neither")
    stance = np.zeros(len(names))
    for name, degrees in document["stance"].items():
        stance[names.index(one_of("joint", name, names))] = np.radians(
            checked_numbers(f"stance.{name}", degrees)
        )
    for joint, angle in zip(urdf.joints, stance, strict=True):
        if not joint.lower <= angle <= joint.upper:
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
        segments={segment: segments[segment] for segment in SEGMENTS},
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
        return _robot(path, yaml.safe_load(path.read_bytes()))
    except (InputError, yaml.YAMLError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error
