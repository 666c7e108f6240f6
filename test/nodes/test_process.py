import subprocess
import sys

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")

# ROS is shut down as a signal would do it, just before the node makes its executor.
HALF_BUILT = """
import rclpy
from imitation_ros.nodes import process

make = process.SingleThreadedExecutor
process.SingleThreadedExecutor = lambda context: rclpy.shutdown() or make(context=context)
process.run_node(lambda: process.StackNode("half_built"))
"""


def test_a_node_that_is_ended_while_it_starts_says_nothing():
    done = subprocess.run([sys.executable, "-c", HALF_BUILT], capture_output=True, text=True, timeout=90)
    assert (done.returncode, done.stderr) == (0, "")
