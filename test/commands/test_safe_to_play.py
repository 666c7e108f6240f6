"""One verdict says whether a physical robot may play a run, and every output and refusal takes it."""

import csv
import json
import shlex
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from made_runs import make_run
from robot_rig import topple, wave
from tasks import ROBOT

from imitation_ros.cli import main
from imitation_ros.errors import InputError
from imitation_ros.hardware.hoap2.encoders import Encoders
from imitation_ros.hardware.hoap2.vendor_file import VendorFile
from imitation_ros.nodes.bringup import supervisor
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.motion_csv import write_motion
from imitation_ros.runs.playback.load_check import load_check
from imitation_ros.runs.settings import resolved
from imitation_ros.runs.summary_text import closing_lines

REAL = ["--backend", "real", "--port", "loop://"]
CONTROLLERS = ["--backend", "ros2_control", "--controllers", "/lab"]


@pytest.fixture(autouse=True)
def started(monkeypatch):
    """The graphs that a command would have started. No node runs."""
    graphs = []
    monkeypatch.setattr(supervisor, "run_graph", lambda graph: graphs.append(graph) or 0)
    return graphs


def learned(path, held=4, **settings):
    notes = {} if held is None else {"flawed_specimens": {"held": held, "of": 4}}
    return make_run(path / "run", ["planned"], notes=notes, trials=30, **settings)


@pytest.mark.parametrize(
    ("held", "settings", "safe"),
    [
        (0, {}, False),
        (3, {}, False),
        (None, {}, False),
        (None, {"specimen": 1}, False),
        (4, {}, True),
        (None, {"backend": "real"}, True),
    ],
)
def test_summary_last_line_report_export_and_play_agree(tmp_path, capsys, started, held, settings, safe):
    run, words = learned(tmp_path, held, **settings), f"It is {'safe' if safe else 'not safe'} to play"
    assert json.loads((run.path / "summary.json").read_text())["safe_to_play"] == safe
    assert words in closing_lines(run)[-1]
    assert main(["report", str(run.path)]) == 0
    header = (run.path / "report.html").read_text().partition("<header>")[2].partition("</header>")[0]
    assert words in header and ('class="good"' in header) == safe
    assert main(["export", str(run.path), "--format", "tracker", "--out", str(tmp_path / "t.csv")]) == 0
    assert words in capsys.readouterr().out
    assert main(["export", str(run.path), "--out", str(tmp_path / "h.csv")]) == (0 if safe else 2)
    assert main(["play", str(run.path), *REAL]) == (0 if safe else 2)
    assert (tmp_path / "h.csv").exists() == bool(started) == safe
    assert main(["play", str(run.path)]) == 0  # the simulator plays whatever was accepted


@pytest.mark.parametrize("where", [REAL, CONTROLLERS])
def test_a_refusal_gives_the_command_that_fits_the_motion_to_that_robot(tmp_path, capsys, where):
    run = learned(tmp_path, 0)
    assert main(["play", str(run.path), *where]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "0 of 4 flawed specimens" in line
    assert shlex.split(line.partition("first: ")[2]) == ["imitate", "learn", "--from", str(run.path), *where]


def test_a_run_that_was_accepted_over_another_link_is_refused(tmp_path, capsys):
    assert main(["play", str(learned(tmp_path, None, backend="real").path), *CONTROLLERS]) == 2
    assert "accepted on the real backend" in capsys.readouterr().err


def test_a_batch_gives_the_verdict_of_each_run(tmp_path):
    (tmp_path / "list.csv").write_text("name,clip\nfragile,stand.bvh\nrobust,stand.bvh\n")
    for name, held in (("fragile", 3), ("robust", 4)):
        learned(tmp_path, held, clip=str(tmp_path / "stand.bvh")).path.rename(tmp_path / name)
    assert main(["batch", str(tmp_path / "list.csv"), "--out", str(tmp_path)]) == 0
    rows = csv.DictReader((tmp_path / "batch.csv").read_text().splitlines())
    assert [(row["learned"], row["safe_to_play"]) for row in rows] == [("yes", "no"), ("yes", "yes")]


def test_only_a_makers_file_plays_on_a_physical_robot_without_its_run(tmp_path, capsys, started):
    run = learned(tmp_path, payload="rarm_joint_4=0.8")
    shutil.copy(run.path / "motion.csv", tmp_path / "copied.csv")
    assert main(["export", str(run.path), "--out", str(tmp_path / "exported.csv")]) == 0
    for name in ("copied.csv", "exported.csv"):
        assert main(["play", str(tmp_path / name), *REAL]) == 2
        assert "outside its run" in capsys.readouterr().err and not started
    (tmp_path / "makers.csv").write_text(VendorFile.of(Encoders(ROBOT), wave(ROBOT)).text())
    assert main(["play", str(tmp_path / "makers.csv"), *REAL]) == 0
    assert main(["play", str(tmp_path / "copied.csv")]) == 0


def test_a_table_that_no_run_made_must_hold_on_flawed_specimens(tmp_path, capsys, started):
    for motion, status in ((topple, 2), (wave, 0)):
        write_motion(tmp_path / "mine.csv", ROBOT, motion(ROBOT))
        assert main(["play", str(tmp_path / "mine.csv"), *CONTROLLERS]) == status
    assert "holds on 0 of 4" in capsys.readouterr().err and len(started) == 1


@pytest.mark.parametrize(("backend", "kg"), [("real", 0.3), ("sim", 0.8)])
def test_a_load_that_the_run_did_not_have_is_refused(tmp_path, backend, kg):
    run = learned(tmp_path, backend=backend)
    check, last = load_check(run, print), run.trial(1).readings.part(slice(-1, None))
    check.in_stance(replace(last, pressures=1.01 * last.pressures))
    with pytest.raises(InputError, match=rf"weighs {kg:.1f}\d kg more|weighs {kg - 0.1:.1f}9 kg more"):
        check.in_stance(replace(last, pressures=last.pressures + kg * 9.81 / 8))


def test_the_same_weight_on_other_pads_is_no_load(tmp_path):
    """Joint zeros can stand a robot on one diagonal of each sole, and pads differ in their gain."""
    run = learned(tmp_path, backend="real")
    last = run.trial(1).readings.part(slice(-1, None))
    diagonals = last.pressures.sum() / 4 * np.array([[0, 1, 1, 0, 1, 0, 0, 1]])
    load_check(run, print).in_stance(replace(last, pressures=1.08 * diagonals))
    with pytest.raises(InputError, match="kg more"):
        load_check(run, print).in_stance(replace(last, pressures=1.2 * diagonals))


@pytest.mark.parametrize("column", ["times", "angles"])
def test_an_edited_motion_is_neither_cleared_nor_exported_nor_lost(tmp_path, capsys, column):
    run = learned(tmp_path)
    motion = run.motion()
    edit = {"times": 2 * motion.times, "angles": (motion.angles + ROBOT.stance) / 2}[column]
    write_motion(run.path / "motion.csv", ROBOT, replace(motion, **{column: edit}))
    for command in (
        ["export", str(run.path), "--format", "tracker", "--out", str(tmp_path / "a.csv")],
        ["play", str(run.path), *REAL],
    ):
        assert main(command) == 2
        assert "edited" in capsys.readouterr().err
    assert not RunFolder(run.path).motion().balance_arrays()
    with pytest.raises(InputError, match="has been edited"):
        resolved({"out": str(run.path), "resume": True})


def described(folder, change):
    """A copy of the HOAP-2's description, in which `change` has altered the entries or the URDF's tree."""
    entries, xml = yaml.safe_load(ROBOT.path.read_text()), ROBOT.source.copy()
    change(entries, xml)
    ElementTree.ElementTree(xml).write(folder / "mine.urdf")
    (folder / "mine.yaml").write_text(yaml.safe_dump(entries | {"urdf": "mine.urdf"}, sort_keys=False))
    return str(folder / "mine.yaml")


def heavier(entries, xml):
    mass = max(xml.iter("mass"), key=lambda mass: float(mass.get("value")))
    mass.set("value", str(2 * float(mass.get("value"))))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (heavier, "the mass of"),
        (lambda entries, xml: next(xml.iter("axis")).set("xyz", "0.6 0.8 0"), "the joint that moves"),
        (lambda entries, xml: entries["feet"]["left"].update(size=[0.08, 0.05]), "the sole of"),
        (lambda entries, xml: entries["stance"].update(larm_joint_4=-40), "the stance angle of larm_joint_4"),
    ],
)
def test_a_run_belongs_to_its_whole_description(tmp_path, capsys, change, named):
    run, robot = learned(tmp_path), described(tmp_path, change)
    assert main(["play", str(run.path), "--robot", robot]) == 2
    assert named in capsys.readouterr().err
    for options in (
        {"out": run.path, "resume": True},
        {"from": run.path},
        {"clip": "a.bvh", "experience": run.path},
    ):
        with pytest.raises(InputError, match=named):
            resolved({**options, "robot": robot})


def test_a_copy_is_the_same_robot_and_a_new_run_may_have_other_limits(tmp_path, capsys):
    run = learned(tmp_path)
    assert main(["play", str(run.path), "--robot", described(tmp_path, lambda *_: None)]) == 0
    weaker = described(tmp_path, lambda entries, _: entries.update(format=2, limits={"effort": 2.5}))
    assert main(["play", str(run.path), "--robot", weaker]) == 2
    assert "the peak torque of" in capsys.readouterr().err
    assert resolved({"from": str(run.path), "robot": weaker})["robot"] == weaker
