"""Kinematics and dynamics of a robot. Pinocchio computes them.

A *configuration* is (7 + joints,): the root link's position, its quaternion (x, y, z, w), and the joint
angles. A *velocity* is (6 + joints,): the root's twist in its own frame, then the joint rates.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import pinocchio as pin

from imitation_ros.arrays import Array, skew
from imitation_ros.body import PARTS, POINTS
from imitation_ros.robot.collisions import Collisions
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.model import joint_of

ROOT = 7  # entries of a configuration before the joint angles
TWIST = 6  # entries of a velocity before the joint rates
ROOM = 0.04  # leg lengths to keep between body parts: about how far zero offsets and sag move a foot
AT_ORIGIN = np.array([0.0, 0, 0, 0, 0, 0, 1])  # the start of a configuration whose root is at the origin
_QUICK_LEG = 0.25  # m. A pendulum's period grows as the root of its length. Below this, servos set the pace.


def rotation_vector(rotation: Array) -> Array:
    """Axis times angle, (3,), of one rotation matrix."""
    return pin.log3(rotation)


def quaternion(rotation: Array) -> Array:
    """(4,) x, y, z and w of one rotation matrix."""
    return pin.Quaternion(rotation).coeffs().copy()


class Kinematics:
    """Call `update` with a configuration, then read positions and Jacobians, all in the world frame.

    Attributes:
        configuration: The one that it was last updated to.
        angle_jacobian: (joints, velocity) of the joint angles.
        body_columns: The entries of the velocity that move the root, the limbs and the waist.
        points: (14, 3) the robot's counterparts of the human's joint centres.
        soles: (2, 3) centres of the left and right tread.
        sole_rotations: (2, 3, 3).
        masses: (1 + joints,) kilograms of the root link and of the link that each joint moves.
        time_scale: How many times longer than a small robot it takes to sway or to shift its weight.
    """

    def __init__(
        self, robot: Robot, extra_masses: Array | None = None, trunk_shift: Array | None = None
    ) -> None:
        """`extra_masses` (1 + joints,) are at the links' centres of mass. `trunk_shift` moves the root's."""
        self.robot = robot
        self._model = model = robot.model.pinocchio()
        self._bodies = [1, *(model.getJointId(name) for name in robot.joints)]
        if trunk_shift is not None:
            trunk = model.inertias[1]
            model.inertias[1] = pin.Inertia(trunk.mass, trunk.lever + trunk_shift, trunk.inertia)
        self.masses = np.array([model.inertias[body].mass for body in self._bodies])
        self._levers = np.array([model.inertias[body].lever for body in self._bodies])
        if extra_masses is not None:
            for body, extra, lever in zip(self._bodies, extra_masses, self._levers, strict=True):
                model.inertias[body] += pin.Inertia(float(extra), lever, np.zeros((3, 3)))
            self.masses += extra_masses
        self.mass = float(self.masses.sum())
        self._data, self._spare_data = model.createData(), model.createData()
        self._columns = np.array([*range(TWIST), *(model.joints[body].idx_v for body in self._bodies[1:])])
        self._velocity_order = np.argsort(self._columns)
        self._order = np.concatenate([np.arange(ROOT), self._velocity_order[TWIST:] + 1])
        self._moves = np.zeros((model.njoints, model.nv))  # whether each rate moves each body
        for body in range(1, model.njoints):
            for ancestor in list(model.supports[body])[1:]:
                joint = model.joints[ancestor]
                self._moves[body, joint.idx_v : joint.idx_v + joint.nv] = 1
        self._moves = self._moves[:, None, self._columns]
        self.angle_jacobian = np.eye(model.nv)[TWIST:]
        self.body_columns = np.r_[:TWIST, TWIST + np.concatenate(list(robot.segments.values()))]

        offsets = np.zeros((len(POINTS), 3))
        offsets[PARTS.index("toe") :: len(PARTS)] = [
            f.centre + np.r_[f.size[0] / 2, 0, 0] for f in robot.feet
        ]
        places = [*zip(robot.points, offsets, strict=True), *((f.link, f.centre) for f in robot.feet)]
        frames = [model.frames[model.getFrameId(link, pin.FrameType.BODY)] for link, _ in places]
        self._site_bodies = [joint_of(frame) for frame in frames]
        self._sites = np.array(
            [
                f.placement.homogeneous @ np.r_[offset, 1]
                for f, (_, offset) in zip(frames, places, strict=True)
            ]
        )[..., None]
        self._sole_mounts = np.array([frame.placement.rotation for frame in frames[-2:]])
        self._point_moves, self._sole_moves = np.split(self._moves[self._site_bodies], [-2])
        self._site_placements = [self._data.oMi[body] for body in self._site_bodies]
        self.stance = self.standing(robot.stance)
        self.leg_length = float(np.linalg.norm(np.diff(self.points[:3], axis=0), axis=1).sum())
        self.time_scale = max(np.sqrt(self.leg_length / _QUICK_LEG), 1.0)

    def update(self, configuration: Array) -> None:
        """Move to `configuration`."""
        self.configuration, self._configuration = configuration, configuration[self._order]
        pin.computeJointJacobians(self._model, self._data, self._configuration)
        transforms = np.array([placement.homogeneous for placement in self._site_placements])
        positions = (transforms @ self._sites)[:, :3, 0]
        self.points, self.soles = positions[:-2], positions[-2:]
        self.sole_rotations = transforms[-2:, :3, :3] @ self._sole_mounts

    def along(
        self, configurations: Array, quantities: Callable[["Kinematics"], tuple[Array, ...]]
    ) -> tuple[Array, ...]:
        """Each of `quantities` stacked over `configurations`. Afterwards it is back where it was."""
        before, rows = self.configuration, []
        for configuration in configurations:
            self.update(configuration)
            rows.append(quantities(self))
        self.update(before)
        return tuple(map(np.array, zip(*rows, strict=True)))

    def update_joints(self, angles: Array) -> None:
        """Move to these joint `angles`, with the root link at the origin."""
        self.update(np.concatenate([AT_ORIGIN, angles]))

    def standing(self, angles: Array) -> Array:
        """The configuration with these joint angles, the lower sole flat, the feet about the origin."""
        self.update_joints(angles)
        level = self.sole_rotations[self.soles[:, 2].argmin()].T
        soles = self.soles @ level.T
        position = -np.r_[soles[:, :2].mean(axis=0), soles[:, 2].min()]
        return np.concatenate([position, pin.Quaternion(level).coeffs(), angles])

    def integrate(self, configuration: Array, step: Array) -> Array:
        """`configuration` moved by the velocity `step` for one second."""
        root = pin.SE3ToXYZQUAT(pin.XYZQUATToSE3(configuration[:ROOT]) * pin.exp6(step[:TWIST]))
        root[3:] /= np.sqrt(root[3:] @ root[3:])
        return np.concatenate([root, configuration[ROOT:] + step[TWIST:]])

    def _frame_jacobians(self, positions: Array, moves: Array) -> Array:
        """(n, 6, velocity) at `positions` (n, 3), each moved by the rates in `moves` (n, 1, velocity)."""
        jacobians = self._data.J[:, self._columns] * moves
        jacobians[:, :3] -= skew(positions) @ jacobians[:, 3:]
        return jacobians

    def point_jacobians(self) -> Array:
        """(14, 3, velocity) of `points`."""
        spatial = self._data.J[:, self._columns]
        return (spatial[:3] - skew(self.points) @ spatial[3:]) * self._point_moves

    def sole_jacobians(self) -> Array:
        """(2, 6, velocity) of the soles, the linear part first."""
        return self._frame_jacobians(self.soles, self._sole_moves)

    def root(self) -> tuple[Array, Array]:
        """The root link's rotation, (3, 3), and its Jacobian, (6, velocity), the linear part first."""
        rotation, jacobian = self._data.oMi[1].rotation.copy(), np.zeros((TWIST, len(self._columns)))
        jacobian[:3, :3] = jacobian[3:, 3:TWIST] = rotation
        return rotation, jacobian

    def centre_of_mass(self) -> tuple[Array, Array]:
        """The centre of mass, (3,), and its Jacobian, (3, velocity)."""
        jacobian = pin.jacobianCenterOfMass(self._model, self._data, False)
        return self._data.com[0].copy(), jacobian[:, self._columns]

    def centre(self) -> Array:
        """(3,) the centre of mass alone, which is quicker."""
        return np.array(pin.centerOfMass(self._model, self._data, pin.KinematicLevel.POSITION, False))

    def link_centres(self) -> Array:
        """(1 + joints, 3) the centre of mass of each link of `masses`."""
        transforms = np.array([self._data.oMi[body].homogeneous for body in self._bodies])
        return (transforms[:, :3, :3] @ self._levers[..., None])[..., 0] + transforms[:, :3, 3]

    def link_jacobians(self) -> Array:
        """(1 + joints, 6, velocity) of each link of `masses` at its centre, the linear part first."""
        return self._frame_jacobians(self.link_centres(), self._moves[self._bodies])

    def link_transforms(self, links: Sequence[str]) -> Array:
        """(len(links), 4, 4) the transform from each link's frame to the world."""
        pin.updateFramePlacements(self._model, self._data)
        return np.array([self._link_placements[link].homogeneous for link in links])

    @cached_property
    def _link_placements(self) -> dict[str, pin.SE3]:
        frames = {link: self._model.getFrameId(link, pin.FrameType.BODY) for link in self.robot.urdf.links}
        return {link: self._data.oMf[frame] for link, frame in frames.items()}

    def momentum_map(self) -> Array:
        """(6, velocity) linear, then angular momentum about the centre of mass, per unit velocity."""
        return pin.computeCentroidalMap(self._model, self._data, self._configuration)[:, self._columns]

    def momentum_rates(self, configuration: Array, velocity: Array) -> Array:
        """(6, velocity) how the momenta change with a step of the configuration.

        The root's twist is taken to stay the same in the axes that the root had before the step.
        """
        velocity = velocity[self._velocity_order]
        by_pose, *_, by_speed = pin.computeCentroidalDynamicsDerivatives(
            self._model, self._data, configuration[self._order], velocity, 0 * velocity
        )
        by_pose[:, :TWIST] += by_speed[:, :TWIST] @ pin.Motion(velocity[:TWIST]).action
        return by_pose[:, self._columns]

    def differences(self, configurations: Array) -> Array:
        """(frames - 1, velocity) the steps that `integrate` each configuration into the next."""
        roots = [pin.XYZQUATToSE3(root) for root in configurations[:, :ROOT]]
        twists = [pin.log6(before.actInv(after)).vector for before, after in pairwise(roots)]
        return np.c_[np.reshape(twists, (-1, TWIST)), np.diff(configurations[:, ROOT:], axis=0)]

    def generalised_forces(self, configuration: Array, velocity: Array, acceleration: Array) -> Array:
        """(velocity,) the wrench on the root and the joint torques that a motion needs under gravity."""
        order = self._velocity_order
        forces = pin.rnea(
            self._model, self._data, configuration[self._order], velocity[order], acceleration[order]
        )
        return forces[self._columns]

    def torque_jacobians(self, sole_wrenches: Array, velocity: Array, acceleration: Array) -> Array:
        """(3, joints, velocity) how the joint torques change with a step, its rate and its acceleration.

        `sole_wrenches` (2, 6) are the floor's forces and torques at the soles' centres, in the world's axes.
        """
        rates = np.array(self._force_derivatives(sole_wrenches, velocity, acceleration))
        rates[2] = np.triu(rates[2]) + np.triu(rates[2], 1).T
        by_pose, by_speed, inertia = rates[..., :TWIST]  # a step turns the axes of the root's twist
        turning, turning_faster = (pin.Motion(root[:TWIST]).action for root in (velocity, acceleration))
        by_pose += by_speed @ turning + inertia @ turning_faster
        by_speed += inertia @ turning
        return rates[:, self._columns[TWIST:]][..., self._columns]

    def force_jacobian(self, sole_wrenches: Array) -> Array:
        """(velocity, velocity) the first of `torque_jacobians` at rest, with the root's wrench on top."""
        rest = np.zeros(len(self._columns))
        return self._force_derivatives(sole_wrenches, rest, rest)[0][np.ix_(self._columns, self._columns)]

    def _force_derivatives(
        self, sole_wrenches: Array, velocity: Array, acceleration: Array
    ) -> tuple[Array, ...]:
        model, data = self._model, self._data
        loads = pin.StdVec_Force()
        loads.extend([pin.Force.Zero() for _ in range(model.njoints)])
        for body, sole, wrench in zip(self._site_bodies[-2:], self.soles, sole_wrenches, strict=True):
            loads[body] = data.oMi[body].actInv(pin.Force(wrench[:3], wrench[3:] + skew(sole) @ wrench[:3]))
        velocity, acceleration = velocity[self._velocity_order], acceleration[self._velocity_order]
        return pin.computeRNEADerivatives(model, data, self._configuration, velocity, acceleration, loads)

    @cached_property
    def _collisions(self) -> Collisions:
        return Collisions(self.robot, self._model, self.stance[self._order], ROOM * self.leg_length)

    def clearances(self, within: float, floor: bool = False, nested: bool = False) -> tuple[Array, Array]:
        """Distances (n,) below `within` between body parts, negative in overlap, and their Jacobians.

        With `floor`, also those from z = 0 to every part but the feet. With `nested`, also those
        between shapes that overlap in the stance.
        """
        return self.clearances_along(self.configuration[None], within, floor, nested)[1:]

    def clearances_along(
        self, configurations: Array, within: float, floor: bool = False, nested: bool = False
    ) -> tuple[Array, Array, Array]:
        """The `clearances` of all `configurations` end to end, after (n,) the index of each one's own."""
        configurations = configurations[:, self._order]
        rows, distances, ends, bodies, factors = self._collisions.near(configurations, within, floor, nested)
        normals = (ends[:, 1] - ends[:, 0]) / np.where(np.abs(distances) < 1e-9, 1.0, distances)[:, None]
        # A distance grows as a unit force along the normal does work at the second end, less at the first.
        forces = normals[:, None].repeat(2, axis=1)
        wrenches = np.concatenate([forces, (skew(ends) @ forces[..., None])[..., 0]], axis=2)
        spatial = {
            row: pin.computeJointJacobians(self._model, self._spare_data, configurations[row])
            for row in set(rows.tolist())
        }
        jacobians = np.reshape([spatial[row] for row in rows.tolist()], (-1, TWIST, len(self._columns)))
        rates = (wrenches @ jacobians)[..., self._columns] * self._moves[bodies, 0]
        return rows, factors * distances, factors[:, None] * (rates[:, 1] - rates[:, 0])

    def least_clearances(self, configurations: Array, within: float, floor: bool = False) -> Array:
        """(len(configurations),) the least of each one's `clearances`, or infinity if it has none."""
        near = self._collisions.near(configurations[:, self._order], within, floor, nested=False)
        least = np.full(len(configurations), np.inf)
        np.minimum.at(least, near.rows, near.factors * near.distances)
        return least
