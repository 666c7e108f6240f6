"""`--backend ros2_control` as a user runs it, against stand-ins for the stock controllers."""

from contextlib import ExitStack

import pytest

pytest.importorskip("rclpy")

import rclpy
from robot_processes import (
    IMITATE,
    Person,
    backend,
    controllers,
    imitate,
    new_namespace,
    read_until,
    started,
)
from robot_rig import vendor_file, wave
from std_msgs.msg import Float64MultiArray

from imitation_ros.robot.description import load_robot


@pytest.fixture
def play(tmp_path):
    return "play", vendor_file(tmp_path, wave(load_robot())), "--backend", "ros2_control"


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


def test_it_is_not_armed_while_two_robots_controllers_share_a_namespace():
    ours, theirs, name = new_namespace(), new_namespace(), "forward_position_controller"
    with backend("ros2_control", ours, controllers=theirs), Person(ours) as person, ExitStack() as exits:
        for _ in range(2):
            node = rclpy.create_node(name, namespace=theirs, context=person.context, enable_rosout=False)
            node.create_subscription(Float64MultiArray, "~/commands", print, 1)
            exits.callback(node.destroy_node)
        person.until(lambda: "several controllers listen" in person.ask("arm").message)


@pytest.mark.parametrize(
    ("options", "said"),
    [([], "needs --controllers"), (["--controllers", "same", "--namespace", "same"], "another --namespace")],
)
def test_bad_options(play, options, said):
    done = imitate(*play, *options)
    assert done.returncode == 2 and said in done.stderr
