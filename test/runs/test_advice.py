"""What a run tells its user to type next. Each command is run."""

import shlex

import numpy as np
import pytest
import yaml
from made_runs import make_run
from tasks import ROBOT

from imitation_ros import learn
from imitation_ros.cli import build_parser
from imitation_ros.imitation.coach import Outcome
from imitation_ros.mocap.example import write_example
from imitation_ros.options import given_options, option_values
from imitation_ros.runs.advice import advise
from imitation_ros.runs.command import learn_command
from imitation_ros.runs.next_step import next_step
from imitation_ros.runs.options import ALL_OPTIONS, CLIP, LEARN_OPTIONS
from imitation_ros.runs.summary_text import NOT_SAFE, closing_lines


def options_of(command):
    return given_options(build_parser().parse_args(shlex.split(command)[1:]), ALL_OPTIONS)


def typed(command, **more):
    """The run that a printed `imitate learn` makes, without the nodes."""
    given = {name: value for name, value in options_of(command).items() if value != ""}
    return learn(**{"from_" if name == "from" else name: value for name, value in given.items()} | more)


def test_the_command_line_gives_the_settings_again(tmp_path):
    options = (CLIP, *LEARN_OPTIONS)
    settings = {option.name: option.default for option in options}
    settings |= {
        "clip": "/a b/it's.c3d",
        "start": "0",
        "end": "2.5",
        "seed": 3,
        "payload": "a=1,b=2",
        "baud": 9,
    }
    run = make_run(tmp_path / "run", ["fall"])
    run.manifest.settings = settings | {"out": "old", "overwrite": True, "rviz": True}
    assert option_values(build_parser().parse_args(shlex.split(learn_command(run))[1:]), options) == settings


def test_the_printed_command_repeats_a_resumed_run_whose_files_are_gone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_example("it's a.bvh", "squat")
    mine = yaml.safe_load(ROBOT.path.read_text()) | {"urdf": str(ROBOT.urdf.path), "servo_lag": 0.05}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(mine))
    (tmp_path / "tuning.yaml").write_text("/**/coach: {ros__parameters: {babbling: 2}}")
    first = learn(
        "it's a.bvh", "mine.yaml", end=1.6, specimen=1, seed=3, params="tuning.yaml", trials=1, out="a",
        retargeter="direct",
    )  # fmt: skip
    assert "too few trials" in advise(first).cause
    for name in ("mine.yaml", "tuning.yaml"):
        (tmp_path / name).unlink()
    resumed = typed(advise(first).command)
    assert [row["kind"] for row in resumed.table()][:3] == ["babbling", "babbling", "planned"]
    assert advise(resumed) is None

    again = typed(learn_command(resumed), out="b")
    assert again.summary["success"]
    assert again.summary["trials"] == resumed.summary["trials"]
    assert np.allclose(again.motion().angles, resumed.motion().angles, atol=np.radians(0.1))


def test_the_next_steps_of_a_learned_run_can_be_typed_as_they_stand(tmp_path):
    write_example(clip := tmp_path / "wave.bvh", "wave")
    run = learn(clip, end=1, retargeter="direct", flawed=0, out=tmp_path / "it's a run")
    replayed = typed(next_step(run).command)
    assert replayed.path == run.path and replayed.replays == {"held": 4, "of": 4}
    assert shlex.split(next_step(replayed).command) == ["imitate", "play", str(run.path)]
    replayed.summary["flawed_specimens"]["held"] = 3
    step = next_step(replayed)
    assert "replace `--specimen 1` with `--backend real --port PORT`" in step.step
    fitted = typed(step.command, out=tmp_path / "fitted")
    assert fitted.summary["success"] and fitted.specimen == 1


def test_a_robot_that_falls_at_once_is_not_told_to_try_longer(tmp_path):
    write_example(clip := tmp_path / "wave.bvh", "wave")
    options = {"end": 1, "retargeter": "direct", "flawed": 0, "trials": 2}
    run = learn(clip, payload={"rarm_joint_4": 9}, out=tmp_path / "a", **options)
    lines = closing_lines(run)
    assert NOT_SAFE in lines and "cannot stand under this payload" in lines[-3]
    assert typed(lines[-1], out=tmp_path / "b").summary["success"]


@pytest.mark.parametrize(
    ("outcome", "settings", "cause", "wanted"),
    [
        (
            Outcome.UNFINISHED,
            {"backend": "real", "port": "/dev/a"},
            "stopped",
            {"resume": True, "port": "/dev/a"},
        ),
        (Outcome.BUDGET_SPENT, {"prior": "copy"}, "plain copy", {"prior": None}),
        (Outcome.BUDGET_SPENT, {"subject": "-x"}, "cannot keep its balance", {"subject": "-x"}),
    ],
)
def test_the_advice_suits_the_failure(tmp_path, outcome, settings, cause, wanted):
    run = make_run(tmp_path / "run", ("fall",) * 5, outcome, **settings)
    advice = advise(run)
    options = options_of(advice.command)
    assert cause in advice.cause and {name: options.get(name) for name in wanted} == wanted
    if "subject" in settings:
        lead_in = np.isnan(run.trial(1).attempt.base.targets.teacher_times).argmin() * 0.04
        assert float(options["end"]) == pytest.approx(
            run.summary["fell_at"][0]["time_s"] - lead_in - 0.3, abs=0.1
        )


@pytest.mark.parametrize(
    ("key", "source", "step"),
    [("guessed_limits", "was guessed", "under `limits` in"), ("limits", "not guessed", "Learn the part")],
)
def test_a_range_that_stops_the_motion_is_named(tmp_path, key, source, step):
    write_example(clip := tmp_path / "squat.bvh", "squat")
    knees = [f"{side}leg_joint_4" for side in "lr"]
    mine = yaml.safe_load(ROBOT.path.read_text()) | {"urdf": str(ROBOT.urdf.path)}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(mine | {key: {"upper": dict.fromkeys(knees, 65)}}))
    run = learn(clip, tmp_path / "mine.yaml", out=tmp_path / "a", flawed=0, trials=1, retargeter="direct")
    advice = advise(run)
    assert all(knee in advice.cause for knee in knees) and "upper limit of 65 degrees" in advice.cause
    assert source in advice.cause and step in advice.step
