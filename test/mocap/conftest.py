import pytest
from mocap.captures import generate_markers

from imitation_ros.mocap.clip import load_motion


@pytest.fixture(scope="session")
def _generated(tmp_path_factory):
    path = tmp_path_factory.mktemp("generated") / "one_leg.bvh"
    return path, *generate_markers(path)


@pytest.fixture(scope="session")
def bvh(_generated):
    """The one-leg example's file."""
    return _generated[0]


@pytest.fixture(scope="session")
def truth(bvh):
    """Its motion."""
    return load_motion(bvh)


@pytest.fixture
def markers(_generated):
    """The names and positions of markers on it."""
    return list(_generated[1]), _generated[2].copy()
