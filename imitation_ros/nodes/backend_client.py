"""Playing a trial on either backend, and collecting every one of its samples."""

import math
import secrets
import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sensor_msgs.msg import Imu, JointState

from imitation_ros.control.states import ARMED, State
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.nodes.backend_link import PATIENCE_S, SILENCE_S, BackendLink
from imitation_ros.nodes.messages import NANOSECONDS, SAMPLES, from_stamp, imu_values, to_trajectory
from imitation_ros.nodes.process import StackNode, deliver_waiting
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Motion, Readings, Sample

_BATCH_S = 0.02
_WEIGHING = "weighing"  # stands for a trial's name while samples are collected outside one
_STREAMS: dict[str, Any] = {  # the type of each topic of a sample, and what reads its fields of `Sample`
    "joint_states": (JointState, lambda m: {"angles": m.position, "speeds": m.velocity, "torques": m.effort}),
    "imu": (Imu, lambda m: {"gyro": imu_values(m)[:3], "acceleration": imu_values(m)[3:]}),
    "foot_pressure": (JointState, lambda m: {"pressures": m.effort}),
    "joint_commands": (JointState, lambda m: {"command": m.position, "demands": m.effort}),
}


class BackendClient(BackendLink):
    """A commander that plays whole trials."""

    def __init__(self, node: StackNode, robot: Robot) -> None:
        self._robot = robot
        self._samples: defaultdict[int, dict[str, Any]] = defaultdict(
            dict
        )  # messages by stamp, then by topic
        self._trial: str | None = None  # the one whose samples are being collected
        # Status is subscribed to last, so that a backend that reaches it has discovered the others too.
        self._sensors = [
            node.create_subscription(kind, topic, partial(self._on_sample, topic), SAMPLES)
            for topic, (kind, _) in _STREAMS.items()
        ]
        super().__init__(node)

    def _on_sample(self, topic: str, message: Any) -> None:
        self._heard_at = time.monotonic()
        if self._trial is not None:
            self._samples[from_stamp(message.header.stamp)][topic] = message

    def _heard_stamps(self) -> list[int]:
        """The stamps at which every topic has been received."""
        return sorted(stamp for stamp, parts in self._samples.items() if len(parts) == len(_STREAMS))

    def _complete_stamps(self) -> list[int]:
        """Those of `_heard_stamps` that lie within the trial."""
        first = int(self.values["first_stamp"])
        last = int(self.values["last_stamp"]) if self.values["ending"] else math.inf
        return [stamp for stamp in self._heard_stamps() if first <= stamp <= last]

    def play(self, motion: Motion, trial: str) -> tuple[Readings | None, str]:
        """Play `motion` as the trial with the id `trial`, which must differ from the last one's.

        Returns:
            The readings, None if it ended before its first sample, and the state in which it ended.

        Raises:
            ImitationError: The backend refused the motion, or samples never came.
        """
        if not self._start(motion, trial):
            return None, self.state
        while not (self.values["ending"] or self._gone()):
            time.sleep(_BATCH_S)  # waking the executor for each sample would cost a third of a core
            # The status too: a trial that Ctrl-C cuts short is kept only if its first stamp has been read.
            deliver_waiting(*self._sensors, self._status)
            self._node.spin_once(0.0)
        ending = self.values["ending"]
        last, count = int(self.values["last_stamp"]), int(self.values["samples"])

        def whole() -> bool:
            return len(self._samples[last]) == len(_STREAMS) and len(self._complete_stamps()) == count

        if ending and count:
            self._node.wait_for(lambda: whole() or self._gone(), f"the samples of trial {trial}", PATIENCE_S)
        if not ending or (count and not whole()):
            # What did arrive still counts as a trial.
            self.state, self.values["reason"], ending = (
                State.FAULT,
                "the backend has gone silent",
                State.FAULT,
            )
        return self.take_readings(), ending

    @property
    def backed_out_s(self) -> float:
        """The time in the last trial at which the robot began to back out to its stance, or NaN."""
        return float(self.values.get("backed_out_s", math.nan))

    def weigh(self, samples: int) -> Readings:
        """The next `samples`, outside any trial."""
        deliver_waiting(*self._sensors)  # which drops the samples from before the call
        self._samples, self._trial = defaultdict(dict), _WEIGHING
        self._node.wait_for(lambda: len(self._heard_stamps()) >= samples, "the robot's sensors", PATIENCE_S)
        self._trial = None
        return self._readings(self._heard_stamps()[:samples])

    def take_readings(self) -> Readings | None:
        """The current trial's readings so far, once only. None if there is no such trial, or no sample."""
        trial, self._trial = self._trial, None
        if trial != self.values.get("trial", "") or not int(self.values["samples"]):
            return None
        if not (stamps := self._complete_stamps()):
            return None
        times = (np.array(stamps) - int(self.values["first_stamp"])) / NANOSECONDS
        return replace(self._readings(stamps), times=times)

    def _readings(self, stamps: list[int]) -> Readings:
        def sample(messages: dict[str, Any]) -> Sample:
            parts = (read(messages[topic]) for topic, (_, read) in _STREAMS.items())
            return Sample(0.0, **{name: np.array(values) for part in parts for name, values in part.items()})

        return Readings.of([sample(self._samples[stamp]) for stamp in stamps])

    def _gone(self) -> bool:
        return not self.simulated and time.monotonic() > self._heard_at + SILENCE_S

    def _start(self, motion: Motion, trial: str) -> bool:
        """Whether the motion began. It does not if the robot was stopped since `prepare`."""
        # A bridge outlives runs, so its status may still name an earlier run's trial of the same number.
        name = trial if self.simulated else f"{trial}#{secrets.token_hex(3)}"
        if self.simulated and self._node.count_publishers("status") > 1:
            raise InputError(f"two backends share the namespace {self._node.get_namespace()}")
        self._samples, self._trial = defaultdict(dict), name
        self.send_balance(motion.balance_arrays(), name)
        self.commands.publish(to_trajectory(self._robot, motion, name))
        self._node.wait_for(
            lambda: name in (self.values["trial"], self.values["refused"]), "the backend", PATIENCE_S
        )
        if self.values["trial"] == name:
            return True
        if self.simulated or self.state in ARMED:
            raise ImitationError(f"the backend refused the motion: {self.values['refusal']}")
        return False
