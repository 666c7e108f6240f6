"""The ordinary flaws of a physical robot, drawn from a seed. No learner is ever told them.

Each is uniform over its range, and is drawn for each joint, link, axis or pad on its own.

    Every robot  Masses are off by up to 10%, and the trunk's centre by up to 0.15 sole widths along each
                 axis. Joint zeros are off by up to 1 degree, and gears have up to 0.3 degrees of play either
                 way. The inertial unit is mounted up to 1 degree off, the gyro has a bias of up to 1 degree a
                 second, and the pads' gains are off by up to 10%. The floor slopes by up to 0.5 degrees along
                 each axis.
    Servos       Their stiffness is off by up to 20%, and their peak torque is 90 to 100% of the described
                 one. Commands are delayed by 4 to 16 ms. Servos that are described as rigid all give by one
                 angle at their peak torque, which is log-uniform from 2 to 8 degrees.
    Motors       Their strength is off by up to 10%, their dry and viscous friction by 60%, their rotor
                 inertia by 15%, and the delay of all commands by 70%. Their encoders do not see the gears'
                 play.
"""

from dataclasses import dataclass, replace

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.humanoid import Motors, Robot, Servos

# The range of errors at which a servo that is described as rigid reaches its peak torque.
_GIVE = np.radians([2, 8])
_DEGREE = np.radians(1)


@dataclass(frozen=True)
class Flaws:
    """One specimen of a robot, and the floor that it stands on.

    Attributes:
        servos: None for rigid ones, and for a robot with motors.
        motors: The true figures of a robot that has them.
        strength: (joints,) factors on a servo's peak torque, or on every torque of a motor.
        play: (joints,) rad that a joint turns freely to either side of its target.
        zeros: (joints,) rad, a joint's true angle less what its encoder reads.
        delay_s: From a command to the servo.
        masses: (1 + joints,) factors on the root link's mass, and on the link that each joint moves.
        trunk_shift: (3,) m by which the root link's centre of mass is off.
        imu_mount: (3,) the rotation vector by which the inertial unit is turned.
        gyro_bias: (3,) rad/s.
        pad_gains: (pads,) factors on their readings.
        slope: (2,) rad, of the floor along x and y.
    """

    servos: Servos | None
    motors: Motors | None
    strength: Array
    play: Array
    zeros: Array
    delay_s: float
    masses: Array
    trunk_shift: Array
    imu_mount: Array
    gyro_bias: Array
    pad_gains: Array
    slope: Array


def _soft_servos(robot: Robot, rng: np.random.Generator) -> Servos:
    """For a description that gives none: springs that lag as much as it says, and just do not ring."""
    stiffness = robot.torque / np.exp(rng.uniform(*np.log(_GIVE)))
    return Servos(stiffness, stiffness * robot.servo_lag, stiffness * robot.servo_lag**2 / 4)


def draw_flaws(robot: Robot, specimen: int) -> Flaws:
    """The specimen with that number. Number 0 has no flaws: it is just what its description says."""
    rng, joints, size = np.random.default_rng(specimen), len(robot.joints), float(specimen > 0)

    def within(limit: float, count: int) -> Array:
        return size * rng.uniform(-limit, limit, count)

    servos = robot.servos
    if specimen and not robot.motors:
        usual = servos or _soft_servos(robot, rng)
        servos = Servos(usual.stiffness * (1 + within(0.2, joints)), usual.damping, usual.rotor_inertia)
    flaws = Flaws(
        servos=servos,
        motors=None,
        strength=1 - np.abs(within(0.1, joints)),
        play=np.abs(within(0.3 * _DEGREE, joints)),
        zeros=within(_DEGREE, joints),
        delay_s=size * rng.uniform(0.004, 0.016),
        masses=1 + within(0.1, 1 + joints),
        trunk_shift=within(0.15 * robot.feet[0].size.min(), 3),
        imu_mount=within(_DEGREE, 3),
        gyro_bias=within(_DEGREE, 3),
        pad_gains=1 + within(0.1, len(robot.pad_names)),
        slope=within(0.5 * _DEGREE, 2),
    )
    if not (motors := robot.motors):
        return flaws
    # A torque constant has a tolerance of a tenth. Friction varies far more, with grease, wear and warmth.
    motors = replace(
        motors,
        rotor_inertia=motors.rotor_inertia * (1 + within(0.15, joints)),
        dry_friction=motors.dry_friction * (1 + within(0.6, joints)),
        viscous_friction=motors.viscous_friction * (1 + within(0.6, joints)),
    )
    delay_s = robot.servo_lag * (1 + within(0.7, 1)[0])
    return replace(flaws, motors=motors, strength=1 + within(0.1, joints), delay_s=delay_s)
