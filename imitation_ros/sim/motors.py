"""Simulated motors that take a position, a speed, two gains and a torque."""

from collections import deque

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.device import Command
from imitation_ros.robot.humanoid import Robot
from imitation_ros.sim.bullet import STEP_S, joint_states
from imitation_ros.sim.flaws import Flaws
from imitation_ros.sim.rotors import Rotors
from imitation_ros.sim.servos import has_motor


def _clip(values: Array, low: Array | float, high: Array | float) -> Array:
    """`np.clip` takes several times as long on so few values."""
    return np.minimum(np.maximum(values, low), high)


class TorqueMotors:
    """Each gives its strength times what a delayed `Command` demands, within its torque-speed curve.

    The encoder is on the rotor, which crosses the gears' play before it drives the joint.

    The step is implicit, and so stable at high gains. The rotor carries the added inertia that this takes
    (Tan, Liu and Turk 2011), and that inertia times the last step's acceleration is paid back as a torque.
    So a motor that saturates still accelerates its joint as the true inertia says.

    Attributes:
        slack: (joints,) rad by which each rotor is ahead of its joint.
    """

    def __init__(
        self, client: int, body: int, joints: list[int], robot: Robot, flaws: Flaws, lag_factor: float
    ) -> None:
        assert flaws.motors
        self._client, self._body, self._joints, self._flaws = client, body, joints, flaws
        self._motors, self._top_speed = flaws.motors, robot.speed
        self._peak, self._play = (
            robot.torque * flaws.strength * has_motor(robot),
            flaws.play * has_motor(robot),
        )
        self._fading = np.maximum(robot.speed - flaws.motors.full_torque_speed, 1e-9)
        self._on_the_way: deque[Command] = deque(maxlen=1 + round(flaws.delay_s * lag_factor / STEP_S))
        self._rotors = Rotors(client, body, joints, flaws.motors.rotor_inertia, flaws.motors.dry_friction)
        none = np.zeros(len(joints))
        self.slack = self._slip = self._speeds = self._torques = self._yielding = none

    def drive(self, command: Command, gains: Array | None) -> None:
        """Obey `command`, once it has arrived, during the next step. `gains` scale the drive.

        A command of angles alone is held with the described gains.
        """
        motors, flaws = self._motors, self._flaws
        if not len(command.torques):
            command = command._replace(torques=0 * command.angles).held(motors)
        self._on_the_way.append(command)
        arrived, strength = self._on_the_way[0], flaws.strength if gains is None else flaws.strength * gains
        angles, speeds = joint_states(self._client, self._body, self._joints)
        change, self._speeds = speeds - self._speeds, speeds
        wanted = strength * arrived.demands(angles + STEP_S * speeds + self.slack - flaws.zeros, speeds)
        low, high = (
            sign * self._peak * _clip((self._top_speed - sign * speeds) / self._fading, 0, 1)
            for sign in (-1, 1)
        )
        # N m that a motor loses for each rad/s that it gains within the step. Saturation lowers its gains.
        yielding = strength * (arrived.damping + STEP_S * arrived.stiffness)
        yielding *= self._peak / np.maximum(np.abs(wanted), self._peak + 1e-9)
        heavy = motors.rotor_inertia / STEP_S
        free = (_clip(wanted, low, high) + heavy * self._slip) / (heavy + yielding)
        slack = _clip(self.slack + STEP_S * free, -self._play, self._play)
        slip = (slack - self.slack) / STEP_S
        wanted -= yielding * slip
        self._yielding = yielding = yielding * (
            np.abs(slack) >= self._play
        )  # within the play, joints are free
        self._torques = _clip(wanted - yielding * change, low, high) + yielding * change
        passed = self._torques - heavy * (slip - self._slip) - motors.viscous_friction * speeds
        self.slack, self._slip = slack, slip
        self._rotors.set_inertias(motors.rotor_inertia + STEP_S * (yielding + motors.viscous_friction))
        self._rotors.turn(passed)

    def speeds_and_torques(self) -> tuple[Array, Array]:
        """(joints,) each: the rotors' rad/s, and the true N m of the last step."""
        speeds = joint_states(self._client, self._body, self._joints)[1]
        return speeds + self._slip, self._torques - self._yielding * (speeds - self._speeds)
