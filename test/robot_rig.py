"""A bridge wired to an emulator in this process, stepped by the robot's clock alone; and motions to try."""

import io

import numpy as np

from imitation_ros.hardware.hoap2.bridge import Bridge
from imitation_ros.hardware.hoap2.emulator import Emulator
from imitation_ros.hardware.hoap2.protocol import BAUD
from imitation_ros.robot.motion import SAMPLE_S, Motion, Readings


def there_and_back(robot, seconds, **degrees):
    """A smooth move of the named joints away from the stance and back."""
    times = np.arange(round(seconds / SAMPLE_S) + 1) * SAMPLE_S
    change = np.zeros(len(robot.joints))
    for name, amount in degrees.items():
        change[robot.joint_index(name)] = np.radians(amount)
    return Motion.of(times, robot.stance + np.sin(np.pi * times / seconds)[:, None] ** 2 * change)


def wave(robot, seconds=1.0):
    return there_and_back(robot, seconds, rarm_joint_1=-35, larm_joint_4=-30)


def topple(robot):
    return there_and_back(robot, 2.0, lleg_joint_5=25, rleg_joint_5=25)


class Rig:
    def __init__(self, calibration, faults=None, baud=BAUD, **options):
        self.events, self.samples, self.trial, self.states = [], [], [], []
        self._log = io.StringIO()
        self.emulator = Emulator(
            calibration, faults=faults, baud=baud, say=self.events.append, log=self._log, **options
        )
        self.relay = self.emulator.relay
        self.bridge = Bridge(calibration, self._on_sample, lambda *state: self.states.append(state))
        self.alive, self.tamper, self.sent, self._answer = True, lambda frame: frame, [0, 0], b""
        self.run(0.1)

    def _on_sample(self, sample, in_trial):
        self.samples.append(sample)
        if in_trial:
            self.trial.append(sample)

    def run(self, seconds, until=lambda: False):
        end = self.relay.now_ms + 1000 * seconds
        while self.relay.now_ms < end and not until():
            report = self.tamper(self.emulator.step(self._answer))
            self._answer = b""
            if self.alive:
                self.bridge.receive(report)
                self._answer = self.bridge.answer()
            self.sent = [self.sent[0] + len(report), self.sent[1] + len(self._answer)]

    def arm(self):
        self.bridge.arm()
        self.run(10, lambda: not self.bridge.pending and self.bridge.state != "running")
        return self

    def reset(self):
        self.bridge.reset()
        self.run(1, lambda: not self.bridge.pending)

    def play(self, motion):
        self.trial = []
        self.bridge.command(motion)
        self.run(motion.duration + 10, lambda: self.bridge.state != "running")
        return Readings.of(self.trial) if self.trial else None

    def writes(self):
        """The robot's time in ms, and the counts, of every write to the servos."""
        rows = [line.split(",") for line in self._log.getvalue().splitlines()[1:]]
        table = np.array(rows, dtype=int).reshape(-1, 23)
        return table[:, 0], table[:, 2:]
