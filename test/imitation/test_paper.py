"""The paper's method: what it senses, that it needs no model of the robot, and that it learns by falling."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from robot_processes import imitate
from tasks import KINEMATICS, ROBOT, play

from imitation_ros.cli import build_parser
from imitation_ros.errors import InputError
from imitation_ros.imitation.coach import CoachSettings, Outcome
from imitation_ros.imitation.paper.course import PaperCourse, PaperLearner
from imitation_ros.imitation.paper.features import pressure_differences
from imitation_ros.imitation.paper.latent import Latent, sway_directions
from imitation_ros.imitation.paper.postures import attempt_of, kinematic_copy
from imitation_ros.imitation.paper.settings import PaperSettings
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Attempt
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.nodes.bringup.learn_graph import learn_graph
from imitation_ros.options import given_options
from imitation_ros.retarget.direct import DirectRetargeter
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.runs.command import repeat_command
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.in_process import train
from imitation_ros.runs.options import ALL_OPTIONS
from imitation_ros.runs.settings import resolved

START, END = 1.5, 2.3  # of the example: the teacher stands on one leg


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    write_example(path := tmp_path_factory.mktemp("paper") / "stand.bvh", "one_leg")
    return path


@cache
def human(clip):
    return Teacher.of(load_motion(clip, START, END)).motion


@cache
def latent(clip, kinematics=KINEMATICS):
    angles = DirectRetargeter(ROBOT).retarget(human(clip).points)
    return Latent(kinematics, kinematic_copy(kinematics, human(clip), angles, 4), 4)


def test_even_pressure_is_zero_on_one_foot_as_on_two():
    toes = [2.0 * ("left_front" in name) for name in ROBOT.pad_names]
    pressures = np.array([[1.0] * 8, [2.0] * 4 + [0.0] * 4, np.add(toes, [0.0] * 4 + [1.0] * 4)])
    assert pressure_differences(ROBOT, pressures).tolist() == [[0] * 4, [0] * 4, [0.5, 0, 0, 0]]


@pytest.mark.parametrize("axis", [0, 1])
def test_a_sway_moves_the_trunk_over_planted_feet(axis):
    moved = KINEMATICS.standing(ROBOT.stance + 0.02 * sway_directions(KINEMATICS)[axis]) - KINEMATICS.stance
    assert moved[:7] / KINEMATICS.leg_length == pytest.approx(0.02 * np.eye(7)[axis], abs=1e-3)


def test_no_motion_depends_on_the_masses(clip):
    heavy = Kinematics(ROBOT, np.linspace(0, 1, 1 + len(ROBOT.joints)))
    spaces = latent(clip), latent(clip, heavy)
    ours, theirs = (attempt_of(own, "babbling", 0.05 + 0 * own.teacher).motion.angles for own in spaces)
    assert ours == pytest.approx(theirs, abs=1e-6)


def test_it_learns_from_a_copy_that_falls_and_a_resumed_course_plans_alike(clip):
    def new_course():
        learner = PaperLearner(latent(clip), PaperSettings(bootstrap=8))
        return PaperCourse(ROBOT, human(clip), latent(clip).copy, learner, CoachSettings(trials=14))

    course = new_course()
    trials = [trial for trial, _ in course.run(lambda attempt, _: play(attempt))]
    assert [trial.attempt.kind for trial in trials[:9]] == ["reference", *["babbling"] * 7, "planned"]
    assert trials[0].fell
    assert not any(trial.backed_out for trial in trials)
    assert course.outcome is Outcome.LEARNED

    resumed = new_course()
    for trial in trials[:-1]:
        resumed.add(trial)
    again, _ = next(resumed.run(lambda attempt, _: replace(trials[-1], attempt=attempt)))
    assert np.array_equal(again.attempt.motion.angles, trials[-1].attempt.motion.angles)


def test_only_a_bare_plan_is_left_to_fall(clip):
    copy = attempt_of(latent(clip), "reference", np.zeros_like(latent(clip).teacher))
    stored = Attempt.from_arrays({name: np.asarray(value) for name, value in copy.to_arrays().items()})
    assert not play(stored).backed_out
    assert play(replace(copy, motion=replace(copy.motion, bare=False))).backed_out


def test_the_nodes_resume_a_run_with_its_method(clip):
    out = clip.with_name("run")
    window = {"clip": clip, "start": START, "end": END, "retargeter": "direct"}
    train(window | {"method": "paper", "trials": 1, "seed": 3, "out": out})
    done = imitate("learn", "--resume", out, "--trials", "2", timeout=200)
    assert (done.returncode, done.stderr) == (1, "")

    run = RunFolder(out)
    learner = PaperLearner(Latent(KINEMATICS, run.reference().trajectory, 4), PaperSettings(seed=3))
    learner.fit()
    assert run.trial(2).attempt.motion.angles == pytest.approx(learner.plan(None, 2).motion.angles)
    repeated = build_parser().parse_args(repeat_command(run).split()[1:])
    assert resolved(given_options(repeated, ALL_OPTIONS))["method"] == "paper"
    with pytest.raises(InputError, match="made with method paper, not default"):
        resolved({"out": str(out), "resume": True, "method": "default"})
    with pytest.raises(InputError, match="takes no --experience"):
        resolved({"clip": str(clip), "method": "paper", "experience": str(out)})


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"backend": "real"}, "only with --backend sim"),
        ({"backend": "ros2_control"}, "only with --backend sim"),
        ({"robot": "op3"}, "no foot pads"),
        ({"prior": "balanced"}, "takes no --prior"),
        ({"polish": 2}, "takes no --polish"),
    ],
)
def test_it_refuses(clip, options, reason):
    with pytest.raises(InputError, match=reason):
        resolved({"clip": str(clip), "method": "paper", **options})


@pytest.mark.parametrize("start", [train, learn_graph])
def test_it_refuses_a_tuning_that_it_would_not_read(clip, tmp_path, start):
    (tmp_path / "p.yaml").write_text("/**/coach: {ros__parameters: {gentle: true, patience: 2}}")
    options = {"clip": str(clip), "method": "paper", "out": str(tmp_path / "run")}
    with pytest.raises(InputError, match="coach's patience has no effect with --method paper"):
        start(options | {"params": str(tmp_path / "p.yaml")})
