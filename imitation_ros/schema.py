"""Checking a user's document against a pydantic model, with one line for the first mistake.

Importing pydantic takes 0.1 s, so no module that `imitate --help` loads imports this one at its top.
"""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from imitation_ros.errors import InputError, unknown_name

T = TypeVar("T")
Pair = Annotated[list[T], Field(min_length=2, max_length=2)]
Triple = Annotated[list[T], Field(min_length=3, max_length=3)]
# YAML reads a key with nothing after it as None.
ListOf = Annotated[list[T], BeforeValidator(lambda value: [] if value is None else value)]
ByName = Annotated[dict[str, T], BeforeValidator(lambda value: {} if value is None else value)]


def _unknown(kind: str, name: Any, valid: Sequence[str]) -> str:
    hints = [f" (did you mean {near!r}?)" for near in get_close_matches(str(name), valid, n=1)]
    return f"{unknown_name(kind, name, valid)}{''.join(hints)}"


def one_of(kind: str, name: Any, valid: Iterable[str]) -> str:
    """`name`, if it is among the `valid` ones. Raises InputError, which lists them and the nearest."""
    if name not in (valid := list(valid)):
        raise InputError(_unknown(kind, name, valid))
    return str(name)


def _require_keys(document: Any, valid: Sequence[str], required: Sequence[str] = ()) -> Any:
    """pydantic's own errors would not list the valid keys. Raises ValueError."""
    if not isinstance(document, dict):
        raise ValueError(f"must be a mapping with the keys {', '.join(valid)}")
    if unknown := [key for key in document if key not in valid]:
        raise ValueError(_unknown("key", unknown[0], valid))
    if missing := [key for key in required if key not in document]:
        raise ValueError(f"it lacks {', '.join(missing)}")
    return document


def with_keys(*keys: str, required: bool = True) -> BeforeValidator:
    """Annotates a `dict` that has just these keys, where a `Schema` would give them all the same type."""
    return BeforeValidator(lambda given: _require_keys({} if given is None else given, keys, keys * required))


class Schema(BaseModel):
    """A mapping in a user's file. Unknown keys, NaN and infinity are refused.

    A validator reports a mistake by raising ValueError, and `parse` puts the key before its message.
    """

    # `defer_build` spares each process the cost of the models that it does not use.
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )
    newest_format: ClassVar[int] = 0  # of a document with a `format` key

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, document: Any) -> Any:
        """The format is checked first, since a later one may have keys that are unknown here."""
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        if isinstance(document, dict):
            if (newest := cls.newest_format) and document.get("format", 1) not in range(1, newest + 1):
                if isinstance(given := document["format"], str):
                    raise ValueError(f"format must be a number with no quotes, and is {given!r}")
                raise ValueError(f"format {given!r} is not known; the newest is {newest}")
            if cls.model_config["extra"] != "forbid":
                return document
        return _require_keys(document, keys)

    @classmethod
    def parse(cls, document: Any) -> Self:
        """The checked document. Raises InputError; within `yaml_files.reading`, that names the file too."""
        try:
            return cls.model_validate(document)
        except ValidationError as error:
            raise InputError(first_mistake(error)) from None


def first_mistake(error: ValidationError) -> str:
    """The key and the cause, such as `imu.gyro_range: input should be greater than 0, not -5`."""
    mistake = error.errors()[0]
    keys, given = [str(key) for key in mistake["loc"]], mistake["input"]
    if mistake["type"] == "missing":
        return f"{'.'.join(keys[:-1]) or 'it'} lacks {keys[-1]}"
    if mistake["type"] == "value_error":
        cause = str(mistake["ctx"]["error"])
    elif mistake["type"] in ("too_short", "too_long"):
        bound = "at least {min_length}" if mistake["type"] == "too_short" else "at most {max_length}"
        cause = f"must have {bound} entries, not {{actual_length}}".format(**mistake["ctx"])
    else:
        cause = mistake["msg"][0].lower() + mistake["msg"][1:]
        cause += "" if isinstance(given, dict | list) else f", not {given!r:.40}"
    return f"{'.'.join(keys)}: {cause}" if keys else cause
