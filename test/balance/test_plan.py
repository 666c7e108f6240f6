"""A plan's footsteps, phases and DCM, and the pendulum under them."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tasks import KINEMATICS, ROBOT, reference

from imitation_ros.balance.pendulum import Pendulum
from imitation_ros.balance.plan import Plan, with_balance


@cache
def walk():
    return reference("walk").plan(ROBOT)


def test_the_pendulum_follows_a_step_of_the_zmp_as_the_closed_form_does():
    pendulum, step_s = Pendulum(0.3), 0.002
    times = np.arange(-3, 3, step_s) + step_s / 2
    centres = pendulum.centres(np.outer(times > 0, [1, -2]), step_s)
    tail = np.exp(-np.abs(times) * np.sqrt(9.81 / 0.3)) / 2
    assert centres == pytest.approx(np.outer(np.where(times > 0, 1 - tail, tail), [1, -2]), abs=1e-4)
    dcm = pendulum.dcm(centres, np.gradient(centres, step_s, axis=0))
    assert dcm[times > 0.01] - [1, -2] == pytest.approx(0, abs=1e-4)  # it rests on the new ZMP from then on


def test_the_rows_of_a_plan_describe_one_body():
    plan = walk()
    for time in np.linspace(0, plan.duration, 23):
        state = plan.state(time)
        KINEMATICS.update(state.configuration)
        assert KINEMATICS.soles == pytest.approx(state.soles, abs=1e-3)
        assert KINEMATICS.centre() == pytest.approx(state.centre, abs=1e-3)
    speeds = np.gradient(plan.postures, plan.times, axis=0)
    assert plan.corrections == pytest.approx(ROBOT.servo_lag * speeds, abs=0.015)  # its servos are rigid


def test_each_footstep_is_a_phase_on_the_other_foot_and_lands_where_the_dcm_is_going():
    plan = walk()
    single = [phase for phase in plan.phases if not all(phase.contacts)]
    assert [(p.start_s, p.end_s, p.contacts.index(False)) for p in single] == [
        (step.lift_s, step.land_s, step.foot) for step in plan.footsteps
    ]
    assert len(single) > 3 and plan.phases[-1].end_s == plan.duration
    for step in plan.footsteps[:-1]:
        row = plan.locate(step.land_s).after
        assert (plan.dcm[row] - plan.centres[row, :2]) @ (step.position - plan.centres[row, :2]) > 0


@given(st.integers(0, 2), st.floats(0, 0.5), st.floats(-0.04, 0.04), st.floats(-0.04, 0.04))
def test_moving_a_footstep_keeps_the_past_the_planted_feet_and_the_zmp_under_them(index, share, x, y):
    plan = walk()
    step = plan.footsteps[index]
    now_s = step.lift_s + share * (step.land_s - step.lift_s)
    moved = plan.with_footstep_moved(index, step.position + np.array([x, y]), now_s)
    soles, centres = (moved.soles - plan.soles)[..., :2], (moved.centres - plan.centres)[:, :2]
    assert moved.footsteps[index].position == pytest.approx(step.position + np.array([x, y]))
    assert not soles[plan.times <= now_s].any() and not centres[plan.times <= now_s].any()
    assert np.abs(np.diff(soles, axis=0)[plan.contacts[1:] * plan.contacts[:-1] > 0]).max() < 1e-12
    zmps = centres[1:-1] - plan.centres[0, 2] / 9.81 * np.diff(centres, 2, axis=0) / 0.02**2
    later = plan.times[1:-1] > now_s + 0.02
    assert zmps[later] == pytest.approx((plan.shares[:, None] @ soles)[1:-1, 0][later], abs=1e-9)


def test_a_plan_survives_a_message_and_is_not_put_on_other_rows():
    plan = walk()
    again = with_balance(plan.nominal(), plan.balance_arrays())
    assert all(np.array_equal(a, again.to_arrays()[n], equal_nan=True) for n, a in plan.to_arrays().items())
    assert not isinstance(with_balance(reference().plan(ROBOT).nominal(), plan.balance_arrays()), Plan)
