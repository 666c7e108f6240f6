import numpy as np
import pytest
from tasks import ROBOT, first_trial, play, reference, space, teacher

from imitation_ros.errors import InputError
from imitation_ros.imitation.coach import CoachSettings, Outcome
from imitation_ros.imitation.course import Course, LocalLearner
from imitation_ros.imitation.experience import Knowledge, LearnerSettings
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.robot.specimen import Specimen
from imitation_ros.runs.playback.load_check import require_same_weight


def test_a_physical_robot_is_weighed_before_it_plays_for_an_earlier_runs_load():
    learner = LocalLearner(ROBOT, space(), LearnerSettings(), PlannerSettings())
    loaded = [first_trial(larm_joint_4=1.3)]
    course = Course(ROBOT, teacher().motion, reference(), learner, CoachSettings(), True, [loaded])
    for _ in course.run(lambda attempt, _: play(attempt)):
        assert np.abs(course.knowledge.extra_masses).sum() < 0.15
    assert course.outcome is Outcome.LEARNED and not any(trial.fell for trial, _ in course.history)


def test_a_run_is_not_resumed_on_a_robot_with_another_load():
    bare, loaded = first_trial().readings, first_trial(larm_joint_4=1.3).readings
    require_same_weight(ROBOT, bare, bare.part(slice(-20, None)))
    with pytest.raises(InputError, match=r"changed by -1\.\d+ kg"):
        require_same_weight(ROBOT, loaded, bare.part(slice(-20, None)))


def test_a_plan_that_would_repeat_a_lost_balance_is_slowed():
    planner, nothing = Planner(ROBOT, space(), PlannerSettings()), Knowledge(Specimen.described(ROBOT), None)
    first = planner.propose(Request("plan", reference()), nothing, 1)
    failed = play(first, rarm_joint_4=1.3).failed_commands
    again = planner.propose(Request("plan", reference(), len(failed) * 0.02, failed), nothing, 2)
    assert first.repeats(failed) and not again.repeats(failed)
    assert again.motion.duration > first.motion.duration


def course_of():
    learner = LocalLearner(ROBOT, space(), LearnerSettings(), PlannerSettings())
    return Course(ROBOT, teacher().motion, reference(), learner, CoachSettings(babbling=0))


def test_a_course_ends_rather_than_repeat_a_plan_that_lost_its_balance(monkeypatch):
    lost, course = first_trial(rarm_joint_4=1.3), course_of()
    monkeypatch.setattr(LocalLearner, "plan", lambda *_: lost.attempt)
    assert len(list(course.run(lambda *_: lost))) == 1 and course.outcome is Outcome.WOULD_REPEAT
