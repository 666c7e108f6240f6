"""`imitate learn` and its companions as a user runs them: real nodes, over DDS on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import robot_processes
from made_runs import ROBUST, make_run
from robot_processes import (
    IMITATE,
    Person,
    children,
    emulator,
    new_namespace,
    read_until,
    servo_writes,
    started,
)

import imitation_ros
from imitation_ros.cli import build_parser, main
from imitation_ros.errors import InputError
from imitation_ros.mocap.example import write_example
from imitation_ros.options import given_options
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.layout import UNSAFE_MOTION
from imitation_ros.runs.options import ALL_OPTIONS
from imitation_ros.runs.settings import resolved
from imitation_ros.runs.summary_text import NOT_SAFE

imitate = partial(robot_processes.imitate, timeout=400)  # whole runs, and batches of them
LOADED = ("--payload", "larm_joint_4=1.3", "--retargeter", "direct", "--seed", "2", "--flawed", "0")
WINDOW = ("--start", "0.8", "--end", "2.4")  # of `clip`: the teacher lifts a foot


def alive(pids):
    return [pid for pid in pids if Path(f"/proc/{pid}/fd/1").exists()]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clips") / "1e3: it's $HOME.bvh"
    write_example(path, "one_leg")
    return path


@pytest.fixture(scope="module")
def loaded(clip):
    out = clip.with_name("loaded")
    done = imitate("learn", clip, *WINDOW, *LOADED, "--out", out)
    assert (done.returncode, done.stderr) == (0, "")
    assert str(out) in done.stdout.splitlines()[-1]
    return RunFolder(out)


def test_an_unknown_payload_is_learned_in_a_few_trials(loaded):
    table = loaded.table()
    assert [row["kind"] for row in table[:2]] == ["reference", "babbling"]
    assert (table[-1]["kind"], table[-1]["accepted"]) == ("planned", "1") and len(table) <= 5
    assert loaded.summary["extra_mass_kg"]["left_forearm"] == pytest.approx(1.3, abs=0.3)
    assert len(list((loaded.path / "trials").glob("*.csv"))) == 2 * len(table)


def test_the_python_call_makes_the_same_run_with_no_ros(clip, loaded, tmp_path):
    script = (
        "import sys, imitation_ros; sys.modules['rclpy'] = None\n"
        "run = imitation_ros.learn(sys.argv[1], payload={'larm_joint_4': 1.3}, retargeter='direct', seed=2, "
        "start=0.8, end=2.4, flawed=0, out=sys.argv[2])\n"
        "assert run.summary['success'] and run.motion().contacts.min() == 0"
    )
    subprocess.run([sys.executable, "-c", script, clip, tmp_path], check=True)
    for name in ("motion.csv", "trials.csv"):
        assert (tmp_path / name).read_bytes() == (loaded.path / name).read_bytes()
    with pytest.raises(InputError, match="unknown option 'sead'"):
        imitation_ros.learn(clip, sead=1)


def test_a_flawed_robot_is_met_in_its_stance_alike_with_and_without_ros(clip, tmp_path):
    options = {"robot": "op3", "specimen": 1, "end": 0.5, "trials": 1, "retargeter": "direct"}
    words = [f"--{name}={value}" for name, value in options.items()]
    assert "trial  1  babbling" in imitate("learn", clip, *words, "--out", tmp_path / "nodes").stdout
    run = imitation_ros.learn(clip, out=tmp_path / "call", **options)
    assert RunFolder(tmp_path / "nodes").stance().angles == pytest.approx(run.stance().angles)


def test_a_killed_run_leaves_no_process_and_resumes_from_what_it_stored(clip, loaded, tmp_path):
    out, own_clip = tmp_path / "run", shutil.copy(clip, tmp_path / "take.bvh")
    with started(*IMITATE, "learn", own_clip, *WINDOW, *LOADED, "--out", out) as process:
        read_until(process, "trial  2")
        nodes = children(process)
        process.kill()
        process.stdout.read()
    assert set(nodes) == {"mocap", "retarget", "sim", "forward_model", "planner", "coach"}
    assert not alive(nodes.values())
    run = RunFolder(out)
    assert not run.summary["success"]

    write_example(own_clip, "squat")
    run.trial_path(1, "_commands.csv").unlink()
    run.trial_path(1, "_sensors.csv").write_text("")
    assert imitate("learn", "--resume", out).returncode == 0
    for name in ("motion.csv", "trials.csv", "trials/001_commands.csv", "trials/001_sensors.csv"):
        assert (out / name).read_bytes() == (loaded.path / name).read_bytes()

    own_clip.unlink()
    assert imitate("learn", "--from", out, *LOADED, "--out", tmp_path / "next").returncode == 0
    assert (RunFolder(tmp_path / "next").teacher().motion.points == loaded.teacher().motion.points).all()


def test_a_trial_limit_that_equals_the_default_still_extends_a_run(tmp_path):
    run = str(make_run(tmp_path / "run", ["fall"], trials=1).path)
    for words, trials in (([], 1), (["--trials", "30"], 30)):
        args = build_parser().parse_args(["learn", "--resume", run, *words])
        assert resolved(given_options(args, ALL_OPTIONS))["trials"] == trials


def test_a_loaded_run_is_played_and_exported_with_its_load(loaded, tmp_path, capsys):
    for source in (loaded.path, loaded.path / "motion.csv"):
        assert imitate("play", source).returncode == 0
    assert imitate("play", loaded.path, "--payload", "larm_joint_4=0").returncode == 1
    assert main(["export", str(loaded.path), "--format", "tracker", "--out", str(tmp_path / "a")]) == 0
    assert "1.3 kg on the link of larm_joint_4" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("load", "status", "said"),
    [
        ("larm_joint_4=0", 2, "kg less"),
        ("rarm_joint_4=1.3", 2, "mm from where"),
        ("larm_joint_4=1.3", 0, "stayed up"),
    ],
)
def test_a_physical_robot_plays_a_loaded_run_only_with_its_load(loaded, tmp_path, load, status, said):
    namespace, log = new_namespace(), tmp_path / "servos.csv"
    run = shutil.copytree(loaded.path, tmp_path / "run")
    (run / "summary.json").write_text(json.dumps(loaded.summary | ROBUST))
    with emulator("--payload", load, "--log", log) as (_, port), Person(namespace) as person:
        options = "--backend", "real", "--port", port, "--namespace", namespace
        with started(*IMITATE, "play", run, *options) as play:
            if said != "kg less":  # which needs no arming
                read_until(play, "Waiting for the operator")
                assert person.ask("arm").success
            read_until(play, said)
            assert play.wait(90) == status
    assert (len(servo_writes(log)) > 1000) == (status == 0)


def test_experience_spares_a_new_motion_its_fall(loaded, tmp_path):
    write_example(tmp_path / "squat.bvh", "squat")
    done = imitate(
        "learn",
        tmp_path / "squat.bvh",
        "--end",
        "1.6",
        *LOADED,
        "--experience",
        loaded.path,
        "--out",
        tmp_path / "run",
    )
    assert done.returncode == 0, done.stdout
    assert [row["kind"] for row in RunFolder(tmp_path / "run").table()] == ["planned"]


def test_what_cannot_be_learned_ends_within_its_budget(clip, tmp_path):
    done = imitate("learn", clip, *WINDOW, "--payload", "rarm_joint_2=8", "--trials", "2", "--out", tmp_path)
    summary = RunFolder(tmp_path).summary
    assert (done.returncode, summary["trials"]) == (1, 2)
    assert not (summary["success"] or summary["safe_to_play"])
    assert f"fell {summary['fell_at'][0]['direction']} at" in done.stdout and NOT_SAFE in done.stdout
    assert (tmp_path / UNSAFE_MOTION).exists() and not (tmp_path / "motion.csv").exists()


@pytest.mark.parametrize(
    ("victim", "status", "said"), [("planner", 1, "the planner node died"), (None, 130, "interrupted")]
)
def test_a_dead_node_or_ctrl_c_ends_the_run(clip, tmp_path, victim, status, said):
    with started(*IMITATE, "learn", clip, *WINDOW, *LOADED, "--out", tmp_path) as process:
        read_until(process, "Learning")
        nodes = children(process)
        os.kill(*((nodes[victim], signal.SIGKILL) if victim else (process.pid, signal.SIGINT)))
        output = process.stdout.read()
        assert process.wait() == status
    assert said in output.splitlines()[-1] and "Traceback" not in output
    assert not alive(nodes.values())


@pytest.mark.parametrize(
    ("window", "said"), [(["--start", "2", "--end", "60"], "outside"), ([], "broken.bvh")]
)
def test_a_bad_clip_gets_one_line_and_costs_no_run(clip, loaded, tmp_path, window, said):
    (tmp_path / "broken.bvh").write_bytes(clip.read_bytes()[:700])
    done = imitate(
        "learn", clip if window else tmp_path / "broken.bvh", *window, "--out", loaded.path, "--overwrite"
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr
    assert RunFolder(loaded.path).summary["success"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["CLIP", "--payload", "tail=1"], "unknown joint 'tail'"),
        (["CLIP", "--start", "soon"], "start must be a number"),
        (["CLIP", "--prior", "best"], "valid names: balanced, copy"),
        (["CLIP", "--out", "RUN"], "already holds a run"),
        (["CLIP", "--experience", "CLIP"], "is not a run folder"),
        (["--resume", "RUN", "--seed", "5"], "was made with seed 2"),
        (["--resume", "RUN", "--seed", "0"], "was made with seed 2, not 0"),
        (["--from", "RUN", "--retargeter", "gpcca"], "was made with retargeter direct"),
        (["--from", "RUN", "--start", "1"], "was made with start"),
        ([], "no clip"),
    ],
)
def test_bad_options_are_refused_before_any_node_starts(clip, loaded, capsys, arguments, said):
    assert main(["learn", *({"CLIP": str(clip), "RUN": str(loaded.path)}.get(a, a) for a in arguments)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line


def test_check_replays_with_the_runs_payload_and_changes_nothing(loaded):
    before = {path: path.stat().st_mtime_ns for path in loaded.path.rglob("*")}
    assert "2 of 2 replays stayed up" in imitate("check", loaded.path, "--replays", "2").stdout
    assert "0 of 2" in imitate("check", loaded.path, "--replays", "2", "--payload", "rarm_joint_5=3").stdout
    shoved = imitate("check", loaded.path, "--replays", "2", "--shove", "1.5").stdout
    assert "0 of 2" in shoved and "toward 180 degrees" in shoved
    assert before == {path: path.stat().st_mtime_ns for path in loaded.path.rglob("*")}


def test_a_batch_runs_two_at_once_carries_on_and_resumes(tmp_path):
    for motion in ("squat", "wave"):
        write_example(tmp_path / f"{motion}.bvh", motion)
    (tmp_path / "list.csv").write_text(
        "Plan\nName;Clip;End;Notes\n=gone;gone.bvh;1;lost\n\n;squat.bvh;1\n;wave.bvh;2,5\n"
    )
    command = [
        "batch",
        tmp_path / "list.csv",
        "--out",
        tmp_path / "all",
        "--jobs",
        "2",
        "--retargeter",
        "direct",
        "--flawed",
        "0",
    ]
    assert imitate(*command).returncode == 1
    rows = [line.split(",")[:3] for line in (tmp_path / "all" / "batch.csv").read_text().splitlines()[1:]]
    assert rows == [["'=gone", "no", ""], ["squat", "yes", "1"], ["wave", "yes", "1"]]
    assert RunFolder(tmp_path / "all" / "wave").teacher().motion.duration == pytest.approx(2.5, abs=0.04)

    made = (tmp_path / "all" / "squat" / "summary.json").stat().st_mtime_ns
    write_example(tmp_path / "gone.bvh", "wave")
    assert imitate(*command).returncode == 0
    assert (tmp_path / "all" / "squat" / "summary.json").stat().st_mtime_ns == made


def test_an_unknown_learner_is_refused_before_any_trial(clip, tmp_path):
    (params := tmp_path / "params.yaml").write_text("/**/forward_model: {ros__parameters: {learner: IPRA.}}")
    with pytest.raises(InputError, match="unknown learner"):
        imitation_ros.learn(clip, end=0.5, retargeter="direct", params=params, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
