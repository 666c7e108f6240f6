"""No command loses a user's file, writes over what it reads, or leaves half an output."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from made_runs import ROBUST, make_run
from robot_processes import IMITATE, imitate

from imitation_ros.cli import main
from imitation_ros.errors import InputError
from imitation_ros.mocap.example import write_example
from imitation_ros.outputs import replacing
from imitation_ros.resources import share_path
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.manifest import enter

QUICK = "--retargeter", "direct", "--end", "1", "--flawed", "0"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    make_run(folder / "run", ["planned"], notes=ROBUST)
    write_example(folder / "take.bvh", "wave")
    return folder


@pytest.fixture
def work(original, tmp_path, monkeypatch):
    """A working directory with a learned run and a clip."""
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def in_own_mounts(script):
    """Run a shell script that may mount things, with `imitate` as "$@"."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("needs unshare and user namespaces")
    return subprocess.run([*unshare, "sh", "-c", script, "sh", *IMITATE], capture_output=True, text=True)


@pytest.mark.parametrize(
    "command",
    [
        "export run --out run/motion.csv --overwrite",
        "export run --out run/trials/../robot.urdf --overwrite",
        "export run --out link.csv --overwrite",
        "export run --calibration mine.yaml --out mine.yaml --overwrite",
        "inspect 35_01.amc --points 35.asf --overwrite",
        "calibrate 35_01.amc --out 35.asf --overwrite",
        "calibrate run take.bvh --out run/motion.csv --overwrite",
        "calibrate --robot run/robot.yaml --out run/robot.urdf --overwrite",
        "render run --out link.gif --overwrite",
        "learn --from run --out run --overwrite",
        "learn take.bvh --experience run --out ./run/ --overwrite",
        "learn take.bvh --robot run/robot.yaml --out run --overwrite",
        "batch batch.csv --out .",
    ],
)
def test_no_command_writes_over_what_it_reads(work, capsys, command):
    for name in ("35_01.amc", "35.asf"):
        Path(name).write_text("mine")
    for name in ("link.csv", "link.gif"):
        Path(name).symlink_to("run/motion.csv")
    Path("batch.csv").write_text("clip\ntake.bvh\n")
    shutil.copy(share_path("config", "calibration", "hoap2.yaml"), "mine.yaml")
    before = contents(work)
    assert main(command.split()) == 2
    assert ("the list" if "batch" in command else "is an input") in capsys.readouterr().err
    assert contents(work) == before


def test_a_batch_replaces_no_table_but_its_own(work, capsys):
    for name in ("list.csv", "batch.csv"):
        Path(name).write_text("clip\ntake.bvh\n")
    assert main(["batch", "list.csv", "--out", "."]) == 2
    assert "not a table of results" in capsys.readouterr().err


def test_overwriting_a_run_keeps_all_that_is_not_ours(work):
    make_run(work / "run" / "inner", ["planned"])
    shutil.move("take.bvh", "run")
    for name in ("notes.txt", "trials/001_notes.txt", "recording/notes.txt", "params.yaml", "animation.gif"):
        Path("run", name).parent.mkdir(exist_ok=True)
        Path("run", name).write_text("mine")
    theirs = {
        p: data
        for p, data in contents("run").items()
        if {"inner", "take.bvh"} & {*p.parts} or data == b"mine"
    }
    for name in ("trials/002.npz", "recording/recording.mcap", "knowledge.npz"):
        enter(Path("run"), Path("run", name))
        Path("run", name).write_text("of the old run")
    assert imitate("learn", "run/take.bvh", *QUICK, "--out", "run", "--overwrite").returncode == 0
    assert theirs.items() <= contents("run").items() and b"of the old run" not in contents("run").values()
    assert RunFolder("run").teacher().motion.duration == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("manifest", [{"format": 1, "epochs": 3}, {"format": 1, "settings": {}}, [], "{"])
def test_another_tools_folder_is_left_alone(work, capsys, manifest):
    Path("theirs").mkdir()
    Path("theirs/run.json").write_text(manifest if manifest == "{" else json.dumps(manifest))
    Path("theirs/summary.json").write_text("theirs")
    before = contents(work)
    assert main(["learn", "take.bvh", "--out", "theirs", "--overwrite"]) == 2
    assert "is not a run folder" in capsys.readouterr().err and contents(work) == before


def test_a_run_may_go_to_a_working_directory_that_is_a_mount_point_and_holds_its_clip(work):
    done = in_own_mounts(
        "mkdir disk && mount -t tmpfs none disk && mkdir disk/lost+found && cp take.bvh disk && cd disk && "
        f'"$@" learn take.bvh {" ".join(QUICK)} --out . && cp -r . ../copy'
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert RunFolder("copy").summary["success"] and {"motion.csv", "take.bvh"} < set(os.listdir("copy"))


@pytest.mark.parametrize(("mount", "said"), [("ro", "read-only"), ("size=16k", "No space left")])
def test_a_full_or_read_only_disk_is_one_line(work, mount, said):
    done = in_own_mounts(
        f"mkdir disk && mount -t tmpfs -o {mount} none disk && "
        f'"$@" learn take.bvh {" ".join(QUICK)} --out disk/a'
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and said in done.stderr


def test_a_run_is_kept_if_its_replacement_does_not_fit_on_the_disk(work):
    done = in_own_mounts(
        "mkdir disk && mount -t tmpfs -o size=4m none disk && cp -r run disk && cat /dev/zero > disk/rest; "
        f'"$@" learn take.bvh {" ".join(QUICK)} --out disk/run --overwrite; echo $?; diff -r run disk/run'
    )
    assert (done.stdout, done.returncode) == ("2\n", 0)


@pytest.mark.parametrize(
    "command",
    ["export run --out disk/a.csv", "inspect take.bvh --points disk/a.csv", "example disk/a.bvh",
     "calibrate --exercise disk/a.csv"],
)  # fmt: skip
def test_an_output_that_does_not_fit_is_absent(work, command):
    done = in_own_mounts(
        f'mkdir disk && mount -t tmpfs -o size=8k none disk; "$@" {command}; echo $?; ls -A disk'
    )
    assert done.stdout == "2\n" and done.stderr.startswith("imitate: cannot write disk/a.")


def test_a_link_and_a_pipe_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to("file")
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    for name in ("link", "pipe"):
        with replacing(tmp_path / name) as partial:
            partial.write_text("new")
    assert ((tmp_path / "file").read_text(), os.read(reader, 9)) == ("new", b"new")
    os.close(reader)
    with pytest.raises(InputError, match="cannot write"), replacing(tmp_path / "no" / "folder") as partial:
        partial.write_text("new")
