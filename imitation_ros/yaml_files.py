"""Reading a user's YAML. Duplicate keys are refused, since PyYAML would silently keep only the last."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from imitation_ros.errors import InputError


class _UniqueKeys(yaml.composer.Composer):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        mapping, lines = super().compose_mapping_node(anchor), dict[str, int]()
        for key in (key for key, _ in mapping.value if isinstance(key, yaml.ScalarNode)):
            line = key.start_mark.line + 1
            if key.value in lines:
                raise yaml.YAMLError(
                    f"the key `{key.value}` stands twice, on lines {lines[key.value]} and {line}; keep one"
                )
            lines[key.value] = line
        return mapping


class _ValueLoader(_UniqueKeys, yaml.SafeLoader):
    pass


class _TextLoader(_UniqueKeys, yaml.BaseLoader):
    pass


@lru_cache(maxsize=32)
def _parsed(content: bytes, as_text: bool) -> Any:
    return yaml.load(content, _TextLoader if as_text else _ValueLoader)


def parse_yaml(content: bytes, as_text: bool = False) -> Any:
    """The document in `content`. With `as_text`, every scalar stays a string.

    Raises:
        yaml.YAMLError: It is malformed, or a key stands twice in one mapping.
    """
    return deepcopy(_parsed(content, as_text))  # a run reads its robot many times, and parsing is slow


@contextmanager
def reading(path: str | Path, as_text: bool = False) -> Iterator[Any]:
    """The document in the file `path`. Any error in it, or in the block, becomes one line that names it.

    Raises:
        InputError: The file cannot be read or parsed, or the block refused its content.
    """
    try:
        yield parse_yaml(Path(path).read_bytes(), as_text)
    except (InputError, OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error
