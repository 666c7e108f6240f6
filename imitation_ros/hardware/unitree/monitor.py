"""Everything that is heard of a robot, and what is wrong with it. It sends no command."""

import math
import time

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.hardware.unitree import watchdog
from imitation_ros.hardware.unitree.collapse import DAMPING_KEYS
from imitation_ros.hardware.unitree.frames import Record, key_mask, pressed
from imitation_ros.hardware.unitree.network import BATTERY, COMMANDS, STATES, Network, label_of, take
from imitation_ros.hardware.unitree.receiver import SILENT_S, SIMULATOR, Receiver
from imitation_ros.hardware.unitree.switcher import CHECK, Switcher
from imitation_ros.robot.humanoid import Robot

_STOP_KEY = key_mask("select")
_DISCOVERY_S = 5.0  # for the first state
_QUIET_S = 0.5  # for which no rival may be heard
_ROUND_S, _EAGER_ROUND_S = 0.25, 0.02  # between looks at the battery and the switcher
_ANSWER_S = 2.0


class Monitor:
    """Each check returns a problem with its remedy, or nothing. All but `silence` need a `state`.

    Attributes:
        charge: Per cent, or None if the robot does not report its battery.
    """

    def __init__(self, robot: Robot, network: Network) -> None:
        assert robot.unitree
        self._robot, self._link, self.address = robot, robot.unitree, network.address
        self.receiver, self.switcher = Receiver(network), Switcher(network)
        self._commands, self._battery = network.reader(COMMANDS), network.reader(BATTERY)
        self._hottest = np.array([self._link.hottest_casing, self._link.hottest_winding])
        self._watchdogs: set[int] = set()
        self.charge: int | None = None
        self._first_heard_at = self._asking_since = math.inf
        self._rival_at = self._other_robot_at = self._round_at = -math.inf
        self._switcher_owes = False

    @property
    def state(self) -> Record:
        """The newest, or None."""
        return self.receiver.state

    @property
    def motors(self) -> Record:
        """(joints,) the newest states of the described motors."""
        return self.state["motors"][self._link.slots]

    @property
    def stop_key(self) -> bool:
        """Whether the remote's key for an ordinary stop is down."""
        return self.state is not None and pressed(self.state, _STOP_KEY)

    @property
    def settled(self) -> bool:
        """Whether it has listened for long enough to know who else commands the robot."""
        return time.monotonic() > self._first_heard_at + _QUIET_S and not self._switcher_owes

    def ask_again(self) -> None:
        """Be `settled` only once the switcher has given a new answer."""
        self.switcher.forget()
        self._asking_since = math.inf
        self._look_round(time.monotonic())

    def poll(self) -> bool:
        """Take what has come. Returns whether there is a new state."""
        sender = self.receiver.sender
        if not self.receiver.poll():
            return False
        now = time.monotonic()
        self._first_heard_at = min(self._first_heard_at, now)
        if sender not in (0, self.receiver.sender):
            self._other_robot_at = now
        for command in take(self._commands):
            writer = command.sample_info.publication_handle
            if writer in self._watchdogs or label_of(self._commands, writer) == watchdog.LABEL:
                self._watchdogs.add(writer)  # it gives way to whoever commands next
            else:
                self._rival_at = now
        if now > self._round_at + (_EAGER_ROUND_S if self._switcher_owes else _ROUND_S):
            self._look_round(now)
        return True

    def listen(self) -> bool:
        """The same, after waiting a moment for a state."""
        self.receiver.wait(_EAGER_ROUND_S)
        return self.poll()

    def settle(self) -> None:
        """Listen until it is `settled`, or it is plain that it will not be."""
        while not (self.settled or self.silence() or time.monotonic() > self._asking_since + _ANSWER_S):
            self.listen()

    def _look_round(self, now: float) -> None:
        self._round_at = now
        for battery in take(self._battery):
            self.charge = battery.soc
        self.switcher.listen()
        if present := self.switcher.present:
            self.switcher.request(CHECK)
        else:
            self.switcher.forget()
        self._switcher_owes = present and self.switcher.controller is None
        self._asking_since = min(self._asking_since, now) if self._switcher_owes else math.inf

    def silence(self) -> str:
        """Whether the link is lost, or was never there."""
        if self.receiver.silent_s < (_DISCOVERY_S if self.state is None else SILENT_S):
            return ""
        if self.state is not None:
            return "the robot has fallen silent. Check the cable"
        if self.receiver.rejected:
            return f"the states on {STATES} have wrong CRCs. A simulator is accepted on --interface lo only"
        return (
            f"no robot publishes {STATES} at {self.address}. Check the cable, and that the interface has an "
            "address in the robot's subnet"
        )

    def rivals(self) -> str:
        """Whether a command of ours would meet somebody else's, or reach another robot."""
        now = time.monotonic()
        if now < self._other_robot_at + _QUIET_S:
            return f"a second robot or simulator has published at {self.address}. Give each its own domain"
        if self.switcher.controller:
            return (
                f"the built-in controller ({self.switcher.controller}) has the motors. "
                "Hoist the robot, and release it with `imitate relax`"
            )
        if now > self._asking_since + _ANSWER_S:
            return "the motion switcher does not say whether the built-in controller runs. Restart the robot"
        return f"another program writes to {COMMANDS}. End it" if now < self._rival_at + _QUIET_S else ""

    def misfit(self) -> str:
        """Whether the hardware is not what the description says."""
        machine, misfits = int(self.state["mode_machine"]), self._link.misfits
        if self.receiver.simulator or misfits.get(machine) == "":
            return ""
        unknown = "a simulator is accepted on --interface lo only" if machine == SIMULATOR else ""
        reason = misfits.get(machine) or unknown or "`unitree.machines` does not list it"
        return f"the robot's mode_machine, {machine}, does not fit {self._robot.path.name}: {reason}"

    def linkage_mode(self) -> str:
        """Whether the ankles and the waist are reported as their motors, and not as pitch and roll."""
        if not self.state["mode_pr"]:
            return ""
        return "another program has left mode_pr at 1. Hoist the robot, and run `imitate relax`"

    def emergency_keys(self) -> str:
        """Whether the operator wants the robot frozen at once."""
        return "L2+B was pressed on the remote" * pressed(self.state, DAMPING_KEYS)

    def motor_faults(self) -> str:
        """Whether a motor reports a fault."""
        errors = self.state["motors"]["error"][self._link.slots]
        if not errors.any():
            return ""
        return (
            f"{self._named(errors != 0)} reports the fault {errors.max():#x}. Hoist the robot, and restart it"
        )

    def heat(self) -> str:
        """Whether a motor's casing or winding is too hot."""
        hot = self.state["motors"]["celsius"][self._link.slots] > self._hottest
        if not hot.any():
            return ""
        named = self._named(hot.any(axis=1))
        return f"{named} is too hot. Hoist the robot, end the run, and let it cool after `imitate relax`"

    def battery(self) -> str:
        """Whether it is nearly flat."""
        if self.charge is None or self.charge >= self._link.lowest_charge:
            return ""
        return f"the battery is below {self._link.lowest_charge:g}%. Hoist the robot, and change it"

    def _named(self, which: Array) -> str:
        return ", ".join(self._robot.joints[index] for index in np.flatnonzero(which))
