import numpy as np
import pytest
from mocap.captures import generate_markers, write_c3d

from imitation_ros.cli import main
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example


@pytest.fixture
def clip(tmp_path):
    write_example(tmp_path / "stand.bvh")
    return str(tmp_path / "stand.bvh")


def test_it_says_what_a_skeleton_file_holds(clip, capsys):
    assert main(["inspect", clip]) == 0
    out = " ".join(capsys.readouterr().out.split())
    for fact in (
        "BVH, 60 Hz, 325 frames",
        "Biovision",
        "leg 0.85 m",
        "unit cm, up +y",
        "left foot down throughout",
        "flight never",
        "--start 0 --end 5.4",
    ):
        assert fact in out


def test_it_reports_gaps_and_the_residual_of_markers(tmp_path, capsys):
    names, positions = generate_markers(tmp_path / "a.bvh", "squat")
    positions[10:13, 0] = positions[60:121, names.index("LELB")] = np.nan
    path = write_c3d(tmp_path / "a.c3d", [f"Ann:{name}" for name in names], positions)
    assert main(["inspect", str(path)]) == 0
    out = capsys.readouterr().out
    for fact in (
        "subject 'Ann'",
        "1 of at most 0.1 s bridged",
        "'Ann:LELB': 1.00-2.00 s",
        "mm RMS over 34 markers",
    ):
        assert fact in out


def test_points_are_written_a_row_a_frame(clip, tmp_path):
    out = tmp_path / "points.csv"
    assert main(["inspect", clip, "--start", "1", "--end", "2", "--points", str(out)]) == 0
    assert out.read_text().startswith("time,lhip_x,lhip_y,lhip_z,lknee_x,")
    table, motion = np.loadtxt(out, delimiter=",", skiprows=1), load_motion(clip, 1, 2)
    np.testing.assert_allclose(
        table, np.column_stack([motion.times, motion.points.reshape(61, 42)]), atol=1e-4
    )


def test_no_file_is_overwritten_unasked_and_the_clip_never(clip, tmp_path):
    out = tmp_path / "points.csv"
    out.write_text("mine")
    assert main(["inspect", clip, "--points", str(out)]) == 2
    assert out.read_text() == "mine"
    assert main(["inspect", clip, "--points", clip, "--overwrite"]) == 2
    assert main(["inspect", clip, "--points", str(out), "--overwrite"]) == 0
    assert len(out.read_text().splitlines()) == 326


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing.bvh", "no such file"), ("a.fbx", ".amc, .bvh, .c3d"), ("a.c3d", "not a C3D")],
)
def test_bad_input_is_one_line_and_exit_2(tmp_path, capsys, name, cause):
    for present in ("a.fbx", "a.c3d"):
        (tmp_path / present).write_text("hello")
    assert main(["inspect", str(tmp_path / name)]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
