"""The exceptions that reach a user as one line."""

from collections.abc import Iterable

CRASHED = 70  # exit status of a node that met a fault of ours
INTERRUPTED = 130


class ImitationError(Exception):
    """Base of every error raised on purpose. The message is one line that names the cause."""

    exit_code = 1


class InputError(ImitationError):
    """A file, name or option given by the user cannot be used."""

    exit_code = 2


def unknown_name(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a failed look-up, listing what would have worked."""
    return InputError(f"unknown {kind} {name!r}; valid names: {', '.join(valid)}")
