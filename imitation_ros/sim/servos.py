"""What drives the simulated joints: PyBullet's own rigid motors, or springs and dampers on rotors."""

from collections import deque

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.device import Command
from imitation_ros.robot.humanoid import Robot
from imitation_ros.sim.bullet import STEP_S, bullet, joint_states
from imitation_ros.sim.flaws import Flaws
from imitation_ros.sim.rotors import Rotors


def has_motor(robot: Robot) -> Array:
    """(joints,) False for the joints that mimic another."""
    return np.array([not joint.leader for joint in robot.urdf.joints])


class RigidServos:
    """Each follows its target with a first-order lag, whatever the load, up to its peak torque and speed."""

    def __init__(self, client: int, body: int, joints: list[int], robot: Robot, lag_factor: float) -> None:
        self._client, self._body, self._joints = client, body, joints
        self._gains = [STEP_S / (robot.servo_lag * lag_factor)] * len(joints)
        self._torques = (robot.torque * has_motor(robot)).tolist()
        for joint, speed in zip(joints, robot.speed, strict=True):
            bullet.setJointMotorControl2(
                body, joint, bullet.POSITION_CONTROL, maxVelocity=speed, physicsClientId=client
            )

    def drive(self, command: Command, gains: Array | None) -> None:
        """Chase the command's angles during the next step. Those with `gains` of 0 are limp."""
        torques = self._torques if gains is None else (self._torques * (gains > 0)).tolist()
        bullet.setJointMotorControlArray(
            self._body, self._joints, bullet.POSITION_CONTROL, targetPositions=command.angles.tolist(),
            forces=torques, positionGains=self._gains, physicsClientId=self._client,
        )  # fmt: skip


class SoftServos:
    """Each obeys: rotor inertia * acceleration = stiffness * error - damping * speed - load.

    The drive saturates at the peak torque, less the motor's back EMF, which leaves none at its top speed.
    Any more damping than that is the controller's own, and so saturates with it.
    """

    def __init__(
        self, client: int, body: int, joints: list[int], robot: Robot, flaws: Flaws, lag_factor: float
    ) -> None:
        assert flaws.servos
        self._client, self._body, self._joints, self._flaws = client, body, joints, flaws
        self._stiffness, self._damping = flaws.servos.stiffness, flaws.servos.damping * lag_factor
        self._peak = robot.torque * flaws.strength * has_motor(robot)
        self._back_emf = np.minimum(self._damping, robot.torque / robot.speed) * has_motor(robot)
        self._on_the_way: deque[Command] = deque(maxlen=1 + round(flaws.delay_s / STEP_S))
        self._torques = np.zeros(len(joints))
        # The added inertia makes the step implicit, and so stable at any stiffness (Tan, Liu and Turk 2011).
        inertias = flaws.servos.rotor_inertia + STEP_S * (self._damping + STEP_S * self._stiffness)
        self._rotors = Rotors(client, body, joints, inertias, 0 * inertias)

    def drive(self, command: Command, gains: Array | None) -> None:
        """Obey `command`, once it has arrived, during the next step. `gains` scale the drive."""
        self._on_the_way.append(command)
        arrived = self._on_the_way[0]
        angles, speeds = joint_states(self._client, self._body, self._joints)
        errors, play = arrived.angles + self._flaws.zeros - angles - STEP_S * speeds, self._flaws.play
        errors -= np.minimum(np.maximum(errors, -play), play)
        pull = self._stiffness * errors - (self._damping - self._back_emf) * speeds
        if gains is not None:
            pull *= gains
        self._torques = np.minimum(np.maximum(pull, -self._peak), self._peak) - self._back_emf * speeds
        self._rotors.turn(self._torques)

    def speeds_and_torques(self) -> tuple[Array, Array]:
        """(joints,) each: rad/s, and the N m of the last step."""
        return joint_states(self._client, self._body, self._joints)[1], self._torques
