"""An emulated G1 and the control loop in one process, in lockstep over DDS on loopback."""

import socket
import time
from contextlib import closing, contextmanager, suppress

import numpy as np

from imitation_ros.control.loop import ControlLoop
from imitation_ros.hardware.emulator import Scenario
from imitation_ros.hardware.unitree.address import Address
from imitation_ros.hardware.unitree.device import UnitreeDevice
from imitation_ros.hardware.unitree.emulator import UnitreeEmulator
from imitation_ros.robot.description import load_robot

G1 = load_robot("g1")
_PATIENCE_S = 30


@contextmanager
def free_address():
    """A domain on loopback that no other test has meanwhile."""
    with socket.socket(socket.AF_UNIX) as lock:
        for domain in range(1, 20):
            with suppress(OSError):
                lock.bind(f"\0imitation_ros_test_domain_{domain}")
                break
        yield Address("lo", domain)


class Rig:
    """The robot stays on its hoist, which needs no physics, unless `attended` is set.

    Attributes:
        heard: The robot's milliseconds at which commands arrived.
        alive: Whether the controller gets any processor time.
    """

    def __init__(self, address):
        self.address, self.heard, self.attended = address, [], False
        self.emulator = UnitreeEmulator(G1, address, Scenario(say=lambda _: None))
        operate = self.emulator._operate
        self.emulator._operate = lambda: self.attended and operate()
        self.connect()

    def connect(self):
        self.device, self.alive = UnitreeDevice(G1, self.address), True
        self.loop = ControlLoop(self.device, lambda *_: None)
        self.until(lambda: self.loop.sample)

    def step(self):
        line = self.emulator.line
        if arrived := line.read():
            self.heard.append(self.emulator.now_ms)
        line.write(self.emulator.step(arrived))
        while self.alive and self.loop.turn():
            pass

    def run(self, seconds):
        """So many of the robot's seconds, as fast as they compute."""
        for _ in range(round(1000 * seconds / self.emulator.period_ms)):
            self.step()

    def until(self, condition, slowdown=1):
        """No faster than the wall clock, by which other processes and some limits go."""
        deadline = time.monotonic() + _PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, f"it is {self.loop.state}: {self.loop.reason}"
            time.sleep(slowdown * self.emulator.period_ms / 1000)
            self.step()

    def mend(self):
        """End every timed fault, and wait until the robot is heard again."""
        self.emulator._ends_ms.clear()
        self.emulator.keys = 0
        self.run(0.01)
        self.until(lambda: self.loop.sample)

    def arm(self):
        self.loop.stop()
        self.loop.reset()
        self.loop.arm()
        self.until(lambda: not self.loop.pending)
        self.run(0.02)
        assert self.device.enabled and self.loop.state == "running", self.loop.reason
        return self

    def drive(self, command):
        """Answer one sample with `command`, in the loop's place."""
        self.alive = False
        self.until(self.device.read, slowdown=0)
        self.device.write(command)
        self.step()

    def holds(self, command):
        return np.allclose(self.emulator.command.terms, command.held(G1.motors).terms, atol=1e-5)

    @property
    def damping(self):
        command = self.emulator.command
        return not (command.stiffness.any() or command.torques.any()) and command.damping.all()

    def silent_for(self, seconds):
        self.run(0.01)
        before = len(self.heard)
        self.run(seconds)
        return len(self.heard) == before


@contextmanager
def running_rig():
    with free_address() as address, closing((rig := Rig(address)).emulator.line):
        try:
            yield rig
        finally:
            rig.device.close()
