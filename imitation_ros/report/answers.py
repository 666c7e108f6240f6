"""The report's first screen, in the sentences that the terminal ends with."""

import math
from typing import Any, NamedTuple

from imitation_ros.runs.advice import Advice
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.next_step import next_step
from imitation_ros.runs.summary_text import (
    NOT_SAFE,
    clearance_line,
    left_out_lines,
    link_lines,
    outcome_lines,
    tempo_line,
)


class Answers(NamedTuple):
    """Whether it was learned, how like the teacher it is, which robot may play it, and what to run next."""

    outcome: list[str]
    likeness: list[str]
    safe: bool
    clearance: list[str]
    step: Advice


def _likeness(summary: dict[str, Any]) -> list[str]:
    error_deg = summary.get("figures", {}).get("limb_error_deg")
    if error_deg is None or math.isnan(error_deg):
        return ["That is not known, since the robot has no best attempt that reached the end of the motion."]
    whose = "Its" if summary["success"] else "The best attempt's"
    lines = [f"{whose} limbs are {error_deg:.1f}° from the teacher's on average.", tempo_line(summary)]
    if factors := [stretch["factor"] for stretch in summary["slowed"]]:
        count = "One stretch is" if len(factors) == 1 else f"{len(factors)} stretches are"
        lines.append(f"{count} slowed, by up to {max(factors):.2f} times.")
    return lines


def answers(run: RunFolder) -> Answers:
    """Raises InputError if the run is damaged."""
    summary, clearance = run.summary, [NOT_SAFE]
    whole = summary["success"] and run.manifest.format > 1  # format 1 did not store what was left out
    left_out = left_out_lines(summary) or ["Nothing is left out."] * whole
    if summary["success"]:
        clearance = [clearance_line(run), *link_lines(run)]
    likeness = [*_likeness(summary), *left_out]
    return Answers(outcome_lines(summary), likeness, run.clearance.safe, clearance, next_step(run))
