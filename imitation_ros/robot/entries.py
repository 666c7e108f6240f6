"""Checking the entries of a YAML file, with errors that name the entry."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError, unknown_name


def one_of(kind: str, name: Any, valid: Iterable[str]) -> str:
    """`name`, if it is among the `valid` ones. Raises InputError, listing them."""
    valid = tuple(valid)
    if name not in valid:
        raise unknown_name(kind, name, valid)
    return str(name)


def checked_section(
    where: str, value: Any, keys: Iterable[str], optional: Iterable[str] = ()
) -> dict[str, Any]:
    """`value`, if it is a mapping with just these keys. Raises InputError, naming `where`."""
    keys = tuple(keys)
    if not isinstance(value, dict):
        raise InputError(f"{where} must be a mapping with the keys {', '.join(keys)}")
    for key in value:
        one_of(f"key in {where}", key, (*keys, *optional))
    if missing := [key for key in keys if key not in value]:
        raise InputError(f"{where} lacks {', '.join(missing)}")
    return value


def checked_numbers(where: str, value: Any, shape: tuple[int, ...] = (), positive: bool = False) -> Array:
    """`value` as finite numbers of this shape. Raises InputError, naming `where`."""
    numbers = np.array(value, dtype=float)
    if numbers.shape != shape or not np.isfinite(numbers).all() or (positive and (numbers <= 0).any()):
        count = " x ".join(map(str, shape)) or "one"
        raise InputError(f"{where} must be {count} {'positive ' if positive else ''}number(s)")
    return numbers


def by_joint(where: str, value: Any, names: Sequence[str], positive: bool = False) -> Array:
    """(names,) from one number, or from a mapping by joint with a `default` for the rest."""
    named = (
        checked_section(where, value, (), (*names, "default"))
        if isinstance(value, dict)
        else {"default": value}
    )
    figures = [named.get(name, named.get("default")) for name in names]
    return checked_numbers(f"{where}, over the joints,", figures, (len(names),), positive)
