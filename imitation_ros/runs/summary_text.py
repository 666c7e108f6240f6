"""A run in words: a line a trial, and how it ended."""

from collections import Counter
from typing import Any

from imitation_ros.imitation.coach import Judged
from imitation_ros.runs.advice import advise
from imitation_ros.runs.findings import findings
from imitation_ros.runs.folder import RunFolder

NOT_SAFE = "Nothing in this run is safe to play on a robot."


def trial_line(number: int, judged: Judged) -> str:
    """What happened in one trial."""
    trial, verdict = judged
    if verdict.accepted:
        what = f"accepted: stayed up, limbs within {verdict.figures['limb_error_deg']:.1f} degrees on average"
    elif trial.attempt.kind == "babbling" and trial.completed:
        what = f"explored for {verdict.balanced_s:.1f} s"
    else:
        what = "; ".join(verdict.faults)
    return f"trial {number:>2}  {trial.attempt.kind:<9}  {what}"


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def outcome_lines(summary: dict[str, Any]) -> list[str]:
    """How a run ended, from `summary.json`. The first line says whether it has learned."""
    counts = f"{_counted(summary['trials'], 'trial')} with {_counted(summary['falls'], 'fall')}"
    if summary["success"]:
        slowdown, worst = (summary["figures"][name] for name in ("slowdown", "worst_slowdown"))
        tempo = f"{slowdown:.2f} times slower than the teacher, and {worst:.1f} at the most"
        learned = f"Learned in {counts}, {tempo if worst > 1.1 else 'at the tempo of the teacher'}."
        if flawed := summary.get("flawed_specimens"):
            learned += f" It holds on {flawed['held']} of {_counted(flawed['of'], 'flawed specimen')}."
        return [learned]
    lines = [f"Not learned in {counts}: {summary['outcome']}."]
    if falls := Counter(f"{fall['direction']} at {fall['time_s']:.1f} s" for fall in summary["fell_at"]):
        lines += [f"It fell {', '.join(how + f' ({n} times)' * (n > 1) for how, n in falls.items())}."]
    if summary["best_trial"]:
        lines += [f"The best attempt was trial {summary['best_trial']}: {'; '.join(summary['faults'])}."]
    return lines


def closing_lines(run: RunFolder) -> list[str]:
    """What the terminal says at the end: the findings, the outcome, and after a failure what to do next."""
    lines = [finding.text for finding in findings(run.robot(), run.summary)] + outcome_lines(run.summary)
    if advice := advise(run):
        lines += [NOT_SAFE, advice.cause, advice.step, f"  {advice.command}"]
    return lines
