"""When a robot that follows a person live shifts its weight, lifts a foot and puts it down.

It cannot know what comes next, and the person may keep a foot up. So one lifts only once the DCM is over the
other sole, where the robot could stay, and the DCM is let go only once the foot is coming down.
"""

import math

import numpy as np

from imitation_ros.arrays import Array, norm, unit
from imitation_ros.balance.agility import agility
from imitation_ros.balance.footholds import CLEARANCE, Footholds, footprint
from imitation_ros.balance.support import Footprint, flat, in_box, middle_of, share_toward, supported
from imitation_ros.mocap.strides import NEITHER, Stride
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import Kinematics

_DCM_S, _DCM_LAGS = 0.055, 1.2  # the DCM's time constant is this, and so many times the joints' lag
_ERROR_S = 0.05  # over which the robot's departure from its model is smoothed
# Shares of the way from a sole's centre to its edge.
_PRESSED = 0.75  # where the centre of pressure may be
_INWARD = 0.25  # where the DCM is held. A step can catch only a fall to the inner side.
_READY, _PATIENCE_S = 0.6, 0.3  # where it must be to lift a foot. After this wait, the inner edge will do.
_KEPT, _LOST = 0.5, 1.4  # beyond which the model's is held back; and the robot's ends a stand on one leg
_MOST_SHARE = 0.8  # of the weight on one foot, while the person stands on both
_UNLOADED = 0.12  # of the way from a foot to the other, within which the pressure is that foot's alone
_PASSED_ON = 0.3  # of the way to the landing foot, that the DCM is to have gone at touchdown
_RISING = 0.45  # of the quickest swing. The rest is the quickest landing.
_SPEED_SHARES = np.array([0.4, 0.4, 0.25])  # of the joints' top speed times the leg, at which a sole moves
_ACCELERATION = GRAVITY  # of a swinging sole. The other one must supply the moment for it.
_DOWN, _LATE_S = 0.004, 0.1  # leg lengths above the floor, or seconds overdue, at which a sole has landed


def _toward(place: Array, speed: Array, end: Array, left_s: Array, step_s: float) -> tuple[Array, Array]:
    """`place` and `speed`, `step_s` further along the cubics that come to rest at `end` in `left_s`."""
    way, run, t = end - place, speed * left_s, np.minimum(step_s / left_s, 1)
    moved = way * t * t * (3 - 2 * t) + run * t * (1 - t) ** 2
    return place + moved, (1 - t) * (6 * t * way + run * (1 - 3 * t)) / left_s


class Gait:
    """Tell it to `stand`, and then to `follow` and `advance` at each knot of a model of the robot.

    Attributes:
        foot: The one that swings, or `NEITHER`.
        landing_s: Until that one is down. Infinite while it is held up.
        pressure: Where the model's centre of pressure is to be.
        share: Of the weight, on the left foot.
        sensed: The robot's own DCM, as seen from each of its soles. Its owner keeps it up to date.
    """

    def __init__(self, kinematics: Kinematics, radius: float) -> None:
        robot, self._leg, self._agility = kinematics.robot, kinematics.leg_length, agility(kinematics)
        self.footholds, self.sensed = Footholds(kinematics, radius), [0j, 0j]
        self._corner, self._dcm_s = complex(*robot.feet[0].size) / 2, _DCM_S + _DCM_LAGS * robot.servo_lag
        self._speeds = self._leg * _SPEED_SHARES * robot.speed[robot.segments["left_leg"]].min()

    def stand(self, soles: Array) -> None:
        """Go on from rest on these `soles` (2, 4)."""
        self.footholds.stand(soles)
        self.foot, self.share, self.pressure, self.landing_s = NEITHER, 0.5, flat(soles.mean(axis=0)), 0.0
        self._owed = self._copying = NEITHER  # the foot of the person's last step: before the lift, and after
        self._next, self._waited_s, self._swung_s = NEITHER, 0.0, 0.0
        self._to, self._speed, self._error = soles[0], np.zeros(4), 0j

    @property
    def soles(self) -> Array:
        """(2, 4) each sole's x, y, z and heading."""
        return self.footholds.soles

    @property
    def feet(self) -> list[Footprint]:
        """The left and the right sole, seen from above."""
        return [footprint(sole) for sole in self.soles]

    @property
    def stepping(self) -> int:
        """The foot that swings or is about to, or `NEITHER`."""
        return self._next if self.foot == NEITHER else self.foot

    @property
    def _lifted(self) -> int:
        return self.footholds.stride.lifted if self.footholds.stride else NEITHER

    def follow(self, stride: Stride | None) -> None:
        """Take the person's newest footwork. With none, the robot steps back into its stance."""
        if stride is None or stride.lifted not in (NEITHER, self._lifted):
            self._owed = stride.lifted if stride else NEITHER
        self.footholds.follow(stride, (self._owed, self._copying))

    def advance(
        self, dcm: complex, rate: float, soles: Array, hips: Array, reach: float, step_s: float
    ) -> None:
        """Go on by `step_s`, for a model with this `dcm`, its pendulum's `rate` and these `soles` (2, 3).

        Each sole can be `reach` from its point of `hips` (2, 3).
        """
        dcm = self._with_error(dcm, step_s)
        down = soles[self.foot, 2] < _DOWN * self._leg
        if self.foot != NEITHER and self.landing_s < (step_s / 2 if down else -_LATE_S):
            self.soles[self.foot, :2] = soles[self.foot, :2]
            self.foot = self._copying = NEITHER
        if self.foot == NEITHER:
            self._shift_weight(dcm, rate, step_s)
        if self.foot != NEITHER:
            self._aim_sole(hips[self.foot], reach)
            self._move_sole(step_s)
            self._bear(dcm, rate)

    def _with_error(self, dcm: complex, step_s: float) -> complex:
        """The robot's DCM, smoothed, and at most half a sole from the model's `dcm`."""
        feet = self.feet
        left, right = (
            in_box(sensed - foot.local(dcm), -self._corner, self._corner) * foot.heading
            for sensed, foot in zip(self.sensed, feet, strict=True)
        )
        self._error += (right + share_toward(feet, dcm) * (left - right) - self._error) * step_s / _ERROR_S
        return dcm + self._error

    def _choose(self) -> int:
        """The foot that is to step next: as the person's does, to catch up a turn, or into the stance."""
        if self._lifted != NEITHER or self._owed != NEITHER:
            return self._owed if self._lifted == NEITHER else self._lifted
        if self.footholds.stride:
            foot = self.footholds.turning_foot()
        else:
            foot = NEITHER if self.footholds.in_stance else int(self.share > 0.5)
        return foot if NEITHER in (foot, self._next) else self._next

    def _within(self, local: complex, share: float) -> bool:
        return local == in_box(local, -share * self._corner, share * self._corner)

    def _inward(self, foot: int) -> complex:
        """From the centre of `foot` to its inner edge, in its own axes."""
        return 1j * (2 * foot - 1) * self._corner.imag

    def _shift_weight(self, dcm: complex, rate: float, step_s: float) -> None:
        before, self._next = self._next, self._choose()
        self._waited_s = (self._waited_s + step_s) * (before == self._next)
        feet, foot, stride, ready = self.feet, self._next, self.footholds.stride, False
        if foot == NEITHER:
            share = min(max(stride.share, 1 - _MOST_SHARE), _MOST_SHARE) if stride else 0.5
            wanted = middle_of(feet, share).place
        else:
            inward, local = self._inward(1 - foot), feet[1 - foot].local(dcm)
            wanted, short = feet[1 - foot].world(_INWARD * inward), min(self._waited_s / _PATIENCE_S, 1) ** 2
            ready = self._within(local, _READY) or self._within(local - short * (1 - _READY) * inward, _READY)
        pressure = dcm + (dcm - wanted) / (self._dcm_s * rate)
        share = (share_toward(feet, pressure) - _UNLOADED) / (1 - 2 * _UNLOADED)
        share, most = foot if ready else min(max(share, 0), 1), step_s / self._agility.double_support_s
        self.share = min(max(share, self.share - most), self.share + most)
        self._press(pressure, dcm, middle_of(feet, self.share), feet)
        if ready and self.share == foot:
            self.foot, self._next, self.landing_s, self._swung_s = foot, NEITHER, math.inf, 0.0
            self._copying, self._speed = foot if foot in (self._owed, self._lifted) else NEITHER, np.zeros(4)
            self._owed = NEITHER if self._owed == foot else self._owed

    def _press(self, pressure: complex, dcm: complex, sole: Footprint, feet: list[Footprint]) -> None:
        """Keep the robot's `pressure` on `sole`. A model must not topple, so it leaves that if `dcm` does."""
        beyond = dcm - supported(dcm, feet, _KEPT * self._corner)
        self.pressure = supported(pressure, [sole], _PRESSED * self._corner) + beyond - self._error

    def _aim_sole(self, hip: Array, reach: float) -> None:
        """Hold the swinging sole as the person does, until they put it down or the robot must."""
        foot, quickest_s, least = self.foot, self._agility.swing_s, CLEARANCE * self._leg
        sole, held = self.soles[foot], self._lifted == foot
        if self.landing_s == math.inf:
            self._to = to = self.footholds.place_for(foot, lifted=True)
            to[2] = to[2] if held else min(to[2], max(sole[2], least))
            to[:3] = hip + (to[:3] - hip) * min(reach / norm(to[:3] - hip), 1)
            to[2] = max(to[2], least)
            if self._swung_s >= _RISING * quickest_s and not (
                held and self._within(self.sensed[1 - foot], _LOST)
            ):
                way = self.footholds.place_for(foot) - sole
                self.landing_s = max((1 - _RISING) * quickest_s, self._seconds(way[:3]))
        if (1 - _RISING) * quickest_s <= self.landing_s < math.inf:
            self._to = self.footholds.place_for(foot)

    def _move_sole(self, step_s: float) -> None:
        sole, seconds = self.soles[self.foot], np.full(4, max(self.landing_s, step_s))
        if self.landing_s == math.inf:  # with a time of its own, the height comes first
            way, least_s = (self._to - sole)[:3], _RISING * self._agility.swing_s
            seconds[:], seconds[2] = (max(least_s, self._seconds(w)) for w in (way, way * [0, 0, 1]))
        sole[:], self._speed = _toward(sole, self._speed, self._to, seconds, step_s)
        sole[2] = max(sole[2], 0)
        self._swung_s, self.landing_s = self._swung_s + step_s, self.landing_s - step_s

    def _seconds(self, way: Array) -> float:
        """That the swinging sole needs for the `way` (3,)."""
        speed = max(float(self._speed[:3] @ unit(way)), 0)
        braking_s = (math.sqrt(speed**2 + 6 * _ACCELERATION * norm(way)) - speed) / _ACCELERATION
        return max(float(norm(way / self._speeds)), braking_s)

    def _bear(self, dcm: complex, rate: float) -> None:
        bearing = footprint(self.soles[1 - self.foot])
        wanted = bearing.world(_INWARD * self._inward(1 - self.foot))
        if self.landing_s == math.inf:
            self._press(dcm + (dcm - wanted) / (self._dcm_s * rate), dcm, bearing, [bearing])
        else:
            wanted += _PASSED_ON * (flat(self._to) - wanted)
            growth = math.exp(rate * max(self.landing_s, 2 * self._dcm_s))
            self._press((dcm * growth - wanted) / (growth - 1), dcm, bearing, [bearing, footprint(self._to)])
