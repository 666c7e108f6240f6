import re
from contextlib import ExitStack

import numpy as np
import pytest

pytest.importorskip("rclpy")

from made_runs import make_run
from robot_processes import (
    IMITATE,
    Person,
    emulator,
    imitate,
    new_namespace,
    read_until,
    servo_writes,
    started,
)
from robot_rig import there_and_back, topple, wave

from imitation_ros.cli import main
from imitation_ros.hardware.hoap2.calibration import calibration_file, load_calibration
from imitation_ros.hardware.hoap2.vendor_file import VendorFile
from imitation_ros.imitation.coach import Outcome
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.motion import Motion
from imitation_ros.runs.layout import UNSAFE_MOTION
from imitation_ros.runs.motion_csv import write_motion


def test_the_real_robots_walk_stays_up_and_travels(shared):
    played = imitate("play", shared / "hoap2" / "motions" / "walk.csv")
    assert played.returncode == 0, played.stderr
    assert "33 rows are too fast" in played.stdout
    assert float(re.search(r"covered ([\d.]+) m", played.stdout)[1]) > 1.5


def test_a_fall_is_exit_status_1(tmp_path):
    write_motion(tmp_path / "motion.csv", load_robot(), topple(load_robot()))
    played = imitate("play", tmp_path / "motion.csv")
    assert (played.returncode, played.stderr) == (
        1,
        "imitate: the robot fell after 1.0 s: it has tipped too far from what its pose implies\n",
    )


def test_a_table_of_one_row_ends(tmp_path):
    write_motion(tmp_path / "motion.csv", load_robot(), Motion.of(np.zeros(1), load_robot().stance[None]))
    assert imitate("play", tmp_path / "motion.csv").returncode == 0


@pytest.mark.parametrize("name", [UNSAFE_MOTION, "trials/001_commands.csv"])
@pytest.mark.parametrize("backend", [[], ["--backend", "real", "--port", "loop://"]])
def test_a_motion_that_was_not_accepted_is_refused(tmp_path, capsys, name, backend):
    run = make_run(tmp_path / "run", ["fall"], Outcome.BUDGET_SPENT)
    assert main(["play", str(run.path / name), *backend]) == 2
    assert "is not safe to play" in capsys.readouterr().err


def test_joint_names_in_mixed_case_are_a_motion_csv(tmp_path):
    robot = load_robot("testbot")
    write_motion(tmp_path / "motion.csv", robot, there_and_back(robot, 0.5, LElbow=-10))
    assert imitate("play", tmp_path / "motion.csv", "--robot", "testbot").returncode == 0


@pytest.mark.parametrize("machine", ["both", "workstation"])
def test_a_vendor_file_reaches_the_servos_count_for_count_whatever_the_pulse_factors(tmp_path, machine):
    robot, namespace, log = load_robot(), new_namespace(), tmp_path / "servos.csv"
    calibration = tmp_path / "mine.yaml"
    calibration.write_text(
        calibration_file().read_text().replace("pulse_factors: {}", "pulse_factors: {rarm_joint_1: -209}")
    )
    rows = VendorFile.of(load_calibration(robot, calibration).encoders, wave(robot))
    (tmp_path / "wave.csv").write_text(rows.text())
    with ExitStack() as exits:
        _, port = exits.enter_context(emulator("--calibration", calibration, "--log", log))
        link = "--port", port, "--calibration", calibration
        if machine == "workstation":
            exits.enter_context(started(*IMITATE, "bridge", *link, "--namespace", namespace))
        options = "--backend", "real", "--machine", machine, "--namespace", namespace
        options += link * (machine == "both")
        play = exits.enter_context(started(*IMITATE, "play", tmp_path / "wave.csv", *options))
        read_until(play, "Waiting for the operator")
        assert exits.enter_context(Person(namespace)).ask("arm").success
        read_until(play, "stayed up")
    shoulder = [row[2 + 6] for row in servo_writes(log)]
    assert (shoulder[-1], max(shoulder)) == (-18810, -55 * 209)
