import numpy as np
import pytest
from made_runs import make_run
from robot_rig import wave

from imitation_ros.cli import main
from imitation_ros.hardware.hoap2.encoders import Encoders
from imitation_ros.hardware.hoap2.vendor_file import read_vendor_file
from imitation_ros.playback.source import read_source, to_playable
from imitation_ros.robot.description import load_robot
from imitation_ros.runs.layout import MOTION
from imitation_ros.runs.motion_csv import write_motion

HOAP = load_robot()


def run_folder(tmp_path, success):
    folder = make_run(tmp_path / "run", ["planned" if success else "fall"], "it kept falling").path
    write_motion(folder / MOTION, HOAP, wave(HOAP))
    return folder


def test_the_file_plays_as_the_run_does_and_is_not_overwritten(tmp_path, capsys):
    folder, out = run_folder(tmp_path, True), tmp_path / "wave.csv"
    assert main(["export", str(folder), "--format", "hoap", "--out", str(out)]) == 0
    rows = read_vendor_file(out)
    assert (len(rows.counts), set(rows.intervals_ms)) == (1001, {1})
    assert rows.counts[0].tolist() == Encoders(HOAP).to_counts(HOAP.stance).tolist()
    for source in (folder, folder / MOTION, out):
        assert np.abs(to_playable(read_source(source, HOAP), HOAP)[0].angles - wave(HOAP).angles).max() < 1e-4
    out.write_text("mine")
    assert main(["export", str(folder), "--out", str(out)]) == 2
    assert (out.read_text(), "--overwrite" in capsys.readouterr().err) == ("mine", True)


@pytest.mark.parametrize("command", ["export", "play"])
def test_a_run_that_was_not_accepted_is_refused(tmp_path, capsys, command):
    out = ["--out", str(tmp_path / "wave.csv")] if command == "export" else []
    assert main([command, str(run_folder(tmp_path, False)), *out]) == 2
    assert "it kept falling" in capsys.readouterr().err
    assert not (tmp_path / "wave.csv").exists()
