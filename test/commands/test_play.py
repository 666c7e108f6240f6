import re

import pytest

pytest.importorskip("rclpy")

from robot_processes import imitate
from robot_rig import topple

from imitation_ros.robot.description import load_robot
from imitation_ros.runs.motion_csv import write_motion


def test_the_real_robots_walk_stays_up_and_travels(shared):
    played = imitate("play", shared / "hoap2" / "motions" / "walk.csv")
    assert played.returncode == 0, played.stderr
    assert "33 rows are too fast" in played.stdout
    assert float(re.search(r"covered ([\d.]+) m", played.stdout)[1]) > 1.5


def test_a_fall_is_exit_status_1(tmp_path):
    write_motion(tmp_path / "motion.csv", load_robot(), topple(load_robot()))
    played = imitate("play", tmp_path / "motion.csv")
    assert (played.returncode, played.stderr) == (1, "imitate: the robot fell after 1.0 s\n")
