"""Teach a humanoid a human's motion from motion capture, without falling."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from imitation_ros.api import learn

__all__ = ["learn"]


def __getattr__(name: str) -> Any:
    """`learn` is imported on first use, so that `imitate --help` and every node start without it."""
    if name != "learn":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from imitation_ros.api import learn

    return learn
