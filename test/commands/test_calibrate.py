import json

import numpy as np
import pytest
from robot_processes import imitate

from imitation_ros.cli import main
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.retarget.model_file import load_model
from imitation_ros.retarget.views import human_view
from imitation_ros.robot.description import load_robot
from imitation_ros.runs.folder import RunFolder


@pytest.fixture(scope="module")
def squat(tmp_path_factory):
    write_example(path := tmp_path_factory.mktemp("clip") / "squat.bvh", "squat")
    return path


@pytest.fixture(scope="module")
def testbot_run(squat):
    done = imitate("learn", squat, "--robot", "testbot", "--out", squat.parent / "run")
    assert done.returncode == 0, done.stdout + done.stderr
    return squat.parent / "run"


def calibrate(*arguments):
    return main(["calibrate", *map(str, arguments)])


def test_a_second_robot_learns_a_squat_from_its_description_alone(testbot_run):
    robot, summary = load_robot("testbot"), json.loads((testbot_run / "summary.json").read_text())
    assert not len(robot.segments["torso"]) and not set(robot.joints) & set(load_robot().joints)
    assert summary["success"] and summary["falls"] == 0
    assert RunFolder(testbot_run).motion().angles[:, robot.joint_index("LKnee")].max() > np.radians(90)


@pytest.mark.parametrize("source", ["", "motion.csv"])
def test_a_run_and_a_capture_give_a_model_of_the_run(testbot_run, squat, source, tmp_path, capsys):
    robot, model = load_robot("testbot"), tmp_path / "model.npz"
    assert calibrate(testbot_run / source, squat, "--out", model) == 2
    assert calibrate(testbot_run / source, squat, "--out", model, "--robot", "testbot") == 0
    assert "agreement of" in capsys.readouterr().out
    motion, human = RunFolder(testbot_run).motion(), load_motion(squat)
    rows = np.isfinite(motion.teacher_times)
    shown = motion.at(np.interp(human.times, motion.teacher_times[rows], motion.times[rows]))
    mapped = load_model(model, robot).to_robot(human_view(human.points)).values
    assert np.degrees(np.abs(mapped - shown).mean()) < 2


def test_a_clip_alone_gives_a_model_and_no_file_is_lost(squat, tmp_path, capsys):
    model = tmp_path / "model"
    assert calibrate(squat, "--out", model, "--comprehensive") == 0
    assert calibrate(squat, "--out", model) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert list(load_model(model, load_robot()).parts) == ["body"]
    assert calibrate(squat, "--out", squat, "--overwrite") == 2
    assert calibrate(squat, "--out", model, "--overwrite") == 0
    assert len(load_model(model, load_robot()).parts) == 5
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
