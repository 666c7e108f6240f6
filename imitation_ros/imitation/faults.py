"""The reasons for which a trial is not accepted: each with its limit, and with its wording."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True)
class _Rule:
    """`words` takes the measured value and the `limb`. `part` is the kind of segment that is to blame."""

    words: str
    at_most: float = math.inf
    at_least: float = -math.inf
    part: str = ""


class Cause(Enum):
    """In the order of their gravity. A cause with a limit has the name of the figure that it limits."""

    FELL = _Rule("fell {direction} at {:.1f} s")
    STOPPED = _Rule("was stopped at {:.1f} s")
    BACKED_OUT = _Rule("wobbled, and backed out at {:.1f} s")
    EXPLORING = _Rule("was only exploring")
    TIPPING = _Rule("rocked {:.0%} of the way to tipping over", at_most=0.85)
    OVERSTEP = _Rule("came {:.0%} of the way to needing a recovery step", at_most=0.5)
    EDGE_S = _Rule("stood on the edge of its soles for {:.1f} s", at_most=0.4)
    LAST_SWAY_DEG = _Rule("was still swaying by {:.1f} degrees at the end", at_most=0.7)
    LIMB_ERROR_DEG = _Rule("limbs were off by {:.0f} degrees, the {limb} most", at_most=15)
    WORST_LIMB_DEG = _Rule("the {limb} was {:.0f} degrees further off than its joints need be", at_most=40)
    WORST_MOMENT_DEG = _Rule("the {limb} was {:.0f} degrees off for a moment", at_most=60)
    LURCH_DEG = _Rule("its trunk lurched by {:.0f} degrees", at_most=20, part="torso")
    TWIST_ERROR_DEG = _Rule("the twist of its chest was off by {:.0f} degrees", at_most=30, part="torso")
    WITHIN_REACH = _Rule("its joints can make only {:.0%} of the movement", at_least=0.1)
    FOOT_LIFT = _Rule("lifted its foot for only {:.0%} of the time", at_least=0.7, part="leg")
    FOLLOWS = _Rule("followed only {:.0%} of the movement, the {limb} least", at_least=0.7)
    LEG_AMPLITUDE = _Rule("legs moved only {:.0%} as far", at_least=0.65, part="leg")
    ARM_AMPLITUDE = _Rule("arms moved only {:.0%} as far", at_least=0.85, part="arm")
    TRAVEL = _Rule("covered only {:.0%} of the way", at_least=0.5)
    PATH = _Rule("kept to only {:.0%} of the path", at_least=0.4)
    TURN = _Rule("made only {:.0%} of the turn", at_least=0.85)
    EXCURSION = _Rule("its feet got only {:.0%} as far", at_least=0.25, part="leg")
    JUMP = _Rule("jumped only {:.0%} as high", at_least=0.5, part="leg")
    HEIGHT = _Rule("its hips rose and fell only {:.0%} as far", at_least=0.5, part="leg")

    @property
    def code(self) -> str:
        """Its name in `summary.json`."""
        return self.name.lower()

    def fault(self, value: float = math.nan, limb: str = "", direction: str = "") -> "Fault":
        """A fault of this cause, in words."""
        return Fault(self, self.value.words.format(value, limb=limb, direction=direction), limb)


_OF_BALANCE = (Cause.FELL, Cause.BACKED_OUT, Cause.TIPPING, Cause.OVERSTEP, Cause.EDGE_S, Cause.LAST_SWAY_DEG)
_PART_OF_BONE = {"thigh": "leg", "shank": "leg", "upper arm": "arm", "forearm": "arm", "trunk": "torso"}


@dataclass(frozen=True)
class Fault:
    """One reason to reject a trial. `text` is for people only. `limb` is one of `LIMB_NAMES`, or empty."""

    cause: Cause
    text: str
    limb: str = ""

    @property
    def of_balance(self) -> bool:
        """Whether the robot lost its balance or nearly did, as opposed to being unlike the teacher."""
        return self.cause in _OF_BALANCE

    @property
    def part(self) -> str:
        """`leg`, `arm` or `torso` if the fault lies in one of them, and otherwise empty."""
        bone = self.limb.removeprefix("left ").removeprefix("right ")
        return _PART_OF_BONE.get(bone, self.cause.value.part)


def broken_limits(figures: Mapping[str, float], limbs: Mapping[str, str]) -> tuple[Fault, ...]:
    """A fault for each figure that is beyond its limit. `limbs` has the worst limb of some figures."""
    values = {cause: figures.get(cause.code, math.nan) for cause in Cause}
    return tuple(
        cause.fault(value, limbs.get(cause.code, ""))
        for cause, value in values.items()
        if value > cause.value.at_most or value < cause.value.at_least
    )
