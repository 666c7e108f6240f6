"""`clip.json`: what a batch made of one clip of a library."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from imitation_ros.errors import InputError
from imitation_ros.runs.storage import read_json
from imitation_ros.schema import Schema

RESULT = "clip.json"  # in the folder that a batch makes for each clip
BRIDGED = "bridged, and not imitated"
FORMAT = 2  # format 1 has no hashes, and its windows have no `safe_to_play`


class Window(Schema):
    """One run of a clip. `why_not` is empty if it was learned, and `unfinished` marks an error.

    `bridged_s` are the seconds in it that the robot does not imitate.
    """

    start: float
    end: float
    why_not: str = ""
    detail: str = ""
    unfinished: bool = False
    safe_to_play: bool = False
    left_out: list[str] = Field(default=[])
    bridged_s: float = 0.0

    def __str__(self) -> str:
        return f"{self.start:g}-{self.end:g} s"


class Stamp(Schema):
    """What a result was made from. `robot` and `sources` are hashes, and `format` is that of the exports."""

    model_config = ConfigDict(extra="ignore")

    options: dict[str, Any]
    longest_s: float
    format: str = ""
    robot: str = ""
    sources: str = ""


class ClipResult(Schema):
    """`left_out` has the seconds outside the windows, by cause. One with an `error` is never stored."""

    model_config = ConfigDict(extra="ignore")
    newest_format = FORMAT

    format: int
    made_from: Stamp
    seconds: float = 0.0
    windows: list[Window] = Field(default=[])
    left_out: dict[str, float] = Field(default={})
    error: str = ""

    @property
    def accepted_s(self) -> float:
        """The seconds of the windows that were learned, without their bridges."""
        return sum(w.end - w.start - w.bridged_s for w in self.windows if not w.why_not)

    @property
    def lost_s(self) -> Counter[str]:
        """All other seconds, by cause."""
        seconds: dict[str, float] = dict(self.left_out)
        for window in self.windows:
            if window.why_not:
                seconds[window.why_not] = seconds.get(window.why_not, 0) + window.end - window.start
            elif window.bridged_s:
                seconds[BRIDGED] = seconds.get(BRIDGED, 0) + window.bridged_s
        return Counter(seconds)


def holds_result(folder: Path) -> bool:
    """Whether a batch of any release made `folder` for a clip."""
    with suppress(InputError):
        return {"format", "made_from", "windows"} <= read_json(folder / RESULT).keys()
    return False
