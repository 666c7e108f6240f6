"""The root link's filter, on a motion that is known in closed form."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from imitation_ros.control.base_filter import BaseFilter

STEP_S, LEVER, SOLES = 0.004, np.array([0.05, 0, -0.08]), np.array([[0, 0.1, 0], [0, -0.1, 0]])


def pose(time):
    sway = np.sin(time * np.array([3.0, 2.0, 4.0]))
    return np.array([0, 0, 0.7]) + 0.05 * sway**3, Rotation.from_rotvec(0.2 * sway[::-1] ** 3)


def unit_place(time):
    position, rotation = pose(time)
    return position + rotation.apply(LEVER)


def test_it_finds_the_tilt_the_gyros_bias_and_the_velocity_while_one_foot_swings():
    rng, bias, askew = (
        np.random.default_rng(0),
        np.radians([0.8, -0.6, 0.5]),
        Rotation.from_rotvec([0.02, -0.02, 0]),
    )
    start = pose(0)[0]
    found = BaseFilter(LEVER, 0.6, start, askew.as_matrix(), start + askew.apply(SOLES - start))
    for time in np.arange(1, 1500) * STEP_S:
        (position, rotation), swinging = pose(time), 4 < time < 5
        spin = (pose(time - 1e-4)[1].inv() * pose(time + 1e-4)[1]).as_rotvec() / 2e-4
        places = np.array([unit_place(time + k * 1e-3) for k in (-1, 0, 1)])
        felt = rotation.inv().apply(np.diff(places, 2, axis=0)[0] / 1e-6 + [0, 0, 9.81])
        gyro, felt = spin + bias + rng.normal(0, 0.004, 3), felt + rng.normal(0, 0.08, 3)
        found.predict(gyro, felt, np.array([1, not swinging]), STEP_S)
        soles = SOLES + [[0, 0, 0], [0.3 * np.clip((time - 4) / 0.9, 0, 1), 0, 0]] * np.ones(3)
        found.correct(found.position + rotation.inv().apply(soles - position) @ found.rotation.T, np.zeros(0))
    assert found.rotation[2] == pytest.approx(rotation.as_matrix()[2], abs=np.radians(0.15))
    assert (np.abs(found.bias - bias) < np.radians([0.1, 0.1, 0.3])).all()  # only two feet show the third
    velocity = rotation.inv().apply(pose(time + 1e-4)[0] - pose(time - 1e-4)[0]) / 2e-4
    assert found.twist[:3] == pytest.approx(velocity, abs=0.01)
    assert np.linalg.norm(found.soles[1] - found.soles[0]) == pytest.approx(np.hypot(0.3, 0.2), abs=0.003)


def test_while_the_frame_shakes_it_leans_on_the_units_own_estimate():
    def worst_tilt(up):
        rng, place = np.random.default_rng(0), np.array([0, 0, 0.7])
        found, tilts = BaseFilter(LEVER, 0.6, place, np.eye(3), SOLES), []
        for step in range(750):
            shaking = step > 500  # an aliased vibration, whose samples do not average out
            gyro = shaking * (np.array([0.05, 0, 0]) + rng.normal(0, 0.2, 3))
            found.predict(gyro, np.array([0, 0, 9.81]) + shaking * rng.normal(0, 2, 3), np.ones(2), STEP_S)
            found.correct(found.position + (SOLES - place) @ found.rotation.T, up)
            tilts.append(np.hypot(*found.rotation[2, :2]))
        return max(tilts)

    assert worst_tilt(np.array([0, 0, 1.0])) < 0.6 * worst_tilt(np.zeros(0))
