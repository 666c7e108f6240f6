"""Who can reach a robot. Each machine is a network namespace that the test makes."""

import os
import subprocess
from contextlib import ExitStack

import pytest

pytest.importorskip("rclpy")

from robot_processes import (
    IMITATE,
    OTHER_ROBOT_HOST,
    PATIENCE_S,
    ROBOT_HOST,
    WORKSTATION,
    emulator,
    imitate,
    network,
    read_until,
    servo_writes,
    started,
)
from robot_rig import vendor_file, wave

from imitation_ros.mocap.example import write_example
from imitation_ros.robot.description import load_robot

ROBOT = load_robot()


@pytest.fixture
def machines():
    with ExitStack() as exits:
        try:
            prefixes = exits.enter_context(network())
        except OSError as error:
            pytest.skip(f"needs unshare, nsenter, ip and user namespaces: {error}")
        yield prefixes


def test_a_bridge_with_no_peer_listens_on_loopback_alone(machines):
    robot, *_ = machines
    with started(*robot, *IMITATE, "bridge", "--port", "loop://"):
        assert "cannot arm" in imitate("arm", on=robot).stderr
        sockets = subprocess.check_output([*robot, "cat", "/proc/net/udp"], text=True).splitlines()[1:]
    assert {line.split()[1].split(":")[0] for line in sockets} == {"0100007F"}


@pytest.mark.parametrize("inherited", [{}, {"ROS_LOCALHOST_ONLY": "1"}])
def test_a_simulated_run_listens_on_loopback_alone(machines, tmp_path, inherited):
    robot, *_ = machines
    write_example(tmp_path / "wave.bvh", "wave")
    learn = "learn", tmp_path / "wave.bvh", "--realtime", "--retargeter", "direct", "--out", tmp_path / "run"
    with started(*robot, *IMITATE, *learn, "--end", 2, env=os.environ | inherited) as run:
        read_until(run, "Learning")
        sockets = subprocess.check_output([*robot, "cat", "/proc/net/udp"], text=True).splitlines()[1:]
    assert {line.split()[1].split(":")[0] for line in sockets} == {"0100007F"}


def test_a_run_succeeds_across_a_network_on_a_noisy_link_and_moves_no_other_robot(
    tmp_path, machines, monkeypatch
):
    monkeypatch.setenv("ROS_LOCALHOST_ONLY", "1")  # which --peer overrules
    (robot, other, workstation), log = machines, tmp_path / "servos.csv"
    # Four lost exchanges in a row rightly stop the robot, so they must be rare: under one run in 10,000.
    noise = "--fault", "corrupt=0.005,drop=0.005,duplicate=0.02,split=0.3"
    with ExitStack() as exits:
        _, port = exits.enter_context(emulator("--listen", "0", "--log", log, *noise, on=robot))
        exits.enter_context(started(*robot, *IMITATE, "bridge", "--port", port, "--peer", WORKSTATION))
        bystander, port = exits.enter_context(emulator("--speed", "0.5", on=other))
        exits.enter_context(started(*other, *IMITATE, "bridge", "--port", port, "--peer", WORKSTATION))
        options = "--backend", "real", "--machine", "workstation", "--peer", ROBOT_HOST
        play = exits.enter_context(
            started(*workstation, *IMITATE, "play", vendor_file(tmp_path, wave(ROBOT)), *options)
        )
        read_until(play, "Waiting for the operator")
        assert servo_writes(log) == []
        assert imitate("arm", "--peer", ROBOT_HOST, on=workstation).returncode == 0
        read_until(play, "stayed up")
        assert play.wait(PATIENCE_S) == 0
        assert min(row[2 + 6] for row in servo_writes(log)) == 55 * 209
        stopped = imitate("stop", "--peer", OTHER_ROBOT_HOST, on=workstation)
        assert stopped.returncode == 0  # so it has been within reach
        bystander.terminate()
        assert "armed" not in bystander.stdout.read()
