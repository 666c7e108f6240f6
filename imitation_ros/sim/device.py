"""PyBullet as a device of the control loop."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from imitation_ros.control.device import Command, CommandMode, Device, DeviceFault
from imitation_ros.control.states import Cause
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import SAMPLE_S, Sample
from imitation_ros.sim.bullet import STEP_S
from imitation_ros.sim.sensors import Sensors
from imitation_ros.sim.world import NOMINAL, Variation, World

_SETTLE_S, _SOFT_SETTLE_S = 0.3, 2.0
_STEPS_PER_WATCH = 5
_AT_REST_S = 1.1  # after a reset: over a second, in which the loop measures the gyro's bias
_SHOVE_S = 0.1


class Shove(NamedTuple):
    """A constant force on the root link for a tenth of a second."""

    at_s: float
    speed: float  # m/s, its impulse over the robot's described mass
    heading: float  # rad to the left of the root link's forward axis


def settling_s(world: World) -> float:
    """For how long a robot is left standing after a reset. Compliant servos and motors sway for longer."""
    return _SOFT_SETTLE_S if world.flaws.servos or world.robot.motors else _SETTLE_S


class SimulatedDevice(Device):
    """Its physics advances by one period for each target written, and otherwise stands still. So runs repeat.

    Attributes:
        start_pose: (joints,) in which `reset` stands the robot up.
        shove: One that is due by the device's clock. `reset` clears it.
    """

    simulated = True

    def __init__(
        self, robot: Robot, payloads: Mapping[str, float] | None = None, variation: Variation = NOMINAL
    ) -> None:
        """A robot with `motors` takes impedance commands, at its own period in whole steps of the physics."""
        super().__init__(robot)
        self.world, self.start_pose = World(robot, payloads, variation), robot.stance
        self._steps, self._steps_per_watch = round(SAMPLE_S / STEP_S), _STEPS_PER_WATCH
        if robot.motors:
            self._steps = self._steps_per_watch = round(robot.motors.period / STEP_S)
            self.takes, self.period = CommandMode.IMPEDANCE, self._steps * STEP_S
        self._shares = np.linspace(0, 1, self._steps + 1)[1:, None]
        self._played = self._next = self.command_for(robot.stance)
        self._samples = 0
        self.shove: Shove | None = None
        self._settled: tuple[int, list[float]] | None = None
        self.seed_noise(0)

    def seed_noise(self, seed: int | list[int]) -> None:
        """Start the sensors afresh, so that a trial's readings depend on nothing before it."""
        self._sensors = Sensors(self.world, np.random.default_rng(seed), self._steps_per_watch * STEP_S)

    def reset(self) -> None:
        """Stand the robot up, and let it settle."""
        self._played, self._samples, self.busy = self.command_for(self.start_pose), 0, True
        self.shove, world = None, self.world
        if self._settled != (world.changes, self.start_pose.tolist()):  # otherwise it still stands just so
            world.stand(self.start_pose)
            for _ in range(round(settling_s(world) / STEP_S)):
                world.step(self._played)
            self._settled = world.changes, self.start_pose.tolist()
        self.seed_noise(0)

    def enable(self) -> None:
        """Accept targets."""
        self.enabled = True

    def hold(self) -> None:
        """Drop the queued target."""
        self.enabled, self.queued = False, 0
        if self.robot.motors:
            self._played = self._played.held(self.robot.motors)

    def write(self, command: Command) -> None:
        """During the next `read`, the servos' target goes there in a straight line. Motors get it at once."""
        self._next, self.queued = command, 1

    def glance(self) -> Sample:
        """A sample of the robot as it is, without advancing the physics."""
        self._sensors.watch()
        return self._sample()

    def read(self) -> Sample | None:
        """Play the queued target, if there is one."""
        if self.busy:
            self._samples += 1
            self.busy = self._samples < round(_AT_REST_S / self.period)
            return self.glance()
        if not self.queued:
            return None
        if self._sensors.on_floor:
            raise DeviceFault(cause=Cause.ON_FLOOR)
        start, command = self._played.angles, self._next
        targets = (
            [command] * self._steps if self.robot.motors else start + self._shares * (command.angles - start)
        )
        for step, target in enumerate(targets, start=1):
            if (shove := self.shove) and 0 < self._samples * self.period + (
                step - 0.5
            ) * STEP_S - shove.at_s < _SHOVE_S:
                newtons = shove.speed * self.robot.model.mass / _SHOVE_S
                self.world.push((newtons * np.cos(shove.heading), newtons * np.sin(shove.heading), 0))
            self.world.step(target)
            if step % self._steps_per_watch == 0:
                self._sensors.watch()
        self._played, self._samples, self.queued = command, self._samples + 1, 0
        return self._sample()

    def _sample(self) -> Sample:
        return self._sensors.sample(self._samples * self.period, self._played)

    def close(self) -> None:
        """Free the physics server."""
        self.world.close()
