import pytest

from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example


@pytest.fixture(scope="package")
def clips(tmp_path_factory):
    """The generated examples, 60 frames a second."""
    folder = tmp_path_factory.mktemp("clips")
    for name in ("one_leg", "squat", "wave"):
        write_example(folder / f"{name}.bvh", name)
    return {path.stem: load_motion(path) for path in folder.iterdir()}
