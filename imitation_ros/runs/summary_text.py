"""A run in words: a line a trial, and how it ended."""

import math
from collections import Counter
from typing import Any

from imitation_ros.balance.limit import WORDS, Limit
from imitation_ros.imitation.coach import Judged
from imitation_ros.runs.findings import findings
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.next_step import next_step

NOT_SAFE = "Nothing in this run is safe to play on a robot."
_NOTABLE_SLOWDOWN = 1.1
_PLACES = ("port", "interface", "controllers", "peer")  # the options that say where a robot is
_WAYS = {  # the first of these that the teacher gives something to measure
    "travel": "covers {:.0%} of the teacher's way",
    "path": "covers {:.0%} of the teacher's path",
    "excursion": "its feet travel {:.0%} as far as the teacher's",
}


def trial_line(number: int, judged: Judged, noun: str = "trial") -> str:
    """What happened in one trial."""
    trial, verdict = judged
    if verdict.accepted:
        what = f"accepted: stayed up, limbs within {verdict.figures['limb_error_deg']:.1f} degrees on average"
    elif trial.attempt.kind == "babbling" and trial.completed:
        what = f"explored for {verdict.balanced_s:.1f} s"
    else:
        what = verdict.text
    return f"{noun} {number:>2}  {trial.attempt.kind:<9}  {what}"


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def clearance_line(run: RunFolder) -> str:
    """The verdict on playing a run, as a sentence."""
    reason = (clearance := run.clearance).reason(**run.replays)
    robot = "a physical robot"
    if clearance.safe and not run.simulated:
        robot = f"the robot that learned {'its parts' if run.rehearsed else 'it'}"
    return f"It is {'safe' if clearance.safe else 'not safe'} to play on {robot}: {reason}."


def link_lines(run: RunFolder) -> list[str]:
    """A sentence on the one physical robot that may play the run, or none if there is no such robot."""
    if run.simulated or not run.clearance.safe:
        return []
    settings, link = run.settings, run.manifest.link
    where = "".join(f" on {settings[name]}" for name in _PLACES if settings.get(name))
    same = ["that backend", *["the same calibration"] * bool(link.get("calibration"))]
    same += [f"the USB adapter {link['adapter']}"] if link.get("adapter") else []
    same += [f"a {link['network']} network"] if link.get("network") else []
    return [
        f"That is the {run.robot().name} behind the {settings['backend']} backend{where}. "
        f"Playing needs {' and '.join(same)}."
    ]


def left_out_lines(summary: dict[str, Any]) -> list[str]:
    """A sentence on what the robot cannot do of the teacher's motion, or none."""
    return [f"Left out: {'; '.join(summary['left_out'])}."] if summary["left_out"] else []


def slowed_lines(summary: dict[str, Any]) -> list[str]:
    """A sentence for each limit that slowed the best attempt, with its stretches in seconds of the window."""
    by_limit: dict[str, list[str]] = {}
    for stretch in summary["slowed"]:
        words = WORDS[Limit[stretch["limit"].upper()]].format(joint=stretch["joint"])
        when = "{factor:.2f} times from {start_s:.1f} to {end_s:.1f} s".format(**stretch)
        by_limit.setdefault(words, []).append(when)
    return [f"Slowed by {words}: {', '.join(whens)}." for words, whens in by_limit.items()]


def tempo_line(summary: dict[str, Any]) -> str:
    """The tempo and the travel of the best attempt, which must have been played to its end."""
    figures, tempo = summary["figures"], summary["tempo"]
    text = f"It takes {figures['slowdown']:.2f} times the teacher's time"
    if tempo < 1:
        text += f" at a tempo of {tempo:g}"
    if figures["worst_slowdown"] * tempo > _NOTABLE_SLOWDOWN:
        text += f" ({figures['worst_slowdown']:.1f} at the slowest)"
    shares = {name: figures.get(name) for name in _WAYS}
    ways = [
        _WAYS[name].format(share)
        for name, share in shares.items()
        if share is not None and math.isfinite(share)
    ]
    return f"{text}, and {ways[0] if ways else 'the teacher does not travel'}."


def outcome_lines(summary: dict[str, Any]) -> list[str]:
    """How a run ended, from `summary.json`. The first line says whether it has learned."""
    noun = "rehearsal" if summary.get("rehearsed") else "trial"
    counts = f"{_counted(summary['trials'], noun)} with {_counted(summary['falls'], 'fall')}"
    if summary["success"]:
        return [f"Learned in {counts}."]
    lines = [f"Not learned in {counts}: {summary['outcome']}."]
    if falls := Counter(f"{fall['direction']} at {fall['time_s']:.1f} s" for fall in summary["fell_at"]):
        lines += [f"It fell {', '.join(how + f' ({n} times)' * (n > 1) for how, n in falls.items())}."]
    if summary["best_trial"]:
        lines += [f"The best attempt was {noun} {summary['best_trial']}: {'; '.join(summary['faults'])}."]
    return lines


def closing_lines(run: RunFolder) -> list[str]:
    """What the terminal says at the end: the findings, the outcome, and what to do next."""
    lines, left_out = [f.text for f in findings(run.robot(), run.summary)], left_out_lines(run.summary)
    lines += slowed_lines(run.summary)
    step = next_step(run)
    to_do, outcome = [step.cause, step.step, f"  {step.command}"], outcome_lines(run.summary)
    if not run.summary["success"]:
        return [*lines, *outcome, *left_out, NOT_SAFE, *to_do]
    verdict = [*outcome, tempo_line(run.summary), *left_out, clearance_line(run), *link_lines(run)]
    return [*lines, *to_do, " ".join(verdict)]
