import compileall
import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
# Pinocchio's wheels bring check_urdf into the environment, which may not have been activated.
os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_sessionstart():
    # A background job ignores Ctrl-C, and so would the programs that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Under PYTHONDONTWRITEBYTECODE, every process that a test starts would compile the source again.
    compileall.compile_dir(Path(__file__).resolve().parents[1] / "imitation_ros", quiet=2)


@pytest.fixture(autouse=True)
def no_nodes_forked_from_the_tests(monkeypatch):
    """Nodes that are forked from a process which has run Fast DDS never hear each other, and wait forever."""

    def refuse(*_):
        pytest.fail("a command that starts nodes needs a process of its own: use robot_processes.imitate")

    monkeypatch.setattr("imitation_ros.nodes.bringup.supervisor.ForkedProcess", refuse)


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party captures, robot motions and the referee, which lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "mocap").is_dir():
        pytest.skip("needs the third-party data in ../shared")
    return folder


@pytest.fixture(scope="session")
def robot():
    from imitation_ros.robot.description import load_robot  # after the number of threads is set

    return load_robot()
