"""A shoved replay as it really went, which only a simulator can tell."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.playback import Playback
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Motion, Sample
from imitation_ros.sim.device import Shove
from imitation_ros.sim.replays import mishap_on
from imitation_ros.sim.simulator import Simulator
from imitation_ros.sim.world import Variation


@dataclass(frozen=True)
class Film:
    """One replay, with a row for each sample.

    Attributes:
        mishap: What went wrong, such as `fell at 2.1 s`, or nothing.
        configurations: (samples, 7 + joints) the true pose.
        motion_times: (samples,) the motion's own clock, which stops for a recovery and may then go back.
        recovering: (samples,) whether the robot has left the motion to catch itself.
    """

    shove: Shove
    mishap: str
    fell: bool
    configurations: Array
    motion_times: Array
    recovering: Array


class _Filmed(Simulator):
    def __init__(self, robot: Robot, payloads: Mapping[str, float], variation: Variation) -> None:
        self.rows: list[tuple[Array, float, bool]] = []
        super().__init__(robot, payloads, variation)

    def _on_sample(self, sample: Sample, in_trial: bool) -> None:
        super()._on_sample(sample, in_trial)
        playback, balancer = self.loop.source, self.loop.balancer
        if in_trial and isinstance(playback, Playback):
            pose = np.r_[self.world.root_pose(), self.world.angles()]
            self.rows.append((pose, playback.clock.read(sample.time), bool(balancer and balancer.recovery)))


def film(
    robot: Robot, motion: Motion, payloads: Mapping[str, float], variation: Variation, shove: Shove
) -> Film:
    """The replay that `replays.mishap` makes, with all that happened in it."""
    simulator = _Filmed(robot, payloads, variation)
    mishap = mishap_on(simulator, motion, shove)
    return Film(shove, mishap, simulator.fallen, *map(np.array, zip(*simulator.rows, strict=True)))
