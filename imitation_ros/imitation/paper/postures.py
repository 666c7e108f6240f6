"""From latent points to a motion, by kinematics alone. Nothing here depends on the robot's masses."""

from dataclasses import replace

import numpy as np

from imitation_ros.arrays import Array, ease
from imitation_ros.balance.objectives import JOINT_SMOOTHNESS
from imitation_ros.balance.optimiser import optimise
from imitation_ros.balance.reference import make_reference
from imitation_ros.balance.targets import Targets
from imitation_ros.balance.tasks.difference import ACCELERATION, Difference
from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.paper.latent import Latent, principal_components
from imitation_ros.imitation.trial import Attempt
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.robot.directions import PICK
from imitation_ros.robot.kinematics import ROOT, Kinematics
from imitation_ros.robot.specimen import Specimen
from imitation_ros.robot.tasks.joints import Posture
from imitation_ros.robot.tasks.placement import PointPositions

_FADE_S = 0.4
_HIP_SMOOTHNESS = 0.03  # per leg length/s^2. Without it the hips jerk when a foot is set free.


def freedom(targets: Targets) -> Array:
    """(knots, 1) 1, fading to 0 at both ends, where the robot is in its stance."""
    return ease(np.minimum(targets.times, targets.times[::-1]) / _FADE_S)[:, None]


def _moved(kinematics: Kinematics, base: Trajectory, joint_offsets: Array) -> Trajectory:
    """`base` plus `joint_offsets`, as far as its contacts, the joints' limits and self-collision allow."""
    posture = Posture(base.configurations[:, ROOT:] + joint_offsets)
    hips = PointPositions(PICK["hip"].mean(axis=0)[None], 0.0)
    tasks = [
        posture,
        Difference(posture, ACCELERATION, cost=JOINT_SMOOTHNESS),
        Difference(hips, ACCELERATION, cost=_HIP_SMOOTHNESS / kinematics.leg_length),
    ]
    solved = optimise(kinematics, base.targets, base.configurations, lambda _: tasks, solved=True)
    return Trajectory(base.targets, solved)


def kinematic_copy(
    kinematics: Kinematics, teacher: HumanMotion, angles: Array, components: int, tempo: float = 1.0
) -> Trajectory:
    """The retargeted `angles` (frames, joints) as their first principal `components` reconstruct them."""
    whole = make_reference(kinematics, teacher, angles, "kinematic", tempo)
    centred = whole.configurations[:, ROOT:] - whole.configurations[:, ROOT:].mean(axis=0)
    kept = principal_components(centred, components)
    return _moved(kinematics, whole, freedom(whole.targets) * (centred @ kept.T @ kept - centred))


def attempt_of(latent: Latent, kind: str, offsets: Array, variances: Array | None = None) -> Attempt:
    """The attempt that plays the teacher's latent plus `offsets` (knots, size), open loop."""
    copy, robot = latent.copy, latent.kinematics.robot
    joint_offsets = freedom(copy.targets) * offsets @ latent.directions
    moved = _moved(latent.kinematics, copy, joint_offsets) if joint_offsets.any() else copy
    # An allowance for the servos' sag would come from the model's masses.
    rigid = replace(Specimen.described(robot), compliance=np.zeros(len(robot.joints)))
    motion = replace(moved.plan(robot, rigid), feedback=None, bare=True)
    variances = np.zeros((0, 0)) if variances is None else variances
    return Attempt(kind, copy, joint_offsets, np.zeros((len(offsets), 2)), variances, motion)
