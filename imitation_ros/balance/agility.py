"""How quickly a robot can step, from the length of its legs and the speed and lag of their joints."""

from typing import NamedTuple

import numpy as np

from imitation_ros.balance.capture_step import NARROWEST
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import TWIST, Kinematics

_KNEE_TRAVEL = 1.0  # rad, by which a knee bends and straightens again to clear the floor
_HURRIED = 0.75
_SHIFT_SHARE = 0.28  # of the leg's pendulum time, in which the weight can pass to the other foot
_RISE_AND_LANDING_S = 0.45  # the swing for which the solver's times of lift-off and landing are made


class Agility(NamedTuple):
    """The limits of a planned step.

    Attributes:
        swing_s: That of a brisk swing: the leg's time as a pendulum, the knee's travel at its top speed,
            and the servos' lag at lift-off and at touchdown.
        least_swing_s: That below which the motion is slowed. Motors can hurry a swing, but servos cannot.
        double_support_s: The least for passing the weight from foot to foot.
        width: The least metres between the soles' centres, sideways, where a step lands.
    """

    swing_s: float
    least_swing_s: float
    double_support_s: float
    width: float

    @property
    def foot_time_scale(self) -> float:
        """A factor on the times that a foot takes to rise and to land."""
        return self.swing_s / _RISE_AND_LANDING_S


def agility(kinematics: Kinematics) -> Agility:
    """That of the robot of `kinematics`."""
    robot, pendulum_s = kinematics.robot, np.sqrt(kinematics.leg_length / GRAVITY)
    kinematics.update(kinematics.stance)
    in_legs = np.abs(kinematics.sole_jacobians()[..., TWIST:]).any(axis=(0, 1))
    stance_width = np.linalg.norm(kinematics.soles[0] - kinematics.soles[1])
    swing_s = float(pendulum_s + _KNEE_TRAVEL / robot.speed[in_legs].min() + 2 * robot.servo_lag)
    return Agility(
        swing_s=swing_s,
        least_swing_s=swing_s * (_HURRIED if robot.motors else 1),
        double_support_s=float(_SHIFT_SHARE * pendulum_s + robot.servo_lag),
        width=float(min(NARROWEST * robot.feet[0].size[1], stance_width)),
    )
