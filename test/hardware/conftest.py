import pytest

from imitation_ros.hardware.hoap2.calibration import load_calibration
from imitation_ros.robot.description import load_robot


@pytest.fixture(scope="session")
def robot():
    return load_robot()


@pytest.fixture(scope="session")
def calibration(robot):
    return load_calibration(robot)
