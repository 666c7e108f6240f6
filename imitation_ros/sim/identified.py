"""A simulated robot made of what the trials have identified, on which a changed motion is rehearsed."""

from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.pendulum import feedback_for
from imitation_ros.robot.humanoid import Robot, Servos
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.specimen import Specimen
from imitation_ros.sim.flaws import Flaws, draw_flaws

_ERROR = 0.5  # of an ordinary flaw, by which an identified value is taken to be wrong
_SERVO_SPREAD = 0.2  # the ordinary flaw of a servo's stiffness and lag, as a share
_STIFFEST = np.radians(0.5)  # of error at the peak torque
_LIGHTEST = 0.1  # of a link's described mass


def _servos(robot: Robot, identified: Specimen, number: int) -> tuple[Servos, float]:
    """The springs, and the delay. Lag beyond the description's is put down to the delay."""
    spread = _ERROR * _SERVO_SPREAD * (number > 0)
    softer, slower = 1 + np.random.default_rng(number).uniform(-spread, spread, (2, len(robot.joints)))
    stiffness = 1 / np.maximum(identified.compliance * softer, _STIFFEST / robot.torque)
    delay_s = max(float(identified.lag.mean()) - robot.servo_lag, 0.0)
    lag_s = np.maximum(identified.lag * slower - delay_s, 0)
    return Servos(stiffness, stiffness * lag_s, stiffness * np.maximum(identified.inertia, 0)), delay_s


def identified_flaws(robot: Robot, identified: Specimen, number: int) -> Flaws:
    """Number 0 is the robot just as `identified`. Any other is a flawed specimen about that robot.

    Such a specimen has half of the usual error in what the trials have identified, and all of it in what
    they cannot tell: gear play, the gyro's bias, the pads' gains and the floor's slope.
    """
    drawn, none = draw_flaws(robot, number), draw_flaws(robot, 0)

    def about(value: Array | float, name: str) -> Array:
        return value + _ERROR * (np.asarray(getattr(drawn, name)) - getattr(none, name))

    heavier = 1 + identified.extra_masses / np.maximum(Kinematics(robot).masses, 1e-9)
    flaws = replace(
        drawn,
        masses=np.maximum(about(heavier, "masses"), _LIGHTEST),
        zeros=about(identified.zeros, "zeros"),
        trunk_shift=about(identified.trunk_shift, "trunk_shift"),
        imu_mount=about(identified.imu_mount, "imu_mount"),
    )
    if drawn.motors and robot.motors:
        friction = identified.friction + _ERROR * (drawn.motors.dry_friction - robot.motors.dry_friction)
        return replace(
            flaws,
            motors=replace(drawn.motors, dry_friction=np.maximum(friction, 0)),
            strength=about(identified.strength, "strength"),
            delay_s=max(float(about(identified.lag.mean(), "delay_s")), 0.0),
        )
    if not (robot.servos or feedback_for(robot, identified)):
        return replace(flaws, servos=None)
    servos, delay_s = _servos(robot, identified, number)
    return replace(flaws, servos=servos, delay_s=delay_s)
