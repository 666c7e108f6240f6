"""An OP3's owner at the command line, with the emulator for a robot."""

import sys

import pytest

pytest.importorskip("rclpy")

from bus_rig import assert_within_limits, goals_in
from robot_processes import IMITATE, PATIENCE_S, Person, emulator, imitate, new_namespace, read_until, started

from imitation_ros.mocap.example import write_example
from imitation_ros.runs.folder import RunFolder

OP3 = "--robot", "op3"


def test_a_run_outlives_a_cut_of_the_power_and_leaves_the_robot_standing_until_it_is_relaxed(tmp_path):
    write_example(tmp_path / "wave.bvh", "wave")
    namespace, log, out = new_namespace(), tmp_path / "goals.csv", tmp_path / "run"
    faulty = "--specimen", 1, "--fault", "power=7", "--speed", 1, "--log", log
    with emulator(*OP3, *faulty) as (_, port), Person(namespace) as person:
        bus = *OP3, "--port", port
        learn = "learn", tmp_path / "wave.bvh", "--end", 2, "--retargeter", "direct", "--out", out
        with started(*IMITATE, *learn, *bus, "--backend", "real", "--namespace", namespace) as run:
            stops = []
            while "operator" in (line := read_until(run, "Waiting for the operator", "earned in")):
                stops.append(line)
                assert len(stops) <= 6, stops
                person.until(lambda: person.ask("reset").success and person.ask("arm").success)
            assert "Learned in" in line and run.wait(PATIENCE_S) == 0, (stops, line)
        assert any("power has been cut" in line for line in stops)
        assert "20 have their torque on" in imitate("probe", *bus).stdout
        assert imitate("relax", *bus).returncode == 2
        assert imitate("relax", *bus, "--held").stdout == "relaxed: every servo is limp\n"
    assert {"done", "fault"} <= {row["ending"] for row in RunFolder(out).table()}
    assert len(RunFolder(out).trials()) == RunFolder(out).summary["trials"]
    assert_within_limits(*goals_in(log.read_text()))


def test_a_port_that_another_program_has_open_is_refused():
    with emulator(*OP3) as (_, port):
        holder = "import os, sys, time; os.open(sys.argv[1], os.O_RDWR); print(flush=True); time.sleep(90)"
        with started(sys.executable, "-c", holder, port) as other:
            other.stdout.readline()
            refused = imitate("probe", *OP3, "--port", port)
    assert refused.returncode == 2 and f"(process {other.pid})" in refused.stderr
