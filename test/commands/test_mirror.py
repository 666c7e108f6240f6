import runpy
import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import Point
from mirror_rig import general_model, person, posed
from rclpy.serialization import serialize_message
from robot_processes import IMITATE, PATIENCE_S, Person, imitate, new_namespace, read_until, started
from std_msgs.msg import ColorRGBA
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import MarkerArray, UVCoordinate

from imitation_ros.body import POINTS
from imitation_ros.bringup.mirror_graph import CLIP, MIRROR_OPTIONS
from imitation_ros.cli import main
from imitation_ros.errors import InputError
from imitation_ros.mocap.example import write_example
from imitation_ros.nodes.messages import LATCHED, NANOSECONDS, SAMPLES, from_stamp, to_stamp
from imitation_ros.nodes.mirror_messages import MOCAP4R2, MarkerWriter, from_marker_array, reader_of
from imitation_ros.resources import share_path
from imitation_ros.retarget.model_file import save_model
from imitation_ros.robot.description import load_robot


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    save_model(path := tmp_path_factory.mktemp("model") / "general.npz", general_model())
    return path


def test_a_clip_is_mirrored_to_its_end(model, tmp_path):
    write_example(tmp_path / "wave.bvh", "wave")
    done = imitate("mirror", tmp_path / "wave.bvh", "--end", 1.5, "--model", model)
    assert done.returncode == 0, done.stderr
    assert "following" in done.stdout and "holding: the stream has stopped" in done.stdout
    assert done.stdout.endswith("back in its stance\n")


def test_a_topic_is_followed_within_the_speed_limits_until_the_robot_is_stopped(model):
    robot, namespace, commands, states = load_robot(), new_namespace(), [], []
    joint, (points,) = robot.joint_index("larm_joint_1"), person(robot, posed(robot, larm_joint_1=0)[None])
    arguments = "mirror", "--model", model, "--namespace", namespace, "--topic", "studio/markers"
    with started(*IMITATE, *arguments) as process:
        operator, writer = Person(namespace), MarkerWriter(POINTS)
        operator.create_subscription(JointTrajectory, "joint_trajectory", commands.append, SAMPLES)
        operator.create_subscription(DiagnosticStatus, "mirror/status", states.append, LATCHED)
        markers = operator.create_publisher(MarkerArray, "studio/markers", 1)
        operator.until(lambda: states)
        assert states[0].message == "waiting" and not commands
        operator.create_timer(0.02, lambda: markers.publish(writer.write(points, to_stamp(0))))
        operator.until(lambda: commands and abs(commands[-1].points[0].positions[joint]) < 0.1)
        assert operator.ask("stop").success
        read_until(process, "the robot is disarmed")
        assert process.wait(PATIENCE_S) == 1
        operator.destroy_node()
        operator.context.shutdown()
    angles = np.array([command.points[0].positions for command in commands])
    # joint_trajectory_controller starts a command with no stamp on arrival, and gives it its point's time.
    seconds = np.array([[from_stamp(c.points[0].time_from_start) / NANOSECONDS] for c in commands[1:]])
    assert (seconds > 0).all() and not any(from_stamp(command.header.stamp) for command in commands)
    assert (np.abs(np.diff(angles, axis=0)) <= robot.speed * seconds + 1e-6).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.bvh", "--topic", "/b"], "not both"),
        (["--start", "1"], "is for a clip"),
        (["--topic", "a b"], "letters, digits"),
        (["--robot", "nobody"], "hoap2, op3, testbot"),
    ],
)
def test_wrong_options_start_nothing(arguments, message, capsys):
    assert main(["mirror", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_markers_survive_a_message_and_a_lost_one_reads_as_zeros():
    message = MarkerWriter(("a", "b")).write(np.array([[1.0, 2, 3], [np.nan] * 3]), to_stamp(7))
    assert from_marker_array(serialize_message(message)) == ({"a": (1, 2, 3), "b": (0, 0, 0)}, to_stamp(7))
    message.markers[0].text = "label"
    assert list(from_marker_array(serialize_message(message))[0]) == ["label", "b"]


def test_markers_are_read_whatever_else_rclpy_has_written_into_them():
    generator = np.random.default_rng(0)

    def some(make):
        return [make() for _ in range(generator.integers(4))]

    def word():
        return "".join(some(lambda: generator.choice(["a", "é", "膝"])))

    for _ in range(30):
        positions = generator.normal(size=(6, 3))
        message = MarkerWriter(tuple(f"{word()}{k}" for k in range(6))).write(
            positions, to_stamp(3 * 10**9 + 7)
        )
        for index, marker in enumerate(message.markers):
            marker.header.frame_id, marker.texture.header.frame_id, marker.texture.format = (
                word(),
                word(),
                word(),
            )
            marker.texture_resource, marker.mesh_resource, marker.mesh_file.filename = word(), word(), word()
            marker.points, marker.colors, marker.uv_coordinates = (
                some(Point),
                some(ColorRGBA),
                some(UVCoordinate),
            )
            marker.texture.data, marker.mesh_file.data = some(lambda: 255), some(lambda: 255)
            marker.text = f"{word()}{index}" * (index % 2)
        frame, stamp = from_marker_array(serialize_message(message))
        assert list(frame) == [marker.text or marker.ns for marker in message.markers]
        assert np.array_equal(list(frame.values()), positions) and stamp == to_stamp(3 * 10**9 + 7)


def test_mocap4r2_markers_are_read_where_the_package_is_and_asked_for_where_not(monkeypatch):
    monkeypatch.setitem(sys.modules, "mocap4r2_msgs.msg", None)
    with pytest.raises(InputError, match="source a workspace"):
        reader_of(MOCAP4R2)
    with pytest.raises(InputError, match="must be visualization_msgs"):
        reader_of("std_msgs/msg/String")
    stand_in = ModuleType("mocap4r2_msgs.msg")
    stand_in.Markers = SimpleNamespace
    monkeypatch.setitem(sys.modules, stand_in.__name__, stand_in)
    kind, read = reader_of(MOCAP4R2)

    def message(names):
        markers = [
            SimpleNamespace(marker_name=name, marker_index=k, translation=Point(x=float(k)))
            for k, name in enumerate(names)
        ]
        return kind(header=SimpleNamespace(stamp=5), markers=markers)

    assert read(message(["LASI", ""])) == ({"LASI": (0, 0, 0)}, 5)
    two_people = read(message(["LASI", "RASI", "LASI", "RASI"]))[0]
    assert {name: at[0] for name, at in two_people.items()} == {
        "1:LASI": 0,
        "1:RASI": 1,
        "2:LASI": 2,
        "2:RASI": 3,
    }
    with pytest.raises(InputError, match="give --labels"):
        read(message(["", ""]))
    assert reader_of(MOCAP4R2, ["LASI", "RASI"])[1](message(["", ""]))[0]["RASI"] == (1, 0, 0)


def test_the_launch_file_declares_every_option():
    pytest.importorskip("launch_ros", reason="needs launch_ros, which only a ROS installation has")
    launch_file = runpy.run_path(str(share_path("launch", "mirror.launch.py")))
    arguments = launch_file["generate_launch_description"]().get_launch_arguments()
    assert [argument.name for argument in arguments] == [option.name for option in (CLIP, *MIRROR_OPTIONS)]
