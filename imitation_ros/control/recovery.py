"""Steps that no plan holds: they catch a robot that is falling, and take it to a place where it can rest."""

import cmath
import math
from dataclasses import dataclass

import numpy as np
import pinocchio as pin

from imitation_ros.arrays import Array
from imitation_ros.balance.capture_step import CaptureSteps, Step
from imitation_ros.balance.goal import BODY, Goal
from imitation_ros.balance.pendulum import Pendulum
from imitation_ros.balance.support import Footprint, flat, in_box, middle_of, share_toward, supported
from imitation_ros.control.body_estimator import BodyState
from imitation_ros.control.footing import TOUCHING, about_vertical
from imitation_ros.robot.kinematics import Kinematics

# Times are in the pendulum's time constants, and lengths in leg lengths.
_TRANSFER = 0.15  # on both feet between two steps, at the least
_FROZEN = 0.25  # before touchdown, from which the step is no longer chosen anew
_POSTURE_TIME, _HEIGHT_TIME = 1.2, 0.5
_DCM_GAIN = 1.5  # on both feet
_SOLE_SHARE = 0.8  # of the way to a sole's edge, that a step may count on
_OUTSIDE = 0.01  # by which the DCM may leave both feet's support before a step is taken
_LIFT, _SEEKING = 0.08, 0.12  # of a swinging sole; and the speed at which it lands
_RISING = 0.45  # of a swing
_LOW, _DOWN = 0.02, 0.005  # heights below which a load is the floor's, and a sole that is due has landed
_HOME, _HOME_TURN = 0.06, math.radians(10)  # within which a foot need not step again
_TURN = math.radians(35)  # of a step, from the bearing foot
_READY, _STILL = 0.015, 0.025  # from where the DCM is wanted, to lift a foot; and to count as at rest
_SAME_POSTURE = math.radians(6)
_MOST_STEPS_HOME = 24  # after which it comes to a stance where it is
_STRETCH = 0.97  # of a straight leg's length, that the height of the hips leaves it


@dataclass
class _Swing:
    foot: int
    goal: Footprint
    last: bool
    state: Array  # (3, 4) the sole's x, y, z and heading, their speeds and their accelerations
    floor: float
    swung_s: float = 0.0
    step: Step | None = None


def _mirrored(place: complex, foot: int) -> complex:
    return place.conjugate() if foot else place


def _toward(state: Array, end: Array | float, end_speed: Array | float, left_s: float, step_s: float) -> None:
    """Advance `state` (3, n) along the cubic that arrives at `end` in `left_s`."""
    left_s = max(left_s, 10 * step_s)
    state[2] = 6 * (end - state[0]) / left_s**2 - (4 * state[1] + 2 * end_speed) / left_s
    state[0] += (state[1] + state[2] * step_s / 2) * step_s
    state[1] += state[2] * step_s


class Recovery:
    """Gives a goal in each cycle, until the robot is `settled` in the pose of `home`.

    Attributes:
        steps: How many it has begun.
        settled: Whether the robot is at rest there.
        anywhere: Whether home is the stance, wherever the steps may end.
    """

    def __init__(self, kinematics: Kinematics, stance: Goal, last: Goal, state: BodyState) -> None:
        """`last` is the goal that is given up. Until `return_to`, home is the `stance` wherever it stops."""
        self._leg, self._stance, self._home, self.anywhere = kinematics.leg_length, stance, stance, True
        self._corner = complex(*kinematics.robot.feet[0].size) * _SOLE_SHARE / 2
        self._falling_s = Pendulum(stance.places[BODY, 2]).time_constant
        width = abs(flat(stance.places[0] - stance.places[1]))
        self._steps = CaptureSteps(self._falling_s, self._leg, width, self._corner)
        self._angles, self._trunk, self._height = last.posture[0], last.rotations[BODY], state.centre[2]
        self._down_s, self._left_share = math.inf, float(last.shares[0])
        self._swing: _Swing | None = None
        self.steps, self.settled, self._steps_home = 0, False, 0
        if not last.contacts.all():
            self._lift(int(last.contacts.argmin()), state, in_air=True)

    def return_to(self, home: Goal | None) -> None:
        """End as `home` stands, with the centre of mass at its DCM; or else in the stance, anywhere."""
        self._home, self.anywhere = home or self._stance, home is None

    def goal(self, state: BodyState, step_s: float) -> Goal:
        """The next one."""
        feet, dcm = state.feet, state.centre_on_floor + self._falling_s * state.sway
        places, rotations = np.vstack([state.soles, state.centre]), state.rotations.copy()
        twists, accelerations = np.zeros((2, 4, 6))
        if self._swing and self._landed(self._swing, state):
            self._swing, self._down_s = None, 0.0
        if not self._swing:
            self._down_s += step_s
            pressure = self._on_both_feet(state, dcm)
        contacts = np.ones(2)
        if swing := self._swing:
            pressure, foot = self._go_on(swing, state, dcm, step_s), swing.foot
            places[foot], rotations[foot] = swing.state[0, :3], about_vertical(swing.state[0, 3])
            twists[foot, [0, 1, 2, 5]], accelerations[foot, [0, 1, 2, 5]] = swing.state[1:]
            contacts[foot], self._left_share = 0, float(foot)
            feet[foot] = Footprint.of(places[foot], rotations[foot])
        else:
            most = step_s / (_TRANSFER * self._falling_s)
            self._left_share += min(max(share_toward(feet, pressure) - self._left_share, -most), most)
        falling = (state.centre_on_floor - pressure) * state.fall_rate**2
        twists[BODY, :2], accelerations[BODY, :2] = (
            (state.sway.real, state.sway.imag),
            (falling.real, falling.imag),
        )
        floor = float(state.soles[contacts > 0, 2].min())
        posture, twists[BODY, 3:], twists[BODY, 2] = self._ease_pose(state, feet, floor, step_s)
        places[BODY, 2], rotations[BODY] = self._height, self._trunk
        shares = np.array([self._left_share, 1 - self._left_share])
        return Goal(places, rotations, twists, accelerations, posture, shares, shares, contacts, 0 * shares)

    def _home_feet(self) -> list[Footprint]:
        return [Footprint.of(self._home.places[foot], self._home.rotations[foot]) for foot in range(2)]

    def _place_for(self, foot: int, feet: list[Footprint]) -> Footprint:
        """Where `foot` belongs: at home or, if that is anywhere, as it is at home beside the other."""
        own, other = (self._home_feet()[k] for k in (foot, 1 - foot))
        if not self.anywhere:
            return own
        return Footprint(
            feet[1 - foot].world(other.local(own.place)), feet[1 - foot].heading * own.heading / other.heading
        )

    def _astray(self, foot: int, feet: list[Footprint]) -> float:
        """Above 1 if `foot` has yet to step."""
        wanted, now = self._place_for(foot, feet), feet[foot]
        turn = abs(cmath.phase(wanted.heading / now.heading))
        return max(abs(wanted.place - now.place) / (_HOME * self._leg), turn / _HOME_TURN)

    def _next_place(self, foot: int, feet: list[Footprint]) -> tuple[Footprint, bool]:
        """One unhurried step toward where `foot` belongs, and whether that leaves both feet at home."""
        wanted, bearing = self._place_for(foot, feet), feet[1 - foot]
        local = _mirrored(bearing.local(wanted.place), foot)
        last = self.anywhere or self._astray(1 - foot, feet) <= 1
        if last and local.imag > 2 * self._corner.imag:
            return wanted, True
        local = _mirrored(self._steps.comfortable(local), foot)
        turn = min(max(cmath.phase(wanted.heading / bearing.heading), -_TURN), _TURN)
        return Footprint(bearing.world(local), bearing.heading * cmath.rect(1, turn)), False

    def _choose(self, foot: int, feet: list[Footprint], dcm: complex, swung_s: float) -> Step:
        goal, last = self._next_place(foot, feet)
        dcm, sole, place = (
            _mirrored(feet[1 - foot].local(p), foot) for p in (dcm, feet[foot].place, goal.place)
        )
        return self._steps.choose(dcm, sole, place, last, swung_s)

    def _on_both_feet(self, state: BodyState, dcm: complex) -> complex:
        """The centre of pressure. It lifts a foot if the robot is falling, or is ready for a step home."""
        feet, free = state.feet, self._down_s >= _TRANSFER * self._falling_s
        pressure = supported(dcm, feet, self._corner / _SOLE_SHARE)
        if abs(dcm - pressure) > _OUTSIDE * self._leg:
            if free:
                self._lift(min((0, 1), key=lambda foot: self._choose(foot, feet, dcm, 0.0).cost), state)
            return pressure
        if self._steps_home > _MOST_STEPS_HOME:
            self.return_to(None)
        if max(self._astray(0, feet), self._astray(1, feet)) <= 1:
            return self._at_home(state, dcm)
        foot = max((0, 1), key=lambda foot: self._gain(foot, feet, dcm))
        (goal, last), bearing = self._next_place(foot, feet), feet[1 - foot]
        start = _mirrored(self._steps.start(_mirrored(bearing.local(goal.place), foot), last), foot)
        start, off = (
            in_box(start, -self._corner - 1j * self._corner.imag, self._corner + 1j * self._corner.imag),
            bearing.local(dcm),
        )
        if (
            free
            and abs(off - start - in_box(off - start, -self._corner / 2, self._corner / 2))
            < _READY * self._leg
        ):
            self._steps_home += 1
            self._lift(foot, state)
        return supported(dcm + _DCM_GAIN * (dcm - bearing.world(start)), feet, self._corner / _SOLE_SHARE)

    def _at_home(self, state: BodyState, dcm: complex) -> complex:
        """The centre of pressure that takes the body to home's place and, once in its posture, to its DCM."""
        home, feet, planned = self._home, state.feet, middle_of(self._home_feet())
        posed = np.abs(self._angles - home.posture[0]).max() < _SAME_POSTURE
        lead = self._falling_s * flat(home.twists[BODY]) * posed
        wanted = middle_of(feet).world(planned.local(flat(home.places[BODY]) + lead))
        wanted, still = supported(wanted, feet, self._corner), _STILL * self._leg
        self.settled = (
            posed and abs(dcm - wanted) < still and abs(dcm - state.centre_on_floor) < still + abs(lead)
        )
        gain = _DCM_GAIN * (2 if abs(lead) > 2 * still else 1)
        return supported(dcm + gain * (dcm - wanted), feet, self._corner / _SOLE_SHARE)

    def _gain(self, foot: int, feet: list[Footprint], dcm: complex) -> float:
        """The worth of stepping with `foot` next: how far it would get, and how little weight it bears."""
        goal = self._next_place(foot, feet)[0]
        way = abs(goal.place - feet[foot].place) / self._leg + abs(goal.heading - feet[foot].heading) / 4
        return way * (0.3 + abs(share_toward(feet, dcm) - (1 - foot)))

    def _lift(self, foot: int, state: BodyState, in_air: bool = False) -> None:
        sole, floor = np.zeros((3, 4)), state.soles[1 - foot, 2]
        sole[0], sole[1, :3] = (
            [*state.soles[foot], cmath.phase(state.feet[foot].heading)],
            state.sole_velocities[foot] * in_air,
        )
        self._swing = _Swing(foot, *self._next_place(foot, state.feet), sole, floor)
        self.steps, self.settled = self.steps + 1, False

    def _landed(self, swing: _Swing, state: BodyState) -> bool:
        if not swing.step or swing.swung_s < swing.step.seconds - _FROZEN * self._falling_s:
            return False
        height = (state.soles[swing.foot, 2] - swing.floor) / self._leg
        late = (swing.swung_s - swing.step.seconds) / self._falling_s
        felt = state.pressing[swing.foot] > TOUCHING and height < _LOW
        return bool(felt or (late > 0 and height < _DOWN) or late > 1)

    def _go_on(self, swing: _Swing, state: BodyState, dcm: complex, step_s: float) -> complex:
        """Advance the swing, and return the centre of pressure."""
        foot, sole, feet = swing.foot, swing.state, state.feet
        bearing, feet[foot] = feet[1 - foot], Footprint(flat(sole[0]), feet[foot].heading)
        if not swing.step or swing.step.seconds - swing.swung_s > (_FROZEN + 0.1) * self._falling_s:
            swing.step = self._choose(foot, feet, dcm, swing.swung_s)
        step, left_s = swing.step, swing.step.seconds - swing.swung_s
        place = bearing.world(_mirrored(step.place, foot))
        heading = sole[0, 3] + cmath.phase(swing.goal.heading * cmath.rect(1, -sole[0, 3]))
        level = sole[:, [0, 1, 3]]
        _toward(level, np.array([place.real, place.imag, heading]), 0.0, left_s, step_s)
        sole[:, [0, 1, 3]], speed = level, _SEEKING * self._leg / self._falling_s
        rising_s, top = (
            _RISING * step.seconds - swing.swung_s,
            swing.floor + _LIFT * self._leg * step.seconds / self._steps.usual_s,
        )
        if rising_s > 0 and sole[0, 2] < top:
            _toward(sole[:, 2:3], top, 0.0, rising_s, step_s)
        elif left_s > 5 * step_s:
            _toward(sole[:, 2:3], swing.floor, -speed, left_s, step_s)
        else:
            sole[:, 2] = sole[0, 2] - speed * step_s, -speed, 0
        swing.swung_s += step_s
        return bearing.world(_mirrored(step.pressure, foot))

    def _ease_pose(
        self, state: BodyState, feet: list[Footprint], floor: float, step_s: float
    ) -> tuple[Array, Array, float]:
        """Move the posture, the trunk and the height toward home's. Returns the first, and two speeds."""
        away = self._swing or max(self._astray(0, feet), self._astray(1, feet)) > 2
        pose = self._stance if away else self._home
        facing = middle_of(
            [Footprint.of(pose.places[foot], pose.rotations[foot]) for foot in range(2)]
        ).heading
        trunk = about_vertical(cmath.phase(middle_of(feet).heading / facing)) @ pose.rotations[BODY]
        rate = 1 / (_POSTURE_TIME * self._falling_s)
        speeds, spin = rate * (pose.posture[0] - self._angles), rate * pin.log3(trunk @ self._trunk.T)
        self._angles, self._trunk = self._angles + speeds * step_s, pin.exp3(spin * step_s) @ self._trunk

        height = pose.places[BODY, 2] - pose.places[:BODY, 2].min()
        upright = self._stance.places[BODY, 2]
        spread = max(abs(foot.place - state.centre_on_floor) for foot in feet)
        lowered = upright - self._leg * (1 - math.sqrt(max(1 - (spread / self._leg) ** 2, 0.5))) * _STRETCH
        rising = (floor + (min(height, lowered) if away else height) - self._height) / (
            (_HEIGHT_TIME if away else _POSTURE_TIME) * self._falling_s
        )
        self._height += rising * step_s
        return np.array([self._angles, speeds, 0 * speeds]), spin, rising
