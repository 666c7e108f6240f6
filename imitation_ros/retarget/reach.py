"""Likeness by reach: a limb that cannot point as the teacher's is judged by the best its joints allow."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, resample
from imitation_ros.mocap.human import LIMBS, HumanMotion
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.retarget.directions import robot_points, root_rotations
from imitation_ros.retarget.likeness import Likeness, compare, limb_errors, variations
from imitation_ros.robot.kinematics import Kinematics

OUT_OF_REACH = np.radians(8)  # the mean error of a limb's best, from which it stands in for the teacher's
_SOME_REACH = 0.5  # of the teacher's amplitude: limbs that can make less are not judged by theirs
_EVERY = 2  # frames
_BONES = ("thigh", "shank", "upper arm", "forearm")
LIMB_NAMES = (*(f"{side} {bone}" for side in ("left", "right") for bone in _BONES), "trunk")
_WHOLE_LIMB = np.array([0, 0, 1, 1, 2, 2, 3, 3, 4])  # which leg or arm each of LIMBS is part of


class ByReach(NamedTuple):
    """A movement against the teacher's, less what the robot's joints cannot do.

    Attributes:
        errors_deg: (9,) by how much each of `LIMBS` is further off than it need be, on average.
        misses: (9,) the same for each one's part in the variation that is not followed.
    """

    likeness: Likeness
    errors_deg: Array
    misses: Array


class Reach:
    """The best that a robot's joints allow for one teacher, balance and speed aside: IK on every frame."""

    def __init__(self, kinematics: Kinematics, teacher: HumanMotion) -> None:
        self.teacher, frames = teacher, np.r_[0 : len(teacher.points) - 1 : _EVERY, -1]
        self._times, wanted = teacher.times[frames], teacher.points[frames]
        points = robot_points(kinematics, DirectRetargeter(kinematics.robot).retarget(wanted))
        self._points = points @ np.swapaxes(root_rotations(points, wanted), 1, 2)

    def judge(self, robot: Array, times: Array) -> ByReach:
        """For the robot's points (frames, 14, 3) at these seconds of the teacher's motion."""
        teacher = resample(times, self.teacher.times, self.teacher.points)
        best = resample(times, self._times, self._points)
        errors, least = (limb_errors(body, teacher).mean(axis=0) for body in (robot, best))
        excused = np.isin(_WHOLE_LIMB, _WHOLE_LIMB[least > OUT_OF_REACH])
        (ours, theirs), (reached, _) = (variations(body, teacher) for body in (robot, best))
        misses, unavoidable = (np.square(body - theirs).sum(axis=(0, 2)) for body in (ours, reached))
        misses = np.maximum(misses - excused * unavoidable, 0) / max(np.square(theirs).sum(), 1e-12)
        errors = np.degrees(np.maximum(errors - excused * least, 0))
        plain, at_best = compare(robot, teacher), compare(best, teacher)

        def amplitude(name: str, bone: str) -> float:
            short = any(out and limb.endswith(bone) for limb, out in zip(LIMBS, excused, strict=True))
            most = min(getattr(at_best, name), 1.0) if short else 1.0
            return float(getattr(plain, name) / most) if most > _SOME_REACH else np.nan

        likeness = replace(
            plain,
            limb_error_deg=float(errors.mean()),
            follows=float(1 - misses.sum()) if np.isfinite(plain.follows) else np.nan,
            leg_amplitude=amplitude("leg_amplitude", "thigh"),
            arm_amplitude=amplitude("arm_amplitude", "forearm"),
        )
        return ByReach(likeness, errors, misses)
