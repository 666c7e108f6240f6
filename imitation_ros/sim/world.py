"""A robot on a flat floor in PyBullet. Unless pushed, only gravity, the floor and its servos act on it."""

import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from tempfile import NamedTemporaryFile

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.control.device import Command
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.specimen import Specimen
from imitation_ros.sim.bullet import STEP_S, bullet, gear, joint_states, silenced
from imitation_ros.sim.bullet_model import FRAMES, body_name, bullet_urdf
from imitation_ros.sim.flaws import draw_flaws
from imitation_ros.sim.identified import identified_flaws
from imitation_ros.sim.motors import TorqueMotors
from imitation_ros.sim.servos import RigidServos, SoftServos

FRICTION = 0.5  # a hard sole on a smooth floor
_ITERATIONS = (50, 500)  # the fewest and the most that the solver is allowed
_MOTOR_ITERATIONS = 100  # with motors. With fewer, the lightest joints chatter at high gains.


@dataclass(frozen=True)
class Variation:
    """Factors on the floor's friction, the root link's mass and the servos' lag; and the seed of flaws.

    With a robot as `identified`, the flaws are drawn about that one, and seed 0 gives just that robot.
    """

    friction: float = 1.0
    torso_mass: float = 1.0
    servo_lag: float = 1.0
    specimen: int = 0
    identified: Specimen | None = None


NOMINAL = Variation()


def _solver_iterations(robot: Robot) -> int:
    """A large mass ratio slows the solver. With PyBullet's 50 iterations, a heavy robot's ankle sags."""
    ankles = np.r_[robot.segments["left_leg"][-2:], robot.segments["right_leg"][-2:]]
    lightest = min(robot.model.bodies[robot.urdf.joints[k].link].mass for k in ankles)
    most = _MOTOR_ITERATIONS if robot.motors else _ITERATIONS[1]
    return int(np.clip(robot.model.mass / max(lightest, 1e-9), _ITERATIONS[0], most))


class World:
    """The true state of the simulation. Only sensors and displays may read it.

    Attributes:
        changes: How many times the robot has been placed, pushed or stepped.
    """

    def __init__(
        self, robot: Robot, payloads: Mapping[str, float] | None = None, variation: Variation = NOMINAL
    ) -> None:
        """`payloads` adds kilograms at the centre of the link that each named joint moves."""
        self.robot, self.changes = robot, 0
        self._variation, self.flaws = variation, draw_flaws(robot, variation.specimen)
        if variation.identified:
            self.flaws = identified_flaws(robot, variation.identified, variation.specimen)
        loads = {robot.joint_index(name): kg for name, kg in (payloads or {}).items()}
        factors = self.flaws.masses * np.r_[variation.torso_mass, np.ones(len(robot.joints))]
        self._urdf = bullet_urdf(robot, factors, loads, self.flaws.trunk_shift)
        # A level floor with gravity askew is a slope.
        self.gravity = GRAVITY * unit(np.r_[self.flaws.slope, -1])
        with silenced():
            self._client = bullet.connect(bullet.DIRECT)
        self._disconnect = weakref.finalize(self, bullet.disconnect, self._client)
        self.stand(robot.stance)

    def close(self) -> None:
        """Free the physics server now. It takes some 50 MB, and is otherwise freed with this object."""
        self._disconnect()

    def _build(self) -> None:
        """Start from nothing, so that no trial inherits the solver's warm start from the last."""
        client, robot = self._client, self.robot
        bullet.resetSimulation(physicsClientId=client)
        bullet.setGravity(*self.gravity, client)
        bullet.setTimeStep(STEP_S, client)
        plane = bullet.createCollisionShape(bullet.GEOM_PLANE, physicsClientId=client)
        self._floor = bullet.createMultiBody(0, plane, physicsClientId=client)
        bullet.changeDynamics(
            self._floor, -1, lateralFriction=self._variation.friction, physicsClientId=client
        )
        bullet.setPhysicsEngineParameter(
            numSolverIterations=_solver_iterations(robot), physicsClientId=client
        )
        with NamedTemporaryFile("w", suffix=".urdf") as file, silenced():
            print(self._urdf, file=file, flush=True)
            flags = bullet.URDF_USE_INERTIA_FROM_FILE | bullet.URDF_IGNORE_VISUAL_SHAPES
            self._body = body = bullet.loadURDF(file.name, flags=flags, physicsClientId=client)
        infos = [bullet.getJointInfo(body, k, client) for k in range(bullet.getNumJoints(body, client))]
        links = {info[12].decode(): info[0] for info in infos}
        self._joints = [links[body_name(robot, joint.link)] for joint in robot.urdf.joints]
        self._treads = [links[body_name(robot, foot.link)] for foot in robot.feet]
        *self._feet, self._imu = (links[frame] for frame in FRAMES)
        for link in (-1, *links.values()):
            bullet.changeDynamics(body, link, lateralFriction=FRICTION, physicsClientId=client)
        self._gear_mimic_joints()
        # A call of its own: given damping, PyBullet applies all the other arguments to the root link too.
        bullet.changeDynamics(body, -1, linearDamping=0, angularDamping=0, physicsClientId=client)
        driven, lag = (client, body, self._joints, robot), self._variation.servo_lag
        self._servos: TorqueMotors | SoftServos | RigidServos
        if self.flaws.motors:
            self._servos = TorqueMotors(*driven, self.flaws, lag)
        elif self.flaws.servos:
            self._servos = SoftServos(*driven, self.flaws, lag)
        else:
            self._servos = RigidServos(*driven, lag)
        self._root_from_centre = bullet.invertTransform(*bullet.getDynamicsInfo(body, -1, client)[3:5])

    def _gear_mimic_joints(self) -> None:
        """A gear, so that a load on a mimic joint reaches the one motor that both share."""
        client, body, zeros = self._client, self._body, self.flaws.zeros
        for index, joint in enumerate(self.robot.urdf.joints):
            if joint.leader:
                leader = self.robot.joint_index(joint.leader)
                offset = joint.offset + zeros[index] - joint.multiplier * zeros[leader]
                gear(
                    client,
                    (body, self._joints[index]),
                    (body, self._joints[leader]),
                    joint.multiplier,
                    offset,
                )

    def stand(self, angles: Array) -> None:
        """Put the robot at rest at `angles`, its lower sole flat on the floor, its feet about the origin."""
        self._build()
        self.place(angles)

    def place(self, angles: Array) -> None:
        """The same, quickly, for a robot that has not been stepped since `stand`."""
        client, body = self._client, self._body
        self.changes += 1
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

    def step(self, target: Array | Command, gains: Array | None = None) -> None:
        """Advance by `STEP_S` with the servos chasing `target` (joints,), at `gains` times their own.

        Motors take a whole `Command` too.
        """
        self._servos.drive(target if isinstance(target, Command) else Command(target), gains)
        bullet.stepSimulation(self._client)
        self.changes += 1

    def push(self, newtons: tuple[float, float, float]) -> None:
        """Push the root link's centre, along its own axes, during the next step."""
        along_inertia = bullet.rotateVector(self._root_from_centre[1], newtons)  # PyBullet's own axes for it
        bullet.applyExternalForce(self._body, -1, along_inertia, (0, 0, 0), bullet.LINK_FRAME, self._client)
        self.changes += 1

    def _link_pose(self, link: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
        return bullet.getLinkState(self._body, link, 0, 1, self._client)[4:6]

    def angles(self) -> Array:
        """(joints,) the true joint angles, which include the specimen's zeros."""
        return joint_states(self._client, self._body, self._joints)[0]

    def encoder_angles(self) -> Array:
        """(joints,) the angles as perfect encoders read them. A motor's is on its side of the gears' play."""
        slack = self._servos.slack if isinstance(self._servos, TorqueMotors) else 0.0
        return self.angles() - self.flaws.zeros + slack

    def speeds_and_torques(self) -> tuple[Array, Array]:
        """(joints,) each: the rad/s and the true N m of motors, or of compliant servos."""
        assert not isinstance(self._servos, RigidServos)
        return self._servos.speeds_and_torques()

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
            if link not in self._treads:
                fallen |= contact[8] <= 0
            elif force > 0:
                total = sums[self._treads.index(link)]
                total[:] = total[0] + force, total[1] + force * x, total[2] + force * y, total[3] + force * z
        loads = np.zeros((2, 3))
        for foot, (force, *moment) in enumerate(sums):
            if force > 0:
                to_foot = bullet.invertTransform(*self._link_pose(self._feet[foot]))
                (x, y, _), _ = bullet.multiplyTransforms(*to_foot, [m / force for m in moment], (0, 0, 0, 1))
                loads[foot] = force, force * x, force * y
        return loads, fallen
