"""docs/nodes.md against the running graph."""

import re
from pathlib import Path

from rcl_interfaces.srv import ListParameters
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy
from robot_processes import IMITATE, Person, new_namespace, read_until, started

from imitation_ros.mocap.example import write_example
from imitation_ros.nodes.bringup.learn_graph import learn_graph
from imitation_ros.runs.options import LEARN_OPTIONS

ROOT = Path(__file__).resolve().parents[2]
LATCHED = ("status", "coach/progress")  # and every topic of arrays
STOCK_PARAMETERS = {"use_sim_time", "start_type_description_service"}
# Users' parameter files and launch files name these.
PARAMETERS = {
    "mocap": ("clip start end subject static asf rate names person stored latent_dimensions"),
    "retarget": ("robot retargeter model method prior tempo stored"),
    "coach": (
        "robot backend method trials polish flawed out numbered overwrite resume experience origin "
        "manifest onlookers babbling gentle patience"
    ),
    "forward_model": ("robot seed method learner most_components identify weigh"),
    "planner": (
        "robot seed method stabilise lean message_components lean_deviation task_deviation "
        "latent_deviation pressure_deviation error_deviation teacher_deviation residual_share "
        "babbling_latent babbling_lean"
    ),
    "sim": ("robot seed payload specimen radius realtime"),
}


def documented(section):
    """The rows of the table after a heading, each cell as the list of its names in backticks or its text."""
    text = (ROOT / "docs/nodes.md").read_text().partition(f"## {section}")[2].partition("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in text.splitlines() if line.startswith("| `")]
    return [[re.findall("`(.*?)`", cell) or cell.split() for cell in row] for row in rows]


def test_the_page_matches_the_running_graph(tmp_path):
    write_example(tmp_path / "clip.bvh", "one_leg")
    namespace, topics, services, parameters = new_namespace(), set(), set(), {}
    rows = {(name, kind, node) for names, (kind,), (node,), _ in documented("Topics") for name in names}
    options = "--namespace", namespace, "--prior", "copy", "--realtime", "--out", tmp_path / "run"
    options += "--retargeter", "direct", "--end", 2
    with started(*IMITATE, "learn", tmp_path / "clip.bvh", *options) as run, Person(namespace) as person:
        read_until(run, "Learning")

        def discovered(topic):  # a publisher is found before the name of its node
            found = person.get_publishers_info_by_topic(f"{namespace}/{topic}")
            return found and all(info.node_namespace == namespace for info in found)

        person.until(lambda: all(discovered(row[0]) for row in rows))
        person.until(lambda: person.count_services(f"{namespace}/planner/plan"))
        for node, space in person.get_node_names_and_namespaces():
            if space != namespace or node == person.get_name():
                continue
            listed = person.call(person.create_client(ListParameters, f"{node}/list_parameters"), 60)
            parameters[node] = set(listed.result.names) - STOCK_PARAMETERS
            for name, kinds in person.get_service_names_and_types_by_node(node, namespace):
                if not kinds[0].startswith(("rcl_interfaces", "type_description_interfaces")):
                    services.add((name.removeprefix(namespace + "/"), node, *kinds))
        for name, _ in person.get_topic_names_and_types():
            for info in person.get_publishers_info_by_topic(name) if name.startswith(namespace) else ():
                reliable = info.qos_profile.reliability == ReliabilityPolicy.RELIABLE
                assert reliable != name.endswith("/heartbeat")
                topic, kind = name.removeprefix(namespace + "/"), info.topic_type.rpartition("/")[2]
                latched = info.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
                assert latched == (topic in LATCHED or kind == "Float64MultiArray")
                topics.add((topic, kind, info.node_name))
        assert not person.count_subscribers(f"{namespace}/odom")

    assert topics == rows
    assert services == {
        (name, node, "std_srvs/srv/Trigger") for names, (node,), _ in documented("Services") for name in names
    }
    assert parameters == {node: set(names.split()) for node, names in PARAMETERS.items()}


def test_only_the_simulator_is_told_the_payload_and_runs_do_not_share_a_namespace():
    values = {option.name: option.default for option in LEARN_OPTIONS} | {
        "clip": "a.bvh",
        "payload": "rarm_joint_4=1",
    }
    graph = learn_graph(values)
    assert [node.name for node in graph.nodes if "rarm_joint_4" in str(node.parameters)] == ["sim"]
    assert graph.namespace != learn_graph(values).namespace
    assert graph.environment["ROS_STATIC_PEERS"] == ""
