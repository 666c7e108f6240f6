"""What the fits of servos and of motors share: the masses, and the equations of the joints' loads.

What a joint senses is a gain times its torque, plus terms in its speed, acceleration and direction.
"""

from abc import ABC, abstractmethod

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.imitation.identification.least_squares import robust_weights, solve
from imitation_ros.imitation.identification.loads import Loads
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.specimen import Specimen

# Deviations of the priors.
_LINK = 0.05  # of a link's own mass, either way
_PAYLOAD = 0.05  # of the robot's mass, on any link; never negative. Each round narrows it to a few links.
_TRUNK = 0.1  # sole widths
_PAD_GAIN = 0.04
_LEAST_KNOTS = 5
_ROUNDS = 7
INDEPENDENT = 0.15  # the share of a row's error that is independent of its neighbours', after smoothing


class Problem(ABC):
    """Lays the unknowns out in one vector, each a departure from the `prior` specimen.

    It begins with each link's `payload`. The unknowns of `Loads.torques` follow, from `link` and `trunk` on.
    """

    def __init__(self, kinematics: Kinematics, prior: Specimen, loads: Loads, **sizes: int) -> None:
        self.kinematics, self.prior, self.loads = kinematics, prior, loads
        links = len(kinematics.masses)
        sizes = {"payload": links, "link": links, "trunk": 3, **sizes, "pad": len(kinematics.robot.pad_names)}
        ends = np.cumsum(list(sizes.values())).tolist()
        self.at = {
            name: slice(end - size, end) for (name, size), end in zip(sizes.items(), ends, strict=True)
        }
        self.size, self._of_torques = ends[-1], slice(links, links + loads.torques.shape[2] - 1)
        self.pad_rows = np.zeros((0, self.size + 1))
        if len(rows := loads.pad_rows):
            by_mass, by_trunk, by_pad = np.split(rows[:, :-1], [links, links + 3], axis=1)
            factors = self.vector((len(rows),), link=by_mass, payload=by_mass, trunk=by_trunk, pad=by_pad)
            self.pad_rows = np.c_[factors, rows[:, -1]]

    @abstractmethod
    def specimen(self, unknowns: Array) -> Specimen:
        """The robot that they stand for."""

    @abstractmethod
    def deviations(self, unknowns: Array | None, weigh: bool) -> Array:
        """Of the priors, given the last round's `unknowns`."""

    @abstractmethod
    def rows(self, unknowns: Array) -> Array:
        """The equations, linearised about `unknowns`."""

    def fit(self, weigh: bool) -> Specimen:
        """`prior` with what the trials show, its masses only if `weigh`."""
        if len(self.loads.sensed) < _LEAST_KNOTS:
            return self.prior
        unknowns, positive = np.zeros(self.size), self.vector((), payload=1) > 0
        for later in range(_ROUNDS):
            rows = self.rows(unknowns)
            rows *= np.sqrt(INDEPENDENT) * (robust_weights(rows, unknowns)[:, None] if later else 1)
            unknowns = solve(rows, self.deviations(unknowns if later else None, weigh), positive)
        return self.specimen(unknowns)

    def vector(self, shape: tuple[int, ...], **parts: Array | float) -> Array:
        """(*shape, size) with these `parts` in their places, and 0 elsewhere."""
        vector = np.zeros((*shape, self.size))
        for name, part in parts.items():
            vector[..., self.at[name]] = part
        return vector

    def parts(self, unknowns: Array) -> dict[str, Array]:
        """The inverse of `vector`."""
        return {name: unknowns[place] for name, place in self.at.items()}

    def extra_masses(self, unknowns: Array) -> Array:
        """(links,) kg."""
        return np.maximum(
            unknowns[self.at["link"]] + unknowns[self.at["payload"]], -self.kinematics.masses / 2
        )

    def mass_deviations(self, unknowns: Array | None, weigh: bool) -> Array:
        """(size,) those of the masses, which are 0 without `weigh`, and of the pads' gains."""
        masses, width = self.kinematics.masses, self.kinematics.robot.feet[0].size.min()
        payload = np.full(len(masses), _PAYLOAD * masses.sum())
        if unknowns is not None:  # as in iteratively reweighted least squares for a sparse answer
            payload = np.maximum(unknowns[self.at["payload"]], payload / 100)
        weighed = self.vector((), link=_LINK * masses, payload=payload, trunk=_TRUNK * width)
        return weighed * weigh + self.vector((), pad=_PAD_GAIN)

    def _in_torques(self, unknowns: Array) -> Array:
        return np.r_[self.extra_masses(unknowns), unknowns[self._of_torques][len(self.kinematics.masses) :]]

    def torques(self, unknowns: Array) -> Array:
        """(knots, joints) N m that the motion needed, with no internal wrench."""
        return self.loads.torques @ np.r_[self._in_torques(unknowns), 1]

    def joint_rows(
        self, unknowns: Array, gains: Array, known: Array, noise: Array, **factors: Array
    ) -> Array:
        """Equations for what the joints sensed, whitened against the internal wrench of double support.

        Args:
            unknowns: About which they are linearised.
            gains: (joints,) what a joint senses for each N m, at these unknowns.
            known: (knots, joints) what it would sense with the prior's gains and terms.
            noise: (joints,) or (knots, joints) deviations of what it senses.
            factors: (knots, joints, ...) of each unknown that is not one of `Loads.torques`.
        """
        loads = self.loads
        by_torque = gains[:, None] * loads.torques[..., :-1]
        rows = self.vector(known.shape, payload=by_torque[..., : len(self.kinematics.masses)], **factors)
        rows[..., self._of_torques] = by_torque
        values = loads.sensed - known + by_torque @ self._in_torques(unknowns)
        internal = gains[:, None] * loads.internal
        covariances = internal @ np.swapaxes(internal, 1, 2) + noise[..., None] ** 2 * np.eye(len(gains))
        whitening = np.linalg.inv(np.linalg.cholesky(covariances))
        return (whitening @ np.concatenate([rows, values[..., None]], axis=2)).reshape(-1, self.size + 1)
