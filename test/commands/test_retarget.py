"""`imitate retarget`, `batch --kinematic` and `retarget_clip`: one result, which no robot may play."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

import imitation_ros
from imitation_ros.cli import main
from imitation_ros.mocap.example import write_example

G1 = "--robot", "g1"


@pytest.fixture(autouse=True)
def clips(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("clips/inner").mkdir(parents=True)
    write_example("clips/squat.bvh", "squat")


def test_the_command_and_the_function_give_the_same_rows_on_the_teachers_clock(capsys):
    assert main(["retarget", "clips/squat.bvh", *G1, "--start", "0.5", "--end", "2.5", "--out", "a.csv"]) == 0
    assert "kinematic" in capsys.readouterr().out
    reference, rows = (
        imitation_ros.retarget_clip("clips/squat.bvh", "g1", 0.5, 2.5),
        np.loadtxt("a.csv", delimiter=","),
    )
    assert rows.shape == (61, 36) and rows == pytest.approx(reference.rows, abs=1e-6)
    assert reference.joints[3] == "left_knee_joint" and not reference.shortfalls
    assert 0.5 + rows[:, 10].argmax() / 30 == pytest.approx(1.7, abs=0.2)  # the squat's lowest moment


@pytest.mark.parametrize("robot", ["g1", "hoap2"])
def test_a_physical_robot_refuses_it(robot, capsys):
    assert main(["retarget", "clips/squat.bvh", "--robot", robot, "--end", "1", "--out", "a.csv"]) == 0
    where = ["--interface", "lo"] if robot == "g1" else ["--port", "loop://"]
    assert main(["play", "a.csv", "--robot", robot, "--backend", "real", *where]) == 2
    assert "kinematic reference" in capsys.readouterr().err


def test_it_replaces_no_file_unasked_and_never_its_clip():
    Path("a.csv").write_text("mine")
    before = Path("clips/squat.bvh").read_bytes()
    assert main(["retarget", "clips/squat.bvh", "--out", "a.csv"]) == 2
    assert main(["retarget", "clips/squat.bvh", "--out", "clips/squat.bvh", "--overwrite"]) == 2
    assert (Path("a.csv").read_text(), Path("clips/squat.bvh").read_bytes()) == ("mine", before)


def test_a_batch_goes_past_a_bad_clip_and_redoes_only_what_changed():
    shutil.copy("clips/squat.bvh", "clips/inner/=other.bvh")
    Path("clips/bad.bvh").write_text("no clip")
    batch, made = ["batch", "clips", *G1, "--kinematic", "--out", "out"], Path("out/inner/=other.bvh.csv")
    assert main(batch) == 1
    rows = {row["clip"]: row for row in csv.DictReader(Path("out/batch.csv").read_text().splitlines())}
    assert rows["bad.bvh"]["error"] and rows["squat.bvh"]["seconds"] == "3.4"
    assert np.loadtxt(made, delimiter=",") == pytest.approx(
        imitation_ros.retarget_clip("clips/squat.bvh", "g1").rows, abs=1e-6
    )
    kept, before = Path("out/squat.bvh.csv").stat().st_mtime_ns, made.read_text()
    write_example("clips/inner/=other.bvh", "wave")
    Path("clips/bad.bvh").unlink()
    assert main(batch) == 0
    assert Path("out/squat.bvh.csv").stat().st_mtime_ns == kept and made.read_text() != before


@pytest.mark.parametrize("more", [[], ["--trials", "2"], ["--format", "hoap"]])
def test_a_batch_refuses_a_users_file_in_its_way_and_options_for_learning(more):
    Path("out").mkdir()
    Path("out", "other.csv" if more else "squat.bvh.csv").write_text("mine")
    assert main(["batch", "clips", "--kinematic", "--out", "out", *more]) == 2
    assert [path.read_text() for path in Path("out").iterdir()] == ["mine"]


@pytest.mark.parametrize("clip", ["cmu/90_02.bvh", "cmu/16_57.c3d"], ids=["a cartwheel", "a run"])
def test_real_captures_that_no_robot_could_learn(shared, clip):
    reference = imitation_ros.retarget_clip(shared / "mocap" / clip, "g1")
    assert reference.limb_error_deg < 3 and not reference.shortfalls
