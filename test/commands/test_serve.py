"""`imitate serve`. test_launch_files.py has the ordinary course of requests."""

import subprocess
import sys

import pytest

pytest.importorskip("rclpy")

from made_runs import ROBUST, make_run
from motion_client import MotionClient
from robot_processes import IMITATE, Person, emulator, new_namespace, read_until, started
from std_msgs.msg import String
from std_srvs.srv import Trigger

from imitation_ros.cli import main
from imitation_ros.errors import InputError
from imitation_ros.imitation.coach import Outcome
from imitation_ros.nodes.server_node import service_names
from imitation_ros.runs.playback.repertoire import repertoire

DYING_CALLER = """
import os, sys, rclpy
from std_srvs.srv import Trigger

rclpy.init()
node = rclpy.create_node("dying", namespace=sys.argv[1])
client = node.create_client(Trigger, "motions/play/wave")
client.wait_for_service()
rclpy.spin_until_future_complete(node, client.call_async(Trigger.Request()))
os.kill(os.getpid(), 9)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "show"
    for path in (folder / "wave", folder.parent / "outside"):
        make_run(path, ["planned"], example="wave", notes=ROBUST)
    make_run(folder / "fragile", ["planned"], notes={"flawed_specimens": {"held": 3, "of": 4}})
    make_run(folder / "failed", ["fall"], Outcome.BUDGET_SPENT)
    (folder / "notes.yaml").write_text("lunch: 12\n")
    return folder


@pytest.fixture(scope="module")
def client(folder):
    namespace = new_namespace()
    with started(*IMITATE, "serve", folder, "--namespace", namespace), MotionClient(namespace) as client:
        yield client


def test_a_name_that_is_unknown_or_a_path_is_rejected(client, folder):
    names = ["wav", "../outside", str(folder.parent / "outside"), "wave/", "failed", "", "x" * 100_000]
    before, publisher = len(client.results), client.node.create_publisher(String, "motions/play", 10)
    client.until(publisher.get_subscription_count)
    for name in names:
        publisher.publish(String(data=name))
    client.until(lambda: len(client.results) == before + len(names))
    for result in client.results[before:]:
        assert result["word"] == "rejected" and "unknown motion" in result["reason"]
        assert len(result["reason"]) < 500
    assert client.statuses[-1]["word"] == "idle" and not client.call("motions/cancel").success


def test_of_two_requests_at_once_one_plays_and_the_other_is_rejected(client):
    services = [client.service(f"motions/play/{name}") for name in ("wave", "fragile")]
    futures = [service.call_async(Trigger.Request()) for service in services]
    client.until(lambda: all(future.done() for future in futures))
    refused, taken = sorted((future.result() for future in futures), key=lambda response: response.success)
    assert taken.success and not refused.success and f"request {taken.message} is playing" in refused.message
    assert client.call("motions/cancel").message == taken.message
    assert client.result(taken.message)["word"] == "canceled"


def test_a_motion_plays_to_its_end_though_its_caller_dies(client):
    before = len(client.results)
    with started(sys.executable, "-c", DYING_CALLER, client.node.get_namespace()) as caller:
        client.until(lambda: caller.poll() is not None and len(client.results) > before)
    assert caller.returncode == -9
    assert (client.results[-1]["name"], client.results[-1]["word"]) == ("wave", "succeeded")


def test_a_physical_robot_plays_only_once_armed_and_disarms_when_the_server_dies(folder):
    namespace = new_namespace()
    options = "--backend", "real", "--machine", "workstation", "--namespace", namespace
    with (
        emulator() as (_, port),
        started(*IMITATE, "bridge", "--port", port, "--namespace", namespace),
        started(*IMITATE, "serve", folder, *options, stdin=subprocess.DEVNULL) as serve,
        Person(namespace) as operator,
        MotionClient(namespace) as client,
    ):
        read_until(serve, "Waiting for the operator")
        assert client.names() == ["wave"]
        assert "disarmed" in client.call("motions/play/wave").message
        operator.make_ready()
        client.until(lambda: client.statuses[-1]["word"] == "idle")
        client.progress(client.play("wave"), 0.5)
        serve.terminate()
        operator.until(lambda: operator.state == "disarmed")


def test_what_cannot_be_served_is_named(folder, capsys):
    said = []
    assert list(repertoire(folder, {}, said.append)) == ["fragile", "wave"]
    assert [line.partition(":")[0] for line in said] == ["Not serving 'failed'", "Not serving 'notes.yaml'"]
    with pytest.raises(InputError, match="holds no run or sequence"):
        repertoire(folder, {"robot": "op3"}, said.append)
    for wrong in (folder / "wave", folder / "missing"):
        assert main(["serve", str(wrong)]) == 2
        assert "must be a folder that holds runs" in capsys.readouterr().err


def test_any_name_gets_a_service_of_its_own_or_none():
    names = ["wave", "big wave!", "big-wave", "2 steps", "one.leg", "one_leg", "舞"]
    assert service_names(names) == {"wave": "wave", "2 steps": "_2_steps", "one_leg": "one_leg"}
