"""What the coach tells those who watch a run."""

from collections.abc import Sequence
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticStatus, KeyValue
from rclpy.node import Node
from std_msgs.msg import Float64MultiArray

from imitation_ros.imitation.coach import Judged
from imitation_ros.imitation.trial import Attempt
from imitation_ros.nodes.messages import LATCHED, to_bundle
from imitation_ros.runs.summary_text import trial_line


class Progress:
    """Publishes `coach/progress`, and on `coach/reference` what the trial under way builds on."""

    def __init__(self, node: Node, folder: Path) -> None:
        self._folder = folder.resolve()
        self._reference = node.create_publisher(Float64MultiArray, "coach/reference", LATCHED)
        self._progress = node.create_publisher(DiagnosticStatus, "coach/progress", LATCHED)
        self._publish([], 0, "ready for the first trial")

    def playing(self, history: Sequence[Judged], attempt: Attempt) -> None:
        """`attempt` is about to be played, after the trials of `history`."""
        number = len(history) + 1
        self._reference.publish(to_bundle({"id": number, **attempt.base.to_arrays()}))
        self._publish(history, number, f"trial {number} {attempt.kind}")

    def judged(self, history: Sequence[Judged]) -> None:
        """The last trial of `history` has just been judged."""
        self._publish(history, len(history), " ".join(trial_line(len(history), history[-1]).split()))

    def _publish(self, history: Sequence[Judged], number: int, words: str) -> None:
        values = {"folder": self._folder, "trial": number, "falls": sum(trial.fell for trial, _ in history)}
        pairs = [KeyValue(key=key, value=str(value)) for key, value in values.items()]
        self._progress.publish(DiagnosticStatus(name="coach", message=words, values=pairs))
