"""Weighing the robot with its own feet: how much heavier than its model each link is.

The floor's force and moments are linear in the links' masses, so a few seconds of pad and encoder readings
give them by least squares. Mass is rarely missing from a link, and that bound makes the answer sparse.
"""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import nnls

from imitation_ros.arrays import Array
from imitation_ros.balance.dynamics import UP, second_difference
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.robot.description import GRAVITY

_SMOOTHING_S = 0.08
_FORCE_NOISE = 0.01  # of the weight
_LEVER_NOISE = 0.001  # m
# Deviations, in the robot's mass, of a link's extra mass and of what the root may lack. The second is tight,
# so that only the total weight can call for it: else mass is moved about to fit the noise.
_HEAVIER, _LIGHTER = 0.1, 0.002
_LEAST_ROWS = 10


def weighing_rows(measured: Measurement) -> Array:
    """(rows, links + 1) equations of unit noise: extra masses times the first columns give the last."""
    body, kinematics = measured.body, measured.body.kinematics
    if not measured.has_pads:
        return np.zeros((0, len(kinematics.masses) + 1))
    centres = []
    for configuration in body.configurations:
        kinematics.update(configuration)
        centres.append(kinematics.link_centres())
    pressure = measured.centre_of_pressure
    levers = np.array(centres) - np.pad(pressure, ((0, 0), (0, 1)))[:, None]
    forces = second_difference(np.array(centres), KNOT_S) + GRAVITY * UP
    model, weight = body.wrench_at(pressure), kinematics.mass * GRAVITY
    lifting = np.c_[forces[..., 2], measured.loads - model[:, 2]] / (_FORCE_NOISE * weight)
    tipping = np.concatenate([np.cross(levers, forces)[..., :2], -model[:, None, 3:5]], axis=1) / (
        _LEVER_NOISE * weight
    )

    def smoothed(rows: Array, valid: Array) -> Array:
        # Any weighted sum of true equations is true, and the sum drowns the noise of differentiating.
        return gaussian_filter1d(rows * valid[:, None], _SMOOTHING_S / KNOT_S, axis=0)[valid]

    about_axes = [smoothed(tipping[..., axis], measured.trusted) for axis in range(2)]
    return np.concatenate([smoothed(lifting, measured.steady), *about_axes])


def extra_masses(rows: Sequence[Array], masses: Array) -> Array:
    """(links,) kilograms to add to the model's `masses`, from the `weighing_rows` of some trials."""
    equations = np.concatenate([np.zeros((0, len(masses) + 1)), *rows])
    if len(equations) < _LEAST_ROWS:
        return np.zeros(len(masses))
    # The unknowns are all at least 0: each link's extra mass, then what the root lacks.
    to_masses = np.c_[np.eye(len(masses)), -np.eye(len(masses), 1)]
    equations = np.c_[equations[:, :-1] @ to_masses, equations[:, -1]]
    deviations = np.r_[np.full(len(masses), _HEAVIER), _LIGHTER] * masses.sum()
    prior = np.c_[np.diag(1 / deviations), np.zeros(len(deviations))]
    weights = np.ones(len(equations))
    for _ in range(3):  # reweighted, so that a stubbed toe does not count as mass
        system = np.asarray(np.linalg.qr(np.r_[equations * weights[:, None], prior], mode="r"))
        unknowns = nnls(system[:, :-1], system[:, -1], maxiter=50 * len(masses))[0]
        weights = 1 / np.sqrt(1 + (equations @ np.r_[unknowns, -1]) ** 2)
    return np.maximum(to_masses @ unknowns, -masses / 2)
