"""A run's settings: the options that were given, completed from earlier runs and from the defaults."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from imitation_ros.errors import InputError
from imitation_ros.options import with_defaults
from imitation_ros.runs.destination import require_free
from imitation_ros.runs.layout import MANIFEST, MOTION, ROBOT, is_sequence
from imitation_ros.runs.options import ALL_OPTIONS, CLIP_OPTIONS, FILE_OPTIONS, MOST_FLAWED, window_of

if TYPE_CHECKING:
    from imitation_ros.runs.folder import RunFolder

_WINDOW = ("start", "end")
# The options that define the motion, which --from must keep; and those that --resume must keep as well.
_MOTION = (
    "clip",
    *_WINDOW,
    *(option.name for option in CLIP_OPTIONS),
    "prior",
    "retargeter",
    "model",
    "tempo",
)
_COURSE = ("backend", "payload", "specimen", "seed", "experience", "from", "params", "method")
_NOT_FOR_PAPER = ("prior", "experience", "from", "polish")


def _inherit(path: str, values: dict[str, Any], kept: tuple[str, ...]) -> "RunFolder":
    """Open an earlier run, and add its options `kept` to `values`. Raises InputError where they differ."""
    from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
    from imitation_ros.runs.folder import RunFolder

    run = RunFolder(path)
    stored = with_defaults(ALL_OPTIONS, run.settings)
    for name in kept:
        ours, theirs = values.get(name, stored[name]), stored[name]
        same = window_of({name: ours}) == window_of({name: theirs}) if name in _WINDOW else ours == theirs
        if not same:
            before = "not given" if theirs == "" else theirs
            raise InputError(f"{path} was made with {name} {before}, not {ours}")
        values[name] = theirs
    if kept:
        values.setdefault("robot", str(run.path / ROBOT))
        values["no_video"] = values.get("no_video") or stored["no_video"]
    # A new run plans its own commands, so its limits and servos may differ from the earlier run's.
    run.require_robot(load_robot(values.get("robot", DEFAULT_ROBOT)), drives="backend" in kept)
    return run


def _resume(values: dict[str, Any]) -> None:
    """Complete `values` from the run that is resumed. Raises InputError."""
    from imitation_ros.runs.calibration import stored_calibration

    run = _inherit(values["out"], values, (*_MOTION, *_COURSE))
    if run.rehearsed:
        raise InputError(
            f"{run.path} holds rehearsals, not trials; to learn it on the robot, give it as --from"
        )
    if run.edited:
        raise InputError(
            f"{run.path / MOTION} has been edited, and would be replaced; move it out of the run"
        )
    stored = run.settings
    values.setdefault("trials", stored["trials"])
    for name in ("flawed", "polish"):
        values.setdefault(name, stored.get(name, 0))
    values["params"] = run.copy_of("params")
    if "calibration" not in values:  # a given one is compared with the run's once the link is open
        values["calibration"] = stored_calibration(run, values)


def _take_sequence(values: dict[str, Any]) -> None:
    """Complete `values` from the runs of the sequence that is to be learned. Raises InputError."""
    from imitation_ros.robot.description import load_robot
    from imitation_ros.runs.sequence import Sequence

    defaults = with_defaults(ALL_OPTIONS, {})
    for name in (name for name in _MOTION[1:] if values.get(name, defaults[name]) != defaults[name]):
        raise InputError(
            f"--{name} is for a clip; a sequence takes its motions from its runs, as its items say"
        )
    basis = Sequence([values["clip"]]).basis
    basis.require_robot(load_robot(values.setdefault("robot", str(basis.path / ROBOT))))


def _require_fit_for_paper(values: Mapping[str, Any], given: Mapping[str, Any]) -> None:
    """Raise InputError for what cannot go with `--method paper`."""
    from imitation_ros.imitation.paper.scope import require_suitable
    from imitation_ros.robot.description import load_robot

    require_suitable(load_robot(values["robot"]), values["backend"] == "sim")
    for name in _NOT_FOR_PAPER:
        if given.get(name):
            raise InputError(
                f"--method paper learns from a plain copy until a trial is accepted, so it takes no --{name}"
            )
    if is_sequence(values["clip"]):
        raise InputError("--method paper learns from a clip, not from a sequence of runs")


def resolved(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were `given`, completed from the runs that they name and then from the defaults.

    Raises:
        InputError: They contradict those runs, or the run would replace something that it may not.
    """
    values = {name: value for name, value in given.items() if value != ""}
    resume = values.get("resume", False)
    if resume and "out" not in values and Path(values.get("clip", ""), MANIFEST).is_file():
        values["out"] = values.pop("clip", "")
    values |= {name: str(Path(values[name]).resolve()) for name in FILE_OPTIONS if name in values}
    if resume and (values.get("overwrite") or not values.get("out")):
        raise InputError("--resume needs the run's folder, and no --overwrite")
    # A run killed before it made its folder has nothing to resume, and the same command starts it again.
    values["resume"] = resume and (
        Path(values["out"], MANIFEST).exists() or not {"clip", "from"} & set(values)
    )
    if values["resume"]:
        _resume(values)
    else:
        if values.get("from"):
            _inherit(values["from"], values, _MOTION).accepted_trial()
        elif is_sequence(values.get("clip", "")):
            _take_sequence(values)
        if values.get("experience"):
            _inherit(values["experience"], values, ())
    values = with_defaults(ALL_OPTIONS, values)
    if not values["clip"]:
        raise InputError("no clip was named")
    if values["method"] == "paper":
        _require_fit_for_paper(values, given)
    if values["trials"] < 1:
        raise InputError("trials must be 1 or more")
    if values["flawed"] > MOST_FLAWED:
        raise InputError(f"flawed must be at most {MOST_FLAWED}; `imitate check --flawed` replays on more")
    if values["backend"] == "real" and not (values["resume"] or values["calibration"]):
        from imitation_ros.runs.calibration import found_calibration

        values["calibration"] = found_calibration(values)  # named, so that the run keeps a copy
    if values["out"] and not values["resume"]:
        from imitation_ros.runs.inputs import input_files

        require_free(Path(values["out"]), values, values["overwrite"], input_files(values))
    return values


def node_settings(values: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The parameters that `resolved` options give each learning node."""
    # The clip's file may have changed since, so a run that goes on from another takes that run's teacher.
    stored = {"stored": values["out"] if values["resume"] else values["from"]}
    if is_sequence(values["clip"]):
        stored["stored"] = stored["stored"] or values["clip"]
    derived = {
        "mocap": window_of(values) | stored,
        "retarget": stored,
        "coach": {
            "out": values["out"] or str(Path("runs", Path(values["clip"]).stem)),
            "numbered": not values["out"],
            "experience": values["experience"],
            "origin": values["from"],
        },
        "forward_model": {},
        "planner": {},
    }
    return {
        node: {option.name: values[option.name] for option in ALL_OPTIONS if node in option.nodes} | more
        for node, more in derived.items()
    }
