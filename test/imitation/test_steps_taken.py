"""Steps as they were taken."""

from dataclasses import replace
from functools import cache

from tasks import KINEMATICS, ROBOT, judged, play, reference

from imitation_ros.imitation.actions import unchanged
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.steps import steps_of
from imitation_ros.report.footprints import footprints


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


def test_steps_that_no_plan_held_are_told_from_planned_ones():
    trial, _ = short_walk()
    planned = steps(trial)
    assert len(planned) == len(trial.attempt.motion.footsteps) and all(s.planned and s.taken for s in planned)
    view = footprints(Measurement(KINEMATICS, replace(trial, backed_out_s=planned[2].taken.lift_s)))
    kinds = [(bool(row["planned"]), bool(row["taken"])) for row in view["steps"]]
    assert kinds[:2] == [(True, True)] * 2
    assert kinds.count((False, True)) == kinds.count((True, False)) == len(planned) - 2
    assert view["steps"][1]["errors_mm_ms"][0] == round(1e3 * planned[1].error.real) < -5
