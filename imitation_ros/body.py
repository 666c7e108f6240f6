"""The names of the body points that a human and a robot have in common."""

import re
from collections.abc import Iterable

SIDES = ("l", "r")
PARTS = ("hip", "knee", "ankle", "toe", "shoulder", "elbow", "wrist")
POINTS = tuple(side + part for side in SIDES for part in PARTS)
EXTREMITIES = ("head", "left hand", "right hand")  # the parts whose orientation is imitated
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]")


def named_side(names: Iterable[str]) -> int:
    """By how many more of the words in `names` say left than right."""
    words = [word.lower() for name in names for word in _WORDS.findall(name)]
    return sum((word in ("l", "left")) - (word in ("r", "right")) for word in words)
