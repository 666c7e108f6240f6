"""The mathematics of video, on generated keypoints and pictures."""

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation
from video_rig import clip_error

from imitation_ros.arrays import resample, transposed, unit
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.mocap.gravity import to_vertical
from imitation_ros.mocap.human import leg_length
from imitation_ros.mocap.video import fit
from imitation_ros.mocap.video.camera import FOCAL_LENGTH, LEVEL, CameraWatch
from imitation_ros.mocap.video.keypoints import Keypoints, merged
from imitation_ros.mocap.video.least_squares import Equations, solve
from imitation_ros.mocap.video.network import OTHER_SIDE


def test_the_banded_solver_agrees_with_a_general_one():
    random = np.random.default_rng(0)
    frames, points, prior = 5, 2, np.array([0.5, 2.0])
    terms = [
        Equations(
            *(random.normal(size=(frames - span + 1, 8, *width)) for width in ((span * points,), (3,), ())),
            np.where(random.random((frames - span + 1, 8)) < 0.2, np.inf, 0.7),
            random.normal(size=(8, 2)),
        )
        for span in (1, 3)
    ]

    def residuals(unknowns):
        places, numbers = unknowns[:-2].reshape(-1, 3), unknowns[-2:]
        rows = [
            (along @ (mix @ places[points * frame :][: len(mix)]) + shared @ numbers - target) / deviation
            for term in terms
            for frame, own in enumerate(zip(*term[:4], strict=True))
            for mix, along, target, deviation, shared in zip(*own, term.shared, strict=True)
        ]
        return np.r_[rows, numbers / prior]

    expected = least_squares(residuals, np.zeros(3 * frames * points + 2)).x
    assert np.r_[*map(np.ravel, solve(terms, frames, points, prior))] == pytest.approx(expected, abs=1e-5)


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    """(frames, 16, 3) at 30 Hz, with heels."""
    write_example(path := tmp_path_factory.mktemp("walk") / "walk.bvh", "walk")
    motion = load_motion(path)
    points = resample(np.arange(0, motion.duration, 1 / 30), motion.times, motion.points)
    ankles, toes = points[:, [2, 9]], points[:, [3, 10]]
    heels = ankles - 0.045 * unit((toes - ankles) * [1, 1, 0]) - [0, 0, 0.05]
    return np.concatenate([points, heels], axis=1) * 0.81 / leg_length(points)


def filmed(body, pan_degrees=0.0):
    """Keypoints from a camera that looks 15 degrees down, with poor depths; and its turns from the first."""
    random, yaws = np.random.default_rng(0), np.linspace(35, 35 + pan_degrees, len(body))
    cameras = Rotation.from_euler("ZY", np.c_[yaws, -15 + 0 * yaws], degrees=True).as_matrix() @ LEVEL
    seen = (body - (body.mean(axis=(0, 1)) - 3.5 * cameras[len(body) // 2, :, 2])) @ cameras
    noise = random.normal(size=seen.shape)
    rays = (seen + 0.005 * noise)[..., :2] @ [1, 1j] / seen[..., 2]
    errors = [0.02, 0.02, 0.04] * noise + [0, 0, 0.02] * random.normal(size=(16, 3))
    poses = seen - seen[:, [0, 7]].mean(axis=1, keepdims=True) + errors
    return Keypoints(rays, poses, np.ones(rays.shape)), LEVEL @ transposed(cameras[0]) @ cameras


@pytest.mark.parametrize(("pan_degrees", "piece"), [(0, 450), (25, 60)])
def test_the_fit_recovers_limbs_vertical_and_travel(walk, pan_degrees, piece, monkeypatch):
    monkeypatch.setattr(fit, "_PIECE", piece)
    seen, cameras = filmed(walk, pan_degrees)
    points, up = fit.fit_body(seen, cameras)
    points = points[:, :14] @ to_vertical(up).T
    assert clip_error(points, walk[:, :14]) < 7 < 15 < clip_error(seen.poses[:, :14] @ LEVEL.T, walk[:, :14])
    travels = [np.linalg.norm(body[-1, 0] - body[0, 0]) for body in (points, walk)]
    assert travels[0] == pytest.approx(travels[1], rel=0.1)
    assert np.abs(np.diff(points, 2, axis=0)).max() < 0.03  # no seam between pieces


def test_exchanged_sides_are_put_back_and_nothing_else_is(walk):
    seen = filmed(walk)[0]
    looks = Keypoints(*(np.stack([values, values], axis=1) for values in seen))
    assert not merged(looks)[1].any()
    for look, frames in ((0, slice(20, 40)), (1, slice(30, 45))):
        looks.rays[frames, look] = seen.rays[frames][:, OTHER_SIDE]
        looks.poses[frames, look] = seen.poses[frames][:, OTHER_SIDE] * [1, 1, -1]
    mended, exchanged = merged(looks)
    assert np.flatnonzero(exchanged).tolist() == list(range(20, 45))
    assert np.allclose(mended.rays, seen.rays) and np.allclose(mended.poses, seen.poses)


def scenery(seed, rotation):
    """A picture of a textured wall, by a camera that has turned by `rotation`."""
    wall = gaussian_filter(np.random.default_rng(seed).normal(size=(400, 400)), 3)
    rows, columns = np.mgrid[-120:120, -160:160] / (320 * FOCAL_LENGTH)
    x, y, z = np.moveaxis(np.dstack([columns, rows, np.ones(rows.shape)]) @ rotation.T, -1, 0)
    grey = map_coordinates(wall, [200 + 150 * y / z, 200 + 150 * x / z], order=1)
    return Image.fromarray((128 + 400 * grey).clip(0, 255).astype(np.uint8)).convert("RGB")


def test_the_camera_is_followed_through_a_turn_and_not_across_a_cut():
    watch = CameraWatch()
    for step in range(10):
        rotation = Rotation.from_rotvec(step * np.array([0.4, 1.2, -0.5]), degrees=True).as_matrix()
        assert watch.see(scenery(0, rotation), [])
    assert np.degrees(Rotation.from_matrix(watch.rotation.T @ LEVEL @ rotation).magnitude()) < 0.3
    assert not watch.see(scenery(1, rotation), [])


def test_a_shadow_on_a_bare_wall_is_no_turn():
    watch = CameraWatch()
    for left in range(20, 50, 5):
        (wall := Image.new("RGB", (320, 240), "white")).paste("grey", (left, 100, left + 30, 220))
        assert watch.see(wall, [])
    assert np.allclose(watch.rotation, LEVEL)
