"""What the robot's own sensors say happened in a trial, at the knots of its targets."""

from functools import cached_property

import numpy as np
from scipy.ndimage import convolve1d, maximum_filter1d

from imitation_ros.arrays import Array, spans
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.trial import Trial
from imitation_ros.robot.description import GRAVITY
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S
from imitation_ros.robot.odometry import leg_odometry
from imitation_ros.robot.tilt import TiltEstimator

_SAMPLES_A_KNOT = round(KNOT_S / SAMPLE_S)
_ROCKING = np.radians(1.5)  # with more tilt a sole is not flat, and leg odometry does not hold
_ROCKING_RATE = 0.12  # rad/s
_EDGE = 0.93  # of the way to a foot's outer pads, from where they may be saturated
_LOADED = 0.2  # of the robot's weight


class Measurement:
    """A trial as sensed. It covers the targets' knots up to the trial's end.

    Attributes:
        tilts: (samples, 2) radians about the bearing sole's forward and left axes, at every sample.
        shares: (knots, 2) the targets' share of the load on each foot.
        body: The robot as its encoders give it, the bearing sole taken to be flat.
        tipping: (knots, 2) rad/s at which that sole turns against the floor.
        pressures: (knots, 2, 4) newtons; (knots, 2, 0) unless the robot `has_pads`.
    """

    def __init__(self, kinematics: Kinematics, trial: Trial) -> None:
        self.trial, self._robot = trial, kinematics.robot
        readings, estimator, tilts, rates = trial.readings, TiltEstimator(kinematics), [], []
        for sample in readings.samples():
            estimator.update(sample)
            tilts.append(estimator.tilt)
            rates.append(estimator.rate[:2])
        self.tilts = np.array(tilts)
        shares = trial.attempt.base.targets.shares
        self._samples = np.arange(0, len(readings.times), _SAMPLES_A_KNOT)[: len(shares)]
        self.shares = shares[: len(self._samples)]
        configurations = leg_odometry(kinematics, readings.angles[self._samples], self.shares.argmax(axis=1))
        self.body = TrajectoryKinematics(kinematics, configurations, KNOT_S)
        self.tipping = self._at_knots(np.array(rates))
        self.has_pads = bool(self._robot.pad_names)
        self.pressures = self._at_knots(readings.pressures).reshape(len(self.shares), 2, 4 * self.has_pads)

    def _at_knots(self, values: Array) -> Array:
        return convolve1d(values, [0.25, 0.5, 0.25], axis=0, mode="nearest")[self._samples]

    @cached_property
    def loads(self) -> Array:
        """(knots,) newtons on both feet."""
        return np.maximum(self.pressures.sum(axis=(1, 2)), 1e-3)

    @cached_property
    def centre_of_pressure(self) -> Array:
        """(knots, 2) in the frame of `body`. Without pads, the model's ZMP of the measured motion."""
        if not self.has_pads:
            return self.body.zmp
        local = np.array([foot.pads - foot.centre[:2] for foot in self._robot.feet])
        pads = self.body.soles[:, :, None, :2] + local @ np.swapaxes(
            self.body.sole_rotations[..., :2, :2], 2, 3
        )
        return np.einsum("kfp,kfpx->kx", self.pressures, pads) / self.loads[:, None]

    @cached_property
    def slides(self) -> Array:
        """(knots, 2) metres that each foot has moved since it was planted, unless both slid alike."""
        soles, slides = self.body.soles[..., :2], np.zeros(self.shares.shape)
        for foot, contacts in enumerate(self.trial.attempt.base.targets.contacts[: len(soles)].T):
            for first, end in spans(contacts):
                slides[first:end, foot] = np.linalg.norm(soles[first:end, foot] - soles[first, foot], axis=1)
        return slides

    @cached_property
    def edgeward(self) -> Array:
        """(knots, 2, 2) each foot's centre of pressure, forward and left, with its outer pads at -1 and 1."""
        if not self.has_pads:
            return np.zeros((len(self.shares), 2, 2))
        signs = np.array([np.sign(foot.pads - foot.pads.mean(axis=0)) for foot in self._robot.feet])
        return (
            np.einsum("kfp,fpx->kfx", self.pressures, signs)
            / np.maximum(self.pressures.sum(axis=2), 1e-3)[..., None]
        )

    @cached_property
    def on_edge(self) -> Array:
        """(knots,) whether all the load is at the same edge of the pads, so that no margin is known."""
        overall = np.einsum("kf,kfx->kx", self.pressures.sum(axis=2), self.edgeward) / self.loads[:, None]
        return np.abs(overall).max(axis=1) > _EDGE

    @cached_property
    def steady(self) -> Array:
        """(knots,) whether the soles lie flat, well clear of any rocking or fall."""
        rocking = np.linalg.norm(self.tilts[self._samples], axis=1) > _ROCKING
        rocking |= np.linalg.norm(self.tipping, axis=1) > _ROCKING_RATE
        rocking[-1] |= self.trial.ending != "done"
        return ~maximum_filter1d(rocking, 5)

    @cached_property
    def trusted(self) -> Array:
        """(knots,) whether `centre_of_pressure` is true: steady, and no loaded foot past its pads."""
        loaded = self.pressures.sum(axis=2) > _LOADED * self.body.kinematics.mass * GRAVITY
        return self.steady & ~(loaded & (np.abs(self.edgeward).max(axis=2) > _EDGE)).any(axis=1)
