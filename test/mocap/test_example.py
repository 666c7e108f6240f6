import numpy as np
import pytest
from scipy.spatial.distance import pdist

from imitation_ros.arrays import spans
from imitation_ros.cli import main
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import MOTIONS, write_example
from imitation_ros.mocap.feasibility import require_feasible
from imitation_ros.mocap.human import feet_of, heading


@pytest.mark.parametrize(
    "name", [name for name in MOTIONS if name not in ("golf", "pivot", "jump", "routine")]
)
def test_an_example_is_feasible_returns_to_its_stance_and_keeps_planted_feet_still(tmp_path, name):
    write_example(tmp_path / "a.bvh", name)
    motion = load_motion(tmp_path / "a.bvh")
    require_feasible(motion)
    assert np.ptp(motion.points, axis=0).max() > 0.3
    np.testing.assert_allclose(pdist(motion.points[-1]), pdist(motion.points[0]), atol=2e-3)
    feet = feet_of(motion.points)
    on_the_floor = np.maximum(feet[1:, :, 0, 2], feet[:-1, :, 0, 2]) < feet[0, 0, 0, 2] + 1e-5
    assert on_the_floor.any(axis=1).all() and np.abs(np.diff(feet, axis=0))[on_the_floor].max() < 5e-5
    if name not in ("walk", "turn"):
        np.testing.assert_allclose(motion.points[-1], motion.points[0], atol=1e-3)
        assert np.ptp(feet[:, : 1 if name == "one_leg" else 2], axis=0).max() < 1e-5


@pytest.mark.parametrize("name", ["golf", "pivot"])
def test_an_example_that_pivots_keeps_the_balls_of_its_feet_still(tmp_path, name):
    write_example(tmp_path / "a.bvh", name)
    motion = load_motion(tmp_path / "a.bvh")
    ankles, balls = np.ptp(feet_of(motion.points), axis=0).max(axis=(0, 2))
    assert motion.contacts.all() and ankles > 0.05 and balls < 1e-3


def test_the_routine_kicks_with_each_foot_and_turns_in_its_jump(tmp_path):
    write_example(tmp_path / "a.bvh", "routine")
    motion = load_motion(tmp_path / "a.bvh")
    assert [len(spans(~down)) for down in motion.contacts.T] == [2, 2]
    assert len(spans(~motion.contacts.any(axis=1))) == 1
    assert (feet_of(motion.points)[..., 2].min(axis=2).max(axis=0) > 0.4).all()
    assert np.degrees(heading(motion.points[-1]) - heading(motion.points[0])) == pytest.approx(45, abs=1)


def test_one_leg_lifts_the_right_foot_once(truth):
    assert [len(spans(~down)) for down in truth.contacts.T] == [0, 1]
    assert feet_of(truth.points)[:, 1, :, 2].min(axis=1).max() > 0.25


def test_the_command_overwrites_only_when_asked(tmp_path, capsys):
    path = tmp_path / "a.bvh"
    path.write_text("mine")
    assert main(["example", str(path)]) == 2
    assert main(["example", str(path), "--overwrite", "--motion", "jig"]) == 2
    assert "one_leg, squat, wave" in capsys.readouterr().err
    assert path.read_text() == "mine"
    assert main(["example", str(path), "--overwrite", "--motion", "wave"]) == 0
    assert path.read_text().startswith("HIERARCHY")
    assert [main(["example", str(path), "--motion", motion]) for motion in ("wave", "squat")] == [0, 2]
