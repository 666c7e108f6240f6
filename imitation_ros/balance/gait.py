"""Steps for a robot that follows a person live, and so cannot know what comes next.

The person may keep a foot up. So one lifts only once the DCM is over the other sole, where the robot could
stay, and the DCM is let go only once the foot is coming down. Lengths are in leg lengths.
"""

import cmath
import math

import numpy as np

from imitation_ros.arrays import Array, norm, unit
from imitation_ros.balance.agility import agility
from imitation_ros.balance.support import Footprint, flat, in_box, in_disc, middle_of, share_toward, supported
from imitation_ros.mocap.strides import NEITHER, Stride
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics

_DCM_S, _DCM_LAGS = 0.055, 1.2  # the time constant of the DCM: this, and so many times the joints' lag
# Of the way to a sole's edge: where the pressure may be, and where the DCM must be for the other foot to lift.
_PRESSED, _READY, _KEPT, _INWARD, _LOST = 0.75, 0.6, 0.5, 0.25, 1.4
_ERROR_S, _PATIENCE_S = 0.05, 0.3
_MOST_SHARE = 0.8  # of the weight on one foot, while the person stands on both
_UNLOADED = 0.12  # of the way from a foot to the other, within which the pressure is that foot's alone
_PASSED_ON = 0.3  # of the way to the landing foot, that the DCM is to have gone at touchdown
_STRIDE, _WIDER = 0.42, 0.15  # the longest step, and by how much one may be wider than the stance
_CLEARANCE = 0.08
_RISING = 0.45  # of the quickest swing. The rest is the quickest landing.
_SPEED_SHARES = np.array([0.4, 0.4, 0.25])  # of the joints' top speed times the leg, at which a sole moves
_ACCELERATION = GRAVITY  # of a swinging sole. The other one must supply the moment for it.
_OPENING, _CLOSING = math.radians(50), math.radians(20)  # of a landing foot, from the other
_TWIST = math.radians(20)  # of the hips, from the feet
_ASTRAY, _ASTRAY_TURN, _SPLAYED = 0.06, math.radians(25), math.radians(8)  # beyond which a foot steps again
_LONGEST_TURN = 1.5 * math.pi  # that is made up for. Beyond, the other way round is taken.
_SPARE = 0.5  # of the radius, at most half of it, that is left for the steps by which the robot saves itself
_DOWN = 0.004
_LATE_S, _NEVER_S = 0.1, 10.0


def _toward(path: Array, end: Array, left_s: float, step_s: float) -> Array:
    """A place and a speed (2, n), `step_s` further along the cubic that comes to rest at `end` in `left_s`."""
    (place, speed), t = path, min(step_s / left_s, 1)
    way, run = end - place, speed * left_s
    moved = way * t * t * (3 - 2 * t) + run * t * (1 - t) ** 2
    return np.array([place + moved, (1 - t) * (6 * t * way + run * (1 - 3 * t)) / left_s])


class Gait:
    """Give it each `Stride`, and `advance` it. With none, it steps back into the stance.

    Attributes:
        soles: (2, 4) each sole's x, y, z and heading. The floor is at z = 0.
        foot: The one that swings, or `NEITHER`.
        pressure: Where the centre of pressure is to be.
        share: Of the weight, on the left foot.
        halted: Whether it is to put its foot down, and take no further step.
    """

    def __init__(self, kinematics: Kinematics, radius: float) -> None:
        """Its steps land within `radius` of where it is first told to `stand`."""
        robot, self._leg, self._agility = kinematics.robot, kinematics.leg_length, agility(kinematics)
        self._width = abs(flat(kinematics.soles[0] - kinematics.soles[1]))
        self._corner, self._dcm_s = complex(*robot.feet[0].size) / 2, _DCM_S + _DCM_LAGS * robot.servo_lag
        self._radius = max(radius - _SPARE * self._leg, radius / 2)
        self._speeds = self._leg * _SPEED_SHARES * robot.speed[robot.segments["left_leg"]].min()
        self.soles, self.origin, self.sensed, self.halted = np.zeros((0, 4)), 0j, [0j, 0j], False
        self._stride: Stride | None = None
        self._facing, self._aims, self._copying = 0.0, np.zeros((2, 3)), False

    def stand(self, soles: Array) -> None:
        """Go on from rest on these `soles`."""
        self.origin = self.origin if len(self.soles) else flat(soles.mean(axis=0))
        self.soles, self.foot, self.share, self._error = soles, NEITHER, 0.5, 0j
        self.pressure, heading = middle_of(self.feet).place, float(soles[:, 3].mean())
        self._facing = heading + math.remainder(self._facing - heading, math.tau)
        self._owed = self._next = NEITHER  # the person's last lift, until it is copied; the robot's next
        self._waited_s = 0.0
        self._swung_s, self._left_s, self._speed, self._to = 0.0, math.inf, np.zeros(4), soles[0]

    @property
    def feet(self) -> list[Footprint]:
        """The left and the right sole, seen from above."""
        return [Footprint(flat(sole), cmath.rect(1, sole[3])) for sole in self.soles]

    @property
    def stepping(self) -> int:
        """The foot that swings or is about to, or `NEITHER`."""
        return self._next if self.foot == NEITHER else self.foot

    @property
    def at_stance(self) -> bool:
        """Whether the feet stand side by side, as they did at first."""
        apart = self.feet[1].local(self.feet[0].place) - 1j * self._width
        splay = abs(self.soles[0, 3] - self.soles[1, 3])
        return self.foot == NEITHER and abs(apart) < _ASTRAY * self._leg and splay < _SPLAYED

    @property
    def heading(self) -> float:
        """That which the hips are to have."""
        feet = float(self.soles[:, 3].mean())
        return feet + min(max(self._facing - feet, -_TWIST), _TWIST) * bool(self._stride)

    @property
    def landing_s(self) -> Array:
        """(2,) until each foot is next planted."""
        return (np.arange(2) == self.foot) * min(max(self._left_s, 0), _NEVER_S)

    def follow(self, stride: Stride | None) -> None:
        """Take the person's newest footwork, or note that there is no person."""
        stride = None if self.halted else stride
        last, self._stride = self._stride, stride
        if stride is None:
            self._owed, self._aims[:] = NEITHER, [[0, self._width, 0], [0, -self._width, 0]]
            return
        feet = float(self.soles[:, 3].mean())
        turned = math.remainder(stride.heading - last.heading, math.tau) if last else 0.0
        self._facing = self._facing + turned if last else feet + stride.twist
        if abs(self._facing - feet) > _LONGEST_TURN:
            self._facing -= math.copysign(math.tau, self._facing - feet)
        if stride.lifted not in (NEITHER, last.lifted if last else NEITHER):
            self._owed = stride.lifted
        for foot, side in enumerate((1, -1)):
            if not (foot in (stride.lifted, self._owed) or (foot == self.foot and self._copying)):
                self._aims[foot] = 0, side * self._agility.width, 0  # for a turn on the spot
            elif stride.lifted != 1 - foot:  # the other's next step is no part of this one's
                self._aims[foot] = side * self._leg * np.array(stride[-3:])

    def place_for(self, foot: int, lifted: bool = False) -> Array:
        """(4,) where `foot` is to land or, if `lifted`, to be held. High up it may reach further."""
        bearing, side, facing = self.feet[1 - foot], 1 - 2 * foot, self.soles[1 - foot, 3]
        if stride := self._stride:
            wanted = self._facing - stride.twist * (stride.lifted == NEITHER) - facing
            turn = side * min(max(side * wanted, -_CLOSING), _OPENING)
        else:
            turn = 0.0
        height = max(self._aims[foot, 2], _CLEARANCE * self._leg) * lifted
        further = 2 * max(height - _CLEARANCE * self._leg, 0)
        between = bearing._replace(heading=cmath.rect(1, facing + turn / 2))
        place = between.world(flat(self._aims[foot]))
        place = between.local(self.origin + in_disc(place - self.origin, self._radius))
        # Turned soles need room for their heels or their toes, and leave less of the legs' reach.
        room = self._corner.real * abs(math.sin(turn / 2)) - self._corner.imag * (1 - math.cos(turn / 2))
        least, longest = self._agility.width + 2 * room, _STRIDE * self._leg * (1 - abs(turn) / _OPENING / 2)
        most = complex(longest + further, max(self._width + _WIDER * self._leg + further, least))
        place = in_box(complex(place.real, side * place.imag), complex(-most.real, least), most)
        place = between.world(complex(place.real, side * place.imag))
        return np.array([place.real, place.imag, height, facing + turn])

    def advance(self, dcm: complex, rate: float, soles: Array, hips: Array, reach: float, step_s: float) -> None:
        """Go on by `step_s`, for a robot with this `dcm`, its pendulum's `rate` and these `soles` (2, 3).

        Each sole can be `reach` from its point of `hips` (2, 3).
        """
        dcm = self._with_error(dcm, step_s)
        if self.foot != NEITHER and self._left_s < (step_s / 2 if soles[self.foot, 2] < _DOWN * self._leg else -_LATE_S):
            self.soles[self.foot, :2], self.foot = soles[self.foot, :2], NEITHER
        if self.foot == NEITHER:
            self._shift_weight(dcm, rate, step_s)
        if self.foot != NEITHER:
            self._swing(dcm, hips[self.foot], reach, step_s)
            self._bear(dcm, rate)

    def _choose(self) -> int:
        """The foot that is to step next: for the person's own step, to catch up a turn, or into the stance."""
        if self._stride and self._stride.lifted != NEITHER:
            return self._stride.lifted
        if self._owed != NEITHER or self.halted:
            return self._owed
        if self._stride is None:
            return NEITHER if self.at_stance else int(self.share > 0.5) if self._next == NEITHER else self._next
        left, right = self._facing - self._stride.twist - self.soles[:, 3]
        if max(abs(left), abs(right)) < _ASTRAY_TURN:
            return NEITHER
        gains = [abs(self.place_for(foot)[3] - self.soles[foot, 3]) for foot in range(2)]
        return int(np.argmax(gains)) if self._next == NEITHER else self._next

    def _with_error(self, dcm: complex, step_s: float) -> complex:
        """The robot's DCM, smoothed, and at most half a sole from the model's `dcm`."""
        left, feet = share_toward(self.feet, dcm), self.feet
        errors = (
            in_box(sensed - foot.local(dcm), -self._corner, self._corner) * foot.heading
            for sensed, foot in zip(self.sensed, feet, strict=True)
        )
        self._error += (left * next(errors) + (1 - left) * next(errors) - self._error) * step_s / _ERROR_S
        return dcm + self._error

    def _over(self, foot: int) -> complex:
        """Where the DCM is held while `foot` bears all the weight. A step can catch only a fall inward."""
        return self.feet[foot].world(1j * (2 * foot - 1) * _INWARD * self._corner.imag)

    def _shift_weight(self, dcm: complex, rate: float, step_s: float) -> None:
        before, self._next = self._next, self._choose()
        self._waited_s = (self._waited_s + step_s) * (before == self._next)
        feet, foot, ready = self.feet, self._next, False
        if foot == NEITHER:
            share = min(max(self._stride.share, 1 - _MOST_SHARE), _MOST_SHARE) if self._stride else 0.5
            wanted = middle_of(feet, share).place
        else:
            # The longer it has waited, the further short of the sole it may lift. It then lands sooner.
            wanted, short = self._over(1 - foot), min(self._waited_s / _PATIENCE_S, 1) ** 2
            outward = 1j * (2 * foot - 1) * short * (1 - _READY) * self._corner.imag * feet[1 - foot].heading
            ready = self._holds(1 - foot, dcm, _READY) or self._holds(1 - foot, dcm + outward, _READY)
        pressure = dcm + (dcm - wanted) / (self._dcm_s * rate)
        share = (share_toward(feet, pressure) - _UNLOADED) / (1 - 2 * _UNLOADED)
        share, most = foot if ready else min(max(share, 0), 1), step_s / self._agility.double_support_s
        self.share += min(max(share - self.share, -most), most)
        self._press(pressure, dcm, [middle_of(feet, self.share)], feet)
        if ready and abs(self.share - foot) < 1e-9:
            self.foot, self._next, self._swung_s, self._left_s = foot, NEITHER, 0.0, math.inf
            self._copying = self._owed == foot or bool(self._stride and self._stride.lifted == foot)
            self._owed, self._speed = NEITHER if self._owed == foot else self._owed, np.zeros(4)

    def _holds(self, foot: int, dcm: complex, share: float) -> bool:
        local = self.feet[foot].local(dcm)
        return local == in_box(local, -share * self._corner, share * self._corner)

    def _bears(self, foot: int, share: float) -> bool:
        return self._holds(foot, self.feet[foot].world(self.sensed[foot]), share)

    def _press(self, pressure: complex, dcm: complex, under: list[Footprint], feet: list[Footprint]) -> None:
        """A reference must not topple, so the pressure goes along with a DCM that has left all `feet`."""
        beyond = dcm - supported(dcm, feet, _KEPT * self._corner)
        self.pressure = supported(pressure, under, _PRESSED * self._corner) + beyond - self._error

    def _swing(self, dcm: complex, hip: Array, reach: float, step_s: float) -> None:
        foot, quickest_s = self.foot, self._agility.swing_s
        sole, held = self.soles[foot], self._stride and self._stride.lifted == foot
        if self._left_s == math.inf:
            self._to = self.place_for(foot, lifted=True)
            if not held:
                self._to[2] = max(min(self._to[2], sole[2]), _CLEARANCE * self._leg)
            away = self._to[:3] - hip
            self._to[:3] = hip + away * min(reach / np.linalg.norm(away), 1)
            self._to[2] = max(self._to[2], _CLEARANCE * self._leg)
            if self._swung_s >= _RISING * quickest_s and not (held and self._bears(1 - foot, _LOST)):
                self._left_s = max((1 - _RISING) * quickest_s, self._seconds(self.place_for(foot) - sole))
        landing = self._left_s < math.inf
        if landing and self._left_s >= (1 - _RISING) * quickest_s:
            self._to = self.place_for(foot)
        path = np.array([sole, self._speed])
        seconds = np.full(4, max(self._left_s, step_s))
        if not landing:  # it leaves the floor before it travels
            seconds[:] = max(_RISING * quickest_s, self._seconds(self._to - sole))
            seconds[2] = max(_RISING * quickest_s, self._seconds((self._to - sole) * [0, 0, 1, 0]))
        moved = [_toward(path[:, k], self._to[k], seconds[k], step_s) for k in range(4)]
        self.soles[foot], self._speed = np.transpose(moved)
        self.soles[foot, 2] = max(self.soles[foot, 2], 0)
        self._swung_s, self._left_s = self._swung_s + step_s, self._left_s - step_s

    def _seconds(self, way: Array) -> float:
        """That the sole needs for the `way` (4,)."""
        speed = max(float(self._speed[:3] @ unit(way[:3])), 0)
        braking_s = (math.sqrt(speed**2 + 6 * _ACCELERATION * norm(way[:3])) - speed) / _ACCELERATION
        return max(float(norm(way[:3] / self._speeds)), braking_s)

    def _bear(self, dcm: complex, rate: float) -> None:
        bearing, wanted = self.feet[1 - self.foot], self._over(1 - self.foot)
        if self._left_s == math.inf:
            self._press(dcm + (dcm - wanted) / (self._dcm_s * rate), dcm, [bearing], [bearing])
        else:
            wanted += _PASSED_ON * (flat(self._to) - wanted)
            growth = math.exp(rate * max(self._left_s, 2 * self._dcm_s))
            both = [bearing, Footprint(flat(self._to), cmath.rect(1, self._to[3]))]
            self._press((dcm * growth - wanted) / (growth - 1), dcm, [bearing], both)
