import numpy as np
import pytest
from tasks import ROBOT, first_trial, play, reference, space, teacher

from imitation_ros.errors import InputError
from imitation_ros.imitation.coach import CoachSettings
from imitation_ros.imitation.course import Course, LocalLearner
from imitation_ros.imitation.experience import LearnerSettings
from imitation_ros.imitation.planner import PlannerSettings
from imitation_ros.playback.load_check import require_same_weight


def test_a_physical_robot_is_weighed_before_it_plays_for_an_earlier_runs_load():
    learner = LocalLearner(ROBOT, space(), LearnerSettings(), PlannerSettings())
    loaded = [first_trial(larm_joint_4=1.3)]
    course = Course(ROBOT, teacher().motion, reference(), learner, CoachSettings(), True, [loaded])
    for _ in course.run(lambda attempt, _: play(attempt)):
        assert np.abs(course.knowledge.extra_masses).sum() < 0.15
    assert course.outcome == "learned" and not any(trial.fell for trial, _ in course.history)


def test_a_run_is_not_resumed_on_a_robot_with_another_load():
    bare, loaded = first_trial().readings, first_trial(larm_joint_4=1.3).readings
    require_same_weight(bare, bare.pressures[-20:].mean(axis=0))
    with pytest.raises(InputError, match=r"changed by -1\.\d+ kg"):
        require_same_weight(loaded, bare.pressures[-20:].mean(axis=0))
