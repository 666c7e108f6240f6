"""The posture, the trunk and the height of a robot that is stepping to keep its balance."""

import cmath
import math

import numpy as np
import pinocchio as pin

from imitation_ros.balance.goal import BODY, Goal
from imitation_ros.balance.support import Footprint, middle_of
from imitation_ros.control.body_estimator import BodyState
from imitation_ros.control.footing import about_vertical

_POSTURE_TIME, _CROUCH_TIME = 1.2, 0.5  # in the pendulum's time constants
_DEEPEST = 0.3  # leg lengths by which it crouches to reach a foot
_SAME_POSTURE = math.radians(6)


class EasedPose:
    """Moves from the pose of the goal that was given up toward another, and faces as the feet do."""

    def __init__(self, last: Goal, state: BodyState, leg: float, falling_s: float) -> None:
        self._angles, self._trunk, self._height = last.posture[0], last.rotations[BODY], state.centre[2]
        self._leg, self._falling_s = leg, falling_s

    def reached(self, pose: Goal) -> bool:
        """Whether the joints are about as in `pose`."""
        return bool(np.abs(self._angles - pose.posture[0]).max() < _SAME_POSTURE)

    def fill(self, goal: Goal, pose: Goal, feet: list[Footprint], crouch: bool, step_s: float) -> None:
        """Move toward `pose`, and write the result into `goal`, whose soles and contacts are set.

        With `crouch`, the body sinks as far as the leg to the further of the `feet` needs.
        """
        rate = 1 / (_POSTURE_TIME * self._falling_s)
        turn = cmath.phase(middle_of(feet).heading / middle_of(pose.feet).heading)
        spin = rate * pin.log3(about_vertical(turn) @ pose.rotations[BODY] @ self._trunk.T)
        speeds = rate * (pose.posture[0] - self._angles)
        height = (
            goal.places[:BODY][goal.contacts > 0, 2].min()
            + pose.places[BODY, 2]
            - pose.places[:BODY, 2].min()
        )
        if crouch:
            spread = max(abs(foot.place - complex(*goal.places[BODY, :2])) for foot in feet) / self._leg
            height -= self._leg * min(1 - math.sqrt(max(1 - spread**2, 0)), _DEEPEST)
        rising = (height - self._height) * (1 / (_CROUCH_TIME * self._falling_s) if crouch else rate)
        self._angles, self._height = self._angles + speeds * step_s, self._height + rising * step_s
        self._trunk = pin.exp3(spin * step_s) @ self._trunk
        goal.posture[:2] = self._angles, speeds
        goal.places[BODY, 2], goal.rotations[BODY] = self._height, self._trunk
        goal.twists[BODY, 2], goal.twists[BODY, 3:] = rising, spin
