"""The simulated robot under the control loop, in this process."""

import zlib
from collections.abc import Mapping

from imitation_ros.control.loop import ControlLoop
from imitation_ros.control.playback import Playback
from imitation_ros.control.states import State
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Motion, Readings, Sample
from imitation_ros.sim.device import Shove, SimulatedDevice
from imitation_ros.sim.world import NOMINAL, Variation


def trial_seed(seed: int, trial: str) -> list[int]:
    """The seed of the sensor noise in the trial of that name."""
    return [seed, zlib.crc32(trial.encode())]


class Simulator:
    """Plays whole trials, as the sim node does."""

    def __init__(
        self, robot: Robot, payloads: Mapping[str, float] | None = None, variation: Variation = NOMINAL
    ) -> None:
        self.robot, self.device = robot, SimulatedDevice(robot, payloads, variation)
        self.world, self.loop = self.device.world, ControlLoop(self.device, self._on_sample)
        self._trial: list[Sample] = []

    @property
    def fallen(self) -> bool:
        """Whether the last trial ended in a fall."""
        return self.loop.state == State.FALLEN

    def _on_sample(self, sample: Sample, in_trial: bool) -> None:
        if in_trial:
            self._trial.append(sample)

    def run(self, motion: Motion, seed: int | list[int] = 0, shove: Shove | None = None) -> Readings:
        """Stand in the motion's first pose and play it. `fallen` then tells how it ended."""
        self.device.start_pose, self._trial = motion.angles[0], []
        self.loop.reset(in_stance=False)
        self.device.seed_noise(seed)
        self.loop.play(motion)
        if shove and isinstance(playback := self.loop.source, Playback):
            self.device.shove = shove._replace(at_s=playback.start + shove.at_s)
        while self.loop.moving:
            self.loop.turn()
        return Readings.of(self._trial)
