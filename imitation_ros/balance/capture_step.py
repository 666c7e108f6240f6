"""Where and when the next step must land to catch the DCM, after Khadiv et al. (2020).

Places are complex numbers in the frame of the bearing sole, mirrored so that the other foot is on the left.
"""

import math
from typing import NamedTuple

from imitation_ros.balance.support import in_box, in_disc

# Times are in the pendulum's time constants, and lengths in leg lengths.
_USUAL_TIME, _QUICKEST_TIME = 1.5, 0.85
_TRANSFER_TIME = 0.1  # after touchdown, until the new foot bears the weight
_TIMES = 7  # that are tried
_REACH = 0.9 + 1.15j  # forward or backward, and sideways
_STRIDE = 0.35 + 0.2j  # the most that a step toward a goal departs from the stance
NARROWEST = 1.9  # sole widths between the feet's centres, at the least
_SWING_SPEED = 2.2  # on average
_LOWERING_SPEED = 0.6
_STARTING_TIME = 0.3  # that a swing loses in speeding up and slowing down
# Slow joints set tighter limits. A swing turns them by so many radians, and loses so many lags.
_LEAST_BEND, _LAGS, _STARTING_LAGS = 0.6, 2.0, 1.5
_SPEED_SHARE, _LOWERING_SHARE = (
    0.8,
    0.45,
)  # of their top speed times the leg, at which a sole swings and sinks
_UNHURRIED = 1.3  # times the quickest swing
_MISS_GAIN = 0.3
# Squared costs, beside 1 for a DCM that lands a leg length from where the gait wants it.
_PLACE_COST, _TIME_COST = 0.02, 0.002


class Step(NamedTuple):
    """A choice for the swing that is under way."""

    place: complex  # where the swinging sole lands
    seconds: float  # the whole swing's
    pressure: complex  # where the centre of pressure is wanted meanwhile, which may be beyond the sole
    cost: float


class CaptureSteps:
    """The limits of a robot's steps follow from its size.

    Attributes:
        narrowest: Metres from the bearing sole's centre line to the centre of a sole that lands.
        usual_s: The duration of a swing that nothing hurries.
    """

    def __init__(
        self, falling_s: float, leg: float, width: float, corner: complex, speed: float, lag_s: float
    ) -> None:
        """`falling_s` is the pendulum's time constant, `width` the stance's, `corner` half a sole's size.

        The legs' joints have a top `speed` in rad/s, and follow their commands `lag_s` late.
        """
        self._falling_s, self._leg, self._width, self._corner = falling_s, leg, width, corner
        self.narrowest = min(2 * NARROWEST * corner.imag, width)
        self._quickest_s = max(_QUICKEST_TIME * falling_s, _LEAST_BEND / speed + _LAGS * lag_s)
        self._starting_s = max(_STARTING_TIME * falling_s, _STARTING_LAGS * lag_s)
        self._swing_speed = leg * min(_SWING_SPEED / falling_s, _SPEED_SHARE * speed)
        self._lowering_speed = leg * min(_LOWERING_SPEED / falling_s, _LOWERING_SHARE * speed)
        self._speed = speed
        self.usual_s = max(_USUAL_TIME * falling_s, _UNHURRIED * self._quickest_s)
        self._growth = math.exp(self.usual_s / falling_s + _TRANSFER_TIME)

    def comfortable(self, place: complex) -> complex:
        """The nearest to `place` that an unhurried step reaches."""
        stride = _STRIDE * self._leg
        return in_box(place, complex(-stride.real, self.narrowest), stride + 1j * self._width)

    def offset(self, place: complex, last: bool) -> complex:
        """From a foot that lands at `place` to where the DCM should be then, if it is the `last` or not."""
        inward = -1j * self._width / (1 + self._growth)
        return -place / 4 if last else inward

    def start(self, place: complex, last: bool) -> complex:
        """The DCM from which a swing to `place` needs no correction."""
        most = self._corner + 1j * self._corner.imag  # the robot must be able to get its DCM there
        return in_box((place + self.offset(place, last)) / self._growth, -most, most)

    def head_start(self, height: float, tilt: float) -> float:
        """The seconds that a foot which is already so many metres up counts as having swung for.

        They are negative if it takes longer than a whole swing to lower it, or to undo its `tilt`.
        """
        lowering_s = max(height / self._lowering_speed, tilt / self._speed)
        return self._quickest_s - self._starting_s - lowering_s

    def choose(self, dcm: complex, sole: complex, goal: complex, last: bool, swung_s: float) -> Step:
        """The best step for a `sole` that has swung for `swung_s`, and would rather land at `goal`."""
        falling_s, offset, steps = self._falling_s, self.offset(goal, last), []
        soonest_s = max(self._quickest_s, swung_s + _STARTING_TIME * falling_s)
        for trial in range(_TIMES):
            seconds = soonest_s + max(self.usual_s - soonest_s, 0) * trial / (_TIMES - 1)
            pressure, landing = self._aim(dcm, goal + offset, seconds - swung_s)
            reach = self._swing_speed * (seconds - swung_s - self._starting_s * (swung_s < self.usual_s / 4))
            place = self.reachable(sole + in_disc(self.reachable(landing - offset) - sole, reach))
            misses = abs(landing - offset - place) ** 2 + _PLACE_COST * abs(place - goal) ** 2
            cost = misses / self._leg**2 + _TIME_COST * ((seconds - self.usual_s) / falling_s) ** 2
            # What the step cannot catch is asked of the sole, and so of the trunk and the arms.
            steps.append(Step(place, seconds, pressure + _MISS_GAIN * (landing - offset - place), cost))
        return min(steps, key=lambda step: step.cost)

    def _aim(self, dcm: complex, wanted: complex, left_s: float) -> tuple[complex, complex]:
        """The pressure that takes the DCM nearest to `wanted` by touchdown in `left_s`, and where it gets."""
        growth = math.exp(max(left_s / self._falling_s, _STARTING_TIME) + _TRANSFER_TIME)
        pressure = in_box((dcm * growth - wanted) / (growth - 1), -self._corner, self._corner)
        return pressure, pressure + (dcm - pressure) * growth

    def reachable(self, place: complex) -> complex:
        """Within an ellipse, and never across the bearing foot."""
        reach = _REACH * self._leg
        scaled = in_disc(complex(place.real / reach.real, max(place.imag, self.narrowest) / reach.imag), 1)
        return complex(scaled.real * reach.real, max(scaled.imag * reach.imag, self.narrowest))
