"""What the trials showed about the robot, in plain words, each with the link that it concerns."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.pendulum import feedback_for
from imitation_ros.robot.body_parts import body_parts
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.specimen import Specimen

NOTES = ("extra_mass_kg", "findings", "finding_links")  # the entries of a summary that `notes_on` makes
_NOTABLE = np.radians(0.3)
_NOTABLE_LAG_S, _NOTABLE_SHIFT = 0.004, 0.003
_NOTABLE_COMPLIANCE = 0.1  # of the described compliance
_NOTABLE_STRENGTH, _NOTABLE_FRICTION = 0.1, 0.5  # of what is described
_NOTABLE_MASS, _NOTABLE_BY_TORQUES = 0.01, 0.025  # of the robot's mass
_DIRECTIONS = (("forward", "back"), ("left", "right"))


class Finding(NamedTuple):
    """A sentence, and the link to mark in a picture, if there is one."""

    text: str
    link: str = ""


def _of_servos(robot: Robot, specimen: Specimen) -> list[Finding]:
    legs, found = np.r_[robot.segments["left_leg"], robot.segments["right_leg"]], []
    described = np.mean(1 / robot.servos.stiffness[legs]) if robot.servos else 0.0
    compliance = specimen.compliance[legs].mean()
    if (
        compliance
        and feedback_for(robot, specimen)
        and abs(compliance - described) > _NOTABLE_COMPLIANCE * described
    ):
        stiffness, said = 1 / compliance, f"{1 / described:.0f}" if described else "rigid"
        text = f"Its legs give under load like springs of {stiffness:.0f} N m/rad (described: {said})."
        found.append(Finding(text, robot.points[1]))
    if abs((lag := specimen.lag[legs].mean()) - robot.servo_lag) > _NOTABLE_LAG_S:
        text = f"Its legs follow a command {1e3 * lag:.0f} ms late (described: {1e3 * robot.servo_lag:.0f})."
        found.append(Finding(text, robot.points[len(robot.points) // 2 + 1]))
    if (zeros := np.abs(specimen.zeros)).max() > _NOTABLE:
        joint = robot.urdf.joints[zeros.argmax()]
        text = (
            f"Its joints are not quite where their encoders say. The furthest off is {joint.name}, "
            f"by about {np.degrees(zeros.max()):.1f} degrees."
        )
        found.append(Finding(text, joint.link))
    return found


def _of_motors(robot: Robot, specimen: Specimen) -> list[Finding]:
    assert robot.motors
    found, joints, described = [], robot.urdf.joints, robot.motors.dry_friction
    if (
        abs(change := specimen.strength[worst := np.abs(specimen.strength - 1).argmax()] - 1)
        > _NOTABLE_STRENGTH
    ):
        how = f"about {abs(change):.0%} {'more' if change > 0 else 'less'}"
        found.append(
            Finding(
                f"The motor of {joints[worst].name} gives {how} torque than it reports.", joints[worst].link
            )
        )
    friction = specimen.friction[worst := np.abs(specimen.friction - described).argmax()]
    if abs(friction - described[worst]) > _NOTABLE_FRICTION * described[worst]:
        amount = f"about {friction:.1f} N m (described: {described[worst]:.1f})"
        text = f"The friction of {joints[worst].name} is {amount}."
        found.append(Finding(text, joints[worst].link))
    return found


def _of_trunk(robot: Robot, specimen: Specimen) -> list[Finding]:
    found = []
    if (mount := np.linalg.norm(specimen.imu_mount)) > _NOTABLE:
        text = f"Its gyro and accelerometer are mounted about {np.degrees(mount):.1f} degrees askew."
        found.append(Finding(text, robot.imu.link))
    shifts = [
        f"{1e3 * abs(shift):.0f} mm further {names[int(shift < 0)]}"
        for shift, names in zip(specimen.trunk_shift[:2], _DIRECTIONS, strict=True)
        if abs(shift) > _NOTABLE_SHIFT
    ]
    if shifts:
        found.append(Finding(f"Its trunk's weight sits {' and '.join(shifts)} than described.", robot.base))
    return found


def _of_mass(robot: Robot, part: str, kg: float) -> str:
    how = f"about {abs(kg):.2f} kg {'heavier' if kg > 0 else 'lighter'} than described"
    if robot.motors and not robot.pad_names:
        return f"Its motors work as if its {part} were {how}."
    if not robot.pad_names:  # the mass then comes from the servos' sag, where backlash looks like a load
        return (
            f"Its joints sag as if its {part} were {how}. "
            "It has no foot pads to weigh that with, so the servos may be the cause instead."
        )
    return f"Its {part} is {how}{', as if it carried a load' if kg > 0 else ''}."


def notes_on(robot: Robot, specimen: Specimen, extra_masses: Array) -> dict[str, Any]:
    """The entries of a summary that say how the robot notably differs from its description."""
    found = _of_servos(robot, specimen) + (_of_motors(robot, specimen) if robot.motors else [])
    found += _of_trunk(robot, specimen)
    links = [robot.base, *(joint.link for joint in robot.urdf.joints)]
    return {
        "extra_mass_kg": {
            link: round(kg, 2)
            for link, kg in zip(links, extra_masses.tolist(), strict=True)
            if abs(kg) > _NOTABLE_MASS * robot.model.mass
        },
        "findings": [finding.text for finding in found],
        "finding_links": [finding.link for finding in found],
    }


def findings(robot: Robot, summary: Mapping[str, Any]) -> list[Finding]:
    """What a summary says about the robot: first the masses, a sentence to each part of the body."""
    parts, by_part = body_parts(robot), defaultdict[str, dict[str, float]](dict)
    for link, kg in summary["extra_mass_kg"].items():
        by_part[parts[link]][link] = kg
    found, least = [], (_NOTABLE_BY_TORQUES if robot.motors else _NOTABLE_MASS) * robot.model.mass
    for part, masses in by_part.items():
        if abs(kg := sum(masses.values())) > least:
            link = max(masses, key=lambda link: abs(masses[link]))
            found.append(Finding(_of_mass(robot, part, kg), link))
    rest = zip_longest(summary.get("findings", ()), summary.get("finding_links", ()), fillvalue="")
    return found + [Finding(*entry) for entry in rest]
