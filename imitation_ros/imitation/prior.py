"""The prior of the forward model: an inverted pendulum on a spring."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.pendulum import Pendulum, softness
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.actions import LEANS
from imitation_ros.imitation.states import STEP_KNOTS, Layout
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.specimen import Specimen

_USUAL_COMPLIANCE = 0.6  # of that on one leg, since much of a motion is on two


def pendulum_slopes(layout: Layout, robot: Robot, specimen: Specimen) -> Array:
    """(size, size + latents + 3) the next state from a state, an action and the support.

    The step is implicit, so that it is damped, and a rigid robot's lean is simply the commanded one.
    """
    latents, size, step_s = layout.latents, layout.size, STEP_KNOTS * KNOT_S
    kinematics = specimen.kinematics(robot)
    kinematics.update(kinematics.stance)
    pendulum = Pendulum(kinematics.centre()[2])
    inertia = _USUAL_COMPLIANCE * softness(robot, specimen) * (pendulum.time_constant / step_s) ** 2
    inputs = np.eye(size + latents + LEANS + 1)
    now, before, commanded = (inputs[at : at + LEANS] for at in (latents, latents + LEANS, size + latents))
    lean = (commanded + inertia * (2 * now - before)) / (1 + inertia)
    pressure = pendulum.zmp(now, (lean - 2 * now + before) / step_s**2)
    return np.vstack([inputs[size : size + latents], lean, now, 0 * now, pressure])
