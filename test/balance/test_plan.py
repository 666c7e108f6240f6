"""A plan's footsteps, phases and DCM, and the pendulum under them."""

from functools import cache

import numpy as np
import pytest
from tasks import KINEMATICS, ROBOT, reference

from imitation_ros.balance.pendulum import Pendulum
from imitation_ros.balance.plan import Plan, with_balance


@cache
def walk():
    return reference("walk").plan(ROBOT)


def test_the_dcm_of_a_falling_pendulum_grows_as_the_closed_form_does():
    pendulum, times = Pendulum(0.3), np.linspace(0, 0.5, 20)
    phases = times * np.sqrt(9.81 / 0.3)
    dcm = pendulum.dcm(np.cosh(phases), np.sqrt(9.81 / 0.3) * np.sinh(phases))
    assert dcm == pytest.approx(np.exp(phases))


def test_the_rows_of_a_plan_describe_one_body():
    plan = walk()
    for row in range(0, len(plan.times), 13):
        KINEMATICS.update(np.r_[plan.positions[row], plan.attitudes[row], plan.postures[row]])
        assert KINEMATICS.soles == pytest.approx(plan.soles[row], abs=1e-3)
        assert KINEMATICS.centre() == pytest.approx(plan.centres[row], abs=1e-3)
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


def test_a_plan_survives_a_message_and_is_not_put_on_other_rows():
    plan = walk()
    again = with_balance(plan.nominal(), plan.balance_arrays())
    assert all(np.array_equal(a, again.to_arrays()[n], equal_nan=True) for n, a in plan.to_arrays().items())
    assert not isinstance(with_balance(reference().plan(ROBOT).nominal(), plan.balance_arrays()), Plan)
