import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from mirror_rig import general_model, person, posed
from robot_processes import IMITATE, PATIENCE_S, Person, imitate, new_namespace, read_until, started
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import MarkerArray

from imitation_ros.body import POINTS
from imitation_ros.cli import main
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.nodes.messages import LATCHED, NANOSECONDS, SAMPLES, from_stamp, to_stamp
from imitation_ros.nodes.mirror_messages import MarkerWriter
from imitation_ros.retarget.model_file import save_model
from imitation_ros.robot.description import load_robot


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    save_model(path := tmp_path_factory.mktemp("model") / "general.npz", general_model())
    return path


def test_a_clip_is_mirrored_to_its_end(model, tmp_path):
    write_example(tmp_path / "wave.bvh", "wave")
    seen = tmp_path / "seen.csv"
    done = imitate("mirror", tmp_path / "wave.bvh", "--end", 1.5, "--model", model, "--save", seen)
    assert done.returncode == 0, done.stderr
    assert "following" in done.stdout and "holding: the stream has stopped" in done.stdout
    assert "back in its stance" in done.stdout and "keeps both feet planted" in done.stdout
    assert load_motion(seen).duration == pytest.approx(1.5, abs=0.2)
    assert main(["mirror", "--save", str(seen)]) == 2


@pytest.mark.parametrize("planted", [False, True])
def test_a_robot_with_feedback_steps_unless_planted_and_ends_in_its_stance(tmp_path, planted):
    write_example(tmp_path / "stand.bvh", "one_leg")
    save_model(tmp_path / "op3.npz", general_model("op3"))
    namespace, afoot = new_namespace(), []
    options = "--start", 2, "--end", 3, "--robot", "op3", "--model", tmp_path / "op3.npz"
    options += ("--planted",) * planted
    with (
        Person(namespace) as operator,
        started(*IMITATE, "mirror", tmp_path / "stand.bvh", *options, "--namespace", namespace) as process,
    ):
        operator.until(lambda: afoot.append(operator.values.get("afoot")) or process.poll() is not None)
        assert process.returncode == 0, process.stdout.read()
    assert ("1" in afoot) != planted and afoot[-1] == "0"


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
        (["--save", "seen.bvh"], "a .csv file"),
        (["--start", "1"], "is for a clip"),
        (["--camera", "no_camera"], "no such camera"),
        (["--images", "a", "--camera", "b"], "not both"),
        (["--topic", "a b"], "letters, digits"),
        (["--robot", "nobody"], "g1, hoap2, op3, testbot"),
    ],
)
def test_wrong_options_start_nothing(arguments, message, capsys):
    assert main(["mirror", *arguments]) == 2
    assert message in capsys.readouterr().err
