"""Steps as they were taken, and the plan that makes up for their errors."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from tasks import KINEMATICS, ROBOT, judged, play, reference, space

from imitation_ros.balance.limit import Limit
from imitation_ros.balance.tempo import stretches
from imitation_ros.imitation.actions import unchanged
from imitation_ros.imitation.coach import CoachSettings, next_request
from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.faults import Cause
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.step_learning import repeated_errors, with_time_to_land
from imitation_ros.imitation.steps import steps_of
from imitation_ros.report.footprints import footprints
from imitation_ros.robot.specimen import Specimen


def on_weak_servos(attempt):
    """The trial of a robot whose joints get only nine tenths of the way from the stance to their commands."""
    angles = ROBOT.stance + 0.9 * (attempt.motion.angles - ROBOT.stance)
    weak = replace(attempt, motion=replace(attempt.motion, angles=angles))
    return replace(play(weak, open_loop=True), attempt=attempt)


@cache
def short_walk():
    return judged(on_weak_servos(unchanged(KINEMATICS, reference("walk"))), "walk")


def steps(trial):
    return steps_of(Measurement(KINEMATICS, trial))


def test_the_next_plan_makes_up_for_steps_that_fall_short():
    first, verdict = short_walk()
    request = Request("plan", reference("walk"), step_errors=repeated_errors(KINEMATICS, [short_walk()]))
    planner = Planner(ROBOT, space("walk"), PlannerSettings())
    attempt = planner.propose(
        Request.from_arrays(request.to_arrays()), Knowledge(Specimen.described(ROBOT), None), 2
    )
    second, better = judged(on_weak_servos(attempt), "walk")
    wanted = np.array([step.planned.from_other.real for step in steps(first)[:-1]])
    before, after = (wanted - [step.taken.from_other.real for step in steps(t)[:-1]] for t in (first, second))
    assert before.mean() > 0.005 and np.abs(after).mean() < 0.4 * before.mean()
    assert second.completed and better.figures["travel"] > verdict.figures["travel"] + 0.03


def test_an_error_counts_only_if_it_repeats_while_the_robot_is_in_balance():
    trial, verdict = short_walk()
    plan = trial.attempt.motion
    timid = replace(
        trial.attempt, motion=replace(plan, postures=ROBOT.stance + 0.8 * (plan.postures - ROBOT.stance))
    )
    short, long = ((each, verdict) for each in (trial, replace(trial, attempt=timid)))
    assert repeated_errors(KINEMATICS, [short])[1, 0] < 0 < repeated_errors(KINEMATICS, [long])[1, 0]
    assert repeated_errors(KINEMATICS, [short, long])[1, 0] == 0
    assert not repeated_errors(KINEMATICS, [(trial, replace(verdict, trouble_s=0.5))]).any()


def test_a_swing_that_overruns_is_given_time_once():
    trial, verdict = short_walk()
    readings, step = trial.readings, steps(trial)[1].taken
    middle_s = (step.lift_s + step.land_s) / 2
    times = np.interp(
        readings.times, middle_s + np.array([-9, 0, 0.1, 9]), middle_s + np.array([-9, 0, 0, 8.9])
    )
    rows = np.round(times / 0.02).astype(int)
    held = {name: getattr(readings, name)[rows] for name in ("angles", "pressures")}
    gyro = readings.gyro[rows] * (np.diff(rows, prepend=-1) > 0)[:, None]
    errors = repeated_errors(
        KINEMATICS, [(replace(trial, readings=replace(readings, gyro=gyro, **held)), verdict)]
    )
    errors -= repeated_errors(KINEMATICS, [short_walk()])
    assert errors[:, 1] == pytest.approx([0, 0.1, 0, 0, 0], abs=0.015)  # the later ones only lift off late
    longer = with_time_to_land(reference("walk"), errors)
    (late,) = (stretch for stretch in stretches(longer.targets) if stretch.limit == Limit.LATE_LANDING)
    assert (late.end_s - late.start_s) * (late.factor - 1) == pytest.approx(0.08, abs=0.045)
    assert with_time_to_land(longer, errors) is longer


def test_short_or_low_steps_are_planned_again_before_the_motion_is_slowed():
    trial, verdict = short_walk()
    poor = trial, replace(verdict, faults=(Cause.TRAVEL.fault(0.4), Cause.FOOT_LIFT.fault(0.6)))
    first, second = (
        next_request([poor] * n, reference("walk"), CoachSettings(), False, False) for n in (1, 2)
    )
    assert (first.mode, second.mode) == ("plan", "slower")
    assert first.base.targets.lifts.max() > 1.2 * reference("walk").targets.lifts.max()


def test_steps_that_no_plan_held_are_told_from_planned_ones():
    trial, _ = short_walk()
    planned = steps(trial)
    assert len(planned) == len(trial.attempt.motion.footsteps) and all(s.planned and s.taken for s in planned)
    view = footprints(Measurement(KINEMATICS, replace(trial, backed_out_s=planned[2].taken.lift_s)))
    kinds = [(bool(row["planned"]), bool(row["taken"])) for row in view["steps"]]
    assert kinds[:2] == [(True, True)] * 2
    assert kinds.count((False, True)) == kinds.count((True, False)) == len(planned) - 2
    assert view["steps"][1]["errors_mm_ms"][0] == round(1e3 * planned[1].error.real) < -5
