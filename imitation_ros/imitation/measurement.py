"""A trial as the robot's own sensors measured it, at the knots of its targets."""

import copy
from functools import cached_property

import numpy as np
from scipy.ndimage import convolve1d, gaussian_filter1d, maximum_filter1d

from imitation_ros.arrays import Array, spans, unit
from imitation_ros.balance.dynamics import TrajectoryKinematics
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.control.attitude import AttitudeEstimator
from imitation_ros.imitation.leaps import SAMPLES_A_KNOT, sensed_configurations
from imitation_ros.imitation.trial import Trial
from imitation_ros.robot.feet import EDGE, pad_sides
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.odometry import leg_odometry
from imitation_ros.robot.pose import Pose

_ROCKING = np.radians(1.5)  # with more tilt a sole is not flat, and leg odometry does not hold
_ROCKING_RATE = 0.12  # rad/s
_RIM = 0.6  # of the way from saturated pads to the sole's edge, where the load is then taken to be


class Measurement:
    """A trial as sensed. It covers the targets' knots up to the trial's end, or to where it backed out.

    Attributes:
        tilts: (samples, 2) radians about the bearing sole's forward and left axes, at every sample.
        ups: (samples, 3) against gravity, in the root link's axes.
        shares: (knots, 2) the targets' share of the load on each foot.
        body: The robot as its encoders give it, the bearing sole taken to be flat.
        tipping: (knots, 2) rad/s at which that sole turns against the floor.
        pivoting: (samples,) rad/s at which it turns about its own normal.
        pressures: (knots, 2, 4) newtons; (knots, 2, 0) unless the robot `has_pads`.
    """

    def __init__(self, kinematics: Kinematics, trial: Trial) -> None:
        self.trial, self._robot = trial, kinematics.robot
        readings, estimator, tilts, rates, ups = trial.readings, AttitudeEstimator(kinematics), [], [], []
        for sample in readings.samples():
            estimator.update(sample)
            tilts.append(estimator.tilt)
            rates.append(estimator.rate)
            ups.append(estimator.up.copy())
        self.tilts, self.ups = np.array(tilts), unit(np.array(ups))
        shares = trial.attempt.base.targets.shares
        followed = np.count_nonzero(~(readings.times > trial.backed_out_s))
        self._samples = np.arange(0, followed, SAMPLES_A_KNOT)[: len(shares)]
        self.shares = shares[: len(self._samples)]
        self.body = self._body(kinematics, np.zeros(len(self._robot.joints)))
        self.tipping = self._at_knots(np.array(rates)[:, :2])
        self.pivoting = np.array(rates)[:, 2]
        self.has_pads = bool(self._robot.pad_names)
        self.pressures = self._at_knots(readings.pressures).reshape(len(self.shares), 2, 4 * self.has_pads)

    def _body(self, kinematics: Kinematics, zeros: Array) -> TrajectoryKinematics:
        angles = self.trial.readings.angles[self._samples] + zeros
        return TrajectoryKinematics(
            kinematics, leg_odometry(kinematics, angles, self.shares.argmax(axis=1)), KNOT_S
        )

    def with_zeros(self, zeros: Array) -> "Measurement":
        """The same trial, with `zeros` (joints,) added to what the encoders read."""
        corrected = copy.copy(self)
        corrected.body = self._body(self.body.kinematics, zeros)
        for name, member in vars(Measurement).items():
            if isinstance(member, cached_property):
                vars(corrected).pop(name, None)
        return corrected

    @cached_property
    def performed(self) -> Pose:
        """`body`, but with the feet that roll or pivot and the flights that the trial was to have."""
        base, kinematics = self.trial.attempt.base, self.body.kinematics
        if not base.targets.lively:
            return self.body
        return Pose(
            kinematics, sensed_configurations(kinematics, self.trial.readings, base, len(self.shares))
        )

    @property
    def knot_tilts(self) -> Array:
        """(knots, 2) `tilts` at the knots."""
        return self.tilts[self._samples]

    @property
    def acceleration(self) -> Array:
        """(knots, 3) the accelerometer."""
        return self._at_knots(self.trial.readings.acceleration)

    @property
    def servo_errors(self) -> Array:
        """(knots, joints) command less encoder."""
        return self._at_knots(self.trial.readings.commands - self.trial.readings.angles)

    @cached_property
    def _beyond_pads(self) -> Array:
        """(knots, 2, 2) metres from each foot's outer pads to the sole's edge, if they bear all load."""
        gaps = np.array([foot.size - np.ptp(foot.pads, axis=0) for foot in self._robot.feet]) / 2
        return np.sign(self.edgeward) * (np.abs(self.edgeward) > EDGE) * gaps

    @cached_property
    def pad_places(self) -> Array:
        """(knots, pads, 3) where the pads' forces act in `body`'s frame. Saturated ones move outward."""
        local = np.array([foot.pads - foot.centre[:2] for foot in self._robot.feet])
        local = local + _RIM * self._beyond_pads[:, :, None]
        places = self.body.soles[:, :, None] + local @ np.swapaxes(self.body.sole_rotations[..., :2], 2, 3)
        return places.reshape(len(places), -1, 3)

    @property
    def pressure_uncertainty(self) -> Array:
        """(knots, 2) metres by which saturated pads may misplace `centre_of_pressure`, forward and left."""
        return (1 - _RIM) * np.einsum("kf,kfx->kx", self.load_shares, np.abs(self._beyond_pads))

    @cached_property
    def load_shares(self) -> Array:
        """(knots, 2) the share of the weight on each foot: by the pads, or by where the ZMP lies."""
        if self.has_pads:
            return self.pressures.sum(axis=2) / self.loads[:, None]
        return self.body.load_shares(self.shares, gaussian_filter1d(self.body.zmp, 2, axis=0))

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
        forces = self.pressures.reshape(len(self.pressures), -1)
        return np.einsum("kp,kpx->kx", forces, self.pad_places[..., :2]) / self.loads[:, None]

    @cached_property
    def slides(self) -> Array:
        """(knots, 2) metres that each foot has moved since it was put flat, unless both slid alike."""
        soles, slides = self.performed.soles[..., :2], np.zeros(self.shares.shape)
        targets = self.trial.attempt.base.targets
        flat = targets.contacts * (targets.pitches == 0) * ~targets.ballistic[:, None]
        for foot, contacts in enumerate(flat[: len(soles)].T):
            for first, end in spans(contacts):
                slides[first:end, foot] = np.linalg.norm(soles[first:end, foot] - soles[first, foot], axis=1)
        return slides

    @cached_property
    def edgeward(self) -> Array:
        """(knots, 2, 2) each foot's centre of pressure, forward and left, with its outer pads at -1 and 1."""
        if not self.has_pads:
            return np.zeros((len(self.shares), 2, 2))
        signs = pad_sides(self._robot.feet).reshape(2, -1, 2)
        return (
            np.einsum("kfp,fpx->kfx", self.pressures, signs)
            / np.maximum(self.pressures.sum(axis=2), 1e-3)[..., None]
        )

    @cached_property
    def on_edge(self) -> Array:
        """(knots,) whether all the load is at the same edge of the pads, so that no margin is known."""
        overall = np.einsum("kf,kfx->kx", self.pressures.sum(axis=2), self.edgeward) / self.loads[:, None]
        return np.abs(overall).max(axis=1) > EDGE

    @cached_property
    def steady(self) -> Array:
        """(knots,) whether the soles lie flat, well clear of any rocking, jump or fall."""
        rocking = np.linalg.norm(self.knot_tilts, axis=1) > _ROCKING
        rocking |= np.linalg.norm(self.tipping, axis=1) > _ROCKING_RATE
        targets = self.trial.attempt.base.targets
        rocking |= (targets.pitches.any(axis=1) | (targets.jumping > 0))[: len(rocking)]
        rocking[-1] |= not self.trial.completed
        return ~maximum_filter1d(rocking, 5)
