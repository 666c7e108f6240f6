"""The simulated backend."""

import time

from rosgraph_msgs.msg import Clock

from imitation_ros.arrays import Array
from imitation_ros.control.imu_mount import ImuMount
from imitation_ros.nodes.backend import BackendNode
from imitation_ros.nodes.messages import NANOSECONDS, to_stamp
from imitation_ros.nodes.process import deliver_waiting
from imitation_ros.robot.motion import SAMPLE_S, Motion, Sample
from imitation_ros.robot.payloads import parse_payloads
from imitation_ros.sim.device import SimulatedDevice
from imitation_ros.sim.simulator import trial_seed
from imitation_ros.sim.world import Variation

_IDLE_S = 0.1  # between samples of a robot that waits; its physics stands still, so that runs repeat
_POLL_S = 0.2  # of simulated time at full speed, between two polls of the services


class SimNode(BackendNode):
    """Plays trials as fast as it can, or by the clock, and stamps them with simulated time."""

    def __init__(self) -> None:
        self._nanoseconds, self._due = 0, time.monotonic()
        super().__init__()
        self._time_topic = (
            self.create_publisher(Clock, "/clock", 1) if self.parameter("use_sim_time", False) else None
        )
        self.loop.reset()

    def open_device(self) -> SimulatedDevice:
        """Load the robot into PyBullet."""
        self._seed, self._realtime = self.parameter("seed", 0), self.parameter("realtime", False)
        payloads = parse_payloads(self.robot, self.parameter("payload", ""))
        variation = Variation(specimen=self.parameter("specimen", 0))
        self._device = SimulatedDevice(self.robot, payloads, variation)
        return self._device

    def stamp(self, sample: Sample) -> int:
        """A period after the last, whether or not the physics has advanced."""
        self._nanoseconds += round(SAMPLE_S * NANOSECONDS)
        if self._time_topic:
            self._time_topic.publish(Clock(clock=to_stamp(self._nanoseconds)))
        return self._nanoseconds

    def now(self) -> int:
        """With `use_sim_time` it is the source of ROS time, and need not wait to hear itself."""
        return self._nanoseconds if self._time_topic else super().now()

    def root_pose(self) -> Array:
        """The true pose."""
        return self._device.world.root_pose()

    def command(self, motion: Motion, trial: str, live: bool) -> None:
        """Begin at once, with sensor noise that depends on the seed and the trial's name alone."""
        streaming = live and self.loop.following
        super().command(motion, trial, live)
        if not streaming:
            self._device.seed_noise(trial_seed(self._seed, trial))
            self._due = time.monotonic()

    def work(self) -> int:
        """Step the robot, and serve between steps."""
        loop, mount = self.loop, ImuMount(self.robot)
        cycles = round(SAMPLE_S / self._device.period)  # between two looks at the clock
        while True:
            if loop.moving and not loop.following and not self._realtime:
                for _ in range(round(_POLL_S / self._device.period)):
                    loop.turn()
                self.spin_once(0.0)
                continue
            self.spin_once(max(self._due - time.monotonic(), 0.0))
            if time.monotonic() >= self._due:
                if loop.following:  # a simulation that runs late must not also act on old targets
                    deliver_waiting(self.commands, self.strides)
                if loop.moving:
                    for _ in range(cycles):
                        loop.turn()
                else:
                    mount.forget()  # the joints stand still, wherever the last trial left them
                    self.publish_sample(mount.to_root(self._device.glance()), in_trial=False)
                period = cycles * self._device.period if loop.moving else _IDLE_S
                self._due = max(self._due + period, time.monotonic() - _IDLE_S)
