"""Likeness within reach: a limb that cannot point as the teacher's is judged against its best IK pose."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from imitation_ros.arrays import Array, resample
from imitation_ros.mocap.human import LIMBS, HumanMotion, pair
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.retarget.likeness import Likeness, compare, limb_errors, variations
from imitation_ros.retarget.twist import Waist, chest_twist
from imitation_ros.robot.directions import robot_points, root_rotations
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.kinematics import Kinematics

OUT_OF_REACH = np.radians(8)  # a limb whose best pose has a greater mean error is judged against that pose
_SOME_REACH = 0.5  # of the teacher's amplitude. The amplitude of limbs that can make less is not judged.
_EVERY = 2  # frames
_BONES = ("thigh", "shank", "upper arm", "forearm")
LIMB_NAMES = (*(f"{side} {bone}" for side in ("left", "right") for bone in _BONES), "trunk")
_WHOLE_LIMB = np.array([0, 0, 1, 1, 2, 2, 3, 3, 4])  # which leg or arm each of LIMBS is part of
_SEGMENTS = ("left_leg", "left_arm", "right_leg", "right_arm")  # those, as a description names them
_NOTABLE_TWIST = np.radians(30)  # from side to side, which is more than a walker's arm swing causes


class ByReach(NamedTuple):
    """A movement compared with the teacher's, leaving out what the robot's joints cannot do.

    Attributes:
        errors_deg: (frames, 9) by how much each of `LIMBS` is further off than it need be.
        misses: (9,) each limb's share of the variation that was within reach but was not followed.
        within_reach: The share of the teacher's variation that the joints could follow.
    """

    likeness: Likeness
    errors_deg: Array
    misses: Array
    within_reach: float


class Reach:
    """The best imitation that a robot's joints allow, ignoring balance and speed: IK on every frame.

    Attributes:
        left_out: What the robot cannot do of the teacher's motion, in words. It earns no score.
    """

    def __init__(self, kinematics: Kinematics, teacher: HumanMotion) -> None:
        self.teacher, frames = teacher, np.r_[0 : len(teacher.points) - 1 : _EVERY, -1]
        self._times, wanted = teacher.times[frames], teacher.points[frames]
        points = robot_points(kinematics, DirectRetargeter(kinematics.robot).retarget(wanted))
        points = points @ np.swapaxes(root_rotations(points, wanted), 1, 2)
        points[..., 2] -= pair(points, "ankle")[..., 2].min(axis=1, keepdims=True)  # it stands on its feet
        self._points, self.waist = points, Waist(kinematics)
        least = limb_errors(points, wanted).mean(axis=0)
        jointless = [not len(kinematics.robot.segments[segment]) for segment in _SEGMENTS]
        self._absent = np.r_[jointless, False][_WHOLE_LIMB]
        self._excused = self._absent | np.isin(_WHOLE_LIMB, _WHOLE_LIMB[least > OUT_OF_REACH])
        self.left_out = (*self._limbs_left_out(least), *self._twist_left_out())

    def _limbs_left_out(self, least: Array) -> Iterator[str]:
        for part, own in (("leg", (0, 2)), ("arm", (1, 3)), ("trunk", (4,))):
            for absent in (True, False):
                short = np.isin(_WHOLE_LIMB, own) & self._excused & (self._absent == absent)
                if not (limbs := sorted(set(_WHOLE_LIMB[short].tolist()))):
                    continue
                name = f"{part}s" if len(limbs) > 1 else (*_SEGMENTS, part)[limbs[0]].replace("_", " ")
                if absent:
                    yield f"the {name}, for which the robot has no joints"
                else:
                    miss = np.degrees(least[short].mean())
                    yield f"some poses of the {name}, which its joints miss by {miss:.0f} degrees on average"

    def _twist_left_out(self) -> Iterator[str]:
        twists = chest_twist(self.teacher.points)
        whole, lost = np.ptp(twists), np.ptp(twists - self.waist.reachable(twists))
        if lost > _NOTABLE_TWIST:
            limit = (
                f"its waist allows {np.degrees(whole - lost):.0f}"
                if lost < whole
                else "it has no joint for that"
            )
            yield f"the chest's twist of {np.degrees(whole):.0f} degrees, as {limit}"

    def judge(self, robot: Array, times: Array) -> ByReach:
        """Compare the robot's points (frames, 14, 3) at these seconds of the teacher's motion."""
        teacher = resample(times, self.teacher.times, self.teacher.points)
        best, excused = resample(times, self._times, self._points), self._excused
        errors = (
            np.degrees(limb_errors(robot, teacher) - excused * limb_errors(best, teacher)) * ~self._absent
        )
        (ours, theirs), (reached, _) = (variations(body, teacher) for body in (robot, best))
        whole, misses, lost = (np.square(body - theirs).sum(axis=(0, 2)) for body in (0, ours, reached))
        lost = np.where(self._absent, np.inf, excused * lost)
        possible = max(np.maximum(whole - lost, 0).sum(), 1e-12)
        misses = np.maximum(misses - lost, 0) / possible
        plain, at_best = compare(robot, teacher), compare(best, teacher)
        moves = np.isfinite(plain.follows)

        def amplitude(name: str, bone: str) -> float:
            short = any(out and limb.endswith(bone) for limb, out in zip(LIMBS, excused, strict=True))
            most = min(getattr(at_best, name), 1.0) if short else 1.0
            return float(getattr(plain, name) / most) if most > _SOME_REACH else np.nan

        likeness = replace(
            plain,
            limb_error_deg=float(np.maximum(errors.mean(axis=0), 0)[~self._absent].mean()),
            follows=float(1 - misses.sum()) if moves else np.nan,
            leg_amplitude=amplitude("leg_amplitude", "thigh"),
            arm_amplitude=amplitude("arm_amplitude", "forearm"),
            height=amplitude("height", "thigh"),
        )
        return ByReach(likeness, errors, misses, float(possible / whole.sum()) if moves else np.nan)


@lru_cache(maxsize=1)
def reach_for(robot: Robot, teacher: HumanMotion) -> Reach:
    """The same `Reach` for as long as both stay the same, since it solves IK for the whole motion."""
    return Reach(Kinematics(robot), teacher)
