"""What to try next, and when to give up. It reads nothing but the trials so far."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.planner import Request
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import Verdict

Judged = tuple[Trial, Verdict]
LEARNED, SPENT = "learned", "the budget of trials is spent"
_PROGRESS_S = 0.2
_STEADY_PATIENCE = 2
_SAME_FALLS = 3


@dataclass(frozen=True)
class CoachSettings:
    """The coach's parameters that shape the course of trials."""

    trials: int = 30
    babbling: int = 1
    gentle: bool = True
    patience: int = 6
    flawed: int = 4


def merit(judged: Judged) -> tuple[float, ...]:
    """Greater for a better attempt at the whole motion."""
    trial, verdict = judged
    share = (verdict.balanced_s // _PROGRESS_S) / max(trial.attempt.motion.duration // _PROGRESS_S, 1)
    return trial.attempt.kind != "babbling", trial.completed, round(share, 2), -len(verdict.faults)


def _whole(history: Sequence[Judged]) -> list[Judged]:
    """The attempts at the whole motion that no operator or fault cut short."""
    return [(t, v) for t, v in history if t.attempt.kind != "babbling" and not t.interrupted]


def _steady(judged: Judged) -> bool:
    """Whether balance was no problem, so that learning more about it would not help."""
    return judged[0].completed and math.isnan(judged[1].trouble_s)


def _stalled_for(history: Sequence[Judged]) -> int:
    """How many planned trials in a row have done no better than the best before them."""
    merits = [merit(judged) for judged in _whole(history)]
    return len(merits) - 1 - merits.index(max(merits)) if merits else 0


def _keeps_falling(history: Sequence[Judged]) -> bool:
    """Whether a new plan and then a slower one have both fallen where the one before them did."""
    phases = [
        np.interp(verdict.trouble_s, (targets := trial.attempt.base.targets).times, targets.phases)
        for trial, verdict in _whole(history)[-_SAME_FALLS:]
        if trial.fell
    ]
    return len(phases) == _SAME_FALLS and bool(np.ptp(phases) < _PROGRESS_S)


def reason_to_stop(history: Sequence[Judged], settings: CoachSettings) -> str:
    """Why no further trial should be made, or nothing."""
    if any(verdict.accepted for _, verdict in history):
        return LEARNED
    if len(history) >= settings.trials:
        return SPENT
    if _keeps_falling(history):
        return f"{_SAME_FALLS} plans in a row fell at the same instant"
    stalled = _stalled_for(history)
    if stalled >= _STEADY_PATIENCE and all(map(_steady, _whole(history)[-stalled:])):
        return "the robot stays up, but cannot get closer to the teacher"
    if stalled >= settings.patience:
        return f"{settings.patience} plans in a row did no better"
    return ""


def next_request(
    history: Sequence[Judged], start: Trajectory, settings: CoachSettings, experienced: bool, careful: bool
) -> Request | None:
    """What to ask the planner for; None to play `start` as it is.

    Args:
        history: This run's trials.
        start: The reference, or the motion that an earlier run learned.
        settings: The coach's parameters.
        experienced: Whether earlier runs' trials have been handed to the forward model.
        careful: Whether a fall is costly, so that a gentle trial comes before anything else.
    """
    whole = _whole(history)
    base = whole[-1][0].attempt.base if whole else start
    babbled = sum(trial.attempt.kind == "babbling" and not trial.interrupted for trial, _ in history)
    if not (whole or experienced or careful):
        return None
    if whole and _steady(whole[-1]):
        return Request("slower", base)
    if babbled < settings.babbling and (careful or whole):
        return Request("gentle" if settings.gentle else "full", base)
    if not whole:
        return Request("plan", base)
    trouble_s = whole[-1][1].trouble_s
    if not _stalled_for(history):
        return Request("plan", base, trouble_s, whole[-1][0].failed_commands)
    # The plan has stopped improving: look closer at the way to the trouble, then take it more slowly.
    # On a physical robot that look is a risk of its own, and the last trial has shown the same way.
    if history[-1][0].attempt.kind != "babbling" and settings.gentle and not careful:
        return Request("shortened", base, trouble_s)
    return Request("slower", base, trouble_s)
