"""Teach a humanoid a human's motion from motion capture, without falling."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from imitation_ros.api import (
        Exported,
        InputError,
        Item,
        Outcome,
        Played,
        RunFolder,
        RunResult,
        export,
        join,
        learn,
        load_clip,
        play,
        retarget_clip,
    )

__all__ = [
    "Exported",
    "InputError",
    "Item",
    "Outcome",
    "Played",
    "RunFolder",
    "RunResult",
    "export",
    "join",
    "learn",
    "load_clip",
    "play",
    "retarget_clip",
]


def __getattr__(name: str) -> Any:
    """These are imported on first use, so that `imitate --help` and every node start without them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from imitation_ros import api

    return getattr(api, name)
