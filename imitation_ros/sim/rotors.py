"""Rotor inertia, which PyBullet's joints lack."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.sim.bullet import bullet, gear


class Rotors:
    """Each is a wheel on a fixed stand, geared one to one to its joint.

    A gear acts on the two joint coordinates alone, and puts no force on the robot as a whole.
    """

    def __init__(self, client: int, body: int, joints: list[int], inertias: Array, friction: Array) -> None:
        """`inertias` in kg m^2 and dry `friction` in N m are (joints,)."""
        self._client, count = client, len(joints)
        self._wheels, origins, unturned = list(range(count)), [(0, 0, 0)] * count, [(0, 0, 0, 1)] * count
        self._stand = bullet.createMultiBody(
            linkMasses=[1] * count, linkCollisionShapeIndices=[-1] * count, linkPositions=origins,
            linkVisualShapeIndices=[-1] * count, linkOrientations=unturned, linkParentIndices=[0] * count,
            linkInertialFramePositions=origins, linkInertialFrameOrientations=unturned,
            linkJointTypes=[bullet.JOINT_REVOLUTE] * count, linkJointAxis=[(0, 0, 1)] * count,
            physicsClientId=client,
        )  # fmt: skip
        bullet.changeDynamics(self._stand, -1, linearDamping=0, angularDamping=0, physicsClientId=client)
        self._inertias = np.zeros(count)
        self.set_inertias(inertias)
        for wheel, joint in enumerate(joints):
            gear(client, (body, joint), (self._stand, wheel), 1.0, None)
        for owner, own, brakes in ((body, joints, friction), (self._stand, self._wheels, 0 * friction)):
            bullet.setJointMotorControlArray(
                owner, own, bullet.VELOCITY_CONTROL, forces=brakes.tolist(), physicsClientId=client
            )

    def set_inertias(self, inertias: Array) -> None:
        """(joints,) kg m^2 from the next step on."""
        for wheel in np.flatnonzero(inertias != self._inertias).tolist():
            bullet.changeDynamics(
                self._stand, wheel, localInertiaDiagonal=[inertias[wheel]] * 3, physicsClientId=self._client
            )
        self._inertias = inertias

    def turn(self, torques: Array) -> None:
        """Apply (joints,) N m during the next step."""
        bullet.setJointMotorControlArray(
            self._stand, self._wheels, bullet.TORQUE_CONTROL, forces=torques.tolist(),
            physicsClientId=self._client,
        )  # fmt: skip
