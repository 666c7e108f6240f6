"""The commands that an operator types, through ROS, pyserial and the emulator."""

import os
import signal
import time
from contextlib import ExitStack

import pytest

pytest.importorskip("rclpy")

from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.parameter import Parameter
from robot_processes import (
    IMITATE,
    PATIENCE_S,
    Person,
    backend,
    children,
    emulator,
    imitate,
    new_namespace,
    read_until,
    servo_writes,
    started,
)
from robot_rig import there_and_back, vendor_file, wave
from trajectory_msgs.msg import JointTrajectory

from imitation_ros.errors import ImitationError, InputError
from imitation_ros.mocap.example import write_example
from imitation_ros.nodes.backend_client import BackendClient
from imitation_ros.nodes.messages import LATCHED, to_trajectory
from imitation_ros.robot.description import load_robot
from imitation_ros.runs.folder import RunFolder

ROBOT = load_robot()
LONG = there_and_back(ROBOT, 20, rarm_joint_1=-170)


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    return vendor_file(tmp_path_factory.mktemp("long"), LONG)


def test_the_prompt_arms_and_enter_imitate_stop_and_ctrl_c_each_stop(tmp_path):
    namespace, (keyboard, terminal) = new_namespace(), os.openpty()
    os.write(keyboard, b"arm\n")  # typed before the question, so no answer to it
    with ExitStack() as exits:
        exits.callback(os.close, keyboard)
        exits.callback(os.close, terminal)
        robot, port = exits.enter_context(emulator("--log", tmp_path / "servos.csv"))
        options = "--port", port, "--namespace", namespace
        bridge = exits.enter_context(started(*IMITATE, "bridge", *options, stdin=terminal))
        person = exits.enter_context(Person(namespace))
        commands = person.create_publisher(JointTrajectory, "joint_trajectory", 1)
        for stop in (
            lambda: os.write(keyboard, b"\n"),
            lambda: imitate("stop", "--namespace", namespace).check_returncode(),
            lambda: bridge.send_signal(signal.SIGINT),
        ):
            read_until(bridge, "Type `arm`")
            time.sleep(0.3)
            person.until(lambda: person.state == "disarmed" and commands.get_subscription_count())
            os.write(keyboard, b"arm\n")
            person.until(lambda: person.state == "ready")
            commands.publish(to_trajectory(ROBOT, LONG, "long"))
            person.until(lambda: person.state == "running" and person.values["samples"] != "0")
            stop()
            assert "stop requested" in read_until(robot, "stopped")
        assert bridge.wait(PATIENCE_S) == 130
    assert len(servo_writes(tmp_path / "servos.csv")) < 500 * LONG.duration


def test_a_pulled_cable_stops_the_servos_within_100_ms_and_ends_the_play(tmp_path, long_file):
    namespace, log = new_namespace(), tmp_path / "servos.csv"
    with emulator("--log", log, "--fault", "unplug=1") as (robot, port), ExitStack() as exits:
        options = "--backend", "real", "--port", port, "--namespace", namespace
        play = exits.enter_context(started(*IMITATE, "play", long_file, *options))
        person = exits.enter_context(Person(namespace))
        assert person.ask("arm").success
        began_ms = 1000 * float(read_until(robot, "fault injected").split()[0])
        read_until(play, "the robot was stopped")
        assert play.wait(PATIENCE_S) == 1
        assert 0 < servo_writes(log)[-1][0] - began_ms < 100


@pytest.mark.parametrize(
    ("victim", "sent", "machine"),
    [
        ("imitate", signal.SIGTSTP, "both"),
        ("imitate", signal.SIGHUP, "both"),
        ("imitate", signal.SIGSTOP, "both"),
        ("player", signal.SIGSTOP, "both"),
        ("player", signal.SIGKILL, "workstation"),
    ],
)
def test_a_commander_that_is_suspended_hung_up_on_or_hung_stops_the_robot(
    tmp_path, long_file, victim, sent, machine
):
    namespace, log = new_namespace(), tmp_path / "servos.csv"
    with ExitStack() as exits:
        _, port = exits.enter_context(emulator("--log", log, "--speed", "1"))
        if machine == "workstation":
            exits.enter_context(backend("hoap2_bridge", namespace, port=port))
        options = "--backend", "real", "--namespace", namespace, "--machine", machine
        options += ("--port", port) * (machine == "both")
        play = exits.enter_context(started(*IMITATE, "play", long_file, *options))
        person = exits.enter_context(Person(namespace))
        read_until(play, "Waiting for the operator")
        assert person.ask("arm").success
        person.until(lambda: person.values.get("samples", "0") != "0")
        pid = play.pid if victim == "imitate" else children(play)[victim]
        os.kill(pid, sent)
        before = len(servo_writes(log))
        person.until(lambda: person.state == "disarmed" or play.poll() is not None)
        if sent == signal.SIGSTOP:
            assert person.values["reason"] == "its commander has gone silent"
            os.kill(pid, signal.SIGCONT)
        assert play.wait(PATIENCE_S) == (1 if sent in (signal.SIGSTOP, signal.SIGKILL) else 130)
        assert len(servo_writes(log)) - before < 1000  # two of the motion's twenty seconds


def test_a_killed_bridge_leaves_the_relay_to_stop_and_its_successor_starts_disarmed(tmp_path, monkeypatch):
    monkeypatch.setattr("imitation_ros.nodes.backend_client.SILENCE_S", 2.0)
    namespace, log = new_namespace(), tmp_path / "servos.csv"
    with emulator("--log", log) as (robot, port):
        with backend("hoap2_bridge", namespace, port=port) as bridge, Person(namespace) as person:
            client = BackendClient(person, ROBOT)
            person.make_ready()
            client.prepare()
            person.create_timer(0.05, lambda: len(servo_writes(log)) > 500 and bridge.kill())
            readings, ending = client.play(LONG, "cut short")
            assert (ending, len(readings.times) > 10) == ("fault", True)
        assert "watchdog" in read_until(robot, "stopped: the")
        last_write_ms, last_heard_ms = servo_writes(log)[-1][:2]
        assert last_write_ms - last_heard_ms < 100
        namespace, writes = new_namespace(), len(servo_writes(log))
        with backend("hoap2_bridge", namespace, port=port), Person(namespace) as person:
            person.until(lambda: person.state)
            assert (person.state, len(servo_writes(log))) == ("disarmed", writes)
            person.make_ready()


def test_ctrl_c_on_the_workstation_stops_the_robot_before_the_report_and_counts_the_trial(tmp_path):
    namespace, log, run = new_namespace(), tmp_path / "servos.csv", tmp_path / "run"
    write_example(tmp_path / "wave.bvh", "wave")
    options = "--backend", "real", "--machine", "workstation", "--namespace", namespace, "--out", run
    with ExitStack() as exits:
        _, port = exits.enter_context(emulator("--log", log))
        exits.enter_context(backend("hoap2_bridge", namespace, port=port))
        learn = exits.enter_context(started(*IMITATE, "learn", tmp_path / "wave.bvh", *options))
        person = exits.enter_context(Person(namespace))
        person.make_ready()
        person.until(lambda: person.values["samples"] != "0")
        writes = len(servo_writes(log))
        person.until(lambda: len(servo_writes(log)) > writes + 500)
        learn.send_signal(signal.SIGINT)
        person.until(lambda: person.state == "disarmed")
        assert person.values["ending"] == "disarmed" and learn.wait(PATIENCE_S) == 130
    assert log.stat().st_mtime < (run / "report.html").stat().st_mtime
    (trial,) = RunFolder(run).trials()
    assert trial.interrupted and 0 < trial.readings.times[-1] < trial.attempt.motion.duration
    assert RunFolder(run).summary["trials"] == 1


def test_a_simulated_run_refuses_a_bridge_and_a_commander_that_leaves_disarms_it():
    namespace = new_namespace()
    with emulator() as (_, port), backend("hoap2_bridge", namespace, port=port), Person(namespace) as person:
        person.make_ready()
        with Person(namespace, parameter_overrides=[Parameter("backend", value="sim")]) as coach:
            client = BackendClient(coach, ROBOT)
            with pytest.raises(InputError, match="belongs to hoap2_bridge"):
                client.prepare()
            time.sleep(0.5)
        person.until(lambda: person.state == "disarmed")
        assert person.values["reason"] == "its commander has gone"
        person.make_ready()
        client = BackendClient(person, ROBOT)
        client.prepare()
        person.create_publisher(DiagnosticStatus, "status", LATCHED)  # as a sim on another host would
        time.sleep(1)
        with pytest.raises(ImitationError, match="another backend"):
            client.play(wave(ROBOT), "meant for the sim")
