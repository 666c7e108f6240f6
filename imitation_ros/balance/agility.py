"""How boldly a robot may step, which depends on what drives its joints."""

from typing import NamedTuple

from imitation_ros.robot.kinematics import Kinematics


class Agility(NamedTuple):
    """Position servos sag, lag and cannot feel the floor, so their steps must be slow and land softly."""

    swing_s: float  # the least for a swing
    double_support_s: float  # the least for passing the weight from foot to foot
    foot_time_scale: float  # how many times longer than a small robot's a foot takes to rise and to land
    friction_share: float  # of the weight, that a plan may ask of the floor's friction
    spin_share: float  # the same for a twist about the vertical, with half a sole's diagonal as its lever
    stride: float  # a factor on the cost of a step that is shorter than the teacher's
    # Short of these shares of the teacher's travel, and of how far the teacher's feet get, it steps into the
    # teacher's stance. The first is at least what a trial must reach, plus a margin for tracking errors.
    travel: float
    excursion: float


_MOTORS = Agility(0.32, 0.08, 0.7, 0.35, 0.18, 2.0, 0.8, 0.5)


def agility(kinematics: Kinematics) -> Agility:
    """That of the robot of `kinematics`."""
    return (
        _MOTORS
        if kinematics.robot.motors
        else Agility(0.6, 0.2, kinematics.time_scale, 0.25, 0.25, 1.0, 0.62, 0.0)
    )
