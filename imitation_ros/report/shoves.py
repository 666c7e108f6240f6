"""Shoved replays: one as a take of the stage, and the outcomes of many. They are not trials."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import spans
from imitation_ros.report.scene.replay import FRAME_S, SAMPLES_A_FRAME, Replay
from imitation_ros.report.stage import Notice, Stage, Take, sentence
from imitation_ros.sim.filming import Film

_ARROW_S = 0.8  # for which a shove is drawn. The force itself is too brief to be seen.
_FALL_S = 0.5  # before the end of a replay, from which a fall is drawn
SIDES = ("forward", "to the left", "backward", "to the right")
# By style, from best to worst: the sign in the chart, and the words.
ENDINGS = {
    "stood": ("●", "went on with no recovery"),
    "stepped": ("▲", "stepped to recover, and went on"),
    "stopped": ("■", "stayed up, but gave the motion up"),
    "fell": ("×", "fell"),
}


class Shoved(NamedTuple):
    """When a replay was shoved, toward how many degrees left of ahead, and its key in `ENDINGS`."""

    at_s: float
    degrees: float
    ending: str

    @classmethod
    def of(cls, film: Film) -> "Shoved":
        """What is kept of a film."""
        recovered = "stepped" if film.recovering.any() else "stood"
        ending = "fell" if film.fell else "stopped" if film.mishap else recovered
        return cls(film.shove.at_s, math.degrees(film.shove.heading) % 360, ending)

    @property
    def side(self) -> str:
        """The nearest of `SIDES`."""
        return SIDES[int((self.degrees + 45) // 90) % len(SIDES)]


@dataclass(frozen=True)
class Shoves:
    """Replays with shoves of one speed.

    Attributes:
        flawed: Whether each was on another flawed specimen.
        watched: The first that recovered by steps or, if none did, the first that failed, or else the first.
    """

    replays: list[Shoved]
    flawed: bool
    watched: Film

    @classmethod
    def of(cls, films: Iterable[Film], flawed: bool) -> "Shoves":
        """Only one of the `films` stays in memory."""
        replays, watched, ranks = [], None, {"stepped": 0, "fell": 1, "stopped": 1, "stood": 2}
        for film in films:
            replays.append(Shoved.of(film))
            if watched is None or ranks[replays[-1].ending] < ranks[Shoved.of(watched).ending]:
                watched = film
        assert watched
        return cls(replays, flawed, watched)

    def counts(self, side: str = "") -> Counter[str]:
        """Of each ending, among the shoves toward `side` or among all."""
        return Counter(replay.ending for replay in self.replays if side in ("", replay.side))

    @property
    def text(self) -> str:
        """How many were withstood, as a sentence."""
        counts, speed = self.counts(), self.watched.shove.speed
        return (
            f"In simulation it withstood {counts['stood'] + counts['stepped']} of {len(self.replays)} shoves "
            f"of {speed:g} m/s, {counts['stepped']} of them by stepping."
        )


def shoved_take(stage: Stage, film: Film) -> Take:
    """The replay in its true poses. It has a clock of its own, since a recovery adds time."""
    samples = np.r_[0 : len(film.recovering) - 1 : SAMPLES_A_FRAME, len(film.recovering) - 1]
    frames, shoved, speed = len(samples), Shoved.of(film), film.shove.speed
    take = stage.robot_take(Replay.planned(stage.kinematics, film.configurations[samples]))
    first = min(round(shoved.at_s / FRAME_S), frames - 1)
    along_root = np.cos(film.shove.heading), np.sin(film.shove.heading), 0
    push = Rotation.from_quat(film.configurations[samples[first], 3:7]).apply(along_root)
    notices = [Notice("shove", first, first + round(_ARROW_S / FRAME_S), f"Shove of {speed:g} m/s")]
    notices += [Notice("recovery", *span, "Recovery steps") for span in spans(film.recovering[samples])]
    return replace(
        take,
        title=f"Shoved {shoved.side} at {shoved.at_s:.1f} s",
        outcome=sentence(film.mishap or ENDINGS[shoved.ending][1]),
        mood="bad" if film.mishap else "good",
        falls_from=max(frames - round(_FALL_S / FRAME_S), 0) if film.fell else frames,
        notices=tuple(notices),
        push=push,
        ticks=np.clip(np.round(film.motion_times[samples] / FRAME_S), 0, len(stage.clock) - 1).astype(int),
    )
