"""The path of a sole in a step whose place and time may change while it is under way."""

import cmath

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.balance.support import Footprint, flat
from imitation_ros.control.body_estimator import BodyState
from imitation_ros.control.footing import TOUCHING

# Times are in the pendulum's time constants, and lengths in leg lengths.
_LIFT = 0.075  # for each time constant that the swing takes
_RISING = 0.45  # of the swing
_LANDING_SPEED = 0.12
_FINAL = 0.35  # before touchdown, from which the step no longer changes, and a load counts as the landing
_LOW, _DOWN = 0.02, 0.005  # heights below which a load is the floor's, and a sole that is due has landed
_LATEST = 1.0  # after it was due, when a sole counts as landed whatever is sensed
_LEAST_CYCLES = 10  # of a cubic. A shorter one would ask for any acceleration.
_LEVEL, _HEIGHT = [0, 1, 3], slice(2, 3)


def _along_cubic(state: Array, end: Array | float, end_speed: float, left_s: float, step_s: float) -> Array:
    """`state` (3, n), a step further along the cubic that arrives at `end` in `left_s`."""
    (place, speed, _), left_s = state, max(left_s, _LEAST_CYCLES * step_s)
    acceleration = 6 * (end - place) / left_s**2 - (4 * speed + 2 * end_speed) / left_s
    return np.array(
        [place + (speed + acceleration * step_s / 2) * step_s, speed + acceleration * step_s, acceleration]
    )


class Swing:
    """Set `to` and `seconds`, and `advance` it in each cycle until it has `landed`.

    Attributes:
        sole: (3, 4) the sole's x, y, z and heading; their speeds; and their accelerations.
        floor: Its height, by the other sole.
        to: Where it is to land.
        seconds: How long the whole swing is to take.
        swung_s: How long it has taken so far.
    """

    def __init__(
        self, foot: int, state: BodyState, leg: float, falling_s: float, swung_s: float = 0.0
    ) -> None:
        """A foot that is already in the air counts as having swung for `swung_s`."""
        self.foot, self.swung_s, self._leg, self._falling_s = foot, swung_s, leg, falling_s
        self.to, self.seconds, self.floor = state.feet[foot], np.inf, state.soles[1 - foot, 2]
        self.sole = np.zeros((3, 4))
        self.sole[0] = *state.soles[foot], cmath.phase(self.to.heading)
        self.sole[1, :3] = state.twists[foot, :3] * bool(swung_s)

    @property
    def footprint(self) -> Footprint:
        """Where the sole is meant to be now."""
        return Footprint(flat(self.sole[0]), cmath.rect(1, self.sole[0, 3]))

    @property
    def final(self) -> bool:
        """Whether it is too late to change the step."""
        return self.seconds - self.swung_s < _FINAL * self._falling_s

    def landed(self, state: BodyState) -> bool:
        """Whether the foot is down, early or late."""
        height = (state.soles[self.foot, 2] - self.floor) / self._leg
        late = (self.swung_s - self.seconds) / self._falling_s
        felt = self.final and state.pressing[self.foot] > TOUCHING and height < _LOW
        return bool(felt or (late > 0 and height < _DOWN) or late > _LATEST)

    def advance(self, step_s: float) -> None:
        """Rise, and then come down. A sole that is late goes on down."""
        sole, left_s, per_s = self.sole, self.seconds - self.swung_s, self._leg / self._falling_s
        heading = sole[0, 3] + cmath.phase(self.to.heading / self.footprint.heading)
        end = np.array([self.to.place.real, self.to.place.imag, heading])
        sole[:, _LEVEL] = _along_cubic(sole[:, _LEVEL], end, 0.0, left_s, step_s)
        rising_s, speed = _RISING * self.seconds - self.swung_s, _LANDING_SPEED * per_s
        top = self.floor + _LIFT * per_s * self.seconds
        if rising_s > 0 and sole[0, 2] < top:
            sole[:, _HEIGHT] = _along_cubic(sole[:, _HEIGHT], top, 0.0, rising_s, step_s)
        elif left_s > _LEAST_CYCLES / 2 * step_s:
            sole[:, _HEIGHT] = _along_cubic(sole[:, _HEIGHT], self.floor, -speed, left_s, step_s)
        else:
            sole[:, 2] = sole[0, 2] - speed * step_s, -speed, 0
        self.swung_s += step_s
