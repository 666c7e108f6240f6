"""Checking a user's ROS parameter file, on which every node would otherwise crash. Imports no ROS."""

from pathlib import Path
from typing import Any

from imitation_ros.errors import InputError

_KEY = "ros__parameters"


def _check_values(name: str, value: Any) -> None:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            _check_values(str(key), inner)
        return
    kinds = set(map(type, value)) if isinstance(value, list) else {type(value)}
    if len(kinds) != 1 or not kinds <= {bool, int, float, str}:
        raise InputError(f"{name} needs one value, or a list of values of one type")


def _check_nodes(entry: Any, top: bool = False) -> None:
    if not isinstance(entry, dict) or not entry or (top and _KEY in entry):
        raise InputError(f"it must map each node, such as /**/sim, to `{_KEY}:` and its parameters")
    for key, inner in entry.items():
        if key == _KEY and isinstance(inner, dict):
            _check_values(key, inner)
        else:
            _check_nodes(inner)


def require_parameter_file(file: str) -> None:
    """Raise InputError unless ROS can read `file` as parameters."""
    import yaml

    try:
        text = Path(file).read_bytes()
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text)):
            raise InputError("ROS reads no YAML aliases")
        _check_nodes(yaml.safe_load(text), top=True)
    except (InputError, OSError, yaml.YAMLError) as error:
        raise InputError(f"the parameter file {file}: {' '.join(str(error).split())}") from error
