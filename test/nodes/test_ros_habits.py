"""What ROS tools expect of a backend and of the display."""

import sys

import numpy as np
import pytest
import tasks

pytest.importorskip("rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped, PolygonStamped, PoseStamped
from made_runs import make_run
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import DescribeParameters, ListParameters
from robot_processes import IMITATE, PATIENCE_S, Person, backend, new_namespace, started
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from visualization_msgs.msg import MarkerArray

from imitation_ros.nodes.messages import NANOSECONDS, SAMPLES, from_stamp

TOPICS = {
    "odom": Odometry,
    "pose": PoseStamped,
    "dcm": PointStamped,
    "support_polygon": PolygonStamped,
    "scene/footsteps": MarkerArray,
    "/diagnostics": DiagnosticArray,
}


def xyz(vector):
    return [vector.x, vector.y, vector.z]


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    """What a viewer hears of a walk, by topic."""
    folder, namespace = tmp_path_factory.mktemp("walk"), new_namespace()
    run, heard = make_run(folder / "run", ["planned"], example="walk"), {topic: [] for topic in TOPICS}
    options = "--realtime", "--namespace", namespace
    with backend("display", namespace), Person(namespace) as viewer:
        for topic, kind in TOPICS.items():
            viewer.create_subscription(kind, topic, heard[topic].append, SAMPLES)
        viewer.until(lambda: heard["dcm"])
        with started(*IMITATE, "play", run.path, *options) as play:
            viewer.until(lambda: play.poll() is not None)
            assert play.returncode == 0, play.stdout.read()
    return heard | {"namespace": namespace}


def test_odometry_has_its_pose_in_odom_and_its_twist_in_the_base(walk):
    odometry, poses = walk["odom"], {from_stamp(pose.header.stamp): pose for pose in walk["pose"]}
    assert {(m.header.frame_id, m.child_frame_id) for m in odometry} == {("odom", tasks.ROBOT.urdf.root)}
    assert poses[from_stamp((middle := odometry[len(odometry) // 2]).header.stamp)].pose == middle.pose.pose
    times = np.array([from_stamp(message.header.stamp) for message in odometry]) / NANOSECONDS
    turns = Rotation.from_quat([[*xyz(q := m.pose.pose.orientation), q.w] for m in odometry])
    way = np.diff(times) @ turns.apply([xyz(message.twist.twist.linear) for message in odometry])[1:]
    moved = np.subtract(*(xyz(odometry[k].pose.pose.position) for k in (-1, 0)))
    assert moved[0] > 0.2 and way == pytest.approx(moved, abs=0.02)


def test_the_steps_are_drawn_as_planned_and_as_taken(walk):
    steps = tasks.reference("walk").plan(tasks.ROBOT).footsteps
    outlines = {
        marker.ns: [xyz(point) for point in marker.points] for marker in walk["scene/footsteps"][-1].markers
    }
    planned, taken = (np.reshape(outlines[name], (-1, 8, 3)).mean(axis=1) for name in ("planned", "taken"))
    assert len(planned) == len(steps) and taken == pytest.approx(planned, abs=0.03)


def test_the_dcm_travels_with_the_support_polygon_and_ends_within_it(walk):
    dcm, support = walk["dcm"][-1], walk["support_polygon"][-1]
    corners = np.array([xyz(point) for point in support.polygon.points])[:, :2]
    assert dcm.header.frame_id == support.header.frame_id == "odom" and dcm.point.x > 0.2
    assert (corners.min(axis=0) < xyz(dcm.point)[:2]).all() and (
        corners.max(axis=0) > xyz(dcm.point)[:2]
    ).all()


def test_diagnostics_are_on_the_one_global_topic_and_name_their_robot(walk):
    own = [s for m in walk["/diagnostics"] for s in m.status if s.name == f"{walk['namespace']}/sim"]
    assert {"running", "done"} <= {status.message for status in own} and own[0].hardware_id == "hoap2"


def test_a_renamed_backend_follows_its_remappings_keeps_the_clock_and_describes_its_parameters():
    namespace, clocks, samples = new_namespace(), [], []
    rules = f"__ns:={namespace}", "__node:=twin", "joint_states:=joints", "status:=state", "/clock:=clock"
    arguments = [word for rule in rules for word in ("-r", rule)] + ["-p", "use_sim_time:=true"]
    node = sys.executable, "-m", "imitation_ros.nodes.entry", "sim_node", "--ros-args"
    with (
        started(*node, *arguments),
        Person(namespace, cli_args=["--ros-args", "-r", "status:=state"]) as person,
    ):
        person.create_subscription(Clock, "clock", lambda tick: clocks.append(tick.clock), SAMPLES)
        person.create_subscription(JointState, "joints", samples.append, SAMPLES)
        person.until(lambda: person.state == "ready" and samples and samples[-1].header.stamp in clocks)
        names = person.call(
            person.create_client(ListParameters, "twin/list_parameters"), PATIENCE_S
        ).result.names
        describe = person.create_client(DescribeParameters, "twin/describe_parameters")
        person.until(describe.service_is_ready)
        person.until((answer := describe.call_async(DescribeParameters.Request(names=names))).done)
    described = {each.name: each for each in answer.result().descriptors}
    assert [name for name, each in described.items() if not each.description] == ["use_sim_time"]
    assert described["specimen"].integer_range[0].from_value == 0


def test_a_parameter_outside_its_range_gets_one_line():
    with backend("sim", new_namespace(), specimen=-1) as node:
        said = node.communicate(timeout=PATIENCE_S)[0]
    assert node.returncode == 2 and "specimen" in said and len(said.splitlines()) == 1
