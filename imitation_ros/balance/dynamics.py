"""The kinematics of a whole trajectory, and the zero-moment point that follows from it."""

from functools import cached_property

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.directions import turned
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import TWIST, Kinematics
from imitation_ros.robot.pose import Pose, half_lengths

UP = np.array([0.0, 0.0, 1.0])
LEAST_LOAD = 0.3  # of the weight, on a robot that is not in flight


def second_difference(values: Array, step_s: float) -> Array:
    """Accelerations of `values` (frames, ...), which are at rest before and after."""
    return np.diff(values, 2, axis=0, prepend=values[:1], append=values[-1:]) / step_s**2


class TrajectoryKinematics(Pose):
    """Kinematics and dynamics along configurations `step_s` apart. Every array has the frames first.

    The entries of the velocity that are not among `columns` are taken to be at rest. `edges` (frames, 2)
    are 1 where a foot stands on its toe, and -1 where it stands on its heel.
    """

    def __init__(
        self,
        kinematics: Kinematics,
        configurations: Array,
        step_s: float,
        columns: Array | slice = slice(None),
        edges: Array | None = None,
    ) -> None:
        super().__init__(kinematics, configurations, columns)
        self.configurations, self.step_s = configurations, step_s
        self.edges = np.zeros(self.soles.shape[:2]) if edges is None else edges
        # (frames, 2, 3) from each sole's centre to the middle of the part of it that touches the floor.
        self.to_treads = self.sole_rotations[..., 0] * (self.edges * half_lengths(self.robot))[..., None]

    @property
    def centres(self) -> Array:
        """(frames, 3) the centre of mass."""
        return self.centre_of_mass[0]

    @cached_property
    def velocities(self) -> Array:
        """(frames + 1, velocity) between the frames, and 0 before and after."""
        return np.pad(self.kinematics.differences(self.configurations), ((1, 1), (0, 0))) / self.step_s

    @cached_property
    def forces(self) -> Array:
        """(frames, 3) newtons that the floor must supply."""
        return self.kinematics.mass * (second_difference(self.centres, self.step_s) + GRAVITY * UP)

    @cached_property
    def moments(self) -> Array:
        """(frames, 3) newton metres about the origin that the floor must supply."""
        maps = np.pad(self.momentum_map[:, 3:], ((1, 1), (0, 0), (0, 0)), mode="edge")
        spins = ((maps[1:] + maps[:-1]) @ self.velocities[:, self.columns, None])[..., 0] / 2
        return np.cross(self.centres, self.forces) + np.diff(spins, axis=0) / self.step_s

    @cached_property
    def loads(self) -> Array:
        """(frames, 1) the vertical force, kept from 0 where a first guess would fly."""
        return np.maximum(self.forces[:, 2:], LEAST_LOAD * self.kinematics.mass * GRAVITY)

    @cached_property
    def zmp(self) -> Array:
        """(frames, 2) the point about which the floor must supply no tipping moment."""
        about_centre = self.moments - np.cross(self.centres * [1, 1, 0], self.forces)
        return self.centres[:, :2] + np.cross(UP, about_centre)[:, :2] / self.loads

    def support(self, shares: Array) -> tuple[Array, Array]:
        """The support's middle (frames, 2) and heading (frames,), for `shares` (frames, 2) of the load."""
        facing = (self.sole_rotations[:, :, :2, 0] @ [1, 1j] * shares).sum(axis=1)
        return (shares[:, None] @ (self.soles + self.to_treads))[:, 0, :2], np.angle(facing)

    def from_support(self, places: Array, shares: Array) -> Array:
        """(frames, 2) how far `places` (frames, 2 or 3) lie ahead of and left of the support's middle."""
        middle, heading = self.support(shares)
        return turned(places[:, :2] - middle, -heading)

    def load_shares(self, shares: Array, zmp: Array) -> Array:
        """(frames, 2) `shares`, but where two feet are loaded, as the place of `zmp` between them has it."""
        treads = (self.soles + self.to_treads)[..., :2]
        right, apart = treads[:, 1], treads[:, 0] - treads[:, 1]
        left = np.clip(((zmp - right) * apart).sum(axis=1) / (apart**2).sum(axis=1), 0, 1)
        left = np.where(shares.min(axis=1) > 0, left, shares[:, 0])
        return np.c_[left, 1 - left]

    def wrench_at(self, places: Array) -> Array:
        """(frames, 6) the force, and the moment about `places` (frames, 2), that the floor must supply."""
        return np.c_[self.forces, self.moments - np.cross(np.pad(places, ((0, 0), (0, 1))), self.forces)]

    def sole_wrenches(self, shares: Array) -> Array:
        """(frames, 2, 6) the floor's wrench at each sole's centre, split by `shares` (frames, 2)."""
        wrenches = shares[..., None] * self.wrench_at(self.support(shares)[0])[:, None]
        wrenches[..., 3:] += np.cross(self.to_treads, wrenches[..., :3])
        return wrenches

    @cached_property
    def generalised_forces(self) -> Array:
        """(frames, velocity) the root's wrench and the joint torques that the motion needs in the air."""
        speeds = (self.velocities[1:] + self.velocities[:-1]) / 2
        changes = np.diff(self.velocities, axis=0) / self.step_s
        rows = zip(self.configurations, speeds, changes, strict=True)
        return np.array([self.kinematics.generalised_forces(*row) for row in rows])

    def torques(self, sole_wrenches: Array) -> Array:
        """(frames, joints) what the servos must supply, given the floor's (frames, 2, 6) at each sole."""
        needed = self.generalised_forces.copy()
        needed[:, self.columns] -= np.einsum("kfw,kfwv->kv", sole_wrenches, self.sole_jacobians)
        return needed[:, TWIST:] @ self.robot.transmission
