"""Reading a ROS parameter file, and checking for the mistakes that ROS ignores or crashes on."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import Field, create_model

from imitation_ros.errors import InputError, unknown_name
from imitation_ros.options import Value
from imitation_ros.resources import share_path
from imitation_ros.runs.layout import MANIFEST, RETIRED_PARAMETERS
from imitation_ros.schema import Schema
from imitation_ros.text import about
from imitation_ros.yaml_files import parse_yaml

_KEY = "ros__parameters"
_STOCK = ("use_sim_time", "start_type_description_service", "qos_overrides")  # every node has them
_UNTUNED = ("retarget", "sim", "hoap2_bridge", "dynamixel", "mirror", "clip", "camera", "player", "console",
            "display", "recorder", "server")  # fmt: skip
_LEARNERS = ("forward_model", "planner", "coach")  # whose parameters only the default method reads
_FOREIGN = ("rviz2", "robot_state_publisher")  # whose parameters we do not know
# By the type of a parameter's default, what it may be set to.
_TYPES = {
    bool: bool,
    str: str,
    int: Annotated[int, Field(ge=0, lt=2**31, strict=True)],
    float: Annotated[float, Field(ge=0, lt=2**31)],
}
Tuning = dict[str, dict[str, Value]]  # parameters by node


def default_file() -> str:
    """The tuning that ships."""
    return str(share_path("config", "imitate.yaml"))


def _check_values(name: str, value: Any) -> None:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            _check_values(str(key), inner)
        return
    kinds = set(map(type, value)) if isinstance(value, list) else {type(value)}
    if len(kinds) != 1 or not kinds <= {bool, int, float, str}:
        raise InputError(f"{name} needs one value, or a list of values of one type")


def _sections(entry: Any, name: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Each node name or pattern, with its parameters. Nested keys are the parts of one name."""
    if not isinstance(entry, dict) or not entry or (_KEY in entry and not name):
        raise InputError(f"it must map each node, such as /**/planner, to `{_KEY}:` and its parameters")
    for key, inner in entry.items():
        if key == _KEY and isinstance(inner, dict):
            _check_values(key, inner)
            yield name, inner
        else:
            yield from _sections(inner, f"{name}/{str(key).strip('/')}")


def _read(file: str) -> list[tuple[str, dict[str, Any]]]:
    text = Path(file).read_bytes()
    if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text)):
        raise InputError("ROS reads no YAML aliases")
    return list(_sections(parse_yaml(text)))


def _matches(pattern: str, full_name: str) -> bool:
    """As in ROS, `*` stands for one part of a name, and `**` for any number."""
    wildcards = {"*": r"/\w+", "**": r"(/\w+)*"}
    parts = (wildcards.get(part, "/" + re.escape(part)) for part in pattern.split("/")[1:])
    return bool(re.fullmatch("".join(parts), full_name))


def _apply(pattern: str, parameters: dict[str, Any], namespace: str, tuning: Tuning) -> None:
    known = (*tuning, *_UNTUNED, *_FOREIGN)
    nodes = [node for node in known if _matches(pattern, f"{namespace.rstrip('/')}/{node}")]
    if not nodes:
        raise unknown_name(f"node in the namespace {namespace}", pattern, (f"/**/{node}" for node in tuning))
    if set(nodes) <= set(_FOREIGN):
        return
    tuned = [tuning[node] for node in nodes if node in tuning]
    fields: Any = {key: (_TYPES[type(value)], value) for own in tuned for key, value in own.items()}
    ours = {key: value for key, value in parameters.items() if str(key).partition(".")[0] not in _STOCK}
    with about(pattern):
        checked = create_model("Parameters", __base__=Schema, **fields).parse(ours)
    for own in tuned:
        own.update({key: getattr(checked, key) for key in ours if key in own})


def _shipped() -> Tuning:
    return {pattern.rpartition("/")[2]: parameters for pattern, parameters in _read(default_file())}


def _require_learners_untuned(tuning: Tuning) -> None:
    shipped = _shipped()
    for node in _LEARNERS:
        if changed := [name for name, value in tuning[node].items() if value != shipped[node][name]]:
            raise InputError(f"{node}'s {changed[0]} has no effect with --method paper")


def read_tuning(file: str, namespace: str, method: str = "default") -> Tuning:
    """The tuning that ships, with that of `file`, if any, over it.

    Raises:
        InputError: ROS cannot read `file`, or some entry of it would have no effect in `namespace`
            with this `method`.
    """
    tuning = _shipped()
    try:
        entries = _read(file) if file else []
        stored = bool(file) and Path(file).with_name(MANIFEST).exists()  # a run's own copy must always open
        for pattern, parameters in entries:
            if stored:
                parameters = {
                    name: value for name, value in parameters.items() if name not in RETIRED_PARAMETERS
                }
            _apply(pattern, parameters, namespace, tuning)
        if method == "paper" and not stored:
            _require_learners_untuned(tuning)
    except (InputError, OSError, yaml.YAMLError) as error:
        raise InputError(f"the parameter file {file}: {' '.join(str(error).split())}") from error
    return tuning
