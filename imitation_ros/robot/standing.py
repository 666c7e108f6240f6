"""Whether a description can stand at all, so that no trial is spent on one that cannot."""

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array
from imitation_ros.body import POINTS
from imitation_ros.errors import InputError
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.kinematics import ROOT, TWIST, Kinematics
from imitation_ros.robot.shapes import lowest_point

_ASKEW, _SPLAYED, _LEANING = np.radians([3, 60, 45])  # between the soles' normals and headings; of the root
_UNEVEN = 0.015  # leg lengths
_INSIDE = 0.85  # of the way from the middle of the soles to their edge


def _unmatched_joint(robot: Robot) -> str:
    """Advice that names a pair of leg joints whose stance angles have opposite signs by mistake."""
    legs = [robot.segments[leg] for leg in ("left_leg", "right_leg")]
    if len(legs[0]) != len(legs[1]):
        return ""
    links = [[robot.urdf.joints[joint].link for joint in leg] for leg in legs]
    axes = [
        [robot.model.at_zero(link)[:3, :3] @ robot.model.bodies[link].axis for link in leg] for leg in links
    ]
    left, right = (np.array(own) * robot.stance[leg, None] for own, leg in zip(axes, legs, strict=True))
    gaps, flipped = (np.linalg.norm(left - sign * right * [-1, 1, -1], axis=1) for sign in (1, -1))
    gaps *= flipped < gaps / 2
    pair = " and ".join(robot.joints[leg[gaps.argmax()]] for leg in legs)
    return f"; check the signs of {pair}, which do not mirror each other" if gaps.max() > _ASKEW else ""


def _posture_fault(kinematics: Kinematics) -> str:
    soles, (left, right), leg = kinematics.soles, kinematics.sole_rotations, kinematics.leg_length
    if (askew := np.arccos(min(left[:, 2] @ right[:, 2], 1))) > _ASKEW:
        return f"its soles are {np.degrees(askew):.0f} degrees from parallel"
    if (uneven := np.ptp(soles[:, 2])) > _UNEVEN * leg:
        return f"one sole is {1e3 * uneven:.0f} mm above the other"
    if soles[0, 1] < soles[1, 1] or left[:, 0] @ right[:, 0] < np.cos(_SPLAYED):
        return "its feet are crossed, or do not point the same way"
    if kinematics.points[POINTS.index("lhip"), 2] < leg / 3:
        return "its hips are not above its soles; a foot's frame must have x forward and z up"
    if (lean := Rotation.from_quat(kinematics.stance[3:ROOT]).magnitude()) > _LEANING:
        return f"with its soles flat, its root link is turned by {np.degrees(lean):.0f} degrees"
    ahead = (kinematics.centre() - soles.mean(axis=0))[0]
    reach = (np.ptp(soles[:, 0]) + kinematics.robot.feet[0].size[0]) / 2
    if abs(ahead) > _INSIDE * reach:
        return (
            f"its centre of mass is {1e3 * abs(ahead):.0f} mm {'ahead of' if ahead > 0 else 'behind'} "
            f"the middle of its soles, which reach {1e3 * reach:.0f} mm"
        )
    if not soles[1, 1] < kinematics.centre()[1] < soles[0, 1]:
        return "its centre of mass is not between its feet"
    return ""


def _shape_fault(kinematics: Kinematics) -> str:
    robot = kinematics.robot
    transforms = kinematics.link_transforms([shape.link for shape in robot.shapes])
    depths = [-lowest_point(*placed) for placed in zip(transforms, robot.shapes, strict=True)]
    if max(depths) < _UNEVEN * kinematics.leg_length:
        return ""
    link = robot.shapes[np.argmax(depths)].link
    return f"a shape of {link} reaches {1e3 * max(depths):.0f} mm below its soles"


def stance_torques(kinematics: Kinematics) -> Array:
    """(joints,) each motor's load in the stance, with half the weight on each foot."""
    kinematics.update(kinematics.stance)
    robot, rest = kinematics.robot, np.zeros(TWIST + len(kinematics.robot.joints))
    force, jacobians = np.array([0, 0, kinematics.mass * GRAVITY]), kinematics.sole_jacobians()
    wrench = np.r_[force, np.cross(kinematics.centre() - kinematics.soles.mean(axis=0), force)]
    needed = kinematics.generalised_forces(kinematics.stance, rest, rest) - wrench @ jacobians.mean(axis=0)
    return needed[TWIST:] @ robot.transmission


def _torque_fault(kinematics: Kinematics) -> str:
    robot, torques = kinematics.robot, np.abs(stance_torques(kinematics))
    worst = (torques / robot.torque).argmax()
    if torques[worst] < robot.torque[worst]:
        return ""
    return f"{robot.joints[worst]} needs {torques[worst]:.3g} N m, and its peak is {robot.torque[worst]:.3g}"


def standing_fault(robot: Robot) -> str:
    """Why the robot cannot stand in its stance, or an empty string."""
    kinematics = Kinematics(robot)
    kinematics.update(kinematics.stance)
    if fault := _posture_fault(kinematics):
        return fault + _unmatched_joint(robot)
    return _shape_fault(kinematics) or _torque_fault(kinematics)


def require_standing(robot: Robot) -> None:
    """Raise InputError, with the reason, if the robot cannot stand in its stance."""
    if fault := standing_fault(robot):
        raise InputError(f"{robot.path}: the robot cannot stand in its stance: {fault}")
