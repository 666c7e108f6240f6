"""The support polygon, and the choice of a step."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial import ConvexHull

from imitation_ros.balance.capture_step import CaptureSteps
from imitation_ros.balance.support import Footprint, supported

CORNER, FALLING_S, LEG, WIDTH = 0.08 + 0.03j, 0.26, 0.6, 0.24
STEPS = CaptureSteps(FALLING_S, LEG, WIDTH, CORNER, speed=20.0, lag_s=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_a_point_is_supported_where_the_convex_hull_of_two_soles_holds_it(seed):
    rng = np.random.default_rng(seed)
    heading = np.exp(1j * rng.uniform(-3, 3))
    feet = [Footprint(heading * complex(rng.uniform(-0.1, 0.1), side * 0.12), heading) for side in (1, -1)]
    corners = [
        foot.world(sign * at) for foot in feet for sign in (1, -1) for at in (CORNER, CORNER.conjugate())
    ]
    edges = ConvexHull(np.c_[np.real(corners), np.imag(corners)]).equations

    def outside(point):
        return (edges @ [point.real, point.imag, 1]).max()

    for point in rng.normal(0, 0.15, (50, 2)) @ [1, 1j]:
        nearest = supported(point, feet, CORNER)
        assert outside(nearest) < 1e-9
        assert (
            abs(nearest - point) < 0.005
            if outside(point) < -0.005
            else abs(nearest - point) >= outside(point) - 1e-9
        )


@pytest.mark.parametrize("dcm", [0.15 + 0.05j, -0.2 + 0.08j, 0.2j, 0.1 + 0.15j])
def test_a_pendulum_lands_with_its_dcm_between_the_old_foot_and_the_toe_of_the_new(dcm):
    step = STEPS.choose(dcm, WIDTH * 1j, WIDTH * 1j, last=False, swung_s=0.0)
    pressure = supported(step.pressure, [Footprint(0j, 1)], CORNER)

    def pendulum(_, state):
        return [state[1], (state[0] - pressure) / FALLING_S**2]

    place, speed = solve_ivp(pendulum, (0, step.seconds), [0j, dcm / FALLING_S], rtol=1e-8).y[:, -1]
    landed = place + FALLING_S * speed
    assert abs(landed - supported(landed, [Footprint(step.place, 1), Footprint(0j, 1)], CORNER)) < 0.005


def test_a_harder_push_gets_a_quicker_and_longer_step():
    gentle, hard = (STEPS.choose(dcm, WIDTH * 1j, WIDTH * 1j, False, 0.0) for dcm in (0.04j, 0.25 + 0.04j))
    assert gentle.place == pytest.approx(WIDTH * 1j, abs=0.01) and gentle.seconds == pytest.approx(
        STEPS.usual_s
    )
    assert hard.place.real > 0.3 and hard.seconds < 0.8 * gentle.seconds


def test_no_step_crosses_the_bearing_foot_or_leaves_the_legs_reach():
    for dcm in np.random.default_rng(0).normal(0, 0.4, (200, 2)) @ [1, 1j]:
        place = STEPS.choose(dcm, WIDTH * 1j, WIDTH * 1j, False, 0.0).place
        assert place.imag > 3 * CORNER.imag and abs(place) < 1.2 * LEG


def test_slow_joints_take_longer_and_shorter_steps():
    slow = CaptureSteps(FALLING_S, LEG, WIDTH, CORNER, speed=2.0, lag_s=0.05)
    quick, late = (steps.choose(0.3 + 0.05j, 1j * WIDTH, 1j * WIDTH, True, 0.0) for steps in (STEPS, slow))
    assert late.seconds > 1.3 * quick.seconds and late.place.real < quick.place.real
    assert abs(late.place - 1j * WIDTH) / late.seconds < 2.0 * LEG  # what the hip's top speed gives
