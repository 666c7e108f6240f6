"""What trials say about masses and joints: the loads that their motion needed, and those that were sensed.

The floor's wrench and every joint's torque are linear in the links' masses and in the shift of the
trunk's. Each array here has such unknowns as its last axis, and then the load where they are all 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, skew
from imitation_ros.balance.dynamics import UP, second_difference
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.identification.alignment import unexplained_force
from imitation_ros.imitation.identification.least_squares import smoothed
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.robot.humanoid import GRAVITY
from imitation_ros.robot.kinematics import ROOT, TWIST
from imitation_ros.robot.specimen import Specimen

_SMOOTHING_S = 0.08
_EVERY = 2  # knots; after smoothing, those between add nothing
_FORCE_NOISE = 0.01  # of the weight
_LEVER_NOISE = 0.016  # sole widths
_CLEAR = 0.03  # leg lengths above the floor, from which a foot surely bears nothing
_SLIDING = 0.05  # rad/s, from which a joint's friction is fully at work
# The prior standard deviation of the internal wrench in double support, as a share of the weight, and of the
# weight times a quarter of the leg's length.
_INTERNAL = 0.3


@dataclass(frozen=True)
class Loads:
    """Smoothed, at the knots at which the soles lie flat.

    Attributes:
        pad_rows: (rows, links + 3 + pads + 1) equations in the masses, the shift and the pads' gain errors.
        torques: (knots, joints, unknowns + 1) N m. The unknowns are the masses and the shift and,
            for motors, those of `alignment_rows`.
        internal: (knots, joints, 6) N m for each standard deviation of the internal wrench in double support.
        sensed: (knots, joints) a servo's command less its encoder, or a motor's reported torque.
        speeds, accelerations, directions: (knots, joints); the last is the sign of the speed.
        spans: (knots,) how many of them are of the same trial.
    """

    pad_rows: Array
    torques: Array
    internal: Array
    sensed: Array
    speeds: Array
    accelerations: Array
    directions: Array
    spans: Array

    @classmethod
    def joined(cls, trials: Sequence["Loads"]) -> "Loads":
        """Those of several trials, end to end."""
        return cls(*(np.concatenate([getattr(trial, f.name) for trial in trials]) for f in fields(cls)))

    @classmethod
    def of(cls, measured: Measurement, aligned: Specimen | None = None) -> "Loads":
        """`measured` has the description's masses.

        To use its reported torques, give the specimen whose zeros it is `aligned` with. Gravity then points
        where the accelerometer says, so that neither a slope nor an ankle's play matters.
        """
        body, kinematics = measured.body, measured.body.kinematics
        places, jacobians = body.read(lambda k: (k.link_centres(), k.link_jacobians()))
        forces, described = (
            second_difference(places, KNOT_S) + GRAVITY * UP,
            body.generalised_forces[..., None],
        )
        sensed, shares = measured.servo_errors, measured.shares
        if aligned:
            felt, described = _with_alignment(measured, aligned, jacobians)
            forces, shares = forces + felt[:, None], measured.load_shares
            # A reported torque is the mean since the last sample, so a knot lies between two of them.
            reported = measured.trial.readings.torques
            sensed = measured._at_knots((reported + np.r_[reported[1:], reported[-1:]]) / 2)
        # Shifting the trunk's mass adds a pure moment about each of its axes.
        axes = np.swapaxes(Rotation.from_quat(body.configurations[:, 3:ROOT]).as_matrix(), 1, 2)
        moments = np.cross(axes, kinematics.masses[0] * forces[:, :1])
        needed = np.concatenate(
            [
                np.einsum("klx,klxv->kvl", forces, jacobians[:, :, :3]),
                np.einsum("kax,kxv->kva", moments, jacobians[:, 0, 3:]),
                described,
            ],
            axis=2,
        )
        by_leg = torques_by_leg(body.sole_jacobians)
        torques = needed[:, TWIST:] - np.einsum("kf,kfjw->kjw", shares, by_leg) @ needed[:, :TWIST]
        apart = np.abs(body.soles[:, 0, 2] - body.soles[:, 1, 2]) < _CLEAR * kinematics.leg_length
        both = maximum_filter1d(apart | (measured.shares.min(axis=1) > 0), 5)
        scale = _INTERNAL * kinematics.mass * GRAVITY * np.repeat([1, kinematics.leg_length / 4], 3)
        internal = (by_leg[:, 0] - by_leg[:, 1]) * scale * both[:, None, None]
        torques, internal = (kinematics.robot.transmission.T @ loads for loads in (torques, internal))
        speeds = (body.velocities[1:] + body.velocities[:-1])[:, TWIST:] / 2
        angles = body.configurations[:, ROOT:]
        columns = (
            torques,
            internal,
            sensed,
            speeds,
            second_difference(angles, KNOT_S),
            np.tanh(speeds / _SLIDING),
            np.full(len(speeds), measured.steady.sum() / _EVERY),
        )
        return cls(
            _pad_rows(measured, places, forces, moments),
            *(smoothed(column, measured.steady, _SMOOTHING_S)[::_EVERY] for column in columns),
        )


def torques_by_leg(sole_jacobians: Array) -> Array:
    """(..., 2, joints, 6) the torques with which each leg would supply a wrench on the root."""
    soles = np.swapaxes(sole_jacobians, -2, -1)
    return soles[..., TWIST:, :] @ np.linalg.inv(soles[..., :TWIST, :])


def _with_alignment(measured: Measurement, aligned: Specimen, jacobians: Array) -> tuple[Array, Array]:
    """What all links feel beyond leg odometry, (knots, 3) m/s^2, and the generalised forces with that.

    Those are (knots, velocity, unknowns of `alignment_rows` + 1), linearised about `aligned`.
    """
    body, kinematics = measured.body, measured.body.kinematics
    root, unexplained = unexplained_force(measured)
    by_mount, by_zero = -GRAVITY * skew(UP) @ root, []
    for configuration, wrenches in zip(
        body.configurations, body.sole_wrenches(measured.load_shares), strict=True
    ):
        kinematics.update(configuration)
        by_zero.append(kinematics.force_jacobian(wrenches)[:, TWIST:])
    by_felt = np.einsum("l,klxv->kvx", kinematics.masses, jacobians[:, :, :3])
    tilting, by_slope = unexplained * [1, 1, 0], np.zeros((*by_felt.shape[:2], 2))
    rest = (
        body.generalised_forces + (by_felt @ tilting[..., None])[..., 0] - np.array(by_zero) @ aligned.zeros
    )
    columns = np.concatenate([by_zero, by_felt @ by_mount, by_slope, rest[..., None]], axis=2)
    return tilting + by_mount @ aligned.imu_mount, columns


def _pad_rows(measured: Measurement, places: Array, forces: Array, moments: Array) -> Array:
    """The floor's force is the pads' sum, and it has no tipping moment about their centre of pressure."""
    body, count = measured.body, places.shape[1] + 3
    if not measured.has_pads:
        return np.zeros((0, count + 1))
    centre = np.pad(measured.centre_of_pressure, ((0, 0), (0, 1)))[:, None]
    model, weight = body.wrench_at(measured.centre_of_pressure), body.kinematics.mass * GRAVITY
    pads, pad_levers = measured.pressures.reshape(len(places), -1), measured.pad_places - centre
    lifting = np.c_[forces[..., 2], np.zeros((len(pads), 3)), -pads, measured.loads - model[:, 2]]
    by_pad = -pads[..., None] * (skew(pad_levers) @ UP)
    tipping = np.concatenate(
        [np.cross(places - centre, forces), moments, by_pad, -model[:, None, 3:]], axis=1
    )
    uncertainty = measured.pressure_uncertainty[:, None, ::-1]  # a moment about x comes from a lever along y
    tipping = tipping[..., :2] / (
        np.hypot(_LEVER_NOISE * body.kinematics.robot.feet[0].size.min(), uncertainty) * weight
    )
    rows = lifting / (_FORCE_NOISE * weight), tipping[..., 0], tipping[..., 1]
    return np.concatenate([smoothed(each, measured.steady, _SMOOTHING_S) for each in rows])
