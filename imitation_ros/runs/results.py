"""What learning and playing came to, as typed objects."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from imitation_ros.imitation.coach import Outcome
from imitation_ros.imitation.faults import Fault
from imitation_ros.robot.motion import Readings


@dataclass(frozen=True)
class Figures:
    """The main figures of a trial, as `imitation.verdict` defines them. None where one does not apply."""

    limb_error_deg: float | None = None
    follows: float | None = None
    travel: float | None = None
    turn: float | None = None
    tipping: float | None = None
    slowdown: float | None = None

    @classmethod
    def of(cls, figures: Mapping[str, Any]) -> "Figures":
        """From the `figures` of a summary."""
        known = {name: figures.get(name) for name in cls.__dataclass_fields__}
        return cls(
            **{name: value for name, value in known.items() if value is not None and math.isfinite(value)}
        )


@dataclass(frozen=True)
class RunResult:
    """How a run stands.

    Attributes:
        safe_to_play: Whether a physical robot may play it.
        rehearsed: Whether its trials were made on the identified model.
        duration_s, figures, faults: Those of the accepted trial, or else of the best one, if there is any.
        left_out: What the robot cannot do of the teacher's motion, in words.
    """

    outcome: Outcome
    safe_to_play: bool
    rehearsed: bool
    trials: int
    falls: int
    duration_s: float | None
    figures: Figures
    faults: tuple[Fault, ...]
    left_out: tuple[str, ...]

    @property
    def learned(self) -> bool:
        """Whether a trial was accepted."""
        return self.outcome is Outcome.LEARNED


@dataclass(frozen=True)
class Played:
    """One play in the simulator.

    Attributes:
        backed_out_s: When the robot gave the motion up to keep its balance, if it did.
        distance: Metres between where it began and where it ended.
        readings: What it sensed, every 20 ms.
    """

    fell: bool
    backed_out_s: float | None
    distance: float
    readings: Readings

    @property
    def completed(self) -> bool:
        """Whether it stayed up, and played the motion to its end."""
        return not self.fell and self.backed_out_s is None
