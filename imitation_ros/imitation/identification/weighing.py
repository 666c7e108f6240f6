"""What a standing robot shows: how soft its servos are, and by its motors' torques whether its load changed.

Friction at rest hides a part of each torque, and the feet may push against each other with any wrench. A load
has changed only if no such friction and wrench explain the change in the torques. So the same load is not
refused, and a load shows best where its lever is long: in a hand, rather than on the back.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear

from imitation_ros.imitation.identification.loads import torques_by_leg
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import TWIST, Kinematics
from imitation_ros.robot.motion import Readings

# The most that two weighings of one load differ by.
_STICTION = 3.2  # times the described friction: it may be 1.6 times that, and act either way
_NOISE = 0.005  # of the peak torque
# A motor's strength and the direction of gravity: on another day, and on another specimen.
_STRENGTH, _TILT = (0.1, 0.25), (np.radians(0.5), np.radians(2.5))
_PLAY = np.radians(1)  # a servo that is expected to sag by less tells little
_SOFTER = (0.7, 2.5)


class LoadChange(NamedTuple):
    """The one mass that best explains a change. It is negative if a load is missing."""

    link: str
    kg: float


class _Weighing:
    """The mean of a standing robot's readings. Arrays have the joints first, and are in N m."""

    def __init__(self, kinematics: Kinematics, readings: Readings) -> None:
        kinematics.update_joints(readings.angles.mean(axis=0))
        by_leg, jacobians = torques_by_leg(kinematics.sole_jacobians()), kinematics.link_jacobians()[:, :3]
        needed = np.transpose(jacobians, (2, 0, 1))
        by_force = needed[TWIST:] - np.tensordot(by_leg.mean(axis=0), needed[:TWIST], 1)
        by_force = np.tensordot(kinematics.robot.transmission.T, by_force, 1)
        self.by_mass, self.by_felt = (
            by_force @ readings.acceleration.mean(axis=0),
            kinematics.masses @ by_force,
        )
        self.internal = kinematics.robot.transmission.T @ (by_leg[0] - by_leg[1])
        self.needed = self.by_mass @ kinematics.masses


def softer_by(kinematics: Kinematics, standing: Readings) -> float:
    """How many times as far as described a standing robot's servos sag. A load counts as softness."""
    servos = kinematics.robot.servos
    assert servos
    weighing = _Weighing(kinematics, standing)
    expected, internal = weighing.needed / servos.stiffness, weighing.internal / servos.stiffness[:, None]
    expected -= internal @ np.linalg.lstsq(internal, expected, rcond=None)[0]
    sag = (standing.commands - standing.angles).mean(axis=0)
    return float(np.clip((sag @ expected + _PLAY**2) / (expected @ expected + _PLAY**2), *_SOFTER))


def load_change(
    kinematics: Kinematics, before: Readings, now: Readings, same_specimen: bool = True
) -> LoadChange | None:
    """None if the robot may carry the same load `now` as `before`. In both it stands still on two feet."""
    robot, first, second = kinematics.robot, _Weighing(kinematics, before), _Weighing(kinematics, now)
    assert robot.motors
    torques = np.array([readings.torques.mean(axis=0) for readings in (before, now)])
    larger, surplus = np.abs(torques).max(axis=0), torques - [first.needed, second.needed]
    hidden = (
        _STICTION * robot.motors.dry_friction + _NOISE * robot.torque + _STRENGTH[not same_specimen] * larger
    )
    change, internal = (surplus[1] - surplus[0]) / hidden, second.internal / hidden[:, None]
    tilted = second.by_felt * GRAVITY * _TILT[not same_specimen] / hidden[:, None]
    most = np.r_[np.ones(len(hidden) + 3), np.full(TWIST, np.inf)]
    if lsq_linear(np.c_[np.eye(len(hidden)), tilted, internal], change, (-most, most), "bvls").cost < 1e-6:
        return None
    by_mass = second.by_mass / hidden[:, None]
    by_mass -= internal @ np.linalg.lstsq(internal, by_mass, rcond=None)[0]
    sizes = np.linalg.norm(by_mass, axis=0)
    best = np.abs(change @ by_mass / sizes).argmax()
    links = [robot.base, *(joint.link for joint in robot.urdf.joints)]
    return LoadChange(links[best], float(change @ by_mass[:, best] / sizes[best] ** 2))
