"""What to try next, and when to give up. It reads nothing but the trials so far."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.faults import Cause
from imitation_ros.imitation.planner import Request
from imitation_ros.imitation.step_learning import with_higher_steps
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import Verdict

Judged = tuple[Trial, Verdict]
_PROGRESS_S = 0.2
_STEADY_PATIENCE = 2
_SAME_FALLS, _LOW_TRIES = 3, 2
_OF_STEPS = {Cause.TRAVEL, Cause.PATH, Cause.EXCURSION, Cause.FOOT_LIFT}


class Outcome(Enum):
    """How a course of trials stands. Its value is its wording."""

    UNFINISHED = "it is not finished"
    LEARNED = "learned"
    BUDGET_SPENT = "the budget of trials is spent"
    SAME_FALL = f"{_SAME_FALLS} plans in a row fell at the same instant"
    UNLIKE_TEACHER = "the robot stays up, but cannot get closer to the teacher"
    NO_PROGRESS = "{stalled} plans in a row did no better"
    WOULD_REPEAT = "the next plan would only repeat one that lost its balance"
    NO_LOW_JUMP = "it lost its balance even with low jumps, so the full ones were not tried"

    def text(self, history: Sequence[Judged]) -> str:
        """The outcome of these trials in words."""
        return self.value.format(stalled=_stalled_for(history))


@dataclass(frozen=True)
class CoachSettings:
    """The coach's parameters that shape the course of trials."""

    trials: int = 30
    babbling: int = 1
    gentle: bool = True
    patience: int = 6
    flawed: int = 4
    method: str = "default"


def merit(judged: Judged) -> tuple[float, ...]:
    """A sort key that is greater for a better attempt at the whole motion."""
    trial, verdict = judged
    share = (verdict.balanced_s // _PROGRESS_S) / max(trial.attempt.motion.duration // _PROGRESS_S, 1)
    return trial.attempt.kind != "babbling", trial.completed, round(share, 2), -len(verdict.faults)


def full_attempts(history: Sequence[Judged]) -> list[Judged]:
    """The attempts at the whole motion that no operator or fault cut short."""
    return [(t, v) for t, v in history if t.attempt.kind != "babbling" and not t.interrupted]


def _low_jumps(history: Sequence[Judged]) -> list[Judged]:
    """The trials that work up to the motion's jumps."""
    trials = ((t, v) for t, v in history if t.attempt.kind == "babbling" and not t.interrupted)
    return [(t, v) for t, v in trials if t.attempt.base.targets.airborne.any()]


def _steady(judged: Judged) -> bool:
    """Whether balance was no problem, so that learning more about it would not help."""
    return judged[0].completed and math.isnan(judged[1].trouble_s)


def _failed_a_jump(judged: Judged) -> bool:
    """Whether it lost its balance in a launch or a landing. Exploring would not help, but a smaller jump."""
    targets, trouble_s = judged[0].attempt.base.targets, judged[1].trouble_s
    return bool(np.interp(trouble_s, targets.times, targets.jumping) > 0)


def _stalled_for(history: Sequence[Judged]) -> int:
    """How many planned trials in a row have done no better than the best before them."""
    merits = [merit(judged) for judged in full_attempts(history)]
    return len(merits) - 1 - merits.index(max(merits)) if merits else 0


def _keeps_falling(history: Sequence[Judged]) -> bool:
    """Whether the last few attempts have all fallen at the same point of the motion."""
    phases = [
        np.interp(verdict.trouble_s, (targets := trial.attempt.base.targets).times, targets.phases)
        for trial, verdict in full_attempts(history)[-_SAME_FALLS:]
        if trial.fell
    ]
    return len(phases) == _SAME_FALLS and bool(np.ptp(phases) < _PROGRESS_S)


def outcome_of(history: Sequence[Judged], settings: CoachSettings) -> Outcome:
    """Why no further trial should be made, or else `UNFINISHED`."""
    if any(verdict.accepted for _, verdict in history):
        return Outcome.LEARNED
    if len(history) >= settings.trials:
        return Outcome.BUDGET_SPENT
    if _keeps_falling(history):
        return Outcome.SAME_FALL
    if sum(not trial.completed for trial, _ in _low_jumps(history)) >= _LOW_TRIES:
        return Outcome.NO_LOW_JUMP
    stalled = _stalled_for(history)
    if stalled >= _STEADY_PATIENCE and all(map(_steady, full_attempts(history)[-stalled:])):
        return Outcome.UNLIKE_TEACHER
    return Outcome.NO_PROGRESS if stalled >= settings.patience else Outcome.UNFINISHED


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
    whole = full_attempts(history)
    base = whole[-1][0].attempt.base if whole else start
    babbled = sum(trial.attempt.kind == "babbling" and not trial.interrupted for trial, _ in history)
    if not (whole or experienced or careful):
        return None
    if whole and _steady(whole[-1]):
        # Steps that only fell short or low are made up for before the motion is slowed.
        causes = {fault.cause for fault in whole[-1][1].faults}
        mode = "plan" if causes <= _OF_STEPS and not _stalled_for(history) else "slower"
        return Request(mode, with_higher_steps(base) if Cause.FOOT_LIFT in causes else base)
    if whole and _failed_a_jump(whole[-1]):
        return Request("slower", base, whole[-1][1].trouble_s)
    # Babbling is for the forward model, which a robot that takes torques does not have.
    explores = bool(whole) and not whole[-1][0].readings.has_torques
    if babbled < settings.babbling and (careful or explores):
        return Request("gentle" if settings.gentle else "full", base)
    if not whole:
        low = _low_jumps(history)
        if careful and base.targets.airborne.any() and not (low and low[-1][0].completed):
            return Request("low", base, low[-1][1].trouble_s if low else math.nan)
        return Request("plan", base)
    trouble_s = whole[-1][1].trouble_s
    if not _stalled_for(history):
        return Request("plan", base, trouble_s, whole[-1][0].failed_commands)
    # The plan has stopped improving: explore the part before the trouble, then slow that part down.
    # A physical robot skips the exploring, which could make it fall and would add little to the last trial.
    if history[-1][0].attempt.kind != "babbling" and settings.gentle and explores and not careful:
        return Request("shortened", base, trouble_s)
    return Request("slower", base, trouble_s)
