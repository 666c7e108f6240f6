"""A run in words: a line a trial, and how it ended."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from imitation_ros.arrays import Array
from imitation_ros.imitation.coach import Judged
from imitation_ros.robot.description import Robot

_NOTABLE = 0.01  # of the robot's mass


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


def notable_masses(robot: Robot, extra_masses: Array, mass: float) -> dict[str, float]:
    """Kilograms by link, for the links that weigh noticeably more or less than the model says."""
    links = [robot.base, *(joint.link for joint in robot.urdf.joints)]
    return {
        link: round(kg, 2)
        for link, kg in zip(links, extra_masses.tolist(), strict=True)
        if abs(kg) > _NOTABLE * mass
    }


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def closing_lines(summary: dict[str, Any]) -> Sequence[str]:
    """The outcome, from `summary.json`."""
    counts = f"{_counted(summary['trials'], 'trial')} with {_counted(summary['falls'], 'fall')}"
    lines = list(summary.get("findings", ()))
    if masses := summary["extra_mass_kg"]:
        lines += [
            "The trials weighed " + ", ".join(f"{kg:+.2f} kg at {link}" for link, kg in masses.items()) + "."
        ]
    if summary["success"]:
        slowdown, worst = (summary["figures"][name] for name in ("slowdown", "worst_slowdown"))
        tempo = f"{slowdown:.2f} times slower than the teacher, and {worst:.1f} at the most"
        learned = f"Learned in {counts}, {tempo if worst > 1.1 else 'at the tempo of the teacher'}."
        if flawed := summary.get("flawed_specimens"):
            learned += f" It holds on {flawed['held']} of {_counted(flawed['of'], 'flawed specimen')}."
        return [*lines, learned]
    lines += [f"Not learned in {counts}: {summary['outcome']}."]
    if falls := Counter(f"{fall['direction']} at {fall['time_s']:.1f} s" for fall in summary["fell_at"]):
        lines += [f"It fell {', '.join(how + f' ({n} times)' * (n > 1) for how, n in falls.items())}."]
    if summary["best_trial"]:
        lines += [
            f"The best attempt, trial {summary['best_trial']}, is not safe to play: "
            f"{'; '.join(summary['faults'])}."
        ]
    return lines
