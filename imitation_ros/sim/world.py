"""A robot on a flat floor in PyBullet. Unless pushed, only gravity, the floor and its servos act on it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import NamedTemporaryFile

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.errors import InputError
from imitation_ros.robot.description import GRAVITY, Robot
from imitation_ros.sim.bullet import STEP_S, bullet, silenced
from imitation_ros.sim.flaws import Flaws, draw_flaws
from imitation_ros.sim.servos import RigidServos, SoftServos

FRICTION = 0.5  # a hard sole on a smooth floor


@dataclass(frozen=True)
class Variation:
    """Factors on the floor's friction, the root link's mass and the servos' lag; and whose `draw_flaws`."""

    friction: float = 1.0
    torso_mass: float = 1.0
    servo_lag: float = 1.0
    specimen: int = 0


NOMINAL = Variation()


@contextmanager
def _urdf_of(robot: Robot, flaws: Flaws) -> Iterator[str]:
    """The path of a URDF with the specimen's trunk. PyBullet cannot move a centre of mass once loaded."""
    if not flaws.trunk_shift.any():
        yield str(robot.urdf.path)
        return
    with NamedTemporaryFile(suffix=".urdf") as file:
        file.write(robot.urdf.with_root_centre_moved(flaws.trunk_shift.tolist()))
        file.flush()
        yield file.name


class World:
    """The true state of the simulation. Only sensors and displays may read it."""

    def __init__(
        self, robot: Robot, payloads: Mapping[str, float] | None = None, variation: Variation = NOMINAL
    ) -> None:
        """`payloads` adds kilograms at the centre of the link that each named joint moves."""
        self.robot = robot
        self._payloads = {robot.joint_index(name): kg for name, kg in (payloads or {}).items()}
        self._variation, self.flaws = variation, draw_flaws(robot, variation.specimen)
        self.gravity = GRAVITY * unit(
            np.r_[self.flaws.slope, -1]
        )  # a level floor with gravity askew is a slope
        with silenced():
            self._client = bullet.connect(bullet.DIRECT)
        self.stand(robot.stance)

    def close(self) -> None:
        """Free the physics server."""
        bullet.disconnect(self._client)

    def _build(self) -> None:
        """Start from nothing, so that no trial inherits the solver's memory of the last."""
        client, robot = self._client, self.robot
        bullet.resetSimulation(physicsClientId=client)
        bullet.setGravity(*self.gravity, client)
        bullet.setTimeStep(STEP_S, client)
        plane = bullet.createCollisionShape(bullet.GEOM_PLANE, physicsClientId=client)
        self._floor = bullet.createMultiBody(0, plane, physicsClientId=client)
        bullet.changeDynamics(
            self._floor, -1, lateralFriction=self._variation.friction, physicsClientId=client
        )
        flags = bullet.URDF_USE_INERTIA_FROM_FILE | bullet.URDF_IGNORE_VISUAL_SHAPES
        try:
            with _urdf_of(robot, self.flaws) as path, silenced():
                self._body = body = bullet.loadURDF(path, flags=flags, physicsClientId=client)
        except bullet.error as error:
            raise InputError(f"PyBullet cannot load the URDF {robot.urdf.path}") from error
        infos = [bullet.getJointInfo(body, k, client) for k in range(bullet.getNumJoints(body, client))]
        links = {info[12].decode(): info[0] for info in infos} | {robot.urdf.root: -1}
        self._joints = [links[joint.link] for joint in robot.urdf.joints]
        self._feet = [links[foot.link] for foot in robot.feet]
        self._imu = links[robot.imu.link]
        weighed = set(robot.urdf.weighed)
        for name, link in links.items():
            mass, _, inertia = bullet.getDynamicsInfo(body, link, client)[:3]
            factor = self._variation.torso_mass * self.flaws.masses[0] if link == -1 else 1.0
            if link in self._joints:
                joint = self._joints.index(link)
                factor = self.flaws.masses[1 + joint] + self._payloads.get(joint, 0.0) / mass
            if name not in weighed:
                factor = 1e-9  # PyBullet gives 1 kg to a link that is only a frame
            bullet.changeDynamics(
                body, link, mass=mass * factor, localInertiaDiagonal=np.multiply(inertia, factor),
                lateralFriction=FRICTION, physicsClientId=client,
            )  # fmt: skip
        # A call of its own: given damping, PyBullet applies all the other arguments to the root link too.
        bullet.changeDynamics(body, -1, linearDamping=0, angularDamping=0, physicsClientId=client)
        driven, lag = (client, body, self._joints, robot), self._variation.servo_lag
        self._servos = (
            SoftServos(*driven, self.flaws, lag) if self.flaws.servos else RigidServos(*driven, lag)
        )
        self._root_from_centre = bullet.invertTransform(*bullet.getDynamicsInfo(body, -1, client)[3:5])

    def stand(self, angles: Array) -> None:
        """Put the robot at rest at `angles`, its lower sole flat on the floor, its feet about the origin."""
        self._build()
        self.place(angles)

    def place(self, angles: Array) -> None:
        """The same, quickly, for a robot that has not been stepped since `stand`."""
        client, body = self._client, self._body
        for link, angle in zip(self._joints, angles + self.flaws.zeros, strict=True):
            bullet.resetJointState(body, link, angle, physicsClientId=client)
        soles = [
            bullet.multiplyTransforms(*self._link_pose(link), foot.centre, (0, 0, 0, 1))
            for link, foot in zip(self._feet, self.robot.feet, strict=True)
        ]
        level = bullet.invertTransform((0, 0, 0), min(soles, key=lambda sole: sole[0][2])[1])
        centres = np.array([bullet.multiplyTransforms(*level, *sole)[0] for sole in soles])
        shift = -np.r_[centres[:, :2].mean(axis=0), centres[:, 2].min()]
        placed = bullet.multiplyTransforms(
            shift, level[1], *bullet.getBasePositionAndOrientation(body, client)
        )
        bullet.resetBasePositionAndOrientation(body, *placed, client)

    def step(self, target: Array, gains: Array | None = None) -> None:
        """Advance by `STEP_S` with the servos chasing `target` (joints,), at `gains` times their own."""
        self._servos.drive(target, gains)
        bullet.stepSimulation(self._client)

    def push(self, newtons: tuple[float, float, float]) -> None:
        """Push the root link's centre, along its own axes, during the next step."""
        bullet.applyExternalForce(self._body, -1, newtons, (0, 0, 0), bullet.LINK_FRAME, self._client)

    def _link_pose(self, link: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
        return bullet.getLinkState(self._body, link, 0, 1, self._client)[4:6]

    def angles(self) -> Array:
        """(joints,) the true joint angles, which include the specimen's zeros."""
        return np.array([state[0] for state in bullet.getJointStates(self._body, self._joints, self._client)])

    def root_pose(self) -> Array:
        """(7,) position and quaternion (x, y, z, w) of the root link."""
        centre = bullet.getBasePositionAndOrientation(self._body, self._client)
        return np.concatenate(bullet.multiplyTransforms(*centre, *self._root_from_centre))

    def imu_motion(self) -> tuple[Array, Array, Array]:
        """The inertial unit's rotation (3, 3), and its linear and angular velocity in the world's axes."""
        state = bullet.getLinkState(self._body, self._imu, 1, 0, self._client)
        return (
            np.array(bullet.getMatrixFromQuaternion(state[5])).reshape(3, 3),
            np.array(state[6]),
            np.array(state[7]),
        )

    def floor_contact(self) -> tuple[Array, bool]:
        """How the robot rests on the floor.

        Returns:
            (2, 3) for each sole its load in newtons and that load times the x and y of its centre of
            pressure in the foot's frame; and whether anything but a sole touches the floor.
        """
        sums, fallen = [[0.0] * 4, [0.0] * 4], False
        for contact in bullet.getContactPoints(self._body, self._floor, physicsClientId=self._client):
            link, (x, y, z), force = contact[3], contact[5], contact[9]
            if link not in self._feet:
                fallen |= contact[8] <= 0
            elif force > 0:
                total = sums[self._feet.index(link)]
                total[:] = total[0] + force, total[1] + force * x, total[2] + force * y, total[3] + force * z
        loads = np.zeros((2, 3))
        for foot, (force, *moment) in enumerate(sums):
            if force > 0:
                to_foot = bullet.invertTransform(*self._link_pose(self._feet[foot]))
                (x, y, _), _ = bullet.multiplyTransforms(*to_foot, [m / force for m in moment], (0, 0, 0, 1))
                loads[foot] = force, force * x, force * y
        return loads, fallen
