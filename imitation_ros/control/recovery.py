"""Steps that no plan holds: they catch a robot that is falling, and take it to a place where it can rest."""

import cmath
import math

import numpy as np

from imitation_ros.balance.capture_step import CaptureSteps, Step
from imitation_ros.balance.goal import BODY, Goal
from imitation_ros.balance.pendulum import Pendulum
from imitation_ros.balance.support import Footprint, flat, in_box, in_disc, middle_of, share_toward, supported
from imitation_ros.control.body_estimator import BodyState
from imitation_ros.control.eased_pose import EasedPose
from imitation_ros.control.footing import about_vertical
from imitation_ros.control.swing import Swing
from imitation_ros.robot.kinematics import Kinematics

# Times are in the pendulum's time constants, and lengths in leg lengths.
_TRANSFER = 0.1  # on both feet between two steps, at the least
_PATIENCE = 5.0  # on both feet, after which it is half as particular
_DCM_GAIN = 1.5  # on both feet. It is doubled to take up a plan in its stride.
_SOLE_SHARE = 0.8  # of the way to a sole's edge, that a step may count on
_OUTSIDE = 0.01  # by which the DCM may leave both feet's support before a step is taken
_HOME, _HOME_TURN = 0.06, math.radians(10)  # within which a foot need not step again
_TURN = math.radians(35)  # of a step, from the bearing foot
_READY, _STILL = 0.015, 0.025  # from where the DCM is wanted, to lift a foot; and to count as at rest
_LEAVING = 0.3  # of the weight to come, with less of which a foot is about to lift
_LOADED_WORTH = 0.3  # of a step with the foot that bears all the weight, beside one with the other
_GRAZING = 0.04  # by which a tilted sole's corner may be aimed below the floor, so that it does land
_MOST_STEPS_HOME = 24  # after which it comes to a stance where it is
_SOLE_TWIST = [0, 1, 2, 5]  # the entries of a twist that a level sole uses


def _mirrored(place: complex, foot: int) -> complex:
    """To or from the frame in which the swinging `foot` is the left."""
    return place.conjugate() if foot else place


class Recovery:
    """Gives a goal in each cycle, until the robot has `settled` at home.

    Attributes:
        settled: Whether the robot stands at home, ready to go on.
        anywhere: Whether home is the stance, wherever the steps may end.
    """

    def __init__(
        self, kinematics: Kinematics, stance: Goal, last: Goal, state: BodyState, radius: float
    ) -> None:
        """`last` is the goal that is given up. Feet land within `radius` of its centre of mass."""
        self._leg = kinematics.leg_length
        self._stance = stance
        self._bounds = (flat(last.places[BODY]), radius)
        self._corner = complex(*kinematics.robot.feet[0].size) / 2
        self._falling_s = Pendulum(stance.places[BODY, 2]).time_constant
        width = abs(flat(stance.places[0] - stance.places[1]))
        robot, corner = kinematics.robot, self._corner * _SOLE_SHARE
        speed = float(robot.speed[robot.segments["left_leg"]].min())
        self._capture = CaptureSteps(self._falling_s, self._leg, width, corner, speed, robot.servo_lag)
        self._pose = EasedPose(last, state, self._leg, self._falling_s)
        self._down_s = _TRANSFER * self._falling_s
        self._left_share = float(last.shares[0])
        self._pressure = 0j
        self._swing: Swing | None = None
        self._steps_home = 0
        self.return_to(None)
        if not last.contacts.all():
            foot = int(last.contacts.argmin())
            height, upright = state.soles[foot, 2] - state.soles[1 - foot, 2], state.rotations[foot, 2, 2]
            self._lift(foot, state, self._capture.head_start(height, math.acos(min(upright, 1))))

    def return_to(self, home: Goal | None) -> None:
        """End as `home` stands, and with its DCM; or else in the stance, anywhere."""
        self._home, self.anywhere, self.settled = home or self._stance, home is None, False
        self._home_feet = feet = self._home.feet
        foot = int(self._home.staying.argmin())
        local = _mirrored(feet[1 - foot].local(feet[foot].place), foot)
        # A stride is hard to step into, and needless for a foot that is about to lift. A teacher may also
        # walk on a line, which these steps cannot.
        if self._home.staying[foot] < _LEAVING:
            local = self._capture.comfortable(local)
        local = complex(local.real, max(local.imag, self._capture.narrowest))
        feet[foot] = feet[foot]._replace(place=feet[1 - foot].world(_mirrored(local, foot)))

    def goal(self, state: BodyState, step_s: float) -> Goal:
        """The next one. It asks for a centre of pressure, and so has the centre of mass go on as it does."""
        feet, dcm = state.feet, state.centre_on_floor + self._falling_s * state.sway
        if self._swing and self._swing.landed(state):
            self._swing, self._down_s = None, 0.0
        if not self._swing:
            self._down_s += step_s
            self._pressure = self._on_both_feet(state, dcm)
        (twists, accelerations), posture = np.zeros((2, 4, 6)), np.zeros((3, len(state.angles)))
        places = np.vstack([state.soles, state.centre])
        rotations = state.rotations.copy()
        contacts = np.ones(2)
        if swing := self._swing:
            foot, feet[swing.foot] = swing.foot, swing.footprint
            if not swing.final:
                self._steer(swing, feet, dcm)
            swing.advance(step_s)
            places[foot], rotations[foot] = swing.sole[0, :3], about_vertical(swing.sole[0, 3])
            # A sole that is still tilted must clear the floor with its lowest corner.
            corner = np.abs(state.rotations[foot, 2, :2]) @ (self._corner.real, self._corner.imag)
            places[foot, 2] = max(places[foot, 2], swing.floor + corner - _GRAZING * self._leg)
            twists[foot, _SOLE_TWIST], accelerations[foot, _SOLE_TWIST] = swing.sole[1:]
            contacts[foot], self._left_share = 0, float(foot)
        else:
            most = step_s / (_TRANSFER * self._falling_s)
            self._left_share += min(max(share_toward(feet, self._pressure) - self._left_share, -most), most)
        falling = (state.centre_on_floor - self._pressure) * state.fall_rate**2
        twists[BODY, :2] = state.sway.real, state.sway.imag
        accelerations[BODY, :2] = falling.real, falling.imag
        shares = np.array([self._left_share, 1 - self._left_share])
        goal = Goal(
            places, rotations, twists, accelerations, posture, shares, shares, shares, contacts, 0 * shares
        )
        away = bool(self._swing) or self._astray(feet) > 2
        if swing:  # sinking early takes weight off the foot that pushes the robot on
            feet[swing.foot] = swing.to
        self._pose.fill(goal, self._stance if away else self._home, feet, away, step_s)
        return goal

    @property
    def _leniency(self) -> float:
        """A factor on the tolerances. It grows while the robot waits: a joint's limit may be in the way."""
        return 1 + (self._down_s / (_PATIENCE * self._falling_s)) ** 4

    def _place_for(self, foot: int, feet: list[Footprint]) -> Footprint:
        """Where `foot` belongs: at home or, if that is anywhere, as it is at home beside the other."""
        own, other, bearing = self._home_feet[foot], self._home_feet[1 - foot], feet[1 - foot]
        if self.anywhere:
            return Footprint(
                bearing.world(other.local(own.place)), bearing.heading * own.heading / other.heading
            )
        return own

    def _astray(self, feet: list[Footprint], *which: int) -> float:
        """Above 1 if either foot, or the one that is named, has yet to step."""
        pairs = [(self._place_for(foot, feet), feet[foot]) for foot in which or (0, 1)]
        away = max(abs(wanted.place - now.place) for wanted, now in pairs) / (_HOME * self._leg)
        return max(
            away, max(abs(cmath.phase(wanted.heading / now.heading)) for wanted, now in pairs) / _HOME_TURN
        )

    def _next_place(self, foot: int, feet: list[Footprint]) -> tuple[Footprint, bool]:
        """One unhurried step toward where `foot` belongs, and whether that leaves both feet at home."""
        wanted, bearing = self._place_for(foot, feet), feet[1 - foot]
        local = _mirrored(bearing.local(wanted.place), foot)
        if (self.anywhere or self._astray(feet, 1 - foot) <= 1) and local.imag > 2 * self._corner.imag:
            return wanted, True
        local = _mirrored(self._capture.comfortable(local), foot)
        turn = min(max(cmath.phase(wanted.heading / bearing.heading), -_TURN), _TURN)
        return Footprint(bearing.world(local), bearing.heading * cmath.rect(1, turn)), False

    def _choose(self, foot: int, feet: list[Footprint], dcm: complex, swung_s: float) -> tuple[Step, complex]:
        """The best step of `foot`, and the heading at which it is to land."""
        (goal, last), bearing = self._next_place(foot, feet), feet[1 - foot]
        dcm, sole, place = (_mirrored(bearing.local(p), foot) for p in (dcm, feet[foot].place, goal.place))
        return self._capture.choose(dcm, sole, place, last, swung_s), goal.heading

    def _steer(self, swing: Swing, feet: list[Footprint], dcm: complex) -> None:
        step, heading = self._choose(swing.foot, feet, dcm, swing.swung_s)
        (origin, radius), foot, bearing = self._bounds, swing.foot, feet[1 - swing.foot]
        place, self._pressure = (bearing.world(_mirrored(at, foot)) for at in (step.place, step.pressure))
        if abs(place - origin) > radius:
            local = _mirrored(bearing.local(origin + in_disc(place - origin, radius)), foot)
            place = bearing.world(_mirrored(self._capture.reachable(local), foot))
        swing.to, swing.seconds = Footprint(place, heading), step.seconds

    def _lift(self, foot: int, state: BodyState, swung_s: float = 0.0) -> None:
        self._swing = Swing(foot, state, self._leg, self._falling_s, swung_s)
        self.settled = False

    def _on_both_feet(self, state: BodyState, dcm: complex) -> complex:
        """The centre of pressure. It lifts a foot if the robot is falling, or is ready for a step home."""
        feet, free = state.feet, self._down_s >= _TRANSFER * self._falling_s
        if abs(dcm - (pressure := supported(dcm, feet, self._corner))) > _OUTSIDE * self._leg:
            if free:
                self._lift(min((0, 1), key=lambda foot: self._choose(foot, feet, dcm, 0.0)[0].cost), state)
            return pressure
        if self._steps_home > _MOST_STEPS_HOME and not self.anywhere:
            self.return_to(None)
        if self._astray(feet) <= 1:
            return self._at_home(state, dcm)
        foot = max((0, 1), key=lambda foot: self._worth(foot, feet, dcm))
        (goal, last), bearing = self._next_place(foot, feet), feet[1 - foot]
        start = _mirrored(self._capture.start(_mirrored(bearing.local(goal.place), foot), last), foot)
        off, slack = bearing.local(dcm) - start, self._corner * _SOLE_SHARE / 2
        if free and abs(off - in_box(off, -slack, slack)) < _READY * self._leg * self._leniency:
            self._steps_home += 1
            self._lift(foot, state)
        return supported(dcm + _DCM_GAIN * (dcm - bearing.world(start)), feet, self._corner)

    def _worth(self, foot: int, feet: list[Footprint], dcm: complex) -> float:
        """Of stepping home with `foot` next: how far it would get, and how little weight it bears."""
        goal, now = self._next_place(foot, feet)[0], feet[foot]
        way = abs(goal.place - now.place) + abs(goal.heading - now.heading) * 2 * self._corner.real
        return way * (_LOADED_WORTH + abs(share_toward(feet, dcm) - (1 - foot)))

    def _at_home(self, state: BodyState, dcm: complex) -> complex:
        """The centre of pressure that takes the body to home's place and, once in its posture, to its DCM."""
        home, feet, still = self._home, state.feet, _STILL * self._leg * self._leniency
        posed = self._pose.reached(home)
        lead = self._falling_s * flat(home.twists[BODY]) * posed
        left = float(home.staying[0] / home.staying.sum())
        wanted = middle_of(feet, left).world(middle_of(home.feet, left).local(flat(home.places[BODY]) + lead))
        wanted = supported(wanted, feet, self._corner * _SOLE_SHARE)
        self.settled = posed and max(abs(dcm - wanted), abs(dcm - state.centre_on_floor) - abs(lead)) < still
        gain = _DCM_GAIN * (2 if abs(lead) > 2 * still else 1)
        return supported(dcm + gain * (dcm - wanted), feet, self._corner)
