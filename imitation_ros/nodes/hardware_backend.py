"""What the backends of physical robots share: polling, stamps, and stopping when the commander is lost."""

import math
import time
from collections.abc import Callable
from functools import partial

from imitation_ros.control.cycle import STOPPING_S
from imitation_ros.control.states import ARMED, AT_REST, Cause, State
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.nodes.backend import BackendNode
from imitation_ros.nodes.heartbeat import HeartbeatMonitor
from imitation_ros.nodes.messages import NANOSECONDS
from imitation_ros.processes import request_realtime_priority
from imitation_ros.robot.motion import Motion, Sample

_ANSWER_S = 3.0  # for the robot to confirm an arm or a reset
_SAMPLE_S = 0.1  # for its next sample
_FIRST_SAMPLE_S = 5.0  # after which the status says what is missing


class HardwareBackend(BackendNode):
    """One thread serves ROS and turns the loop, so the robot stops if any part of it hangs."""

    poll_s = 0.004
    shared_memory = False  # publishing through it can block for 0.3 s when another process ends

    def __init__(self) -> None:
        self._nanoseconds, self._robot_time, self._commanded = 0, math.inf, False
        self._anchored = False
        super().__init__()
        self._heartbeat = HeartbeatMonitor(self)

    def drive(self) -> None:
        """Take every sample that has come."""
        while self.loop.turn():
            pass

    def stamp(self, sample: Sample) -> int:
        """Stamps follow the robot's clock, from the ROS time at which it was first heard."""
        if sample.time > self._robot_time and self._anchored:
            self._nanoseconds += round((sample.time - self._robot_time) * 1000) * (NANOSECONDS // 1000)
        else:
            # With `use_sim_time`, ROS time is 0 until /clock has been heard.
            self._anchored = bool(now := self.now()) or not self.count_publishers(
                self.resolve_topic_name("/clock")
            )
            self._nanoseconds = max(self._nanoseconds + 1, now)
        self._robot_time = sample.time
        return self._nanoseconds

    def arm(self) -> None:
        """Let the robot move, at first slowly to its stance."""
        if self.loop.state not in ARMED:
            self._heartbeat.restart()
        self.loop.arm()
        self._confirm(ARMED)

    def reset(self) -> None:
        """The operator says that the robot is upright again."""
        self.loop.reset()
        self._confirm((State.DISARMED, *AT_REST))

    def command(self, motion: Motion, trial: str, live: bool) -> None:
        """Start a trial, or follow live targets."""
        if not (live and self.loop.following):
            if self.count_publishers(self.resolve_topic_name("status")) > 1:
                raise InputError("another backend shares this namespace, and the command may be meant for it")
            if not live:
                self.loop.prepare(motion)
                self._catch_up()
            self._heartbeat.restart()
        super().command(motion, trial, live)

    def drive_until(self, condition: Callable[[], object], seconds: float) -> None:
        """Turn the loop, with no callbacks, until `condition()` holds or the time is up."""
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            time.sleep(self.poll_s)
            self.drive()

    def _catch_up(self) -> None:
        """A long motion takes a while to receive, and would begin late if timed from an earlier sample."""
        for _ in range(2):  # the first sample may have been waiting all along
            self.drive_until(partial(lambda old: self.loop.sample is not old, self.loop.sample), _SAMPLE_S)

    def _confirm(self, expected: tuple[str, ...]) -> None:
        loop = self.loop
        self.drive_until(lambda: not loop.pending, _ANSWER_S)
        if loop.pending:
            loop.stop(Cause.UNCONFIRMED)
        if loop.state not in expected:
            raise ImitationError(loop.reason)

    def close(self) -> None:
        """Let a robot that is in mid-stride come to a stance first."""
        try:
            self.loop.go_quiet()
            self.loop.stop(Cause.COMMANDER_GONE)
            self.drive_until(lambda: self.loop.cause != Cause.STOPPING, STOPPING_S)
        finally:
            super().close()

    def starting(self) -> bool:
        """Whether the device is still being discovered, so that what it lacks is no fault yet."""
        return False

    def work(self) -> int:
        """Serve, and turn the loop between callbacks."""
        loop = self.loop
        self.spin_until(lambda: not self.starting(), _FIRST_SAMPLE_S)
        self.drive_until(lambda: loop.sample or loop.state == State.FAULT, math.inf)
        self.announce()
        request_realtime_priority()
        while True:
            self.spin_once(self.poll_s)
            self.claim.serve(loop.stop)
            self.drive()
            commanded, self._commanded = self._commanded, self.commands.get_publisher_count() > 0
            if loop.state in ARMED and commanded and not self._commanded:
                loop.stop(Cause.COMMANDER_GONE)
            elif loop.state in ARMED and self._heartbeat.silent(loop.commanded):
                loop.stop(Cause.COMMANDER_SILENT)
