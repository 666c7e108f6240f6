from dataclasses import replace

import numpy as np
import pytest
from video_rig import degrees_between

from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.mocap.filters import bridged
from imitation_ros.retarget.occlusion import with_hidden_limbs_filled

ARM = [4, 5, 6]


@pytest.fixture(scope="module")
def wave(tmp_path_factory):
    write_example(path := tmp_path_factory.mktemp("wave") / "wave.bvh", "wave")
    return load_motion(path)


def test_a_hidden_arm_swings_on_where_an_interpolation_does_not(wave):
    gap = np.abs(wave.times - wave.duration / 2) < 0.35
    true = np.diff(wave.points[:, ARM], axis=1)
    points, certainty = wave.points.copy(), wave.certainty.copy()
    points[:, 5:7] = points[:, [4]] + np.cumsum(bridged(true, ~gap), axis=1)
    certainty[gap, 5:7] = 0.1
    motion, filled = with_hidden_limbs_filled(replace(wave, points=points, certainty=certainty))
    before, after = (
        degrees_between(np.diff(p[:, ARM], axis=1), true)[gap].mean() for p in (points, motion.points)
    )
    assert after < before / 2
    assert list(filled) == ["left arm"] and (filled["left arm"] == gap).all()
    assert np.array_equal(np.delete(motion.points, [5, 6], axis=1), np.delete(points, [5, 6], axis=1))


def test_a_limb_that_is_never_seen_is_left_alone(wave):
    certainty = wave.certainty.copy()
    certainty[:, 5:7] = 0.1
    motion, filled = with_hidden_limbs_filled(replace(wave, certainty=certainty))
    assert not filled and np.array_equal(motion.points, wave.points)
