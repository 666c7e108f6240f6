"""What a probe reports."""

from typing import NamedTuple


class Finding(NamedTuple):
    """What was looked at, what was found, and any problems, each with its remedy."""

    subject: str
    found: str
    problems: tuple[str, ...] = ()


def finding(subject: str, found: str, *problems: str) -> Finding:
    """An empty problem is left out, so each may be given as its text times its condition."""
    return Finding(subject, found, tuple(filter(None, problems)))
