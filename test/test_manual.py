"""The manual's commands and examples that need no physical robot, run as they are written."""

import runpy
import shlex

import pytest
from manual import BIN, ROOT, SIMULATION, Reader, blocks, commands

from imitation_ros.mocap.example import write_example
from imitation_ros.mocap.naming import read_map

pytest.importorskip("rclpy")

from robot_processes import new_namespace

VIDEO = "dance.mp4"
SHOWN = list(dict.fromkeys(command for page in SIMULATION for command in commands(page)))
# The environment is there already, and `make test` is what runs this.
DONE = ("source .venv/bin/activate", "make test")


@pytest.mark.timeout(390)
def test_the_commands_in_the_order_of_the_pages(tmp_path):
    for name in ("Makefile", "urdf"):
        (tmp_path / name).symlink_to(ROOT / name)
    with Reader(tmp_path) as reader:
        for command in SHOWN:
            if VIDEO not in command and command not in DONE:
                command = command.replace("make ", f"make --old-file=env BIN={shlex.quote(str(BIN))} ")
                reader.run(command.replace("--namespace /op3", f"--namespace {new_namespace()}"))
        (tmp_path / "show.yaml").write_text(*blocks("show", "yaml"))
        reader.run("imitate join show.yaml")


def test_the_commands_on_a_video(shared, tmp_path):
    pytest.importorskip("av")
    (tmp_path / VIDEO).symlink_to(shared / "video" / "squat.mp4")
    with Reader(tmp_path) as reader:
        said = [reader.run(command) for command in SHOWN if VIDEO in command]
    assert any("Learned in" in each for each in said) and (tmp_path / "seen.mp4").exists()


def test_the_naming_map_is_valid(tmp_path):
    (tmp_path / "map.yaml").write_text(*blocks("capture", "yaml"))
    assert read_map(tmp_path / "map.yaml").title == "Our lab"


def test_the_python_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_example("stand.bvh", "one_leg")
    exec(*blocks("python", "python"), {})
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["True", "True"]


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda script: script.stem)
def test_an_example_script(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(script))
    checks = {
        "captures": lambda: names["latent"].shape[1] == 4,
        "gpcca": lambda: (names["whole"] == names["whole"]).all(),
        "planner": lambda: float(capsys.readouterr().out) == pytest.approx(1.5, abs=0.1),
        "playback": lambda: capsys.readouterr().out == "disarmed\n",
        "trial": lambda: "0.5 kg heavier" in capsys.readouterr().out,
    }
    assert checks[script.stem]()
