"""Third-party captures, against what their publishers and the referee say about them."""

import csv
import re
from functools import cache

import numpy as np
import pytest
from mocap.captures import degrees_apart, degrees_turned
from mocap.estimates import cleaned

from imitation_ros.arrays import resample, spans
from imitation_ros.errors import InputError
from imitation_ros.mocap.bridging import with_bridges
from imitation_ros.mocap.clip import ClipOptions, load_motion, open_clip
from imitation_ros.mocap.feasibility import require_feasible
from imitation_ros.mocap.formats import read_capture
from imitation_ros.mocap.human import feet_of, heading, limb_directions
from imitation_ros.mocap.summary import describe

ENCODINGS = ["pc_int.c3d", "pc_real.c3d", "DEC_INT.C3D", "Dec_real.c3d", "sgi_int.c3d", "sgi_real.c3d"]
REFUSED = {
    "mocap36.c3d": "parameters are malformed",
    "walkingOptiTrack.c3d": "no full body",
    "motive_rigid_bodies.c3d": "no full body",
    "nexus_trajectories_upper_limb.csv": "no full body",
    "Movement_trial.csv": "no trajectories, only Model Outputs",
    "subject01_walk1.trc": "lknee, lankle, rknee, rankle.*--static",
    **dict.fromkeys([*ENCODINGS, "TESTAPI.c3d", "TESTDPI.c3d"], "no full body"),
}
MAPS = {
    "10_01.bvh": "Daz",
    "02_01.bvh": "CMU skeleton",
    "milad.bvh": "Perception Neuron",
    "MCPM_20230410_150228.BVH": "mocopi",
    "xsens_style_arm_raise.bvh": "Xsens",
    "Movement_trial.c3d": "Plug-in Gait",
    "03_rolling.c3d": "Qualisys",
    "Sample_Jump2.c3d": "Helen Hayes",
    "Gait.trc": "Helen Hayes",
    "Balancing_for_IK.trc": "Pose2Sim",
    "opencap_walk.trc": "OpenCap",
    "subject01_static.trc": "OpenSim",
}
# The referee places joints by fixed marker offsets, and puts SMPL rotations on bones 0.8 degrees from ours.
# It also leaves in the tilt of up to 1.8 degrees that we take out of an estimate.
TEACHER_LIMITS_DEG = {"amc": 1, "bvh": 1, "npz": 2, "c3d": 5}
opened = cache(open_clip)


@pytest.fixture(scope="module")
def mocap(shared):
    yield shared / "mocap"
    opened.cache_clear()


def assert_plausible(motion):
    assert 0.7 < motion.leg_length < 1
    directions = limb_directions(motion.points)
    assert np.percentile(directions[:, -1, 2], 75) > 0.85  # an upright trunk
    assert np.median(directions[:, [1, 5], 2].min(axis=1)) < -0.8  # over a shank that points down
    feet = np.diff(feet_of(motion.points), axis=2).sum(axis=(1, 2))
    assert np.median(np.cos(np.arctan2(feet[:, 1], feet[:, 0]) - heading(motion.points))) > 0.7


@pytest.mark.parametrize(
    "folder", ["cmu", "other/bvh", "other/c3d", "other/c3d_format", "other/csv", "other/trc"]
)
def test_every_file_gives_a_plausible_body_or_its_true_cause(mocap, folder):
    paths = [path for path in sorted((mocap / folder).iterdir()) if path.suffix != ".asf"]
    assert paths
    for path in paths:
        print(path)
        if path.name in REFUSED:
            with pytest.raises(InputError, match=REFUSED[path.name]):
                open_clip(path)
            continue
        clip = opened(path)
        assert MAPS.get(path.name, "") in clip.body.title
        motion, misses = clip.window(end=min(clip.frames.stop / clip.subject.rate, 3.0))
        if path.name != "03_rolling.c3d":
            assert_plausible(motion)
            assert not misses.size or np.sqrt(np.nanmean(misses**2)) < 0.03
        if path.name not in ("03_rolling.c3d", "Movement_trial.c3d"):  # lying down, and on stairs
            assert -0.02 < np.median(motion.points[..., 2].min(axis=1)) < 0.08


def test_every_c3d_encoding_is_read(mocap):
    folder = mocap / "other/c3d_format"
    first = read_capture(folder / ENCODINGS[0]).positions
    np.testing.assert_allclose(first[40, 0], [360.756, 893.315, 67.484], atol=1e-3)
    assert np.isnan(first).mean() == pytest.approx(0.07, abs=0.01)
    for name in ENCODINGS[1:]:
        np.testing.assert_allclose(read_capture(folder / name).positions, first, atol=0.3)
    moved, usual = (read_capture(folder / name).positions for name in ("TESTDPI.c3d", "TESTAPI.c3d"))
    assert usual.shape == (450, 26, 3)
    np.testing.assert_array_equal(moved, usual)


@pytest.mark.parametrize("trial", ["02_01", "01_01"])
def test_marker_ik_agrees_with_the_published_skeleton(mocap, trial):
    ours, theirs = (opened(mocap / f"cmu/{trial}.{suffix}").window()[0] for suffix in ("c3d", "amc"))
    assert degrees_apart(ours.points, theirs.points).mean() < 6
    assert (ours.contacts == theirs.contacts).mean() > 0.95


def test_one_trial_as_csv_and_as_c3d_is_one_motion(mocap):
    table, binary = (
        opened(mocap / f"other/{kind}/Sample_Static.{kind}").window()[0] for kind in ("csv", "c3d")
    )
    np.testing.assert_allclose(table.points, binary.points, atol=1e-5)


def test_a_treadmill_walk_without_knee_markers_loads_with_its_static_trial(mocap):
    options = ClipOptions(static=str(mocap / "other/trc/subject01_static.trc"))
    motion = load_motion(mocap / "other/trc/subject01_walk1.trc", options=options)
    assert_plausible(motion)
    require_feasible(motion)
    assert [len(spans(~down)) for down in motion.contacts.T] == [2, 2]


@pytest.mark.parametrize("end", [3, 6])
def test_a_still_foot_that_hangs_low_is_not_levelled_onto_the_floor(mocap, end):
    points = opened(mocap / "cmu/49_18.amc").window(0, end)[0].points[::4]
    studio, estimate = (cleaned(points, calibrated)[0] for calibrated in (True, False))
    assert degrees_apart(studio.points, points).mean() < 0.1 and not studio.contacts[:, 1].any()
    assert degrees_apart(estimate.points, points).mean() < 4


def test_contacts_agree_with_force_plates(mocap):
    motion = opened(mocap / "other/c3d/Qualisys.c3d").window()[0]
    stances = [spans(motion.contacts[:, 0])[0], spans(motion.contacts[:, 1])[1]]
    over_20_newtons = [(0.07, 0.62), (0.54, 1.12)]  # s, on the file's two plates
    np.testing.assert_allclose(np.array(stances) / motion.rate, over_20_newtons, atol=0.03)


def test_every_referee_case_matches_its_teacher_and_is_feasible(mocap):
    referee = mocap.parent / "referee"
    for case in csv.DictReader((referee / "cases.csv").read_text().splitlines()):
        motion = opened(mocap / case["clip"]).window(float(case["start"]), float(case["end"]))[0]
        require_feasible(motion)
        table = np.loadtxt(referee / f"teachers/{case['name']}.csv", delimiter=",", skiprows=1)
        times, teacher = table[:, 0], table[:, 1:].reshape(-1, 14, 3)
        apart = degrees_apart(resample(times, motion.times, motion.points), teacher).mean()
        assert apart < TEACHER_LIMITS_DEG[case["clip"].rpartition(".")[2]], case["name"]
        heights = feet_of(teacher)[..., 2]
        well_up = (heights - heights[:, ::-1]).min(axis=2) > 0.06
        assert not resample(times, motion.times, motion.contacts)[well_up].any(), case["name"]


@pytest.mark.parametrize(
    ("name", "start", "end", "cause"),
    [
        ("cmu/85_02.c3d", 4, 5, r"not upright at 4\.4"),
        ("cmu/90_02.bvh", 2.5, 5, "hands on the floor.*not upright"),
        ("cmu/144_30.bvh", 15, 16, r"hands on the floor at 15\.00-16\.00 s"),
        ("other/c3d/03_rolling.c3d", 0, 2, "not upright"),
        ("other/c3d/Movement_trial.c3d", None, None, "uneven ground"),
    ],
)
def test_infeasible_windows_are_refused(mocap, name, start, end, cause):
    with pytest.raises(InputError, match=cause):
        require_feasible(with_bridges(opened(mocap / name).window(start, end)[0]))


@pytest.mark.parametrize(
    ("name", "start", "end", "flight"),
    [
        ("01_01.amc", 1, 3, r"1\.[89]\d-2\.2"),
        ("16_57.c3d", None, None, r"0\."),
        ("143_35.bvh", 4, 6, r"5\.[12]"),
    ],
)
def test_jumps_are_feasible_and_inspect_lists_them(mocap, name, start, end, flight):
    clip = opened(mocap / "cmu" / name)
    motion, residuals = clip.window(start, end)
    require_feasible(motion)
    assert re.match(flight, dict(describe(clip, motion, residuals))["flight"])


def test_markers_and_skeletons_of_one_walk_agree_on_the_head_and_the_hands(mocap):
    marked, *skeletons = (
        opened(mocap / f"cmu/02_01.{kind}").window(0.5, 2.5)[0] for kind in ("c3d", "amc", "bvh")
    )
    for skeleton in skeletons:
        assert (degrees_turned(marked.orientations, skeleton.orientations).mean(axis=0) < [10, 30, 30]).all()


def test_wrist_markers_give_a_forward_thumb_whichever_is_called_medial(mocap):
    thumbs = opened(mocap / "other/trc/subject01_static.trc").window()[0].orientations[:, 1:, :, 0]
    assert (thumbs[..., 0] > 0.7).all()
    assert np.isnan(opened(mocap / "other/trc/opencap_walk.trc").window()[0].orientations).all()


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [
        ("13_29.amc", 4, 38),
        ("144_30.bvh", 1, 9.5),
        ("05_14.bvh", 2.4, 3.2),
        ("08_05.bvh", 0, 2.4),
        ("144_05.bvh", 0, 23),
    ],
)
def test_folds_tiptoe_strides_and_kicks_are_feasible(mocap, name, start, end):
    require_feasible(opened(mocap / "cmu" / name).window(start, end)[0])
