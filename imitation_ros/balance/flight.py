"""How long a robot can stay in the air, and shorter flights for a robot or a trial that needs them."""

from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array, spans
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics

SHORTEST_S = 0.2  # from the last push to the first. The feet hardly clear the floor in a shorter flight.
_CROUCH, _STRETCHED = np.radians([110, 40])  # of the knee, at both ends of a launch
_TORQUE_SHARE = 0.8
_KNEE = 3  # of a leg's joints


def longest_flight_s(kinematics: Kinematics, legs: int = 2) -> float:
    """From take-off to landing, if so many `legs` push off as hard as their knees can.

    It is 0 for position servos, which cannot give way in a landing, and for motors that are too weak.
    """
    robot, leg = kinematics.robot, kinematics.leg_length
    if not robot.motors:
        return 0.0
    knee = robot.segments["left_leg"][-_KNEE]
    force = legs * _TORQUE_SHARE * robot.torque[knee] / kinematics.mass
    top = min(robot.motors.full_torque_speed[knee], robot.speed[knee])
    bends = np.linspace(_CROUCH, _STRETCHED)
    gained = force * (_CROUCH - bends) - GRAVITY * leg * (np.cos(bends / 2) - np.cos(_CROUCH / 2))
    speeds = np.minimum(np.sqrt(np.maximum(2 * gained, 0)), top * leg / 2 * np.sin(bends / 2))
    seconds = float(2 * speeds.max() / GRAVITY)
    return seconds if seconds >= SHORTEST_S else 0.0


def shortened(contacts: Array, first: int, end: int, knots: int) -> None:
    """Leave only the middle `knots` of the flight from `first` to `end` in `contacts`, in place."""
    spare = max(end - first - knots, 0)
    contacts[first : first + spare // 2] = contacts[first - 1]
    contacts[end - (spare + 1) // 2 : end] = contacts[end]


def airborne_knots(seconds: float) -> int:
    """How many knots have both feet up in a flight of that time. Their curves add one at each end."""
    return max(round(seconds / KNOT_S) - 2, 0)


def lowered(targets: Targets, share: float, where: Array | None = None) -> Targets:
    """`targets` with each jump only about that `share` as high, or each that has one of the knots `where`."""
    contacts, lifts = targets.contacts.copy(), targets.lifts.copy()
    moves = np.diff(targets.course, axis=0, prepend=0)
    for first, end in spans(targets.airborne):
        if where is not None and not np.isin(where, range(first, end)).any():
            continue
        moves[first:end] *= share
        seconds = max((end - first + 2) * KNOT_S * np.sqrt(share), SHORTEST_S)
        shortened(contacts, first, end, airborne_knots(seconds))
        lifts[first:end] *= share
    return replace(targets, contacts=contacts, lifts=lifts * (1 - contacts), course=np.cumsum(moves, axis=0))
