"""The simulated backend."""

import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.bringup.confinement import confine_this_process
from imitation_ros.errors import ImitationError
from imitation_ros.nodes.backend import BackendNode
from imitation_ros.nodes.messages import NANOSECONDS
from imitation_ros.nodes.process import run_node
from imitation_ros.robot.motion import SAMPLE_S, Motion, Sample, ramp
from imitation_ros.robot.payloads import parse_payloads
from imitation_ros.sim.simulator import STEPS_A_SAMPLE, Simulator

_IDLE_S = 0.1  # between samples of a robot that waits; its physics stands still, so that runs repeat
_SAMPLES_A_POLL = 10  # at full speed, between looks at the services


@dataclass(frozen=True)
class SimSettings:
    """Parameters of the sim node."""

    payload: str = ""
    seed: int = 0
    realtime: bool = False


class SimNode(BackendNode):
    """Plays trials as fast as it can, or by the clock, and stamps them with simulated time."""

    def __init__(self) -> None:
        super().__init__("sim")
        self._settings = self.settings(SimSettings)
        self._simulator = Simulator(self.robot, parse_payloads(self.robot, self._settings.payload))
        self._samples: Iterator[tuple[Sample, bool]] | None = None
        self._live_target: Array | None = None
        self._nanoseconds, self._due = 0, time.monotonic()
        self.set_state("ready")

    def arm(self) -> None:
        """Undo a stop."""
        if self._simulator.fallen:
            raise ImitationError("the robot has fallen; call reset")
        if self.state == "disarmed":
            self.set_state("ready")

    def stop(self) -> None:
        """Hold the pose until armed or reset."""
        self._end("disarmed", "stop requested")

    def reset(self) -> None:
        """Stand the robot up in its stance."""
        self._simulator.reset(seed=self._settings.seed)
        self._end("ready")

    def target(self) -> Array:
        """The angles that the servos chase now."""
        return self._simulator.target

    def root_pose(self) -> Array:
        """The true pose."""
        return self._simulator.world.root_pose()

    def command(self, motion: Motion, trial: str) -> None:
        """Start a trial, or follow live targets by the clock."""
        live, was_live = len(motion.times) == 1, self._live_target is not None
        self._live_target = motion.angles[0] if live else None
        if not (live and was_live):
            self._samples = self._follow() if live else self._play(motion, trial)
            self._due = time.monotonic()
            self.begin(trial, recording=not live)

    def _play(self, motion: Motion, trial: str) -> Iterator[tuple[Sample, bool]]:
        simulator = self._simulator
        if len((lead := ramp(self.robot, simulator.target, motion.angles[0])).times) > 1:
            yield from ((sample, False) for sample in simulator.play(lead))
        simulator.restart_sensors([self._settings.seed, zlib.crc32(trial.encode())])
        yield from ((sample, True) for sample in simulator.play(motion))

    def _follow(self) -> Iterator[tuple[Sample, bool]]:
        simulator, reach = self._simulator, self.robot.speed * SAMPLE_S
        shares = np.linspace(0, 1, STEPS_A_SAMPLE + 1)[1:, None]
        while self._live_target is not None and not simulator.fallen:
            change = np.clip(self._live_target - simulator.target, -reach, reach)
            yield simulator.advance(simulator.target + shares * change, 0.0), False

    def _end(self, state: str, reason: str = "") -> None:
        self._samples = self._live_target = None
        self.set_state(state, reason)

    def _tick(self) -> None:
        step = (self._simulator.glance(0.0), False) if self._samples is None else next(self._samples, None)
        if step is None:
            self._end("fallen" if self._simulator.fallen else "done")
        else:
            self._nanoseconds += round(SAMPLE_S * NANOSECONDS)
            self.publish_sample(step[0], self._nanoseconds, in_trial=step[1])

    def work(self) -> int:
        """Step the robot, and serve between steps."""
        while True:
            if self._samples is not None and self._live_target is None and not self._settings.realtime:
                for _ in range(_SAMPLES_A_POLL):
                    self._tick()
                self.spin_once(0.0)
                continue
            self.spin_once(max(self._due - time.monotonic(), 0.0))
            if time.monotonic() >= self._due:
                self._tick()
                period = _IDLE_S if self._samples is None else SAMPLE_S
                self._due = max(self._due + period, time.monotonic() - _IDLE_S)


def main() -> None:
    """Run the node, confined however it was started."""
    confine_this_process()
    run_node(SimNode)


if __name__ == "__main__":
    main()
