"""A robot behind Unitree's low-level topics as a device of the control loop."""

import time

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.control.device import Command, CommandMode, Device, DeviceFault
from imitation_ros.control.imu_mount import link_to_aligned
from imitation_ros.control.states import Cause
from imitation_ros.hardware.unitree.address import Address
from imitation_ros.hardware.unitree.collapse import CollapseWatch, upward
from imitation_ros.hardware.unitree.frames import damping_terms, encode_command
from imitation_ros.hardware.unitree.monitor import Monitor
from imitation_ros.hardware.unitree.network import COMMANDS, Network, send
from imitation_ros.hardware.unitree.watchdog import LATE_S, Watchdog
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.motion import Sample

_EARLY_S = 0.0005  # by which a state may come before its period is over
_BLIND_S = 0.25  # of silence, after which the pose is frozen in case commands still arrive
_PAUSE_AT_REST_S = 2.0  # for which the watchdog may stand in while the host receives a long motion
_WATCHDOG_START_S = 20.0
_LAST_WORDS = 3  # times that the last command is sent, since the robot's reader may be best effort
_NO_PADS = np.zeros(0)


class UnitreeDevice(Device):
    """It sends nothing until it is enabled, and from then on one command a period, by the robot's clock.

    Between motions and after a fault that is the held command. It falls silent again only if a rival takes
    the motors or the link is lost, since an old command would then make the robot jump.

    Attributes:
        monitor: What has been heard.
        watchdog: The process that stands in for this one.
        at_rest: Whether the robot only stands, so that a pause which the watchdog has bridged is no fault.
    """

    takes, longest_gap = CommandMode.IMPEDANCE, LATE_S

    def __init__(self, robot: Robot, address: Address) -> None:
        """Raises InputError."""
        super().__init__(robot)
        assert robot.motors and robot.unitree
        self._motors, self._slots, self.period = robot.motors, robot.unitree.slots, robot.motors.period
        self._network = Network(address)
        self.monitor, self._writer = Monitor(robot, self._network), self._network.writer(COMMANDS)
        self.watchdog, self.at_rest = Watchdog(address), False
        self._to_aligned, self._damping = link_to_aligned(robot), Command(*damping_terms(len(robot.joints)))
        self._command: Command | None = None  # the one in force
        self._collapse: CollapseWatch | None = None  # set while that is a held one
        self._time = -np.inf  # of the newest state that was due
        self._owed = self._blind = self._was_at_rest = self._started = False
        self._fault = ""

    def wait(self, seconds: float) -> None:
        """Return once there may be a sample, or the time is up."""
        self.monitor.receiver.wait(seconds)

    def read(self) -> Sample | None:
        """The newest state, once a period has passed. While something is wrong, each one raises instead."""
        if self._owed:  # the loop had nothing new for the last sample
            self._repeat()
        receiver = self.monitor.receiver
        if not self.monitor.poll():
            self._check_silence()
            return None
        self._blind, gap_s = False, receiver.time - self._time
        if gap_s < self.period - _EARLY_S:
            if receiver.simulator:  # it applies the gains only when a command arrives
                self._repeat()
            return None
        self._time, self._owed, self.queued = receiver.time, True, 0
        self._check_takeover(gap_s)
        self._check_robot()
        if not self._started and not self._start():
            return None
        angles, speeds, _, torques = self.monitor.motors["motion"].T.astype(float)
        if self.busy and self.monitor.settled:
            self.enabled, self.busy, self._collapse = True, False, None
            self._command = self._command if self._stiff else self.command_for(angles)
        return self._sample(angles, speeds, torques)

    def enable(self) -> None:
        """Stiffen the joints where they are, once the switcher has confirmed that nothing else runs."""
        self.monitor.ask_again()
        self.busy = True

    def write(self, command: Command) -> None:
        """Send it at once."""
        self.queued = 1
        if not np.isfinite(np.concatenate(command)).all():
            self._fault = "the controller has computed a command that is not finite"
        elif self.enabled:
            self._send(command)

    def hold(self) -> None:
        """Freeze the last command. A robot that is damping goes on doing that."""
        was_enabled, self.enabled, self.busy, self.queued = self.enabled, False, False, 0
        if was_enabled and self._command:
            self._command, self._collapse = self._fallback(self._command), CollapseWatch(self.monitor.state)
            self._repeat()

    def give_way(self) -> None:
        """Damp every joint, if the motors are ours."""
        if self._stiff:
            self._command, self._collapse = self._damping, None
            self._repeat()

    def close(self) -> None:
        """Leave the held command in force, and end the watchdog."""
        self.hold()
        for _ in range(_LAST_WORDS if self._command else 0):
            self._repeat()
            time.sleep(self.period)
        self.watchdog.close()
        self._network.close()

    @property
    def _stiff(self) -> bool:
        return self._command is not None and self._command is not self._damping

    def _fallback(self, command: Command) -> Command:
        return command if command is self._damping else command.held(self._motors)

    def _encode(self, command: Command) -> bytes:
        return encode_command(self.monitor.state["mode_machine"], self._slots, command.terms)

    def _send(self, command: Command) -> None:
        """Nothing goes out after a takeover until `read` has seen what became of the robot meanwhile."""
        self.watchdog.listen()
        if not self.watchdog.took_over:
            send(self._writer, self._encode(command))
            self.watchdog.feed(self._encode(self._fallback(command)))
            self._command, self._was_at_rest = command, self.at_rest
        self._owed = False

    def _repeat(self) -> None:
        if self._command:
            self._send(self._command)

    def _let_go(self) -> None:
        self.hold()
        if self._command:
            self.watchdog.stand_down()
        self._command = self._collapse = None
        self.watchdog.took_over = self.watchdog.damped = False

    def _start(self) -> bool:
        """The loop gets no sample, and so cannot be armed, until the watchdog is at its post."""
        self._started = self.watchdog.ready and self.monitor.settled
        if not self.watchdog.ready and self._time > _WATCHDOG_START_S:
            raise DeviceFault("the watchdog does not hear the robot")
        return self._started

    def _check_silence(self) -> None:
        if problem := self.monitor.silence():
            self._let_go()
            raise DeviceFault(problem)
        if self.enabled and self._command and self.monitor.receiver.silent_s > _BLIND_S and not self._blind:
            self._blind = True
            self._send(self._fallback(self._command))

    def _check_takeover(self, gap_s: float) -> None:
        watchdog, monitor = self.watchdog, self.monitor
        watchdog.listen()
        if problem := monitor.rivals() or monitor.misfit():
            self._let_go()
            raise DeviceFault(problem)
        took_over, damped = watchdog.took_over, watchdog.damped
        if damped or (self._collapse and self._collapse.due(monitor.state, self._time)):
            self.hold()
            self.give_way()
            watchdog.took_over = watchdog.damped = False
            raise DeviceFault(cause=Cause.COLLAPSED)
        watchdog.took_over = False
        late = gap_s > _PAUSE_AT_REST_S if self._was_at_rest else took_over or gap_s > LATE_S
        if self.enabled and late:
            self.hold()
            blame = (
                "this computer fell behind, and the watchdog took over" if took_over else "the link stalled"
            )
            raise DeviceFault(f"{blame}: the robot got no command for {gap_s:.2f} s")

    def _check_robot(self) -> None:
        monitor, pending, self._fault = self.monitor, self._fault, ""
        problems = (
            pending,
            "the watchdog has ended. Start the command again" * self.watchdog.gone,
            monitor.emergency_keys(),
            monitor.linkage_mode(),
            monitor.motor_faults(),
            monitor.heat(),
            monitor.battery(),
        )
        if any(problems):
            self.hold()
            raise DeviceFault("; ".join(filter(None, problems)))

    def _sample(self, angles: Array, speeds: Array, torques: Array) -> Sample:
        imu, command = self.monitor.state["imu"], self._command
        gyro, acceleration = self._to_aligned @ imu["gyro"], self._to_aligned @ imu["acceleration"]
        targets = command.angles if command and self._stiff else angles
        demands = command.demands(angles, speeds) if command else 0 * angles
        up = self._to_aligned @ upward(self.monitor.state)
        return Sample(self._time, angles, gyro, acceleration, _NO_PADS, targets, speeds, torques, demands, up)
