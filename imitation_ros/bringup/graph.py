"""How a set of nodes is described, for `imitate` and the launch files alike. Imports no ROS."""

import argparse
import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from imitation_ros.errors import InputError, unknown_name

Value = str | int | float | bool


@dataclass(frozen=True)
class Option:
    """One setting: `--name` to `imitate`, `name:=` to a launch file, and a parameter of `nodes`."""

    name: str
    default: Value
    help: str
    nodes: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    metavar: str | None = None
    repeats: bool = False  # whether it may be given several times, its values joined by commas

    def parse(self, text: str) -> Value:
        """The value that `text` spells. Raises InputError."""
        if self.choices and text not in self.choices:
            raise unknown_name(self.name, text, self.choices)
        if isinstance(self.default, str):
            return text
        try:
            if isinstance(self.default, bool):
                return {"true": True, "1": True, "false": False, "0": False}[text.lower()]
            number = type(self.default)(text)
            if 0 <= number < 2**31:
                return number
        except (KeyError, ValueError):
            pass
        kinds = {bool: "true or false", int: "a whole number from 0 up", float: "a number from 0 up"}
        raise InputError(f"{self.name} must be {kinds[type(self.default)]}, not {text!r}")


@dataclass(frozen=True)
class NodeSpec:
    """One process. Ours is `imitation_ros.nodes.<name>_node`; another package's names its `executable`."""

    name: str
    parameters: Mapping[str, Value] = field(default_factory=dict)
    package: str = "imitation_ros"
    executable: str = ""
    arguments: tuple[str, ...] = ()
    remappings: tuple[tuple[str, str], ...] = ()
    essential: bool = True  # whether the run ends when this process does


@dataclass(frozen=True)
class Graph:
    """Processes that run together. `leader` names the one whose exit status is the run's, if any."""

    nodes: Sequence[NodeSpec]
    namespace: str
    leader: str = ""
    parameter_files: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)


def node_spec(name: str, options: Sequence[Option], values: Mapping[str, Any]) -> NodeSpec:
    """Our node `name`, given the value of each option that is one of its parameters."""
    return NodeSpec(name, {o.name: values[o.name] for o in options if name in o.nodes})


def private_namespace(asked: str) -> str:
    """The namespace asked for, checked; by default one that no other run has."""
    if not asked:
        return f"/run_{os.getpid()}_{secrets.token_hex(3)}"
    if (
        not all(part.isascii() and part.isidentifier() for part in asked.strip("/").split("/"))
        and asked != "/"
    ):
        raise InputError(f"the namespace {asked!r} must be letters, digits and underscores, split by /")
    return "/" + asked.strip("/")


def environment() -> dict[str, str]:
    """Variables for every node. With them, a node looks for others on this machine alone."""
    local = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}
    return {"OPENBLAS_NUM_THREADS": "1", "PYTHONUNBUFFERED": "1", **local}


def add_options(parser: argparse.ArgumentParser, options: Sequence[Option]) -> None:
    """Give a sub-command a flag for each option."""
    for option in options:
        flag, text = "--" + option.name.replace("_", "-"), option.help.replace("%", "%%")
        if isinstance(option.default, bool):
            parser.add_argument(flag, action="store_true", help=text)
            continue
        parser.add_argument(
            flag,
            action="append",
            type=option.parse,
            metavar=option.metavar or "|".join(option.choices) or None,
            help=f"{text} (default: {option.default})" if option.default else text,
        )


def option_values(args: argparse.Namespace, options: Sequence[Option]) -> dict[str, Any]:
    """The value of each option after `add_options` and parsing."""
    values = {}
    for option in options:
        given = getattr(args, option.name)
        if isinstance(given, list):
            given = ",".join(given) if option.repeats else given[-1]
        values[option.name] = option.default if given is None else given
    return values
