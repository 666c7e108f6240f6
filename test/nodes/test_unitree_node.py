"""A G1's owner at the command line, with the emulator for a robot."""

import os
import signal
from pathlib import Path

import pytest

pytest.importorskip("rclpy")
pytest.importorskip("cyclonedds")

from robot_processes import IMITATE, Person, backend, imitate, new_namespace, read_until, started
from robot_rig import there_and_back
from trajectory_msgs.msg import JointTrajectory
from unitree_rig import G1, free_address

from imitation_ros.nodes.messages import COMMANDS, to_trajectory
from imitation_ros.runs.playback.same_robot import link_of


def running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] != "Z"


def test_from_the_hoist_to_a_motion_that_the_remote_stops_and_a_backend_that_is_killed():
    namespace = new_namespace()
    with free_address() as address, Person(namespace) as person:
        robot = "--robot", "g1", *str(address).split()
        with (
            started(*IMITATE, "emulate", *robot, "--patient", "--fault", "builtin=0,key=0.5") as emulator,
            backend("unitree", namespace, robot="g1", **address._asdict()) as node,
        ):
            person.until(lambda: "built-in controller" in person.values.get("reason", ""))
            assert not person.ask("arm").success
            assert imitate("relax", *robot).returncode == 2
            assert "(ai) has let go" in imitate("relax", *robot, "--held").stdout
            person.until(lambda: person.ask("arm").success)
            commands = person.create_publisher(JointTrajectory, "joint_trajectory", COMMANDS)
            person.until(lambda: person.state == "ready")
            assert (person.values["mode_machine"], person.values["battery_percent"]) == ("5", "80")
            assert link_of(person.values)["network"] == "loopback"
            commands.publish(to_trajectory(G1, there_and_back(G1, 6.0, left_elbow_joint=-40), "wave"))
            person.until(lambda: person.state == "disarmed")
            assert (person.values["cause"], person.values["trial"]) == ("STOP_KEY", "wave")

            (watchdog,) = Path(f"/proc/{node.pid}/task/{node.pid}/children").read_text().split()
            os.kill(node.pid, signal.SIGKILL)
            assert imitate("relax", *robot, "--held").stdout == "relaxed: every motor damps\n"
            read_until(emulator, "damping")
            person.until(lambda: not running(watchdog))
