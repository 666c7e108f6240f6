"""`--backend ros2_control` as a user runs it, against stand-ins for the stock controllers."""

import pytest

pytest.importorskip("rclpy")

from robot_processes import (
    IMITATE,
    PATIENCE_S,
    Person,
    controllers,
    imitate,
    new_namespace,
    read_until,
    started,
)
from robot_rig import wave, without_pads

from imitation_ros.mocap.example import write_example
from imitation_ros.robot.description import load_robot
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.motion_csv import write_motion


@pytest.fixture
def play(tmp_path):
    write_motion(tmp_path / "wave.csv", load_robot(), wave(load_robot()))
    return "play", tmp_path / "wave.csv", "--backend", "ros2_control"


def test_a_robot_with_no_pads_learns_a_motion(tmp_path):
    write_example(tmp_path / "wave.bvh", "wave")
    namespace, out = new_namespace(), tmp_path / "run"
    learn = (
        "learn",
        tmp_path / "wave.bvh",
        "--robot",
        without_pads(tmp_path),
        "--retargeter",
        "direct",
        "--out",
        out,
    )
    with controllers("foot_pressure") as (_, theirs), Person(namespace) as person:
        options = "--backend", "ros2_control", "--controllers", theirs, "--namespace", namespace
        with started(*IMITATE, *learn, *options) as run:
            stops = []
            # A machine that stalls for half a second stops the robot, and the operator arms again.
            while "operator" in (line := read_until(run, "Waiting for the operator", "earned in")):
                stops.append(line)
                assert len(stops) <= 3 and "fallen" not in line, stops
                person.until(lambda: person.ask("arm").success)
            assert "Learned in" in line and run.wait(PATIENCE_S) == 0, (stops, line)
    assert RunFolder(out).table()[0]["kind"] == "babbling" and RunFolder(out).summary["falls"] == 0
    assert RunFolder(out).motion().plan and "pressure (N)" not in (out / "report.html").read_text()


def test_a_missing_topic_is_named_and_can_be_given_another_name(play, tmp_path):
    (tmp_path / "p.yaml").write_text("/**/ros2_control: {ros__parameters: {imu_topic: /other/imu}}")
    with controllers() as (_, theirs):
        options = "--controllers", theirs, "--namespace", new_namespace(), "--params", tmp_path / "p.yaml"
        with started(*IMITATE, *play, *options) as run:
            assert "(no message has come on /other/imu)" in read_until(run, "fault")


def test_a_joint_that_the_controller_lacks_is_bad_input(play):
    with controllers("lleg_joint_4") as (_, theirs):
        done = imitate(*play, "--controllers", theirs, "--namespace", new_namespace())
    assert (done.returncode, done.stderr.count("\n")) == (
        2,
        1,
    ) and "lacks the joints lleg_joint_4" in done.stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [([], "needs --controllers"), (["--controllers", "same", "--namespace", "same"], "another --namespace")],
)
def test_bad_options(play, options, said):
    done = imitate(*play, *options)
    assert done.returncode == 2 and said in done.stderr
