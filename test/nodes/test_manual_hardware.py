"""The commands of the manual's pages on hardware, with each page's emulator in place of the robot."""

import re

import pytest

pytest.importorskip("rclpy")

from manual import PAGES, Reader, commands
from robot_processes import controllers, favour, new_namespace
from robot_rig import without_pads
from unitree_rig import free_address

from imitation_ros.mocap.example import write_example
from imitation_ros.runs.folder import RunFolder

pytestmark = pytest.mark.timeout(300)


@pytest.fixture
def reader(tmp_path):
    write_example(tmp_path / "squat.bvh", "squat")
    with Reader(tmp_path) as reader:
        yield reader


def emulate(reader, page, shown, ours, speed=2):
    """Start the page's emulator at an address of `ours`. Its clock waits for a busy machine."""
    (command,) = re.findall(r"imitate emulate [^`&\n]*", PAGES[page].read_text())
    process, said = reader.start(f"{command.replace(shown, ours)} --patient --speed {speed}")
    favour(process)
    return said.split()[-1]


def follow(reader, page, shown, ours):
    """Run the page's other commands, and return the run that they make."""
    for command in commands(page):
        if "emulate" not in command:
            apart = f" --namespace {new_namespace()}" * ("--backend" in command)  # from other tests' robots
            reader.run(command.replace(shown, ours) + apart)
    run = RunFolder(*reader.folder.glob("runs/*"))
    assert not run.simulated and run.table()[0]["kind"] == "babbling" and run.summary["falls"] == 0
    return run


def test_the_g1(reader):
    pytest.importorskip("cyclonedds")
    with free_address() as address:
        emulate(reader, "g1", "--domain 7", f"--domain {address.domain}")
        follow(reader, "g1", "--interface enp3s0", str(address))


def test_the_op3(reader):
    follow(reader, "op3", "/dev/ttyUSB0", emulate(reader, "op3", "7600", "0", speed=1))


def test_the_hoap2(reader):
    run = follow(reader, "hoap2", "socket://127.0.0.1:7600", emulate(reader, "hoap2", "7600", "0"))
    assert sum(run.summary["extra_mass_kg"].values()) == pytest.approx(0.8, abs=0.25)


def test_a_robot_with_no_pads_behind_ros2_control(reader):
    without_pads(reader.folder).rename(reader.folder / "mine.yaml")
    with controllers("foot_pressure") as (_, theirs):
        run = follow(reader, "ros2_control", "/my_robot", theirs)
    assert run.motion().phases and "pressure (N)" not in (run.path / "report.html").read_text()
