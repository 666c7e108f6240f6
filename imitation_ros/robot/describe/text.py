"""A draft in words: the YAML file with its comments, and what the command prints."""

import textwrap
from typing import Any

import numpy as np
import yaml

from imitation_ros.robot.describe.document import Draft
from imitation_ros.robot.describe.relatives import Relative
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.limits import unknown_in_words
from imitation_ros.robot.standing import standing_fault

_HEADER = (
    "# Written by `imitate describe`. docs/robots.md explains each key. Lengths are metres, angles degrees.\n"
)
_COMMENTS = {
    "upright": "Roll, pitch and yaw of the axes forward, left and up in the base link's.",
    "collada_up_axis": "The COLLADA meshes fit their links only with the up axis that each file states.",
    "limits": "True limits, where the URDF's are wrong. Each of effort (N m), velocity (rad/s), "
    "lower and upper is one number, or a map by joint: {effort: {default: 4.1, a_joint: 8}, velocity: 4.8}",
    "guessed_limits": "Guesses in place of the URDF's placeholders, for simulation only. "
    "No physical robot is driven until `limits` has each of them.",
    "servo_lag": "A guess, in seconds. The servos count as rigid unless you add `servos`.",
    "imu": "The ranges are guesses: degrees a second, Hz and m/s^2.",
    "feet": "`centre` moves the middle of a tread within its frame, and `size` is its length and width.",
    "locked": "These are taken as fixed, and are never commanded.",
    "frames": "The joint centres and the soles, each in the frame of a link.",
    "shapes": "Boxes in place of these links' collision geometry.",
}
_WIDTH = 110


def yaml_text(draft: Draft) -> str:
    """The file. An empty entry is left out, unless the user is meant to fill it in."""
    parts, comments = [_HEADER], _COMMENTS
    if relative := draft.relative:
        comments = comments | dict.fromkeys(relative.entries, f"As for the {relative.name} that ships.")
    for key, value in draft.document.items():
        if value or key in ("limits", "stance"):
            comment = textwrap.fill(
                comments.get(key, ""), _WIDTH, initial_indent="# ", subsequent_indent="# "
            )
            style = None if isinstance(value, dict | list) else False
            entry = yaml.safe_dump({key: value}, default_flow_style=style, sort_keys=False, width=_WIDTH)
            parts += [f"\n{comment}\n" if comment else "\n" * (style is None), entry]
    return "".join(parts)


def _joints(robot: Robot, indices: Any) -> str:
    return ", ".join(robot.joints[index] for index in indices) or "no joints"


def _inheritance(relative: Relative) -> str:
    return (
        f"it has the joints of the {relative.name} that ships, and takes these keys from that: "
        f"{', '.join(relative.entries)}"
    )


def findings(draft: Draft) -> list[tuple[str, str]]:
    """(heading, text) rows of what was worked out."""
    robot, kinematics, sole = draft.robot, Kinematics(draft.robot), 1e3 * draft.robot.feet[0].size
    held = np.setdiff1d(np.arange(len(robot.joints)), np.concatenate(list(robot.segments.values())))
    mimics = [f"{joint.name} follows {joint.leader}" for joint in robot.urdf.joints if joint.leader]
    pads = "with four pressure pads each" if robot.pad_names else "with no pressure pads"
    rows = [
        ("robot", f"{robot.name}: {kinematics.mass:.1f} kg, legs of {kinematics.leg_length:.2f} m"),
        *((name.replace("_", " "), _joints(robot, joints)) for name, joints in robot.segments.items()),
        ("held still", _joints(robot, held) * bool(len(held))),
        ("locked", textwrap.shorten(", ".join(draft.document["locked"]), 200, placeholder=" and more")),
        ("one motor", "; ".join(mimics)),
        ("soles", f"{sole[0]:.0f} by {sole[1]:.0f} mm, {pads}"),
        ("shapes", f"{len(robot.shapes)} primitives"),
        ("inertial unit", robot.imu.link),
        ("motors", _inheritance(draft.relative) if draft.relative else ""),
    ]
    return [row for row in rows if row[1]]


def checks(draft: Draft) -> list[str]:
    """What the user has to check, the most serious first."""
    robot, lines = draft.robot, []
    if fault := standing_fault(robot):
        lines.append(f"No stance was found in which it can stand: {fault}.")
    if robot.unknown_limits:
        lines.append(
            f"The URDF has placeholders for {unknown_in_words(robot.unknown_limits)}. "
            "Simulation uses guesses; no physical robot is driven until you give them under `limits`."
        )
    if draft.doubt:
        lines.append(f"Which way is forward: {draft.doubt} said otherwise. See that the picture faces right.")
    if draft.guessed_soles:
        lines.append("The soles are guessed, since the feet have no flat geometry. Measure them, for `feet`.")
    if draft.shortened_soles:
        lines.append(
            "Its ankles are too weak to hold its weight over the middle of its feet, so the soles are cut "
            "short. If the URDF understates their effort, correct it there and describe the robot again."
        )
    if draft.missing_meshes:
        lines.append(
            f"{draft.missing_meshes} meshes cannot be found or read, so their shapes come from the links' "
            "inertia. Put their package beside the URDF's or on ROS_PACKAGE_PATH, or correct `shapes`."
        )
    if not robot.shifts_weight_flat:
        lines.append(
            "With fewer than six joints a leg, it cannot shift its weight on flat soles. "
            "Expect it to learn only motions that keep both feet planted."
        )
    if robot.imu.link == robot.base:
        lines.append(f"No inertial unit is named, so it is taken to have the axes of {robot.base}.")
    if draft.relative:
        return lines + [
            f"{joint} has another gear, so it is given the motor of {other}."
            for joint, other in draft.relative.regeared.items()
        ]
    return [*lines, "The servos' lag and the inertial unit's ranges are guesses: no URDF has them."]
