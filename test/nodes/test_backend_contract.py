"""What a commander may rely on, whichever backend it has."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest

pytest.importorskip("rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import WrenchStamped
from nav_msgs.msg import Odometry
from robot_processes import Person, backend, controllers, emulator, new_namespace
from robot_rig import there_and_back, topple, wave
from scipy.signal import lsim
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from imitation_ros.errors import ImitationError
from imitation_ros.nodes.backend_client import BackendClient
from imitation_ros.nodes.messages import COMMANDS, SAMPLES, from_stamp, to_trajectory
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.motion import HOLD_S, SAMPLE_S, Motion

ROBOT = load_robot()
SHOULDER = ROBOT.joint_index("rarm_joint_1")


class Commander(Person):
    def __init__(self, namespace):
        super().__init__(namespace)
        self.client, self.angles = BackendClient(self, ROBOT), None
        self.create_subscription(JointState, "joint_states", lambda m: setattr(self, "angles", m.position), 1)
        self.raw = self.create_publisher(JointTrajectory, "joint_trajectory", COMMANDS)
        self.until(lambda: self.raw.get_subscription_count() and self.client.state and self.angles)

    def send(self, motion, trial):
        self.raw.publish(to_trajectory(ROBOT, motion, trial))

    def refusal(self, motion, trial):
        self.send(motion, trial)
        self.until(lambda: self.values["refused"] == trial)
        return self.values["refusal"]


@pytest.fixture(scope="module", params=["sim", "hoap2_bridge", "ros2_control"])
def stack(request):
    namespace = new_namespace()
    with ExitStack() as exits:
        if request.param == "sim":
            exits.enter_context(backend("sim", namespace, realtime="true"))
        elif request.param == "ros2_control":
            _, theirs = exits.enter_context(controllers())
            exits.enter_context(backend("ros2_control", namespace, controllers=theirs))
        else:
            _, port = exits.enter_context(emulator())
            exits.enter_context(backend("hoap2_bridge", namespace, port=port))
        yield request.param, exits.enter_context(Commander(namespace))


@pytest.fixture
def node(stack):
    _, node = stack
    if node.state != "ready":  # else the last test has left it as it was, and arming takes seconds
        node.make_ready()
    node.until(lambda: node.client.state == "ready")
    return node


def test_only_the_simulator_arms_itself_and_the_names_are_the_same(stack):
    name, node = stack
    assert node.client.state == ("ready" if name == "sim" else "disarmed")
    where = name, node.get_namespace()

    def names(listing):
        return {
            topic.removeprefix(f"{where[1]}/") for topic, _ in listing(*where) if topic.startswith(where[1])
        }

    node.until(lambda: where in node.get_node_names_and_namespaces())
    published = {"joint_states", "imu", "foot_pressure", "foot_wrench/left", "foot_wrench/right", "odom"}
    node.until(
        lambda: (
            names(node.get_publisher_names_and_types_by_node)
            == published | {"pose", "joint_commands", "tracking_errors", "status", "diagnostics"}
        )
    )
    assert names(node.get_subscriber_names_and_types_by_node) == {
        "joint_trajectory",
        "balance_plan",
        "stride",
    } | ({"heartbeat"} if name != "sim" else set())
    assert {s for s in names(node.get_service_names_and_types_by_node) if "/" not in s} == {
        "arm",
        "stop",
        "cancel",
        "reset",
    }


def test_trials_give_every_sample_from_time_0_and_need_no_operator_between(node):
    motion = wave(ROBOT)
    for trial in ("first", "second"):
        node.client.prepare()
        readings, ending = node.client.play(motion, trial)
        assert ending == "done"
        assert readings.times == pytest.approx(np.arange(round((1 + HOLD_S) / SAMPLE_S) + 1) * SAMPLE_S)
        lag, sent = ([1], [ROBOT.servo_lag, 1]), readings.commands - ROBOT.stance
        followed = np.transpose([lsim(lag, column, np.arange(len(sent)) * SAMPLE_S)[1] for column in sent.T])
        assert np.abs(readings.angles - ROBOT.stance - followed).max() < 0.015
        assert np.abs(readings.commands - motion.at(readings.times)).max() < 0.008  # 4 ms of jitter
        assert readings.pressures.sum(axis=1).mean() == pytest.approx(7.16 * 9.81, rel=0.02)
        assert readings.acceleration[:, 2].mean() == pytest.approx(9.81, rel=0.02)


def test_displays_and_diagnostics(node):
    heard = {}
    topics = {"odom": Odometry, "foot_wrench/left": WrenchStamped, "diagnostics": DiagnosticArray}
    for topic, kind in topics.items():
        node.create_subscription(kind, topic, lambda message, topic=topic: heard.update({topic: message}), 1)
    node.until(lambda: len(heard) == len(topics))
    assert heard["odom"].pose.pose.position.z == pytest.approx(0.278, abs=0.005)
    assert heard["foot_wrench/left"].wrench.force.z == pytest.approx(35, abs=10)
    assert heard["diagnostics"].status[0].message == "ready"


def test_a_bad_command_is_refused_whole(node):
    spoiled = wave(ROBOT)
    spoiled.angles[-1, SHOULDER] = np.nan
    assert "finite" in node.refusal(spoiled, "nan")
    assert "out of range" in node.refusal(there_and_back(ROBOT, 2, rarm_joint_1=70), "far")
    assert "too fast" in node.refusal(there_and_back(ROBOT, 0.2, rarm_joint_1=-60), "fast")
    assert "out of range" in node.refusal(Motion.of(np.zeros(1), ROBOT.upper[None] + 0.1), "live")
    assert node.state == "ready"
    assert node.angles == pytest.approx(ROBOT.stance, abs=0.01)


def test_a_stop_ends_the_trial_and_holds_until_armed(node):
    node.send(there_and_back(ROBOT, 20, rarm_joint_1=-170), "long")
    node.until(lambda: node.angles[SHOULDER] < np.radians(85))
    assert "under way" in node.refusal(wave(ROBOT), "meanwhile")
    assert node.ask("stop").success
    assert "disarmed" in node.refusal(wave(ROBOT), "stopped")
    assert (node.values["trial"], node.values["ending"]) == ("long", "disarmed")
    assert node.ask("arm").success
    node.until(lambda: node.client.state == "ready")
    readings, ending = node.client.play(wave(ROBOT), "again")
    assert ending == "done"
    assert readings.angles[0] == pytest.approx(ROBOT.stance, abs=0.02)


def test_tipping_ends_the_trial_as_fallen_until_a_reset(node):
    readings, ending = node.client.play(topple(ROBOT), "topple")
    assert ending == "fallen"
    assert readings.times[-1] == pytest.approx(0.96, abs=0.06)
    assert "fallen" in node.ask("arm").message

    def armed_again():  # a stand-in may still be on its way to the floor, where it is stood up
        if node.state in ("fallen", "fault", "disarmed") and node.ask("reset").success:
            node.ask("arm")
        return node.state == "ready"

    node.until(armed_again)
    assert node.values["ending"] == "fallen"


def test_one_point_is_timed_as_joint_trajectory_controller_does_and_its_speed_is_published(node):
    goal, times, speeds = ROBOT.stance.copy(), [], []
    goal[SHOULDER] = np.radians(60)
    message = to_trajectory(ROBOT, Motion.of(np.array([1.5]), goal[None]), "over")
    message.header.stamp.sec = 1
    node.raw.publish(message)
    node.until(lambda: node.values["refused"] == "over")
    assert "ago" in node.values["refusal"]

    def note_speed(state):
        if 65 < np.degrees(state.position[SHOULDER]) < 85:
            speeds.append(state.velocity[SHOULDER])

    def note(sent):
        if 61 < np.degrees(sent.position[SHOULDER]) < 89:
            times.append(from_stamp(sent.header.stamp) / 1e9)

    commands = node.create_subscription(JointState, "joint_commands", note, SAMPLES)
    states = node.create_subscription(JointState, "joint_states", note_speed, SAMPLES)
    node.until(lambda: commands.get_publisher_count())
    node.send(Motion.of(np.array([1.5]), goal[None]), "slowly")
    node.until(lambda: abs(node.angles[SHOULDER] - goal[SHOULDER]) < 0.005)
    node.destroy_subscription(commands)
    node.destroy_subscription(states)
    assert np.ptp(times) == pytest.approx(1.4, abs=0.1)
    assert np.degrees(np.mean(speeds)) == pytest.approx(-30 / 1.5, rel=0.15)


def test_live_targets_are_followed_and_a_second_commander_is_refused(node):
    target = Motion.of(np.zeros(1), wave(ROBOT).angles[[10]])
    node.send(target, "mirror")
    node.until(lambda: abs(node.angles[SHOULDER] - target.angles[0, SHOULDER]) < 0.01)
    with ThreadPoolExecutor() as pool:  # this node must go on beating while the rival starts
        starting = pool.submit(Commander, node.get_namespace())
        node.until(starting.done)
    with starting.result() as rival:
        with pytest.raises(ImitationError, match="second commander"):
            rival.client.play(wave(ROBOT), "rival")
        node.send(Motion.of(np.zeros(1), ROBOT.stance[None]), "mirror")
        node.until(lambda: abs(node.angles[SHOULDER] - ROBOT.stance[SHOULDER]) < 0.01)
