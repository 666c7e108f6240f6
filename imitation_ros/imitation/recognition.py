"""Whether a robot that stands is the one of an earlier run, as far as standing can tell."""

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.imitation.identification.weighing import load_change, softer_by
from imitation_ros.robot.directions import angles_between
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Motion, Readings

WEIGHING_SAMPLES = 20
STANDING = "stance"  # the id under which a simulated robot stands to be weighed
REPEATABILITY = 0.03  # of the weight: the most that two weighings of one robot differ
_PAD_GAIN = 0.1  # the tolerance of one pad's gain
# What play, friction and another floor explain: of a servo's sag, and of the trunk's tilt.
_SAG, _TILT = np.radians(0.9), np.radians(2.5)
_BURDEN = 0.08  # of the sag of all servos together. A load of a fifth of the weight adds a tenth to it.


def standing(robot: Robot) -> Motion:
    """The stance, held. A simulated robot's time passes only in a motion."""
    return Motion.held(robot.stance)


def pad_doubt(before: Array, now: Array) -> float:
    """Newtons by which the sums of two weighings (pads,) may differ because other pads bear the load."""
    return _PAD_GAIN * float(np.abs(now * before.sum() / max(now.sum(), 1e-9) - before).sum())


def newtons_gained(before: Readings, now: Readings) -> float:
    """By the pads, or 0 if the robot may weigh the same."""
    then, pressures = before.pressures.mean(axis=0), now.pressures.mean(axis=0)
    gained = float(pressures.sum() - then.sum())
    return gained * (abs(gained) > REPEATABILITY * then.sum() + pad_doubt(then, pressures))


def recognised(robot: Robot, before: Readings, now: Readings) -> bool:
    """Whether a robot in its stance weighs, sags and leans `now` as it did `before`."""
    if before.has_torques != now.has_torques or newtons_gained(before, now):
        return False
    if angles_between(*(unit(each.acceleration.mean(axis=0)) for each in (before, now))) > _TILT:
        return False
    if now.has_torques:
        return load_change(Kinematics(robot), before, now) is None
    if robot.servos:
        then, present = (softer_by(Kinematics(robot), each) for each in (before, now))
        if abs(present / then - 1) > _BURDEN:
            return False
    sags = [(each.commands - each.angles).mean(axis=0) for each in (before, now)]
    return bool(np.abs(sags[0] - sags[1]).max() < _SAG)
