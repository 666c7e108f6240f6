"""The displays and the recorder in real runs. This process subscribes as rviz2's configuration says."""

import json
import os
import signal
from collections import defaultdict
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from geometry_msgs.msg import PointStamped, WrenchStamped
from nav_msgs.msg import Odometry
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from robot_processes import (
    IMITATE,
    PATIENCE_S,
    Person,
    backend,
    new_namespace,
    read_until,
    started,
    write_stand_ins,
)
from rosbags.highlevel import AnyReader
from rosbags.interfaces import QosDurability
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import Marker, MarkerArray

from imitation_ros.cli import main
from imitation_ros.mocap.example import write_example
from imitation_ros.nodes.bringup.backend_graph import backend_graph
from imitation_ros.nodes.bringup.graph import NodeSpec
from imitation_ros.nodes.bringup.view_graph import VIEW_OPTIONS, view_graph
from imitation_ros.nodes.messages import from_stamp, to_stamp, to_trajectory
from imitation_ros.nodes.mirror_messages import MarkerWriter
from imitation_ros.report.scene.figure import robot_figure
from imitation_ros.resources import share_path
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.motion import Motion, ramp
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.motion_csv import write_motion
from imitation_ros.runs.options import BACKEND_OPTIONS

ROBOT = load_robot()
LAYOUT = yaml.safe_load(share_path("config", "imitate.rviz").read_text())["Visualization Manager"]
FIXED_FRAME = LAYOUT["Global Options"]["Fixed Frame"]
TYPES = {
    "rviz_default_plugins/MarkerArray": MarkerArray,
    "rviz_default_plugins/PointStamped": PointStamped,
    "rviz_default_plugins/Wrench": WrenchStamped,
}
SHOWN = {shown["Topic"]["Value"]: TYPES[shown["Class"]] for shown in LAYOUT["Displays"] if "Topic" in shown}


def keep(messages, message):
    messages.append(message)


def watch(viewer, heard):
    for display in LAYOUT["Displays"]:
        if topic := display.get("Topic"):
            policies = {
                name.lower(): kind[topic[f"{name} Policy"].upper().replace(" ", "_")]
                for name, kind in (("Durability", DurabilityPolicy), ("Reliability", ReliabilityPolicy))
            }
            take = partial(keep, heard[topic["Value"]])
            qos = QoSProfile(depth=topic["Depth"], **policies)
            viewer.create_subscription(TYPES[display["Class"]], topic["Value"], take, qos, raw=True)


def read_bag(path):
    """Topic: (nanoseconds, message) in order. The bag's own definitions decode them."""
    topics = defaultdict(list)
    with AnyReader([path]) as bag:
        for connection, nanoseconds, data in bag.messages():
            if not connection.topic.startswith("/scene/"):
                topics[connection.topic].append((nanoseconds, bag.deserialize(data, connection.msgtype)))
        offers = {c.topic: c.ext.offered_qos_profiles[0].durability for c in bag.connections}
    return topics, {topic for topic, offer in offers.items() if offer == QosDurability.TRANSIENT_LOCAL}


def require_whole_trial(topics, readings):
    """The bag holds every sample of trial 1, at its stamp, with the command and the status about it."""
    statuses = [(at, {pair.key: pair.value for pair in status.values}) for at, status in topics["/status"]]
    ended_at, ended = next((at, values) for at, values in statuses if values["ending"] == "fallen")
    first, last = int(ended["first_stamp"]), int(ended["last_stamp"])
    assert topics["/recorded/joint_trajectory"][0][0] < (first + last) / 2 < ended_at  # they race the samples
    for topic, field, sensed in (
        ("/joint_states", "position", readings.angles),
        ("/foot_pressure", "effort", readings.pressures),
    ):
        assert np.array_equal([getattr(m, field) for at, m in topics[topic] if first <= at <= last], sensed)
    assert [m.angular_velocity.x for at, m in topics["/imu"] if first <= at <= last] == list(
        readings.gyro[:, 0]
    )


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """A run with `--rviz --record` whose first trial falls, ended by Ctrl-C."""
    folder, namespace, raw = tmp_path_factory.mktemp("watched"), new_namespace(), defaultdict(list)
    write_stand_ins(folder, "rviz2", "robot_state_publisher")
    write_example(folder / "stand.bvh", "one_leg")
    (folder / "runs" / "stand").mkdir(parents=True)
    words = "learn stand.bvh --payload rarm_joint_4=1.3 --retargeter direct --rviz --record"
    words += f" --namespace {namespace}"
    prefixes = {"AMENT_PREFIX_PATH": os.pathsep.join([str(folder), os.environ.get("AMENT_PREFIX_PATH", "")])}
    with (
        Person(namespace) as viewer,
        started(*IMITATE, *words.split(), cwd=folder, env=os.environ | prefixes) as run,
    ):
        watch(viewer, raw)
        viewer.until(lambda: viewer.state == "running")
        trial_began = len(raw["scene/robot"])
        viewer.until(lambda: any(b"falls: 1" in data for data in raw["scene/status"][-1:]))
        run.send_signal(signal.SIGINT)
        said = run.communicate(timeout=PATIENCE_S)[0]
    heard = {
        topic: [deserialize_message(data, SHOWN[topic]) for data in messages]
        for topic, messages in raw.items()
    }
    return {"folder": folder, "heard": heard, "said": said, "namespace": namespace, "began": trial_began}


def places(markers):
    return np.array([[m.pose.position.x, m.pose.position.y, m.pose.position.z] for m in markers])


def test_every_display_gets_its_topic_in_a_frame_that_exists(watched):
    assert len(watched["heard"]) == 9
    for topic, messages in watched["heard"].items():
        assert messages, topic
        for message in messages:
            if isinstance(message, WrenchStamped):
                assert message.header.frame_id in ROBOT.urdf.links
            elif isinstance(message, PointStamped):
                assert message.header.frame_id == FIXED_FRAME and np.isfinite(message.point.x)
            else:
                assert {marker.header.frame_id for marker in message.markers} <= {FIXED_FRAME}
                assert len({(marker.ns, marker.id) for marker in message.markers}) == len(message.markers)
                assert np.isfinite(places(message.markers)).all()


def test_the_markers_alone_show_the_fall(watched):
    heard, solids = watched["heard"], len(robot_figure(ROBOT).kinds)
    robot, ghost, teacher = (
        [places(array.markers) for array in heard[f"scene/{layer}"] if len(array.markers) > 1]
        for layer in ("robot", "reference", "teacher")
    )
    assert len(robot[0]) == len(ghost[0]) == solids
    assert np.abs(robot[0] - ghost[0]).max() < 0.015
    head = robot[0][:, 2].argmax()
    rightmost = [min(frame[head, 1] for frame in frames) for frames in (robot, ghost)]
    assert rightmost[0] < rightmost[1] - 0.03  # it has tipped to its right, and the ghost has not
    assert 0 < heard["scene/reference"][-1].markers[0].color.a < 0.5
    assert teacher[0][:-1, 1].max() < robot[0][:, 1].min()
    assert np.ptp(teacher, axis=0).max() > 0.05
    assert len(robot) - watched["began"] > 3

    def named(array, name):
        return [marker for marker in array.markers if marker.ns == name and marker.action == Marker.ADD]

    standing = next(array for array in heard["scene/balance"] if named(array, "support_polygon"))
    outline, centre, bars = (
        np.array([[p.x, p.y, p.z] for p in named(standing, name)[0].points])
        for name in ("support_polygon", "centre_of_pressure", "pad_pressures")
    )
    assert (outline.min(axis=0) < centre[0])[:2].all() and (centre[0] < outline.max(axis=0))[:2].all()
    assert len(bars) == 16 and (bars[1::2, 2] - bars[::2, 2]).sum() > 0.1
    assert "trial 1 reference" in "".join(a.markers[0].text for a in heard["scene/status"])
    assert named(heard["scene/status"][-1], "certainty")[0].text == "left leg 1.00"


def test_rviz_gets_our_layout_and_robot_state_publisher_the_robot(watched):
    for program in ("rviz2", "robot_state_publisher"):
        words, files = json.loads((watched["folder"] / "lib" / program / f"{program}.json").read_text())
        assert {f"__ns:={watched['namespace']}", "/tf:=tf", "/tf_static:=tf_static"} <= set(words)
        if program == "rviz2":
            assert words[:2] == ["-d", str(share_path("config", "imitate.rviz"))]
        parameters = yaml.safe_load(files[-1])["/**"]["ros__parameters"]
        assert parameters["use_sim_time"] and "/clock:=scene/clock" in words
    shown = ElementTree.fromstring(parameters["robot_description"])
    assert {link.get("name") for link in shown.findall("link")} == set(ROBOT.urdf.links)
    assert shown.findall("link/visual") and not shown.findall("link/inertial")
    (topic,) = (
        display["Description Topic"] for display in LAYOUT["Displays"] if "Description Topic" in display
    )
    assert (topic["Value"], topic["Durability Policy"]) == ("robot_description", "Transient Local")


def test_after_ctrl_c_the_bag_is_whole_and_there_is_a_report(watched):
    run = RunFolder(watched["folder"] / "runs" / "stand-2")
    topics, latched = read_bag(run.path / "recording")
    require_whole_trial(topics, run.trial(1).readings)
    assert {"/teacher/motion", "/reference/motion", "/status", "/coach/progress"} <= latched
    assert not {"/joint_states", "/recorded/joint_trajectory"} & latched and "/joint_trajectory" not in topics
    assert (run.path / "report.html").is_file()
    assert "Traceback" not in watched["said"]


def test_a_fast_simulation_is_recorded_whole_at_the_robots_speed(tmp_path):
    motion = ramp(
        ROBOT, ROBOT.stance, ROBOT.stance + 0.3 * np.eye(len(ROBOT.joints))[ROBOT.segments["left_arm"][0]]
    )
    write_motion(tmp_path / "motion.csv", ROBOT, motion)
    (tmp_path / "runs" / "recording").mkdir(parents=True)
    with started(*IMITATE, "play", "motion.csv", "--record", cwd=tmp_path) as play:
        assert "runs/recording-2" in read_until(play, "Recording into")
        assert play.wait(PATIENCE_S) == 0
    topics, _ = read_bag(tmp_path / "runs" / "recording-2")
    ended = {pair.key: pair.value for pair in topics["/status"][-1][1].values}
    stamps = [at for at, _ in topics["/imu"] if int(ended["first_stamp"]) <= at <= int(ended["last_stamp"])]
    assert (ended["ending"], len(stamps)) == ("done", int(ended["samples"]))
    assert (stamps[-1] - stamps[0]) / 1e9 == pytest.approx(motion.duration + 1)


def test_with_no_coach_it_shows_the_commands_and_the_live_points():
    namespace, raw = new_namespace(), defaultdict(list)
    raised = ROBOT.stance.copy()
    raised[ROBOT.segments["left_arm"][0]] = 0
    millimetres = np.array([[900, 0, 20], [900, 0, 1720], [np.nan] * 3])
    with Person(namespace) as viewer, backend("display", namespace):
        watch(viewer, raw)
        commands = viewer.create_publisher(JointTrajectory, "joint_trajectory", 1)
        capture = viewer.create_publisher(MarkerArray, "markers", 1)

        def send():
            commands.publish(to_trajectory(ROBOT, Motion.of(np.zeros(1), raised[None]), "live"))
            capture.publish(MarkerWriter(("toe", "head", "lost")).write(millimetres, to_stamp(1)))

        def newest(layer):
            return [
                m
                for data in raw[f"scene/{layer}"][-1:]
                for m in deserialize_message(data, MarkerArray).markers
            ]

        viewer.create_timer(0.05, send)
        viewer.until(
            lambda: newest("robot") and newest("reference") and any(m.points for m in newest("teacher"))
        )
    robot, ghost = places(newest("robot")), places(newest("reference"))
    assert (ghost - robot)[:, 0].max() > 0.1 and np.median(np.abs(ghost - robot)) < 1e-6
    toe, head = newest("teacher")[0].points
    assert (toe.z, head.z) == pytest.approx((0, robot[:, 2].max()), abs=0.06)


def test_tf_carries_the_floating_base():
    tf = pytest.importorskip("tf2_msgs.msg", reason="needs tf2_msgs, which only a ROS install has")
    namespace, transforms, poses = new_namespace(), [], {}
    with Person(namespace) as viewer, backend("sim", namespace), backend("display", namespace):
        viewer.create_subscription(
            Odometry, "odom", lambda m: poses.update({from_stamp(m.header.stamp): m}), 10
        )
        viewer.create_subscription(tf.TFMessage, "tf", lambda m: transforms.extend(m.transforms), 10)
        viewer.until(
            lambda: len(poses) > 5 and transforms and from_stamp(transforms[-1].header.stamp) in poses
        )
    base = transforms[-1]
    assert (base.header.frame_id, base.child_frame_id) == (FIXED_FRAME, ROBOT.urdf.root)
    pose = poses[from_stamp(base.header.stamp)].pose.pose
    assert (base.transform.translation.z, base.transform.rotation) == (pose.position.z, pose.orientation)


def defaults(options, **given):
    return {option.name: option.default for option in options} | given


def test_rviz_slows_the_simulator_and_the_run_outlives_it():
    plain, shown = (
        backend_graph(defaults(BACKEND_OPTIONS, rviz=rviz), [NodeSpec("coach")]) for rviz in (False, True)
    )
    assert [graph.nodes[0].parameters["realtime"] for graph in (plain, shown)] == [False, True]
    assert [node.name for node in shown.nodes if node.essential] == [node.name for node in plain.nodes]


def test_sliders_never_share_a_namespace_with_a_robot():
    alone, attached = (view_graph(defaults(VIEW_OPTIONS, namespace=name)) for name in ("", "hoap2"))
    assert [len(graph.nodes) for graph in (alone, attached)] == [4, 3]
    assert alone.nodes[-1].package == "joint_state_publisher_gui"
    assert alone.namespace != attached.namespace == "/hoap2"


def test_without_rviz2_nothing_starts(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    write_example(tmp_path / "stand.bvh", "one_leg")
    assert main(["learn", str(tmp_path / "stand.bvh"), "--rviz", "--out", str(tmp_path / "run")]) == 2
    assert "is not installed" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()
