"""What to try next, and when to give up. It reads nothing but the trials so far.

The trials come in this order:

    At first                        The reference. A physical or flawed robot that is not known makes a gentle
                                    trial instead, and then one with low jumps if the motion has any.
    After a first lost balance      On position servos, that gentle trial, if there has been none.
    After a lost balance in a jump  A plan in which that jump is smaller.
    After a gentle trial            A plan. So too after a plan that did better.
    After a plan that did not       One that is slower around the trouble. So too if the next would repeat it.
    After a steady trial            If it fell short of the teacher: with feedback, further plans; and then
                                    plans that are slower in the motion's faster half.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from imitation_ros.balance.trajectory import Trajectory
from imitation_ros.imitation.faults import Cause
from imitation_ros.imitation.planner import Request
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import Verdict

Judged = tuple[Trial, Verdict]
_PROGRESS_S = 0.2
_PLANS_FIRST, _SLOWER_PLANS = 2, 2  # that may do no better, while only the likeness is lacking
_HIGHER = 1.3  # a factor on the clearance of feet that stayed too low
_RISKS, _SAME_RISK = ("tipping", "overstep"), 0.1  # figures; and by how much two trials of one plan differ
_SAME_FALLS, _LOW_TRIES = 3, 2  # after which it gives up: falls at one instant, and failed low jumps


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
    polish: int = 0


class Known(NamedTuple):
    """Whether earlier runs have identified this very `robot`, and have seen it land their `jumps`."""

    robot: bool = False
    jumps: bool = False


UNKNOWN = Known()


def merit(judged: Judged) -> tuple[float, ...]:
    """A sort key that is greater for a better attempt at the whole motion."""
    trial, verdict = judged
    share = (verdict.balanced_s // _PROGRESS_S) / max(trial.attempt.motion.duration // _PROGRESS_S, 1)
    return trial.attempt.kind != "babbling", trial.completed, round(share, 2), -len(verdict.faults)


def full_attempts(history: Sequence[Judged]) -> list[Judged]:
    """The attempts at the whole motion that no operator or fault cut short."""
    return [(t, v) for t, v in history if t.attempt.kind != "babbling" and not t.interrupted]


def _babbled(history: Sequence[Judged]) -> int:
    return sum(trial.attempt.kind == "babbling" and not trial.interrupted for trial, _ in history)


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
    latest = full_attempts(history)[-stalled:]
    patience = _SLOWER_PLANS + _PLANS_FIRST * any(len(trial.readings.errors) for trial, _ in latest)
    if stalled >= patience and all(map(_steady, latest)):
        return Outcome.UNLIKE_TEACHER
    return Outcome.NO_PROGRESS if stalled >= settings.patience else Outcome.UNFINISHED


def _closeness(judged: Judged) -> float:
    return -judged[1].figures["limb_error_deg"]


def best_of(history: Sequence[Judged]) -> Judged | None:
    """The run's result: the accepted trial that is closest to the teacher, or else the best attempt.

    A polished trial counts only if it kept the margins of balance of the first that was accepted.
    """
    if not (accepted := [judged for judged in history if judged[1].accepted]):
        attempts = [judged for judged in history if judged[0].attempt.kind != "babbling"]
        return max(attempts, key=merit, default=None)
    return max((judged for judged in accepted if not _riskier(judged, accepted[0])), key=_closeness)


def _riskier(judged: Judged, other: Judged) -> bool:
    ours, theirs = judged[1].figures, other[1].figures
    return not _steady(judged) or any(ours[name] > theirs[name] + _SAME_RISK for name in _RISKS)


def polishing(history: Sequence[Judged], settings: CoachSettings) -> bool:
    """Whether a further trial is to refine an accepted motion. The first that is riskier is the last."""
    first = next((number for number, (_, verdict) in enumerate(history) if verdict.accepted), None)
    if first is None or len(history) - 1 - first >= settings.polish:
        return False
    return not any(_riskier(judged, history[first]) for judged in full_attempts(history[first:]))


def _with_higher_steps(base: Trajectory) -> Trajectory:
    return replace(base, targets=replace(base.targets, lifts=_HIGHER * base.targets.lifts))


def _first_request(
    history: Sequence[Judged], base: Trajectory, settings: CoachSettings, known: Known
) -> Request:
    """What a robot whose falls are costly does, until it has tried the whole motion."""
    if not known.robot and _babbled(history) < settings.babbling:
        return Request("gentle" if settings.gentle else "full", base)
    low = _low_jumps(history)
    if base.targets.airborne.any() and not (known.jumps or (low and low[-1][0].completed)):
        return Request("low", base, low[-1][1].trouble_s if low else math.nan)
    return Request("plan", base)


def next_request(
    history: Sequence[Judged],
    start: Trajectory,
    settings: CoachSettings,
    experienced: bool,
    careful: bool,
    known: Known = UNKNOWN,
) -> Request | None:
    """What to ask the planner for; None to play `start` as it is.

    Args:
        history: This run's trials.
        start: The reference, or the motion that an earlier run learned.
        settings: The coach's parameters.
        experienced: Whether earlier runs' trials have been handed to the forward model.
        careful: Whether a fall is costly, so that a gentle trial comes before anything else.
        known: What those runs spare such a robot.
    """
    if not (whole := full_attempts(history)):
        if careful:
            return _first_request(history, start, settings, known)
        return Request("plan", start) if experienced else None
    (trial, verdict), stalled = whole[-1], _stalled_for(history)
    base, causes = trial.attempt.base, {fault.cause for fault in verdict.faults}
    if any(verdict.accepted for _, verdict in whole):
        return Request("plan", base)
    if _steady(whole[-1]):
        # Errors of tracking are learned away before the motion is slowed.
        plans = _PLANS_FIRST if len(trial.readings.errors) else int(Cause.FOOT_LIFT in causes)
        higher = Cause.FOOT_LIFT in causes
        return Request("plan" if stalled < plans else "slower", _with_higher_steps(base) if higher else base)
    if _failed_a_jump(whole[-1]):
        return Request("slower", base, verdict.trouble_s)
    # Servos that lost their balance early have shown too little of themselves. Torques show it at once.
    if _babbled(history) < settings.babbling and not (trial.readings.has_torques or trial.completed):
        return Request("gentle" if settings.gentle else "full", base)
    if stalled:
        return Request("slower", base, verdict.trouble_s)
    return Request("plan", base, verdict.trouble_s, trial.failed_commands)
