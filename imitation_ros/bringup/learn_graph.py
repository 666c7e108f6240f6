"""The options and the graph of a learning run, for `imitate learn` and `imitate.launch.py` alike."""

import atexit
import json
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from imitation_ros.bringup.backend_graph import BACKEND_OPTIONS, backend_graph
from imitation_ros.bringup.graph import Graph, NodeSpec, Option, node_spec
from imitation_ros.errors import InputError
from imitation_ros.runs.destination import MANIFEST, require_free

_MOCAP = ("mocap",)
CLIP = Option("clip", "", "the capture: C3D, TRC, Nexus CSV, BVH or AMC", _MOCAP)
CLIP_OPTIONS = (
    Option("subject", "", "the person, in a file with several", _MOCAP, metavar="NAME"),
    Option("static", "", "a calibration trial with the same markers", _MOCAP, metavar="FILE"),
    Option("asf", "", "an AMC file's skeleton (default: beside it)", _MOCAP, metavar="FILE"),
    Option("rate", 0.0, "an AMC file's rate (default: 120)", _MOCAP, metavar="HZ"),
    Option("names", "", "your own map of marker or joint names", _MOCAP, metavar="YAML"),
)
WINDOW_OPTIONS = (
    Option("start", "", "the window's first second (default: the clip's)", metavar="S"),
    Option("end", "", "the window's last second (default: the clip's)", metavar="S"),
)
METHOD_OPTIONS = (
    Option("prior", "balanced", "the first motion tried: balanced by the robot's model, or a plain copy",
           ("retarget", "planner"), ("balanced", "copy")),
    Option("retargeter", "gpcca", "GPCCA, or IK on every frame", ("retarget",), ("gpcca", "direct")),
    Option("model", "", "a GPCCA model from `imitate calibrate` (default: train on the clip)", ("retarget",),
           metavar="FILE"),
    Option("trials", 30, "give up after this many", ("coach",), metavar="N"),
)  # fmt: skip
_RUN_OPTIONS = (
    Option("out", "", "the run folder (default: a new one in runs/, named after the clip)", metavar="RUN"),
    Option("overwrite", False, "replace the run in that folder", ("coach",)),
    Option("resume", False, "continue the run in that folder, with its own options", ("coach",)),
    Option("experience", "", "start from what an earlier run taught about this robot", metavar="RUN"),
    Option("from", "", "start from an earlier run's motion and experience, and its clip", metavar="RUN"),
)
LEARN_OPTIONS = (*WINDOW_OPTIONS, *_RUN_OPTIONS, *METHOD_OPTIONS, *CLIP_OPTIONS, *BACKEND_OPTIONS)
_ALL = (CLIP, *LEARN_OPTIONS)
_DEFAULTS = {option.name: option.default for option in _ALL}
FILE_OPTIONS = ("clip", "static", "asf", "names", "model", "experience", "from", "params", "calibration")
# What a run is of, and what else a resumed run must keep.
_MOTION = ("clip", "start", "end", *(option.name for option in CLIP_OPTIONS), "prior", "retargeter", "model")
_COURSE = ("backend", "payload", "seed", "experience", "from", "params")


def _seconds(name: str, text: str) -> float:
    return float(Option(name, 0.0, "").parse(text)) if text else -1.0


def _earlier(path: str, values: dict[str, Any], kept: tuple[str, ...]) -> Any:
    """Open an earlier run, and take over its options `kept`. Raises InputError where ours contradict it."""
    from imitation_ros.robot.description import load_robot
    from imitation_ros.runs.folder import ROBOT, RunFolder

    run = RunFolder(path)
    stored = _DEFAULTS | run.manifest["settings"]
    for name in kept:
        ours, theirs = values[name], stored[name]
        same = _seconds(name, ours) == _seconds(name, theirs) if name in ("start", "end") else ours == theirs
        if not same and ours != _DEFAULTS[name]:
            raise InputError(f"{path} was made with {name} {theirs or 'not given'}, not {ours}")
        values[name] = theirs
    if kept and values["robot"] == _DEFAULTS["robot"]:
        values["robot"] = str(run.path / ROBOT)
    if run.robot().fingerprint != load_robot(values["robot"]).fingerprint:
        raise InputError(f"{path} was made on another robot, {run.robot().name}")
    return run


def resolved(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options, completed from the runs that they name, and checked against them."""
    values = dict(given)
    if values["resume"] and not values["out"] and Path(values["clip"], MANIFEST).is_file():
        values["out"], values["clip"] = values["clip"], ""
    values |= {name: str(Path(values[name]).resolve()) for name in FILE_OPTIONS if values[name]}
    if values["resume"] and (values["overwrite"] or not values["out"]):
        raise InputError("--resume needs the run's folder, and no --overwrite")
    # A run killed before it made its folder has nothing to resume, and the same command starts it again.
    if values["resume"] and (
        Path(values["out"], MANIFEST).exists() or not (values["clip"] or values["from"])
    ):
        stored = _earlier(values["out"], values, (*_MOTION, *_COURSE)).manifest["settings"]
        if values["trials"] == _DEFAULTS["trials"]:
            values["trials"] = stored["trials"]
    else:
        values["resume"] = False
        if values["out"]:
            require_free(Path(values["out"]), values["overwrite"])
    if values["from"]:
        _earlier(values["from"], values, _MOTION).motion()
    if values["experience"]:
        _earlier(values["experience"], values, ())
    if not values["clip"]:
        raise InputError("no clip was named")
    if values["trials"] < 1:
        raise InputError("trials must be 1 or more")
    return values


def learn_graph(given: Mapping[str, Any]) -> Graph:
    """The nodes of a run with these values of `CLIP` and `LEARN_OPTIONS`. Raises InputError."""
    if given["machine"] == "robot":
        return backend_graph(given, [])
    values = resolved(given)
    # The options go to the run folder by a file, so that no learning node is told the payload.
    with tempfile.NamedTemporaryFile("w", prefix="imitate-", suffix=".json", delete=False) as manifest:
        atexit.register(Path(manifest.name).unlink, missing_ok=True)
        json.dump(values, manifest)
    more = {
        "mocap": {name: _seconds(name, values[name]) for name in ("start", "end")},
        "coach": {
            "out": values["out"] or str(Path("runs", Path(values["clip"]).stem)),
            "numbered": not values["out"],
            "manifest": manifest.name,
            "experience": values["experience"],
            "origin": values["from"],
        },
    }
    nodes: list[NodeSpec] = []
    for name in ("mocap", "retarget", "coach", "forward_model", "planner"):
        node = node_spec(name, _ALL, values)
        nodes.append(replace(node, parameters={**node.parameters, **more.get(name, {})}))
    return backend_graph(values, nodes, leader="coach")
