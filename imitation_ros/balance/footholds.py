"""Where a robot's feet should go to copy a person's, within its reach. Lengths are in leg lengths."""

import cmath
import math

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.agility import agility
from imitation_ros.balance.support import Footprint, flat, in_box, in_disc
from imitation_ros.mocap.strides import NEITHER, Stride
from imitation_ros.robot.kinematics import Kinematics

CLEARANCE = 0.08  # of a swinging sole, at the least
_STRIDE, _WIDER = 0.42, 0.15  # the longest step, and by how much one may be wider than the stance
_OPENING, _CLOSING = math.radians(50), math.radians(20)  # of a landing foot, from the other
_TWIST = math.radians(20)  # of the hips, from the feet
_BEHIND = math.radians(25)  # the person's feet, from which the robot's turn on the spot
_LONGEST_TURN = 1.5 * math.pi  # that is made up for. Beyond, the other way round is taken.
_ASTRAY, _SPLAYED = 0.05, math.radians(8)  # from the stance, within which the feet count as in it
_SPARE = 0.5  # of the radius, but at most half of it, is left for the steps by which the robot saves itself


def footprint(sole: Array) -> Footprint:
    """Of a sole's x, y, z and heading."""
    return Footprint(flat(sole), cmath.rect(1, sole[3]))


class Footholds:
    """A step is copied as the gap between the feet. A turn is copied in full, if need be by further steps.

    Attributes:
        soles: (2, 4) each sole's x, y, z and heading, which its owner moves. The floor is at z = 0.
        origin: Where it first stood. Its steps land within the radius of that.
        stride: The person's newest, or None while there is no person.
    """

    def __init__(self, kinematics: Kinematics, radius: float) -> None:
        self._leg, self._narrowest = kinematics.leg_length, agility(kinematics).width
        self._width = abs(flat(kinematics.soles[0] - kinematics.soles[1]))  # `agility` leaves the stance
        self._corner = complex(*kinematics.robot.feet[0].size) / 2
        self._radius = max(radius - _SPARE * self._leg, radius / 2)
        self.soles, self.origin, self._facing, self._gaps = np.zeros((0, 4)), 0j, 0.0, np.zeros((2, 3))
        self.stride: Stride | None = None

    @property
    def _feet_heading(self) -> float:
        return float(self.soles[:, 3].mean())

    @property
    def heading(self) -> float:
        """That which the hips are to have."""
        twist = min(max(self._facing - self._feet_heading, -_TWIST), _TWIST)
        return self._feet_heading + twist * bool(self.stride)

    @property
    def in_stance(self) -> bool:
        """Whether the feet are side by side, as at first."""
        apart = footprint(self.soles[1]).local(flat(self.soles[0])) - 1j * self._width
        return abs(apart) < _ASTRAY * self._leg and abs(self.soles[0, 3] - self.soles[1, 3]) < _SPLAYED

    def stand(self, soles: Array) -> None:
        """Go on from these `soles`."""
        self.origin = self.origin if len(self.soles) else flat(soles.mean(axis=0))
        self.soles = soles
        self._facing = self._feet_heading + math.remainder(self._facing - self._feet_heading, math.tau)

    def follow(self, stride: Stride | None, copying: tuple[int, ...]) -> None:
        """Take the person's newest footwork. The feet in `copying` still owe a step that is over."""
        last, self.stride = self.stride, stride
        if stride is None:
            self._gaps[:] = [[0, self._width, 0], [0, -self._width, 0]]
            return
        turned = math.remainder(stride.heading - last.heading, math.tau) if last else 0.0
        self._facing = self._facing + turned if last else self._feet_heading + stride.twist
        if abs(behind := self._facing - self._feet_heading) > _LONGEST_TURN:
            self._facing -= math.copysign(math.tau, behind)
        for foot, side in enumerate((1, -1)):
            if foot not in (stride.lifted, *copying):
                self._gaps[foot] = 0, side * self._narrowest, 0
            elif stride.lifted != 1 - foot:  # the other's next step is no part of this one's
                self._gaps[foot] = side * self._leg * np.array([stride.ahead, stride.aside, stride.above])

    def turning_foot(self) -> int:
        """The one that would best catch up with the person's feet, or `NEITHER` if there is no need."""
        if not self.stride or np.abs(self._facing - self.stride.twist - self.soles[:, 3]).max() < _BEHIND:
            return NEITHER
        return max((0, 1), key=lambda foot: abs(self.place_for(foot)[3] - self.soles[foot, 3]))

    def place_for(self, foot: int, lifted: bool = False) -> Array:
        """(4,) where `foot` is to land or, if `lifted`, to be held. High up it may reach further."""
        bearing, side, turn = self.soles[1 - foot], 1 - 2 * foot, 0.0
        if stride := self.stride:  # in a step, the hips show where the feet are going to point
            wanted = self._facing - stride.twist * (stride.lifted == NEITHER) - bearing[3]
            turn = side * min(max(side * wanted, -_CLOSING), _OPENING)
        height = max(self._gaps[foot, 2], CLEARANCE * self._leg) * lifted
        further = 2 * max(height - CLEARANCE * self._leg, 0)
        between = Footprint(flat(bearing), cmath.rect(1, bearing[3] + turn / 2))
        place = between.world(flat(self._gaps[foot]))
        place = between.local(self.origin + in_disc(place - self.origin, self._radius))
        # Turned soles need room for their heels or their toes, and leave less of the legs' reach.
        room = self._corner.real * abs(math.sin(turn / 2)) - self._corner.imag * (1 - math.cos(turn / 2))
        least, longest = self._narrowest + 2 * room, _STRIDE * self._leg * (1 - abs(turn) / _OPENING / 2)
        most = complex(longest + further, max(self._width + _WIDER * self._leg + further, least))
        place = in_box(complex(place.real, side * place.imag), complex(-most.real, least), most)
        place = between.world(complex(place.real, side * place.imag))
        return np.array([place.real, place.imag, height, bearing[3] + turn])
