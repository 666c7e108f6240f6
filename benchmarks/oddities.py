"""Faults that no description has a number for, added to our simulator. No learner is told of them."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.device import Command
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.sim.bullet import bullet
from imitation_ros.sim.world import Variation, World

SINKS = 0.003  # m, the depth of a soft floor under the robot's weight on four corners of a sole
SWINGS, PULLS = 0.06, 0.015  # shares of the robot's weight


class SoftFloor(World):
    """A floor that gives."""

    def _build(self) -> None:
        super()._build()
        stiffness = self.robot.model.mass * GRAVITY / (4 * SINKS)
        bullet.changeDynamics(
            self._floor, -1, contactStiffness=stiffness, contactDamping=0.02 * stiffness,
            physicsClientId=self._client,
        )  # fmt: skip


class SwingingLoad(World):
    """A pendulum that hangs from the left forearm."""

    def place(self, angles: Array) -> None:
        """Stand the robot, with the load at rest."""
        super().place(angles)
        client, forearm = self._client, self.robot.model.mounts[self.robot.points[5]][0]
        link = self._joints[[joint.link for joint in self.robot.urdf.joints].index(forearm)]
        cord = np.array([0, 0, Kinematics(self.robot).leg_length / 3])
        hook = bullet.getLinkState(self._body, link, 0, 1, client)[0]
        shape = bullet.createCollisionShape(bullet.GEOM_SPHERE, radius=cord[2] / 4, physicsClientId=client)
        load = bullet.createMultiBody(
            SWINGS * self.robot.model.mass, shape, basePosition=hook - cord, physicsClientId=client
        )
        bullet.setCollisionFilterGroupMask(load, -1, 0, 0, client)
        origin = (0, 0, 0)
        bullet.createConstraint(
            self._body, link, load, -1, bullet.JOINT_POINT2POINT, origin, origin, cord, physicsClientId=client
        )


class Tether(World):
    """A cable that drags the trunk back and to its left."""

    def step(self, target: Array | Command, gains: Array | None = None) -> None:
        """Advance under the pull."""
        newtons = PULLS * self.robot.model.mass * GRAVITY
        self.push((-0.6 * newtons, 0.8 * newtons, 0))
        super().step(target, gains)


ODDITIES = {"soft floor": SoftFloor, "swinging load": SwingingLoad, "tether": Tether}


def odd_world(robot: Robot, oddity: str, specimen: int) -> World:
    """That flawed specimen, with one of `ODDITIES`."""
    return ODDITIES[oddity](robot, None, Variation(specimen=specimen))
