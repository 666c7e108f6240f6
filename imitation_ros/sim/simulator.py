"""The simulated robot as a backend sees it: targets in, one sample a period out."""

from collections.abc import Iterator, Mapping

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.description import Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import HOLD_S, SAMPLE_S, Motion, Readings, Sample
from imitation_ros.robot.tilt import TiltEstimator
from imitation_ros.sim.sensors import Sensors
from imitation_ros.sim.world import NOMINAL, STEP_S, Variation, World

STEPS_A_SAMPLE = round(SAMPLE_S / STEP_S)
_STEPS_A_WATCH = 5
SETTLE_S = 0.3


class Simulator:
    """Physics, sensors, and the guard that ends a trial once tipping is certain."""

    def __init__(
        self, robot: Robot, payloads: Mapping[str, float] | None = None, variation: Variation = NOMINAL
    ) -> None:
        self.robot = robot
        self.world = World(robot, payloads, variation)
        self._kinematics = Kinematics(robot)
        self.reset()

    def reset(self, angles: Array | None = None, seed: int | list[int] = 0) -> None:
        """Stand the robot up, by default in its stance, and seed the sensor noise."""
        self.target = self.robot.stance if angles is None else angles
        self.world.stand(self.target)
        for _ in range(round(SETTLE_S / STEP_S)):
            self.world.step(self.target)
        self.fallen = False
        self.restart_sensors(seed)

    def restart_sensors(self, seed: int | list[int]) -> None:
        """Seed the sensor noise, and take the robot to be level."""
        self._sensors = Sensors(self.world, np.random.default_rng(seed), _STEPS_A_WATCH * STEP_S)
        self._tilt = TiltEstimator(self._kinematics)

    def glance(self, time: float) -> Sample:
        """A sample of the robot as it is, without advancing the physics."""
        self._sensors.watch()
        return self._sensors.sample(time)

    def advance(self, targets: Array, time: float) -> Sample:
        """Play `targets` (`STEPS_A_SAMPLE`, joints), one a physics step, and sample at `time`."""
        for step, target in enumerate(targets, start=1):
            self.world.step(target)
            if step % _STEPS_A_WATCH == 0:
                self._sensors.watch()
        self.target = targets[-1]
        sample = self._sensors.sample(time)
        self._tilt.update(sample)
        self.fallen |= self._sensors.on_floor or self._tilt.tipped
        return sample

    def play(self, motion: Motion) -> Iterator[Sample]:
        """The samples of one trial: from time 0 to `HOLD_S` after the last row, or to a fall."""
        steps = np.arange(1 - STEPS_A_SAMPLE, 1) * STEP_S
        times = np.arange(round((motion.duration + HOLD_S) / SAMPLE_S) + 1) * SAMPLE_S
        targets = motion.at((times[:, None] + steps).ravel()).reshape(len(times), STEPS_A_SAMPLE, -1)
        for time, block in zip(times.tolist(), targets, strict=True):
            yield self.advance(block, time)
            if self.fallen:
                return

    def run(self, motion: Motion, seed: int | list[int] = 0) -> Readings:
        """Stand in the motion's first pose and play it. `fallen` then tells how it ended."""
        self.reset(motion.angles[0], seed)
        return Readings.of(list(self.play(motion)))
