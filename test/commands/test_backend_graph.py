from contextlib import closing
from pathlib import Path

import pytest

from imitation_ros.cli import main
from imitation_ros.errors import InputError
from imitation_ros.nodes.bringup.backend_graph import backend_graph
from imitation_ros.nodes.bringup.claim import Claim
from imitation_ros.nodes.bringup.graph import NodeSpec
from imitation_ros.nodes.bringup.parameter_file import parameter_files
from imitation_ros.runs.options import BACKEND_OPTIONS
from imitation_ros.runs.tuning import read_tuning

REAL = {"backend": "real", "port": "loop://", "namespace": "graph_only"}


def graph(**given):
    values = {option.name: option.default for option in BACKEND_OPTIONS} | given
    return backend_graph(values, [NodeSpec("coach")], "coach")


def names(graph):
    return [node.name for node in graph.nodes if node.essential]


def test_one_argument_and_the_port_change_the_backend():
    assert names(graph()) == ["sim", "coach"]
    assert names(graph(**REAL)) == ["hoap2_bridge", "coach"]
    assert [graph(**given).nodes[1].parameters["backend"] for given in ({}, REAL)] == ["sim", "real"]


def test_two_machines_share_a_namespace_and_look_only_for_each_other():
    robot = graph(**REAL, machine="robot", peer="127.0.0.2,localhost")
    assert (names(robot), robot.leader) == (["hoap2_bridge"], "")
    assert "<address>127.0.0.2<" in Path(robot.environment["FASTRTPS_DEFAULT_PROFILES_FILE"]).read_text()
    assert robot.environment["ROS_STATIC_PEERS"] == "127.0.0.2;localhost"
    workstation = graph(backend="real", machine="workstation")
    assert (names(workstation), workstation.namespace) == (["coach"], "/hoap2")
    assert graph(machine="workstation").namespace != "/hoap2"


def test_a_namespace_takes_one_backend():
    with closing(Claim("/graph_only")), pytest.raises(InputError, match="already runs"):
        graph(namespace="graph_only")
    assert graph(namespace="graph_only").namespace == "/graph_only"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({**REAL, "payload": "rarm_joint_4=1"}, "payload is for the sim backend"),
        ({**REAL, "port": ""}, "needs a port"),
        ({**REAL, "baud": 9600}, "115200 baud or more"),
        ({**REAL, "calibration": "nowhere.yaml"}, "nowhere.yaml"),
        ({**REAL, "machine": "workstation"}, "give the port there"),
        ({**REAL, "robot": "testbot"}, "no link of its own.*--backend ros2_control"),
        ({"backend": "real", "robot": "testbot"}, "--backend ros2_control"),
        ({"backend": "real", "robot": "testbot", "machine": "workstation"}, "--backend ros2_control"),
        ({"port": "loop://"}, "for the real backend"),
        ({"peer": "a;b"}, "a peer is"),
        ({"params": "nowhere.yaml"}, "nowhere.yaml"),
    ],
)
def test_bad_options(given, message):
    with pytest.raises(InputError, match=message):
        graph(**given)


@pytest.mark.parametrize("command", ["emulate", "relay some:Boards --listen 0", "bridge --port loop://"])
def test_every_command_for_a_link_points_a_robot_with_none_to_ros2_control(command, capsys):
    assert main([*command.split(), "--robot", "testbot"]) == 2
    assert "--backend ros2_control" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    ["", "a: [", "sim: {seed: 1}", "ros__parameters: {seed: 1}", "sim: {ros__parameters: {seed: }}",
     "sim: {ros__parameters: {a: [1, b]}}", "sim: {ros__parameters: {a: &x 1, b: *x}}"],
)  # fmt: skip
def test_a_parameter_file_that_ros_cannot_read(tmp_path, text):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(InputError, match="the parameter file"):
        graph(params=str(tmp_path / "p.yaml"))


def test_a_good_parameter_file_is_read_last(tmp_path):
    (tmp_path / "p.yaml").write_text(
        "/**:\n  coach:\n    ros__parameters: {patience: 1, use_sim_time: false}"
    )
    assert graph(params=str(tmp_path / "p.yaml")).parameter_files[-1] == str(tmp_path / "p.yaml")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "/**/planner: {ros__parameters: {lean_deviaton: 0.1}}",
            "unknown key 'lean_deviaton'.*lean_deviation",
        ),
        ("/**: {ros__parameters: {patiense: 2}}", "unknown key 'patiense'"),
        ("/**/planer: {ros__parameters: {lean: false}}", "unknown node.*/planer"),
        (
            "planner: {ros__parameters: {lean: false}}",
            r"unknown node.*/\*\*/planner",
        ),  # of the root namespace
        ("/**/coach: {ros__parameters: {lean: false}}", "unknown key 'lean'"),
        ("/**/coach: {ros__parameters: {trials: 5}}", "unknown key 'trials'"),  # the option overrules it
        (
            "/**/coach: {ros__parameters: {patience: many}}",
            "coach: patience: input should be a valid integer",
        ),
    ],
)
def test_an_entry_that_ros_would_ignore_is_refused(tmp_path, text, said):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(InputError, match=said):
        graph(params=str(tmp_path / "p.yaml"))


def test_tuning_is_read_as_ros_reads_it(tmp_path):
    (tmp_path / "p.yaml").write_text(
        "/**: {ros__parameters: {lean: false}}\n"
        "lab: {planner: {ros__parameters: {lean_deviation: 1e-1}}}\n"
        "/*/rviz2: {ros__parameters: {anything: 1}}\n"
    )
    planner = read_tuning(str(tmp_path / "p.yaml"), "/lab")["planner"]
    assert (planner["lean"], planner["lean_deviation"], planner["message_components"]) == (False, 0.1, 10)


def test_text_reaches_a_node_as_text():
    rclpy = pytest.importorskip("rclpy")
    texts = {f"text_{k}": text for k, text in enumerate(["08", "1e3", "Y", "N", "null", "", "it's: $x"])}
    files = parameter_files(NodeSpec("any", texts), graph())
    rclpy.init(args=["--ros-args", "--params-file", files[-1]], context=(context := rclpy.Context()))
    node = rclpy.create_node("any", context=context, automatically_declare_parameters_from_overrides=True)
    assert {name: node.get_parameter(name).value for name in texts} == texts
    node.destroy_node()
    rclpy.shutdown(context=context)


@pytest.mark.parametrize(
    "backend", [{}, REAL, REAL | {"robot": "op3"}, {"backend": "ros2_control", "controllers": "/robot"}]
)
def test_the_radius_reaches_every_backend(backend):
    assert graph(**backend, radius="0.2").nodes[0].parameters["radius"] == "0.2"
