"""The control loop wired to an emulator in this process, on the robot's clock alone; and motions to try."""

import io

import numpy as np
import yaml

from imitation_ros.balance.pendulum import feedback_arrays
from imitation_ros.balance.plan import with_balance
from imitation_ros.control.loop import ControlLoop
from imitation_ros.hardware.emulator import Scenario
from imitation_ros.hardware.hoap2.device import Hoap2Device
from imitation_ros.hardware.hoap2.emulator import Hoap2Emulator
from imitation_ros.hardware.hoap2.encoders import Encoders
from imitation_ros.hardware.hoap2.protocol import BAUD
from imitation_ros.hardware.hoap2.vendor_file import VendorFile
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import SAMPLE_S, Motion, Readings
from imitation_ros.robot.specimen import Specimen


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


def with_feedback(robot, motion):
    """`motion`, with the plan to keep its centre of mass where the stance has it."""
    kinematics = Kinematics(robot)
    kinematics.update(kinematics.stance)
    row = {
        "contacts": [1, 1],
        "shares": [0.5, 0.5],
        "attitudes": kinematics.stance[3:7],
        "centres": kinematics.centre(),
        "soles": kinematics.soles,
    }
    rows = {name: np.array([part] * len(motion.times)) for name, part in row.items()}
    return with_balance(motion, rows | feedback_arrays(Specimen.described(robot)))


class Cable:
    """The bridge's end of a line, whose other end the rig serves."""

    url = error = ""

    def __init__(self):
        self.arrived = self.sent = b""

    def read(self):
        data, self.arrived = self.arrived, b""
        return data

    def write(self, data):
        self.sent += data

    def close(self):
        pass


class Rig:
    def __init__(self, calibration, faults=None, baud=BAUD, **options):
        self.events, self._log, self.cable = [], io.StringIO(), Cable()
        scenario = Scenario(faults=faults or {}, baud=baud, say=self.events.append, log=self._log, **options)
        self.emulator = Hoap2Emulator(calibration, scenario)
        self.relay, self.world = self.emulator.relay, self.emulator.world
        self.device = Hoap2Device(calibration, self.cable, lambda: self.relay.now_ms / 1000)
        self._attach()
        self.alive, self.tamper = True, lambda frame: frame
        self.run(0.1)

    def _attach(self):
        self.samples, self.trial, self.states = [], [], []
        self.loop = ControlLoop(self.device, self._on_sample, lambda *s: self.states.append(s))

    def _on_sample(self, sample, in_trial):
        self.samples.append(sample)
        if in_trial:
            self.trial.append(sample)

    def run(self, seconds, until=lambda: False):
        end, cable = self.relay.now_ms + 1000 * seconds, self.cable
        while self.relay.now_ms < end and not until():
            answer, cable.sent = cable.sent, b""
            cable.arrived = self.tamper(self.emulator.step(answer))
            while self.alive and self.loop.turn():
                pass

    def arm(self):
        self.loop.arm()
        self.run(10, lambda: not self.loop.pending and self.loop.state != "running")
        return self

    def reset(self):
        self.loop.reset()
        self.run(1, lambda: not self.loop.pending)

    def play(self, motion):
        self.trial = []
        self.loop.play(motion)
        self.run(motion.duration + 10, lambda: self.loop.state != "running")
        return Readings.of(self.trial) if self.trial else None

    def writes(self):
        """The robot's time in ms, and the counts, of every write to the servos."""
        rows = [line.split(",") for line in self._log.getvalue().splitlines()[1:]]
        table = np.array(rows, dtype=int).reshape(-1, 23)
        return table[:, 0], table[:, 2:]


def vendor_file(folder, motion):
    """The path of a HOAP-2's own motion file, which a physical backend plays without a run."""
    (folder / "motion.csv").write_text(VendorFile.of(Encoders(load_robot()), motion).text())
    return folder / "motion.csv"


def without_pads(folder):
    """The path of a description of the HOAP-2 that has no foot pads."""
    robot = load_robot()
    description = yaml.safe_load(robot.path.read_text()) | {"urdf": str(robot.urdf.path)}
    for foot in description["feet"].values():
        del foot["pads"]
    (folder / "padless.yaml").write_text(yaml.safe_dump(description, sort_keys=False))
    return folder / "padless.yaml"
