"""The equations of motion of a robot on its soles, for one state at a time."""

import numpy as np
import pinocchio as pin

from imitation_ros.arrays import Array
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics

_WORLD_AXES = pin.LOCAL_WORLD_ALIGNED


class Dynamics(Kinematics):
    """Call `move` with a state, and read the terms of: inertia @ acceleration + bias = torques + wrenches.

    It sets `soles` and `sole_rotations` too, but no other result of `update`.

    Attributes:
        inertia: (velocity, velocity) without the rotors'.
        bias: (velocity,) the forces of gravity and of the velocity alone.
        contact_jacobian: (12, velocity) the twists of both soles in the world's axes, the linear part first.
        contact_drift: (12,) their accelerations while the joints' and the root's are 0.
        mass_centre, mass_velocity: (3,) of the centre of mass.
    """

    def __init__(
        self, robot: Robot, extra_masses: Array | None = None, trunk_shift: Array | None = None
    ) -> None:
        super().__init__(robot, extra_masses, trunk_shift)
        model = self._model
        mounts = zip(self._site_bodies[-2:], self._sole_mounts, self._sites[-2:, :3, 0], strict=True)
        self._treads = [
            model.addFrame(pin.Frame(f"tread {body}", body, 0, pin.SE3(turn, at), pin.FrameType.OP_FRAME))
            for body, turn, at in mounts
        ]
        self._moving = model.createData()
        in_order = (np.diff(self._columns) == 1).all()  # indexing by a slice copies nothing
        self._own = slice(None) if in_order else self._columns

    def move(self, configuration: Array, velocity: Array) -> None:
        """Work out all the terms at this state."""
        model, data, own = self._model, self._moving, self._own
        pin.computeAllTerms(model, data, configuration[self._order], velocity[self._velocity_order])
        self.inertia, self.bias = data.M[own][:, own], data.nle[own]
        self._place()
        self.contact_jacobian = np.concatenate(
            [pin.getFrameJacobian(model, data, tread, _WORLD_AXES) for tread in self._treads]
        )[:, own]
        self.contact_drift = np.concatenate(
            [pin.getFrameClassicalAcceleration(model, data, t, _WORLD_AXES).vector for t in self._treads]
        )

    def gravity(self) -> Array:
        """(velocity,) the part of `bias` that is there at rest too."""
        return self._moving.g[self._own]

    def locate(self, configuration: Array, velocity: Array) -> None:
        """Work out only where the soles and the centre of mass are, which is quicker."""
        pin.centerOfMass(
            self._model, self._moving, configuration[self._order], velocity[self._velocity_order], False
        )
        self._place()

    def _place(self) -> None:
        model, data = self._model, self._moving
        treads = np.array([pin.updateFramePlacement(model, data, t).homogeneous for t in self._treads])
        self.soles, self.sole_rotations = treads[:, :3, 3], treads[:, :3, :3]
        self.mass_centre, self.mass_velocity = data.com[0].copy(), data.vcom[0].copy()
