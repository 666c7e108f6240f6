"""The pose and the velocity of the root link, from the inertial unit and the legs."""

import numpy as np
import pinocchio as pin
from scipy.linalg.lapack import dposv

from imitation_ros.arrays import Array, skew
from imitation_ros.robot.humanoid import GRAVITY

_TURN, _VELOCITY, _POSITION, _BIAS = (slice(3 * k, 3 * k + 3) for k in range(4))
_SOLES, _SIZE = slice(12, 18), 18
# Random walks, for each root of a second. Lengths are in leg lengths.
_GYRO_NOISE, _BIAS_WALK = 5e-4, 1e-4  # rad, and rad/s
_GUESSED = 0.2  # rad, while the gyro is saturated
_ACCELEROMETER_NOISE = 0.02  # m/s
# A frame that shakes does so between the samples too. So each walk grows by this share of how much its
# reading changes from one sample to the next, averaged over this time.
_ALIASING, _SHAKING_S = 0.06, 0.05
_SLIP, _SWING = 0.004, 10.0  # of a planted sole, and of a swinging one
_LEG_NOISE = 0.004  # of a sole's place by the encoders: play and flexing, which are not white
_UP_NOISE = np.radians(3)  # of the unit's own estimate: a few tenths of a degree, but slow to change
# Deviations at the start.
_FIRST_TILT, _FIRST_SPEED, _FIRST_BIAS = np.radians(1), 0.02, np.radians(0.4)


class BaseFilter:
    """An error-state Kalman filter after Bloesch et al. (2012). A planted sole is a landmark.

    Call `predict` with each sample, work out the soles at `position` and `rotation`, and `correct` with them.

    Attributes:
        rotation: (3, 3) of the root link, and
        position: (3,) of its origin, in the world.
        spin: (3,) its angular velocity in its own axes.
        bias: (3,) rad/s, the gyro's.
        soles: (2, 3) the landmarks.
    """

    def __init__(
        self, lever: Array, leg_length: float, position: Array, rotation: Array, soles: Array
    ) -> None:
        """The robot is at rest, with the inertial unit at `lever` (3,) in the root link."""
        self._lever, self._lever_skew, self._leg = lever, skew(lever), leg_length
        self.rotation, self.spin, self.soles = rotation, np.zeros(3), soles.copy()
        self._place, self._velocity, self.bias = position + rotation @ lever, np.zeros(3), np.zeros(3)
        first = np.r_[_FIRST_TILT, _FIRST_TILT, 0, np.repeat([_FIRST_SPEED, 0, _FIRST_BIAS], 3)]
        self._covariance = np.diag(np.r_[first, np.full(6, 10 * _LEG_NOISE * leg_length)] ** 2)
        self._walks = np.repeat([_GYRO_NOISE, _ACCELEROMETER_NOISE, 0, _BIAS_WALK, 0, 0], 3) ** 2
        self._felt, self._shaking = np.array([np.zeros(3), GRAVITY * rotation[2]]), np.zeros(2)
        self._transition, self._seen = np.eye(_SIZE), np.zeros((8, _SIZE))
        self._seen[6, 0] = self._seen[7, 1] = 1
        self._seen[:6, _POSITION], self._seen[:6, _SOLES] = np.tile(np.eye(3), (2, 1)), -np.eye(6)
        self._noise = np.diag(np.repeat([_LEG_NOISE * leg_length, _UP_NOISE], [6, 2]) ** 2)

    @property
    def position(self) -> Array:
        """(3,) of the root link's origin."""
        return self._place - self.rotation @ self._lever

    @property
    def twist(self) -> Array:
        """(6,) of the root link in its own axes, the linear part first."""
        return np.concatenate([self._velocity @ self.rotation + self._lever_skew @ self.spin, self.spin])

    def predict(self, gyro: Array, acceleration: Array, planted: Array, step_s: float) -> None:
        """Integrate one sample, in the root link's axes. `planted` (2,) is how surely each sole stays put."""
        spin, transition = gyro - self.bias, self._transition
        felt, before = np.array([gyro, acceleration]), self._felt
        self._shaking += (np.square(felt - before).sum(axis=1) - self._shaking) * min(step_s / _SHAKING_S, 1)
        self._felt, (turning, pushing) = felt, (self._shaking * _ALIASING**2).tolist()
        self._walks[_TURN] = _GYRO_NOISE**2 + turning
        self._walks[_VELOCITY] = _ACCELEROMETER_NOISE**2 + pushing
        self.rotation, self.spin = self.rotation @ pin.exp3((spin + self.spin) * (step_s / 2)), spin
        change = self.rotation @ acceleration * step_s
        transition[_VELOCITY, _TURN], transition[_TURN, _BIAS] = pin.skew(-change), -step_s * self.rotation
        transition[6, 3] = transition[7, 4] = transition[8, 5] = step_s
        change[2] -= GRAVITY * step_s
        self._place = self._place + (self._velocity + change / 2) * step_s
        self._velocity = self._velocity + change
        for foot, down in enumerate(planted.tolist()):
            self._walks[12 + 3 * foot : 15 + 3 * foot] = (_SLIP / max(down, _SLIP / _SWING) * self._leg) ** 2
        self._covariance = transition @ self._covariance @ transition.T
        self._covariance.flat[:: _SIZE + 1] += self._walks * step_s

    def move(self, shift: Array, faster: Array) -> None:
        """Add to the position and to the velocity, in the world's axes."""
        self._place, self._velocity = self._place + shift, self._velocity + faster

    def doubt(self, axes: Array, step_s: float) -> None:
        """The last sample's gyro was saturated about these (3,) axes, so the legs must tell that turn."""
        self._covariance[_TURN, _TURN] += (self.rotation * axes) @ self.rotation.T * (_GUESSED**2 * step_s)

    def correct(self, soles: Array, up: Array, smooth: bool = False) -> None:
        """Take where the encoders put the `soles` (2, 3), from the predicted pose.

        `up` (3 or 0,) is the inertial unit's own estimate in the root link's axes, if it makes one.
        If `smooth`, the landmarks move in place of the position, which a flight leaves so uncertain that it
        would jump.
        """
        self._seen[:6, _TURN] = skew(self._place - soles).reshape(6, 3)
        misses = (self.soles - soles).ravel()
        if len(up):
            x, y, _ = self.rotation @ up
            misses = np.array([*misses.tolist(), y, -x])
        rows, covariance = len(misses), self._covariance
        shared = self._seen[:rows] @ covariance
        gain = dposv(shared @ self._seen[:rows].T + self._noise[:rows, :rows], shared)[1].T
        error = gain @ misses
        covariance -= gain @ shared
        self._covariance = (covariance + covariance.T) / 2
        if smooth:
            error[_SOLES] -= np.tile(error[_POSITION], 2)
            error[_POSITION] = 0
        self.rotation = pin.exp3(error[_TURN]) @ self.rotation
        self._velocity, self._place = self._velocity + error[_VELOCITY], self._place + error[_POSITION]
        self.bias, self.soles = self.bias + error[_BIAS], self.soles + error[_SOLES].reshape(2, 3)
