"""Whether a run may be played on a physical robot. All outputs and refusals use this one verdict."""

from collections.abc import Mapping
from enum import Enum
from typing import Any


class Clearance(Enum):
    """Why a run's motion is, or is not, safe to play."""

    NOT_LEARNED = "no trial was accepted"
    EDITED = "its motion.csv has been edited since it was accepted"
    UNTESTED = "it was tried on one simulated robot, and not replayed on flawed specimens"
    FRAGILE = "it holds on {held} of {specimens}"
    ROBUST = "it holds on {of} of {specimens}"
    ACCEPTED_ON_ROBOT = "it was accepted there"

    def reason(self, held: int, of: int) -> str:
        """In words, for a motion that `held` on so many `of` the flawed specimens."""
        return self.value.format(held=held, of=of, specimens=f"{of} flawed specimen{'s' * (of != 1)}")

    @property
    def safe(self) -> bool:
        """Whether a physical robot may play the motion."""
        return self in (Clearance.ROBUST, Clearance.ACCEPTED_ON_ROBOT)

    @classmethod
    def of(cls, summary: Mapping[str, Any], simulated: bool) -> "Clearance":
        """For the motion that a run's `summary` describes."""
        if not summary["success"]:
            return cls.NOT_LEARNED
        if not (simulated or summary.get("rehearsed")):
            return cls.ACCEPTED_ON_ROBOT
        if not (replays := summary.get("flawed_specimens")):
            return cls.UNTESTED
        return cls.ROBUST if replays["held"] == replays["of"] else cls.FRAGILE
