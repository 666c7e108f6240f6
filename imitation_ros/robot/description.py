"""Reading a robot's description: the YAML file that explains its URDF."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.body import PARTS
from imitation_ros.errors import InputError, os_errors_as_input, unknown_name
from imitation_ros.resources import shipped_robots
from imitation_ros.robot.corrections import corrected
from imitation_ros.robot.feet import FEET, Foot
from imitation_ros.robot.humanoid import SEGMENTS, Imu, Robot, Servos
from imitation_ros.robot.joint import Joint
from imitation_ros.robot.limits import limited
from imitation_ros.robot.sections import Description, all_joints
from imitation_ros.robot.solids import Solid
from imitation_ros.robot.stored_urdf import ignore_later_features
from imitation_ros.robot.urdf import Urdf, read_urdf
from imitation_ros.schema import one_of
from imitation_ros.yaml_files import reading

DEFAULT_ROBOT = "hoap2"


def _points(entry: Mapping[str, Mapping[str, str]], feet: tuple[Foot, ...], urdf: Urdf) -> tuple[str, ...]:
    links = {joint.name: joint.link for joint in urdf.joints} | {link: link for link in urdf.links}
    sides = (dict(entry[side], toe=foot.link) for side, foot in zip(FEET, feet, strict=True))
    return tuple(links[one_of("joint or link", side[part], links)] for side in sides for part in PARTS)


def _segments(entry: Mapping[str, Sequence[str]], urdf: Urdf) -> dict[str, Array]:
    """A joint that shares a motor with one of a segment's joins that segment, unless it is in another."""
    names = [joint.name for joint in urdf.joints]
    motors = [joint.leader or joint.name for joint in urdf.joints]
    segments = {s: [names.index(one_of("joint", name, names)) for name in entry[s]] for s in SEGMENTS}
    listed = [index for indices in segments.values() for index in indices]
    if twice := [index for index in listed if listed.count(index) > 1]:
        raise InputError(f"{names[twice[0]]} is listed twice in segments")
    if not (segments["left_leg"] and segments["right_leg"]):
        raise InputError("segments.left_leg and segments.right_leg need joints")
    for index in sorted(set(range(len(names))) - set(listed)):
        for indices in [own for own in segments.values() if motors[index] in [motors[k] for k in own]][:1]:
            indices.append(index)
    return {segment: np.array(indices, dtype=int) for segment, indices in segments.items()}


def _stance(degrees: Mapping[str, float], joints: Sequence[Joint]) -> Array:
    """A joint that is not named is as near to 0 as its range allows, and a mimic joint follows its leader."""
    angles = {joint.name: np.clip(0, joint.lower, joint.upper) for joint in joints}
    angles |= {one_of("joint", name, angles): np.radians(angle) for name, angle in degrees.items()}
    for joint in sorted(joints, key=lambda joint: bool(joint.leader)):
        if joint.leader:
            angles[joint.name] = joint.multiplier * angles[joint.leader] + joint.offset
        elif not joint.lower <= angles[joint.name] <= joint.upper:
            # A stance from a release that ignored soft limits may lie beyond them.
            angles[joint.name] = np.clip(angles[joint.name], *joint.soft)
        if not joint.lower - 1e-9 <= angles[joint.name] <= joint.upper + 1e-9:
            raise InputError(f"the stance angle of {joint.name} is outside its range")
    return np.array(list(angles.values()))


def described_robot(path: Path, document: Any, source: Urdf | None = None) -> Robot:
    """The robot of the YAML `document` at `path`. Its URDF is read, unless that is given as `source`."""
    given = Description.parse(document)
    source = source or read_urdf((path.parent / given.urdf).resolve(), as_stored=True)
    urdf = corrected(source, given)
    joints, unknown_limits = limited(urdf.joints, given)
    urdf, names = replace(urdf, joints=joints), [joint.name for joint in joints]
    feet, imu = tuple(given.feet[side].foot(side, urdf.links) for side in FEET), given.imu
    if len(feet[0].pads) != len(feet[1].pads):
        raise InputError("give pads for both feet, or for neither")
    if given.servos and given.motors:
        raise InputError("give servos or motors, not both")
    if given.unitree and (given.dynamixel or not given.motors):
        raise InputError("the section unitree needs the section motors, and no dynamixel bus")
    imu_link = one_of("link", imu.link, urdf.links)
    servos = {key: all_joints(f"servos.{key}", values, names) for key, values in given.servos.items()}
    return Robot(
        name=given.name,
        path=path,
        urdf=urdf,
        source=source,
        segments=_segments(given.segments, urdf),
        points=_points(given.points, feet, urdf),
        feet=feet,
        stance=_stance(given.stance, joints),
        servo_lag=given.servo_lag,
        imu=Imu(imu_link, float(np.radians(imu.gyro_range)), imu.gyro_bandwidth, imu.accelerometer_range),
        motor_counts={one_of("joint", name, names): counts for name, counts in given.motor_counts.items()},
        servos=Servos(**servos) if servos else None,
        motors=given.motors.motors(names) if given.motors else None,
        dynamixel=given.dynamixel.bus(names) if given.dynamixel else None,
        unitree=given.unitree.link(joints) if given.unitree else None,
        given_shapes={
            one_of("link", link, urdf.links): [Solid(link, "box", b.origin, np.array(b.size)) for b in boxes]
            for link, boxes in given.shapes.items()
        },
        unknown_limits=unknown_limits,
    )


def without_soft_limits(robot: Robot) -> Robot:
    """`robot` as the releases that ignored soft limits read its description. Raises InputError."""
    ignore_later_features(xml := robot.source.copy())
    with reading(robot.path) as document:
        return described_robot(robot.path, document, Urdf.of(robot.source.path, xml))


@os_errors_as_input()
def load_robot(name: str | Path = DEFAULT_ROBOT) -> Robot:
    """The robot that ships under `name`, or the one that the YAML file `name` describes.

    Raises:
        InputError: The description is missing or wrong. A wrong name is answered with the valid ones.
    """
    shipped = shipped_robots()
    path = shipped.get(str(name), Path(name)).resolve()
    if not path.is_file():
        raise unknown_name("robot or file", str(name), shipped)
    with reading(path) as document:
        return described_robot(path, document)
