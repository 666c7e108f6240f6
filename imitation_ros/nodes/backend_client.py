"""Playing a trial on either backend, and collecting every one of its samples."""

import math
import time
from dataclasses import replace

import numpy as np

from imitation_ros.control.states import State
from imitation_ros.nodes.backend_link import PATIENCE_S, SILENCE_S, BackendLink, Order
from imitation_ros.nodes.messages import NANOSECONDS
from imitation_ros.nodes.process import StackNode, deliver_waiting
from imitation_ros.nodes.sample_reader import SampleReader
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Motion, Readings

_BATCH_S = 0.02


class BackendClient(BackendLink):
    """A commander that plays whole trials."""

    def __init__(self, node: StackNode, robot: Robot) -> None:
        self._robot = robot
        self._trial: str | None = None  # the one whose samples are being collected
        # Status is subscribed to last, so that a backend that reaches it has discovered the others too.
        self._samples = SampleReader(node)
        super().__init__(node)

    def _complete_stamps(self) -> list[int]:
        """The stamps within the trial at which every topic has been received."""
        first = int(self.values["first_stamp"])
        last = int(self.values["last_stamp"]) if self.values["ending"] else math.inf
        return [stamp for stamp in self._samples.stamps() if first <= stamp <= last]

    def play(self, motion: Motion, trial: str) -> tuple[Readings | None, str]:
        """Play `motion` as the trial with the id `trial`, which must differ from the last one's.

        Returns:
            The readings, None if it ended before its first sample, and the state in which it ended.
            A trial that was cancelled counts as stopped.

        Raises:
            ImitationError: The backend refused the motion, or samples never came.
        """
        self._trial = self.unique(trial)
        self._samples.restart()
        if not self.start(Order(self._robot, motion), self._trial):
            return None, self.state
        while not (self.values["ending"] or self._gone()):
            time.sleep(_BATCH_S)  # waking the executor for each sample would cost a third of a core
            self._samples.take()
            # A trial that Ctrl-C cuts short is kept only if its first stamp has been read.
            deliver_waiting(self._status)
            self._node.spin_once(0.0)
        ending = self.values["ending"]
        last, count = int(self.values["last_stamp"]), int(self.values["samples"])

        def whole() -> bool:
            return self._samples.has(last) and len(self._complete_stamps()) == count

        if ending and count:
            self._node.wait_for(lambda: whole() or self._gone(), f"the samples of trial {trial}", PATIENCE_S)
        if not ending or (count and not whole()):
            # What did arrive still counts as a trial.
            self.state, self.values["reason"], ending = (
                State.FAULT,
                "the backend has gone silent",
                State.FAULT,
            )
        return self.take_readings(), State.DISARMED if self.cancelled and ending == State.DONE else ending

    def weigh(self, samples: int) -> Readings:
        """The next `samples`, outside any trial."""
        reader, self._trial = self._samples, None
        reader.take()
        reader.restart()
        self._node.wait_for(lambda: len(reader.stamps()) >= samples, "the robot's sensors", PATIENCE_S)
        reader.collecting = False
        return reader.readings(reader.stamps()[:samples])

    def take_readings(self) -> Readings | None:
        """The current trial's readings so far, once only. None if there is no such trial, or no sample."""
        trial, self._trial, self._samples.collecting = self._trial, None, False
        if trial != self.values.get("trial", "") or not int(self.values["samples"]):
            return None
        if not (stamps := self._complete_stamps()):
            return None
        times = (np.array(stamps) - int(self.values["first_stamp"])) / NANOSECONDS
        return replace(self._samples.readings(stamps), times=times)

    def _gone(self) -> bool:
        heard_at = max(self._heard_at, self._samples.heard_at)
        return not self.simulated and time.monotonic() > heard_at + SILENCE_S
