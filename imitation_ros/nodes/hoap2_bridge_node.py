"""The hardware backend: the sim node's topics and services, over a serial link to the robot's relay."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.bringup.confinement import confine_this_process
from imitation_ros.control.states import ARMED, AT_REST, COMMANDER_GONE
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.hardware.hoap2.bridge import Bridge
from imitation_ros.hardware.hoap2.calibration import load_calibration
from imitation_ros.hardware.hoap2.protocol import BAUD
from imitation_ros.hardware.hoap2.senses import BATTERY, IMU, PADS
from imitation_ros.hardware.lines import SerialLine
from imitation_ros.nodes.backend import BackendNode
from imitation_ros.nodes.messages import NANOSECONDS
from imitation_ros.nodes.process import request_realtime_priority, run_node
from imitation_ros.robot.motion import Motion, Sample

_POLL_S = 0.004
_SILENCE_S = 1.5  # of the wall clock before a silent relay is reported; it has stopped long before
_ANSWER_S = 3.0  # for the relay to confirm an arm or a reset


@dataclass(frozen=True)
class BridgeSettings:
    """Parameters of the hoap2_bridge node."""

    port: str = ""
    baud: int = BAUD
    calibration: str = ""


class BridgeNode(BackendNode):
    """One thread serves ROS and answers the relay, so the robot stops if any part of it hangs."""

    def __init__(self) -> None:
        super().__init__("hoap2_bridge")
        settings = self.settings(BridgeSettings)
        self._calibration = load_calibration(self.robot, settings.calibration)
        self._bridge = Bridge(self._calibration, self._on_sample, self._on_state)
        self._line = SerialLine(settings.port, settings.baud)
        self._heard_at, self._commanded, self._live, self._closing = time.monotonic(), False, False, False
        self._nanoseconds, self._robot_time = 0, np.inf
        self._listen_until(lambda: self._bridge.report or self._bridge.state == "fault")
        self.set_state(self._bridge.state, self._bridge.reason)

    def arm(self) -> None:
        """Let the robot move, at first slowly to its stance."""
        self._bridge.arm()
        self._confirm(ARMED)

    def stop(self) -> None:
        """Hold the pose, with the servos on, until armed again."""
        self._bridge.halt("disarmed", "stop requested")
        self._line.write(self._bridge.answer())

    def reset(self) -> None:
        """The operator says that the robot is upright again."""
        self._bridge.reset()
        self._confirm(("disarmed", *AT_REST))

    def target(self) -> Array:
        """The angles that the servos chase now."""
        return self._bridge.target()

    def root_pose(self) -> Array:
        """From the legs and the gyro."""
        return self._bridge.senses.odometry.root_pose()

    def command(self, motion: Motion, trial: str) -> None:
        """Start a trial, or follow live targets."""
        live = len(motion.times) == 1
        if not (live and self._live) and self.count_publishers("status") > 1:
            raise InputError("another backend shares this namespace, and the command may be meant for it")
        self._bridge.command(motion)
        if not (live and self._live):
            self.begin(trial, recording=not live)
        self._live = live

    def details(self) -> dict[str, object]:
        """The health of the link, and the raw counts that a calibration is made from."""
        bridge = self._bridge
        details: dict[str, object] = {"lost_reports": bridge.lost, "bad_frames": bridge.decoder.rejected}
        details["pulse_factors"] = json.dumps(self._calibration.encoders.pulse_factors)
        if bridge.report:
            counts = bridge.report.analogue
            details["battery_volts"] = round(counts[BATTERY] * self._calibration.volts_per_count, 1)
            raw = {
                "gyro_zero": bridge.senses.gyro_zero,
                "imu_counts": counts[IMU],
                "pad_counts": counts[PADS],
            }
            details |= {key: " ".join(f"{n:.1f}" for n in numbers) for key, numbers in raw.items()}
        return details

    def _on_state(self, state: str, reason: str) -> None:
        self._live = False
        if not self._closing:
            self.set_state(state, reason)

    def _on_sample(self, sample: Sample, in_trial: bool) -> None:
        """Stamps follow the robot's clock, from the time of day at which its relay was first heard."""
        if sample.time > self._robot_time:
            self._nanoseconds += round((sample.time - self._robot_time) * 1000) * (NANOSECONDS // 1000)
        else:
            self._nanoseconds = max(self._nanoseconds + 1, self.get_clock().now().nanoseconds)
        self._robot_time = sample.time
        self.publish_sample(sample, self._nanoseconds, in_trial)

    def _exchange(self) -> None:
        bridge, now = self._bridge, time.monotonic()
        if bridge.receive(self._line.read()):
            self._heard_at = now
        elif self._line.error or now > self._heard_at + _SILENCE_S:
            bridge.lose_link("the port has closed" if self._line.error else "the relay does not answer")
        self._line.write(bridge.answer())

    def _listen_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + _ANSWER_S
        while not condition() and time.monotonic() < deadline:
            time.sleep(_POLL_S)
            self._exchange()

    def _confirm(self, hoped: tuple[str, ...]) -> None:
        bridge = self._bridge
        self._listen_until(lambda: not bridge.pending)
        if bridge.pending:
            bridge.halt("fault", "the relay does not hear the bridge")
        if bridge.state not in hoped:
            raise ImitationError(bridge.reason)

    def work(self) -> int:
        """Serve, and answer the relay between callbacks."""
        request_realtime_priority()
        while True:
            self.spin_once(_POLL_S)
            self.claim.serve(self.stop)
            self._exchange()
            commanded, self._commanded = self._commanded, self.commands.get_publisher_count() > 0
            if commanded and not self._commanded and self.state in ARMED:
                self._bridge.halt("disarmed", COMMANDER_GONE)

    def close(self) -> None:
        """Stop the robot now, rather than leave that to the relay's watchdog."""
        self._closing = True
        self.stop()
        self._line.close()
        super().close()


def main() -> None:
    """Run the node, confined however it was started."""
    # Without shared memory: publishing through it can block for 0.3 s when another process ends.
    confine_this_process(shared_memory=False)
    run_node(BridgeNode)


if __name__ == "__main__":
    main()
