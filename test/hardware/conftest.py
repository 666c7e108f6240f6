import pytest

from imitation_ros.hardware.hoap2.calibration import load_calibration


@pytest.fixture(scope="session")
def calibration(robot):
    return load_calibration(robot)
