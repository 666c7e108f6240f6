"""What the simulated robot senses: band-limited, saturating and noisy."""

from functools import lru_cache

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.control.device import Command
from imitation_ros.control.imu_mount import link_to_aligned
from imitation_ros.robot.feet import pad_sides
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.motion import Sample
from imitation_ros.sim.world import World

# Standard deviations of one published sample: about one count of the real converters.
ENCODER_NOISE = 5e-5  # rad
GYRO_NOISE = 0.0035  # rad/s
ACCELEROMETER_NOISE = 0.1  # m/s^2
PAD_NOISE = 0.002  # of the robot's weight, since pads are chosen to suit that
SPEED_NOISE = 0.01  # rad/s
TORQUE_NOISE = 0.005  # of the peak torque
_PAD_STEPS = 2


@lru_cache(maxsize=1)
def _pad_layout(robot: Robot) -> tuple[Array, Array, Array, Array]:
    """The pads' places and sides (2, 4, 2), and each sole's middle and half size (2, 2) by them."""
    pads = np.array([foot.pads for foot in robot.feet])
    sides = pad_sides(robot.feet).reshape(pads.shape)
    return pads, sides, pads.mean(axis=1), (sides * pads).mean(axis=1)


def pad_forces(robot: Robot, loads: Array) -> Array:
    """(pads,) newtons on the pads for the sole loads (2, 3) of `World.floor_contact`.

    A sole is a stiff plate on four pads. A pad cannot pull, so a centre of pressure outside the pads
    reads as being on their edge.
    """
    if not robot.pad_names:
        return np.zeros(0)
    pads, sides, middles, halves = _pad_layout(robot)
    centres = loads[:, 1:] / np.maximum(loads[:, :1], 1e-9)
    aims = centres.copy()
    for _ in range(_PAD_STEPS):  # pads off a rectangle need more than the first
        ways = np.minimum(np.maximum((aims - middles) / halves, -1), 1)
        shares = (0.5 + 0.5 * sides * ways[:, None]).prod(axis=2)
        aims += centres - (shares[:, None] @ pads)[:, 0]
    return (loads[:, :1] * shares).ravel()


class Sensors:
    """Call `watch` every `watch_s` of simulated time, and `sample` for a reading over the watches since."""

    def __init__(self, world: World, rng: np.random.Generator, watch_s: float) -> None:
        self._world, self._rng, self._watch_s = world, rng, watch_s
        imu, joints = world.robot.imu, len(world.robot.joints)
        self._blend = 1 - np.exp(-2 * np.pi * imu.gyro_bandwidth * watch_s)
        self._noise = np.repeat(
            [ENCODER_NOISE, GYRO_NOISE, ACCELEROMETER_NOISE, PAD_NOISE * world.robot.model.mass * GRAVITY],
            [joints, 3, 3, len(world.robot.pad_names)],
        )
        self._gyro, self._loads, self._watches = np.zeros(3), np.zeros((2, 3)), 0
        self._rotation, self._velocity, _ = world.imu_motion()
        self._sampled_velocity = self._velocity
        self._mount = Rotation.from_rotvec(world.flaws.imu_mount).as_matrix()
        self._to_aligned = link_to_aligned(world.robot)
        self.on_floor = False

    def watch(self) -> None:
        """Feed the filters, and note in `on_floor` whether anything but a sole has touched the floor."""
        self._rotation, self._velocity, spin = self._world.imu_motion()
        self._gyro += self._blend * (spin @ self._rotation - self._gyro)
        loads, touched = self._world.floor_contact()
        self._loads += loads
        self._watches += 1
        self.on_floor |= touched

    def sample(self, time: float, command: Array | Command) -> Sample:
        """What a device reads at `time`, when `command` is the newest: target angles, or a whole one.

        Motors that are given gains and a torque report their speeds and torques too.
        """
        command = command if isinstance(command, Command) else Command(command)
        robot, joints = self._world.robot, len(command.angles)
        noise = self._noise * self._rng.standard_normal(len(self._noise))
        change = (self._velocity - self._sampled_velocity) / (self._watches * self._watch_s)
        flaws, felt = self._world.flaws, (change - self._world.gravity) @ self._rotation @ self._mount
        gyro = self._gyro @ self._mount + flaws.gyro_bias
        pressures = flaws.pad_gains * pad_forces(robot, self._loads / self._watches)
        self._sampled_velocity, self._loads, self._watches = self._velocity, np.zeros((2, 3)), 0
        spin, push = robot.imu.gyro_range, robot.imu.accelerometer_range
        angles = self._world.encoder_angles() + noise[:joints]
        gyro = np.minimum(np.maximum(gyro + noise[joints : joints + 3], -spin), spin)
        felt = np.minimum(np.maximum(felt + noise[joints + 3 : joints + 6], -push), push)
        sample = Sample(
            time,
            angles,
            self._to_aligned @ gyro,
            self._to_aligned @ felt,
            np.maximum(pressures + noise[joints + 6 :], 0),
            command.angles,
        )
        if not len(command.torques):
            return sample
        noise = self._rng.standard_normal((2, joints))
        speeds, torques = self._world.speeds_and_torques()
        speeds = speeds + SPEED_NOISE * noise[0]
        torques = torques / flaws.strength + TORQUE_NOISE * robot.torque * noise[1]
        return sample._replace(speeds=speeds, torques=torques, demands=command.demands(angles, speeds))
