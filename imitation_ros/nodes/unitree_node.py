"""The backend of a Unitree robot: the sim node's topics and services, over its low-level DDS topics."""

import time

from imitation_ros.control.device import Device
from imitation_ros.control.states import ARMED, Cause
from imitation_ros.hardware.unitree.address import checked_address
from imitation_ros.nodes.hardware_backend import HardwareBackend
from imitation_ros.nodes.process import deliver_waiting

_SLICE_S = 0.006  # of cycles between two looks at ROS, each of which costs as much as a cycle's I/O


class UnitreeNode(HardwareBackend):
    """It waits on the robot's states and not on ROS, so that each is answered as soon as it comes."""

    poll_s = 0.0

    def open_device(self) -> Device:
        """Join the robot's DDS domain, and start the watchdog."""
        address = checked_address(self.parameter("interface", ""), self.parameter("domain", 0))
        from imitation_ros.hardware.unitree.device import UnitreeDevice  # it needs the optional cyclonedds

        self._device = UnitreeDevice(self.robot, address)
        return self._device

    def drive(self) -> None:
        """Answer states for a while. It returns just after an answer, when the next state is furthest off."""
        loop, device, until = self.loop, self._device, time.monotonic() + _SLICE_S
        while True:
            device.at_rest = not loop.commanded
            answered, late_s = loop.turn(), time.monotonic() - until
            if device.monitor.stop_key and loop.state in ARMED:
                loop.stop(Cause.STOP_KEY)
            if late_s > (0 if answered else _SLICE_S):
                return
            if not answered:
                device.wait(_SLICE_S)

    def spin_once(self, timeout_s: float = _SLICE_S) -> None:
        """Take every live target too, since they may come faster than one a slice."""
        super().spin_once(timeout_s)
        if self.loop.following:
            deliver_waiting(self.commands)

    def details(self) -> dict[str, object]:
        """The health of the robot and of the link, and whether a physical robot can be on it."""
        monitor = self._device.monitor
        identity: dict[str, object] = {"network": "loopback" if monitor.address.loopback else "wired"}
        if monitor.state is None:
            return identity
        return identity | {
            "mode_machine": int(monitor.state["mode_machine"]),
            "battery_percent": "" if monitor.charge is None else monitor.charge,
            "hottest_celsius": monitor.motors["celsius"].max(),
            "failed_reads": monitor.receiver.rejected,
        }
