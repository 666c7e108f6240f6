"""What every emulator shares: a simulated robot, a cable, a schedule of faults, and the wall clock."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NoReturn, TextIO

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.device import Command
from imitation_ros.hardware.faults import FRAME_FAULTS, Wire
from imitation_ros.hardware.lines import Line
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.motion import Sample
from imitation_ros.sim.bullet import STEP_S
from imitation_ros.sim.sensors import Sensors
from imitation_ros.sim.world import Variation, World

FAULT_MS, _PUSH_MS = 3000, 300  # the duration of a timed fault, and of a push
_PUSH = 0.35  # of the robot's weight
_STEPS_PER_READING = 2
_BEHIND_S = 0.01  # time lost beyond this is never made up: a burst of steps would starve the host
_PATIENCE_S, _POLL_S = 0.5, 0.001


@dataclass(frozen=True)
class Scenario:
    """What an emulated robot carries and suffers, and where that is reported.

    Attributes:
        faults: As `parse_faults` returns them.
        baud: The rate of the cable, or 0 if bytes take no time to cross it.
        log: Gets a CSV row whenever targets reach the servos.
    """

    payloads: Mapping[str, float] = field(default_factory=dict)
    faults: Mapping[str, float] = field(default_factory=dict)
    specimen: int = 0
    seed: int = 0
    baud: int = 0
    say: Callable[[str], None] = print
    log: TextIO | None = None


class Emulator(ABC):
    """A subclass speaks the robot's protocol, and acts on the timed faults that only its link can have.

    Attributes:
        now_ms: The robot's clock.
        target: (joints,) the angles that the servos chase.
    """

    period_ms = round(STEP_S * 1000)
    late_ms = 44  # of the robot's clock without an answer, after which a patient emulator waits for the host

    def __init__(self, robot: Robot, scenario: Scenario, log_columns: Sequence[str]) -> None:
        self.robot, self._scenario, self.target = robot, scenario, robot.stance
        self.world = World(robot, scenario.payloads, Variation(specimen=scenario.specimen))
        self._rng, *chances = np.random.default_rng(scenario.seed).spawn(3)
        self._inward, self._outward = (Wire(scenario.faults, rng, scenario.baud) for rng in chances)
        # A timed fault is due after so much motion, and then ends by the robot's clock.
        self._due_ms = {kind: 1000 * s for kind, s in scenario.faults.items() if kind not in FRAME_FAULTS}
        self._ends_ms: dict[str, int] = {}
        self.now_ms, self._motion_ms, self._host_spoke_ms = 0, 0, -math.inf
        self._log("time_ms", *log_columns)

    def inject(self, kind: str) -> None:
        """Begin a timed fault now."""
        self._ends_ms[kind] = self.now_ms + (_PUSH_MS if kind == "push" else FAULT_MS)
        self._tell(f"fault injected: {kind}")

    def step(self, incoming: bytes) -> bytes:
        """Advance by `period_ms`. Takes the bytes that have arrived, and returns those to send."""
        for kind in [kind for kind, due_ms in self._due_ms.items() if due_ms < self._motion_ms]:
            del self._due_ms[kind]
            self.inject(kind)
        if incoming:
            self._host_spoke_ms = self.now_ms
        plugged, arrived = not self._has("unplug"), self._inward.carry(incoming, self.now_ms)
        outgoing = self._outward.carry(self._cycle(arrived if plugged else b""), self.now_ms)
        self.now_ms += self.period_ms
        return outgoing if plugged else b""

    def run(self, line: Line, speed: float = 1.0, patient: bool = False) -> NoReturn:
        """Serve `line` at `speed` times the wall clock. On a busy machine it slows, but never jumps.

        If `patient`, the robot's clock also waits a while for a host that gets no processor time.
        """
        period_s, due = self.period_ms / 1000 / speed, time.monotonic()
        waited_for = -math.inf  # each answer is waited for only once, since the host may have gone
        while True:
            incoming = line.read()
            if patient and (owed := self._answer_owed_since()) > waited_for:
                deadline, waited_for = time.monotonic() + _PATIENCE_S, owed
                while not incoming and time.monotonic() < deadline:
                    time.sleep(_POLL_S)
                    incoming = line.read()
            line.write(self.step(incoming))
            now = time.monotonic()
            due = max(due + period_s, now - _BEHIND_S / speed)
            if due > now:
                time.sleep(due - now)

    @abstractmethod
    def _cycle(self, arrived: bytes) -> bytes:
        """Obey what has crossed the cable, move by one step, and return the answer."""

    def _answer_owed_since(self) -> float:
        """The robot's time since which the host has owed an answer that is now late; -inf if none is."""
        return self._host_spoke_ms if self.now_ms >= self._host_spoke_ms + self.late_ms else -math.inf

    def _has(self, fault: str) -> bool:
        return self.now_ms < self._ends_ms.get(fault, 0)

    def _tell(self, event: str) -> None:
        self._scenario.say(f"{self.now_ms / 1000:.3f} s: {event}")

    def _log(self, *row: object) -> None:
        if self._scenario.log:
            self._scenario.log.write(",".join(map(str, row)) + "\n")

    def _aim(self, target: Array) -> None:
        if not self._has("jam"):
            self.target = target

    def _in_force(self) -> Array | Command:
        return self.target

    def _step_physics(self, gains: Array | None = None) -> None:
        if self._has("push"):
            self.world.push((_PUSH * self.robot.model.mass * GRAVITY, 0, 0))
        self.world.step(self._in_force(), gains)

    def _restart_sensors(self) -> None:
        self._sensors = Sensors(self.world, self._rng, _STEPS_PER_READING * STEP_S)

    def _reading_is_due(self) -> bool:
        return self.now_ms // self.period_ms % _STEPS_PER_READING == 0

    def _read_sensors(self) -> Sample:
        self._sensors.watch()
        return self._sensors.sample(self.now_ms / 1000, self._in_force())
