"""Fits a plan's goals to where the feet really are and when they touch down, and moves the next footstep."""

import cmath
import math

import numpy as np
import pinocchio as pin

from imitation_ros.arrays import Array
from imitation_ros.balance.capture_step import NARROWEST
from imitation_ros.balance.feedforward import SWAY, facing
from imitation_ros.balance.goal import BODY, SPIN, Goal
from imitation_ros.balance.support import flat, in_box, middle_of, supported
from imitation_ros.control.body_estimator import BodyState
from imitation_ros.control.drives import Yielding
from imitation_ros.robot.kinematics import Kinematics

TOUCHING = 0.12  # of the weight, from which a foot that comes down counts as planted
_STRUCK = 0.3  # the same before it is due, since a leg that brakes its swing feels a little load too
_UNLOADED = 0.05  # of the weight, with more of which a planned sole is not leaving the floor
_EARLY_S = 0.12  # before the planned touchdown, from which that counts
_LATE_SHARE = 0.4  # of the weight that is planned for a foot, from which it is waited for no longer
_FOLLOW_S, _SWING_S = 0.05, 0.1  # time constants of a planted foot's offset, and of a swinging one's
_RETURN = np.array([0.7, 0.7, 1, 0.7])  # what a step keeps of the other foot's offset
_LEAST_EFFECT = 0.1  # of a footstep's move on the DCM now, that is reckoned with
_SOON_S = 0.25  # before touchdown, from which a foot counts as support
_PRESSING_S = 0.15  # before touchdown, over which a foot comes to be aimed below the floor
_RELENTING_S = 0.3  # in which a footstep moves back once the sole can do without, as after a jolt
_ADJUSTING_S = (0.08, 0.6)  # before touchdown, between which a footstep may move
# Lengths are in leg lengths.
_RISING = 0.005  # a second, from which a planned sole is leaving the floor
_NEAR = 0.008  # above where it is aimed, from which a foot that is due counts as planted
_JOLTED = 0.8  # a second, the fastest that `overstep` grows while the jolt of a touchdown lasts
_SEEKING = 0.25  # a second, at which a late one goes on down
_WALKING = 0.15  # from the centre of mass to the DCM. A stride needs the whole sole, and has no inward bias.
_MOVE = 0.2 + 0.2j  # the most that a footstep moves forward or back, and outward
_SOLE_SHARE = 0.7  # of the way to a sole's edge, beyond which the next footstep helps


def about_vertical(angle: float) -> Array:
    """(3, 3) the rotation by `angle` about the z axis."""
    return pin.exp3(np.array([0.0, 0.0, angle]))


def _turn(part: int, goal: Goal, state: BodyState) -> float:
    """Radians by which a sole or the trunk faces further left than planned. Its left axis stays level."""
    (x, y), (planned_x, planned_y) = (pose.rotations[part, :2, 1].tolist() for pose in (state, goal))
    return math.remainder(math.atan2(y, x) - math.atan2(planned_y, planned_x), math.tau)


def _dcm_error(goal: Goal, state: BodyState, tipping: Array) -> complex:
    sway = flat(goal.twists[BODY, :2] + tipping @ goal.twists[SPIN, 3:])
    return flat(state.centre - goal.places[BODY]) + (state.sway - sway) / (state.fall_rate * goal.pace)


class Footing:
    """Lays a plan's world onto the estimator's, and keeps each foot's offset from its planned place.

    Attributes:
        overstep: Metres beyond the support at which the centre of pressure would have to be, just to keep
            the DCM from running further from the plan's.
    """

    def __init__(self, kinematics: Kinematics, goal: Goal, state: BodyState, yielding: Yielding) -> None:
        """The robot stands on both feet, as `goal` does."""
        self._leg, self._corner = kinematics.leg_length, complex(*kinematics.robot.feet[0].size) / 2
        self._press = self._full_press = yielding.press * self._leg
        self._jolt_s, self._landed_s = yielding.jolt_s, math.inf
        self._inward = yielding.inward * self._corner.imag * np.array([[-1], [1]])
        self._turn = about_vertical(cmath.phase(middle_of(state.feet).heading / middle_of(goal.feet).heading))
        self._shift = (state.soles - goal.places[:BODY] @ self._turn.T).mean(axis=0)
        self.resume(goal, state)

    def resume(self, goal: Goal, state: BodyState) -> None:
        """Take up the plan at `goal`, from a robot that stands on both feet near its places."""
        goal = self.laid(goal)
        self._offsets = np.array([self._offset(foot, goal, state) for foot in range(2)])  # x, y, z, heading
        self._body = goal.coming @ self._offsets
        self._body[:2] = (state.centre - goal.places[BODY])[:2]
        self._planted, self._sought, self._moved, self.overstep = np.ones(2), [0.0, 0.0], 0j, 0.0

    def laid(self, goal: Goal) -> Goal:
        """`goal` in the estimator's world, as it was planned."""
        turn = self._turn
        twists, accelerations = ((rates.reshape(8, 3) @ turn.T).reshape(4, 6) for rates in goal[2:4])
        return Goal(
            goal.places @ turn.T + self._shift, turn @ goal.rotations, twists, accelerations, *goal[4:]
        )

    def fit(self, goal: Goal, state: BodyState, tipping: Array, step_s: float) -> Goal:
        """`goal` in the estimator's world, for the feet as they are. `tipping` is the estimator's."""
        goal, offsets = self.laid(goal), self._offsets
        places, rotations, twists, accelerations = goal[:4]
        aims, pace = offsets.copy(), state.fall_rate * goal.pace
        leaving = (twists[:BODY, 2] >= _RISING * self._leg) & (goal.shares * goal.load <= _UNLOADED)
        if goal.committed:  # a plan's foot comes down fast, and is still high when its contact begins
            leaving |= places[:BODY, 2] - self._shift[2] > _NEAR * self._leg
        dues = ((goal.contacts > 0.5) & ~leaving).tolist()
        planted = [self._is_planted(foot, due, goal, state) for foot, due in enumerate(dues)]
        self._landed_s = 0.0 if (self._planted < planted).any() else self._landed_s + step_s
        self._planted[:] = planted
        for foot, due in enumerate(dues):
            if self._planted[foot]:
                if due or not goal.committed:  # in a landing, the plan's foot may still be high and far
                    found = self._offset(foot, goal, state)
                    offsets[foot] += (found - offsets[foot]) * min(step_s / _FOLLOW_S, 1)
                self._sought[foot] = 0.0
                continue
            aims[foot] = offsets[1 - foot] * _RETURN + [self._moved.real, self._moved.imag, 0, 0]
            if not self._planted.any():  # in a flight the DCM's error stays as it is, so the feet go there
                error = _dcm_error(goal, state, tipping)
                higher = max(state.centre[2] - goal.places[BODY, 2], 0)  # or the legs would straighten
                aims[foot] = error.real, error.imag, higher, _turn(BODY, goal, state)
            rate = (aims[foot] - offsets[foot]) / _SWING_S
            offsets[foot] += rate * step_s
            self._sought[foot] += due * _SEEKING * self._leg * step_s
            press = self._press * (1 if due else max(1 - goal.landing_s[foot] / _PRESSING_S, 0))
            places[foot] += offsets[foot, :3] - [0, 0, self._sought[foot] + press]
            twists[foot, :3] += rate[:3] - [0, 0, due * _SEEKING * self._leg]
            rotations[foot] = about_vertical(offsets[foot, 3]) @ rotations[foot]

        if goal.committed and (down := self._planted * dues).any():
            # The floor is level, so a foot that lands higher or lower only shows the estimate's drift.
            drift = down @ offsets[:, 2] / down.sum()
            self._shift[2] += drift
            offsets[:, 2] -= drift
            self._body[2] = 0

        # The centre of mass answers the offsets as the pendulum does.
        inward, lead = np.zeros((2, 4)), math.hypot(*twists[BODY, :2]) / state.fall_rate
        inward[:, :2] = rotations[:BODY, :2, 1] * self._inward * max(1 - lead / (_WALKING * self._leg), 0)
        later = np.where(self._planted[:, None], aims[::-1] * _RETURN, aims) + inward
        offsets = offsets + inward
        staying = goal.staying * self._planted
        rate = (staying @ offsets + (goal.coming - staying) @ later - self._body) * pace
        self._body += rate * step_s
        places[BODY] += self._body[:3]
        twists[BODY, :3] += rate[:3]
        accelerations[BODY, :2] += (self._body - goal.shares @ offsets)[:2] * goal.load * state.fall_rate**2
        rotations[BODY] = about_vertical(self._body[3]) @ rotations[BODY]
        goal = goal._replace(contacts=self._planted.copy())
        self._adjust_step(goal, state, tipping, step_s)
        return goal

    @staticmethod
    def _offset(foot: int, goal: Goal, state: BodyState) -> Array:
        return np.array([*(state.soles[foot] - goal.places[foot]).tolist(), _turn(foot, goal, state)])

    def _is_planted(self, foot: int, due: bool, goal: Goal, state: BodyState) -> bool:
        """A foot lifts when it is planned to, and lands when that is sensed."""
        landing = goal.twists[foot, 2] < 0 and goal.landing_s[foot] < _EARLY_S
        if not due and not (landing and (goal.committed or goal.landing_s[foot] > 0)):
            return False
        if self._planted[foot]:
            return True
        loaded = goal.shares[foot] * goal.load > _LATE_SHARE
        if goal.committed:  # legs that swing hard seem to feel the floor, so the height tells
            return bool(state.soles[foot, 2] - self._shift[2] < _NEAR * self._leg or (due and loaded))
        if state.pressing[foot] > (TOUCHING if due else _STRUCK):
            return True
        height = state.soles[foot, 2] - goal.places[foot, 2] - self._offsets[1 - foot, 2]
        return bool(due and (height + self._press < _NEAR * self._leg or loaded))

    def _adjust_step(self, goal: Goal, state: BodyState, tipping: Array, step_s: float) -> None:
        """Move the next footstep by as much of the DCM's error as the bearing sole cannot take back."""
        if not self._planted.any():
            self._moved, self.overstep = 0j, 0.0
            return
        feet, stiffness = state.feet, max(goal.load, _UNLOADED) * state.fall_rate**2
        swaying = flat(goal.accelerations[BODY, :2] + tipping @ goal.accelerations[SPIN, 3:])
        support = [foot for foot, down in zip(feet, self._planted, strict=True) if down] or feet
        push = flat(facing(goal.rotations[BODY])[:2, :2] @ goal.feedforward[SWAY])
        pressure = supported(
            flat(goal.places[BODY]) + push - swaying / stiffness, support, _SOLE_SHARE * self._corner
        )
        needed = pressure + _dcm_error(goal, state, tipping)
        foot = int(self._planted.argmin())
        soon = goal.landing_s[foot] < _SOON_S
        furthest = self.overstep + _JOLTED * self._leg * step_s if self._landed_s < self._jolt_s else math.inf
        self.overstep = min(
            abs(needed - supported(needed, feet if soon else support, self._corner)), furthest
        )
        # A foot that is pressed down would push over a robot which leans on the other sole's outer edge.
        outward = (2 * foot - 1) * feet[1 - foot].local(needed).imag / self._corner.imag
        self._press = self._full_press * (1 - min(max(outward, 0), 1))
        if self._planted[foot]:
            self._moved = 0j
        elif _ADJUSTING_S[0] < goal.landing_s[foot] < _ADJUSTING_S[1]:
            excess = needed - supported(needed, support, _SOLE_SHARE * self._corner)
            bearing, side = feet[1 - foot], 1 - 2 * foot
            effect = max(1 - goal.staying[1 - foot], _LEAST_EFFECT)
            moved, excess = self._moved / bearing.heading, excess / bearing.heading
            relenting = complex(
                moved.real * (abs(excess.real) < 1e-9), moved.imag * (abs(excess.imag) < 1e-9)
            )
            moved += (excess / effect / _SWING_S - relenting / _RELENTING_S) * step_s
            width = side * bearing.local(flat(goal.places[foot]) - self._moved).imag
            most, inward = _MOVE * self._leg, max(width - 2 * NARROWEST * self._corner.imag, 0)
            moved = in_box(complex(moved.real, side * moved.imag), complex(-most.real, -inward), most)
            self._moved = complex(moved.real, side * moved.imag) * bearing.heading
