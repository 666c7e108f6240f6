"""Settings that `imitate`, the launch files and `imitation_ros.learn` have in common."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
    share: bool = False  # whether it is a number above 0 and at most 1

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
            if 0 < number <= 1 if self.share else 0 <= number < 2**31:
                return number
        except (KeyError, ValueError):
            pass
        kinds = {bool: "true or false", int: "a whole number from 0 up", float: "a number from 0 up"}
        kind = "a number above 0 and at most 1" if self.share else kinds[type(self.default)]
        raise InputError(f"{self.name} must be {kind}, not {text!r}")


def add_options(parser: argparse.ArgumentParser, options: Sequence[Option]) -> None:
    """Give a sub-command a flag for each option."""
    for option in options:
        flag, text = "--" + option.name.replace("_", "-"), option.help.replace("%", "%%")
        if isinstance(option.default, bool):
            parser.add_argument(flag, action="store_true", default=None, help=text)
            continue
        parser.add_argument(
            flag,
            action="append",
            type=option.parse,
            metavar=option.metavar or "|".join(option.choices) or None,
            help=f"{text} (default: {option.default})" if option.default else text,
        )


def given_options(args: argparse.Namespace, options: Sequence[Option]) -> dict[str, Any]:
    """The value of each option that was given, after `add_options` and parsing, even if it is the default."""
    values = {}
    for option in options:
        given = getattr(args, option.name)
        if isinstance(given, list):
            given = ",".join(given) if option.repeats else given[-1]
        if given is not None:
            values[option.name] = given
    return values


def with_defaults(options: Sequence[Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """`given`, and the default of each of `options` that it lacks."""
    return {option.name: option.default for option in options} | dict(given)


def option_values(args: argparse.Namespace, options: Sequence[Option]) -> dict[str, Any]:
    """The value of each option after `add_options` and parsing."""
    return with_defaults(options, given_options(args, options))
