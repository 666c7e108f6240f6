"""Runs that are joined, changed, rehearsed and then used like any other."""

import json
from dataclasses import fields, replace

import numpy as np
import pytest
import tasks
from made_runs import ROBUST, make_run

import imitation_ros
from imitation_ros import InputError, Item
from imitation_ros.balance import splicing
from imitation_ros.balance.targets import KNOT_S, Targets
from imitation_ros.cli import main
from imitation_ros.control.states import Cause
from imitation_ros.errors import ImitationError
from imitation_ros.nodes.bringup import supervisor
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.symmetry import Symmetry
from imitation_ros.runs import rehearsal
from imitation_ros.runs.sequence import Sequence
from imitation_ros.sim.simulator import Simulator

REAL = ["--backend", "real", "--port", "loop://"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name in ("wave", "one_leg", "walk"):
        make_run(folder / name, ["planned"], example=name, notes=ROBUST)
    make_run(folder / "loaded", ["planned"], payload="rarm_joint_4=0.5")
    make_run(folder / "on_robot", ["planned"], example="wave", backend="real")
    return folder


@pytest.fixture(scope="module")
def show(runs):
    items = Item(runs / "one_leg", mirror=True), runs / "walk", Item(runs / "wave", 2, end=1.5)
    return rehearsal.rehearse_sequence(Sequence(items), runs / "show", print, flawed=0)


def test_a_sequence_plays_its_items_in_turn_and_without_their_leads(runs, show):
    stand, walk = (tasks.reference(name).plan(tasks.ROBOT) for name in ("one_leg", "walk"))
    feet = [step.foot for step in show.motion().footsteps]
    assert stand.footsteps[0].foot == 1 and feet == [0, *(step.foot for step in walk.footsteps)]
    windows = 5.4 + tasks.teacher("walk").motion.duration + 2 * 1.5
    assert windows < show.teacher().motion.duration < stand.duration + walk.duration + 2 * 1.5
    assert show.result.learned and show.result.rehearsed and show.result.figures.limb_error_deg < 5
    played = imitation_ros.play(show)
    assert played.completed and played.distance > tasks.KINEMATICS.leg_length


def test_a_sequence_is_reported_and_exported_like_a_run(show, tmp_path):
    assert main(["report", str(show.path)]) == 0
    assert "rehearsed on its identified model" in (show.path / "report.html").read_text()
    exported = imitation_ros.export(show, tmp_path / "show.csv", "tracker")
    assert exported.rows == len(np.loadtxt(exported.path, delimiter=","))
    assert exported.rows == pytest.approx(30 * show.result.duration_s, abs=2)
    with pytest.raises(InputError, match="flawed"):
        imitation_ros.export(show, tmp_path / "vendor.csv", "hoap")


def test_a_sequence_file_is_learned_by_trials(runs, tmp_path):
    (file := tmp_path / "slow.yaml").write_text(f"- {{run: {runs / 'wave'}, start: 1, end: 2, tempo: 0.5}}")
    run = imitation_ros.learn(file, out=tmp_path / "run", flawed=0)
    assert run.result.learned and not run.result.rehearsed
    assert run.teacher().motion.duration == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(("run", "held"), [("wave", 4), ("on_robot", 3)])
def test_its_own_replays_decide_whether_a_physical_robot_plays_it(runs, tmp_path, monkeypatch, run, held):
    graphs, replays = [], []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(supervisor, "run_graph", lambda graph: graphs.append(graph) or 0)
    replay = "rehearse" if run == "wave" else "rehearse_identified"
    monkeypatch.setattr(rehearsal, replay, lambda *given: replays.append(given) or held)
    (tmp_path / "cut.yaml").write_text(f"- {{run: {runs / run}, end: 0.5, mirror: true}}")
    for _ in range(2):
        assert main(["play", "cut.yaml", *REAL]) == (0 if held == 4 else 2)
    assert len(replays) == 1 and len(graphs) == 2 * (held == 4)
    (summary,) = tmp_path.glob("runs/sequences/cut-*/summary.json")
    assert json.loads(summary.read_text())["safe_to_play"] == (held == 4)


def test_a_file_as_people_save_it_gives_the_same_items(runs):
    clean = "format: 1\nsequence:\n  - wave\n  - {run: one_leg, mirror: true, repeat: 2, tempo: 0.8}\n"
    saved = "\ufeff# show\n\n- wave/\n- run: one_leg\n  mirror: TRUE\n  repeat: 2\n  tempo: .8\n  end:\n"
    (runs / "clean.yaml").write_text(clean)
    (runs / "SAVED.YML").write_bytes(saved.replace("\n", "\r\n").encode())
    items = [Item(runs / "wave"), Item(runs / "one_leg", 2, mirror=True, tempo=0.8)]
    assert Sequence([runs / "clean.yaml"]).items == Sequence([runs / "SAVED.YML"]).items == items


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "wrong.yaml"),
        ("format: 2\nsequence: [wave]", "the newest is 1"),
        ("- {run: wave, mirrored: true}", "mirrored"),
        ("- wave\n- {run: wave, repeat: 0}", "item 2"),
        ("- {run: wave, tempo: 5}", "tempo"),
        ("- {run: wave, tempo: .nan}", "tempo"),
        ("- {run: wave, start: 3.5}", "lasts 3.6 s"),
        ("- {run: wave, repeat: 90}", "the limit is"),
        ("- nowhere", "nowhere"),
        ("- wrong.yaml", "wrong.yaml"),
        ("[wave, loaded]", "differ in the payload"),
        ("[wave, on_robot]", "differ in the backend"),
    ],
)
def test_a_wrong_file_gets_one_line_and_makes_no_run(runs, tmp_path, capsys, text, message):
    (runs / "wrong.yaml").write_text(text)
    assert main(["join", str(runs / "wrong.yaml"), "--out", str(tmp_path / "out")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not (tmp_path / "out").exists()


def test_a_sequence_never_replaces_one_of_its_runs(runs):
    with pytest.raises(InputError):
        imitation_ros.join(runs / "wave", runs / "walk", out=runs / "wave", overwrite=True)
    assert not imitation_ros.RunFolder(runs / "wave").rehearsed


@pytest.mark.parametrize("name", ["hoap2", "op3", "g1"])
def test_a_robots_stance_is_its_own_image_and_mirroring_twice_changes_nothing(name):
    robot = load_robot(name)
    symmetry, angles = Symmetry(Kinematics(robot)), np.random.default_rng(0).uniform(robot.lower, robot.upper)
    assert np.allclose(symmetry.of(robot.stance), robot.stance)
    for joint in (name for name in robot.joints if name in ("head_pan", "left_wrist_pitch_joint")):
        assert symmetry.of(angles)[robot.joint_index(joint)] != angles[robot.joint_index(joint)]
    assert np.allclose(symmetry.of(symmetry.of(angles)), angles) and not np.allclose(
        symmetry.of(angles), angles
    )


def test_every_target_that_tells_left_from_right_is_mirrored():
    walk, generator = tasks.reference("walk"), np.random.default_rng(0)
    names = {field.name for field in fields(Targets)} - {"teacher_times", "limits", "tempo"}
    drawn = {name: generator.random(getattr(walk.targets, name).shape) for name in names}
    image = splicing.mirrored(tasks.KINEMATICS, replace(walk, targets=replace(walk.targets, **drawn))).targets
    assert [name for name in names if np.allclose(getattr(image, name), drawn[name])] == []


def test_joined_walks_go_on_from_each_other_with_no_jump():
    walk = tasks.reference("walk")
    joined = splicing.spliced(tasks.KINEMATICS, [walk, splicing.mirrored(tasks.KINEMATICS, walk)]).trajectory
    for own, twice in (
        (walk.configurations[:, :2], joined.configurations[:, :2]),
        (walk.targets.course, joined.targets.course),
    ):
        assert twice[-1, 0] - twice[0, 0] == pytest.approx(2 * (own[-1, 0] - own[0, 0]), rel=0.15)
        assert np.abs(np.diff(twice, axis=0)).max() < np.abs(np.diff(own, axis=0)).max() + 0.01 * KNOT_S


def test_a_plan_is_cancelled_on_one_leg_and_the_robot_stays_armed():
    plan, simulator = tasks.reference().plan(tasks.ROBOT), Simulator(tasks.ROBOT)
    (loop := simulator.loop).reset()
    with pytest.raises(ImitationError, match="no motion"):
        loop.cancel()
    loop.play(plan)
    playback, (step,) = loop.source, plan.footsteps
    while playback.clock.read(loop.sample.time) < (step.lift_s + step.land_s) / 2:
        loop.turn()
    loop.cancel()
    while loop.moving:
        loop.turn()
    assert loop.cause == Cause.CANCELLED and loop.sample.time < playback.start + plan.duration
    assert np.abs(loop.sample.angles - tasks.ROBOT.stance).max() < np.radians(10)
