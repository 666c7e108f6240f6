"""A PyBullet robot behind Unitree's DDS topics, with its services, its remote and an operator."""

import json
from collections import deque

import numpy as np
from scipy.spatial.transform import Rotation

from imitation_ros.control.device import Command
from imitation_ros.control.imu_mount import link_to_aligned
from imitation_ros.errors import InputError
from imitation_ros.hardware.emulator import Emulator, Scenario
from imitation_ros.hardware.lines import Line
from imitation_ros.hardware.unitree import frames, idl, network
from imitation_ros.hardware.unitree.address import LOOPBACK, Address
from imitation_ros.hardware.unitree.network import Network, send, take
from imitation_ros.hardware.unitree.switcher import CHECK, RELEASE
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.motion import Sample
from imitation_ros.sim.sensors import ACCELEROMETER_NOISE, GYRO_NOISE

_ASKEW, _STILL = np.radians(5), np.radians(1)
_SET_DOWN_MS, _PICK_UP_MS, _SERVICE_MS = 400, 1000, 20
_CELSIUS, _CHARGE, _OVERLOAD = 40, 80, 0x4


class _DdsLine(Line):
    """Reads the newest command, and writes states."""

    def __init__(self, net: Network) -> None:
        self._network, self.url = net, str(net.address)
        self._commands, self._states = net.reader(network.COMMANDS), net.writer(network.STATES)
        self._waitset = net.waitset(self._commands)

    def wait(self, seconds: float) -> None:
        self._waitset.wait(int(seconds * 1e9))

    def read(self) -> bytes:
        return b"".join(message.payload for message in take(self._commands))

    def write(self, data: bytes) -> None:
        if data:
            send(self._states, data)

    def close(self) -> None:
        self._network.close()


class UnitreeEmulator(Emulator):
    """It starts limp on a hoist.

    Its operator sets it down once it is stiff and still, and hoists it again after a fall.
    A command with a wrong CRC or mode is ignored, and the last good one stays in force.

    Attributes:
        line: For `run`.
        command: The one in force.
        hoisted: Whether it hangs. Its joints are then simply at their targets.
        machine: Its `mode_machine`.
        controller: The name of the built-in controller while that runs.
        keys: The mask of the remote's keys that are down.
    """

    FAULTS = ("corrupt", "drop", "unplug", "error", "heat", "battery", "builtin", "intruder", "key", "jam",
              "push")  # fmt: skip
    late_ms = 8

    def __init__(self, robot: Robot, address: Address, scenario: Scenario) -> None:
        """Raises InputError."""
        assert robot.unitree
        if not address.loopback:
            raise InputError(f"an emulator runs on --interface {LOOPBACK} only, where no robot can be")
        self._link, self.keys, self.controller = robot.unitree, 0, ""
        if not (fitting := [machine for machine, misfit in self._link.misfits.items() if not misfit]):
            raise InputError(f"none of the `unitree.machines` in {robot.path} fits its joints and limits")
        super().__init__(robot, scenario, robot.joints)
        net, self.machine = Network(address), fitting[0]
        self.line, self._requests = _DdsLine(net), net.reader(network.REQUESTS, depth=8)
        self._responses, self._battery = net.writer(network.RESPONSES), net.writer(network.BATTERY)
        self._intruder = net.writer(network.COMMANDS)
        self._knee = self._link.slots[robot.segments["right_leg"][-3]]  # which faults strike
        self._from_aligned, self._upright = link_to_aligned(robot).T, self.world.imu_motion()[0]
        self.command = Command(*frames.damping_terms(len(robot.joints)))
        self.target = robot.stance + self._rng.uniform(-_ASKEW, _ASKEW, len(robot.joints))
        self.hoisted, self._fell_ms = True, np.inf
        self._recent = deque([self.target], maxlen=_SET_DOWN_MS // _SERVICE_MS)
        if self._due_ms.get("builtin") == 0:  # as after switching a robot on
            del self._due_ms["builtin"]
            self.inject("builtin")

    def inject(self, kind: str) -> None:
        """Begin a timed fault now. The built-in controller runs until it is released."""
        super().inject(kind)
        if kind == "builtin":
            self.controller = "ai"

    def _in_force(self) -> Command:
        return self.command

    def _cycle(self, arrived: bytes) -> bytes:
        if arrived:
            self._obey(arrived)
        if not self.hoisted:
            self._step_physics()
            if np.abs(self.target - self.robot.stance).max() > 2 * _STILL:
                self._motion_ms += self.period_ms
        if self.now_ms % _SERVICE_MS == 0 and not self._has("unplug"):
            self._serve()
        if self.now_ms % _SERVICE_MS == 0:
            self._operate()
        return frames.STATE.encode(self._state()) if self._reading_is_due() else b""

    def _obey(self, payload: bytes) -> None:
        command, intact = frames.COMMAND.decode(payload)
        if command is None or not intact or self._has("jam"):
            return
        if (command["mode_pr"], command["mode_machine"]) == (0, self.machine):
            was_stiff = self.command.stiffness.any()
            self.command = Command(*frames.command_terms(command, self._link.slots))
            self.target = np.where(self.command.stiffness > 0, self.command.angles, self.target)
            self._log(self.now_ms, *self.target.round(5).tolist())
            if self.command.stiffness.any() != was_stiff:
                self._tell("damping" if was_stiff else "stiff")

    def _serve(self) -> None:
        """The topics beside the states and the commands."""
        for request in take(self._requests, 8):
            identity = request.header.identity
            if identity.api_id == RELEASE and self.controller:
                self.controller = ""
                self._tell("the built-in controller has been released")
            answer = json.dumps({"form": "0", "name": self.controller}) * (identity.api_id == CHECK)
            self._responses.write(idl.Response(idl.ResponseHeader(identity, idl.Status(0)), answer))
        if self.now_ms % (5 * _SERVICE_MS) == 0:
            charge = int(self._link.lowest_charge / 2) if self._has("battery") else _CHARGE
            self._battery.write(idl.BmsState(soc=charge))
        if self._has("intruder"):
            send(self._intruder, frames.encode_command(self.machine, self._link.slots, self.command.terms))

    def _operate(self) -> None:
        if self.hoisted:
            self._recent.append(self.target)
            if not self.command.stiffness.any():
                self._recent.clear()
            elif len(self._recent) == self._recent.maxlen and np.ptp(self._recent, axis=0).max() < _STILL:
                self.hoisted = False
                self.world.place(self.target)
                self._restart_sensors()
                self._tell("set down")
            return
        if self._sensors.on_floor:
            self._fell_ms = min(self._fell_ms, self.now_ms)
        if self.now_ms > self._fell_ms + _PICK_UP_MS:
            self.hoisted, self._fell_ms = True, np.inf
            self._recent.clear()
            self.world.stand(self.target)
            self._tell("hoisted")

    def _hanging(self) -> Sample:
        noise, rest = self._rng.standard_normal((2, 3)), 0 * self.target
        gyro = self.world.flaws.gyro_bias + GYRO_NOISE * noise[0]
        felt = GRAVITY * self._upright[2] @ self._from_aligned + ACCELEROMETER_NOISE * noise[1]
        return Sample(self.now_ms / 1000, self.target, gyro, felt, np.zeros(0), self.target, rest, rest)

    def _sensed_attitude(self) -> Rotation:
        """As the inertial unit would have it: turned by its mounting, and against gravity, not the floor."""
        level = Rotation.from_rotvec(np.cross(self.world.gravity / GRAVITY, [0, 0, -1]))
        mount = Rotation.from_rotvec(self.world.flaws.imu_mount)
        return level * Rotation.from_matrix(self.world.imu_motion()[0]) * mount

    def _state(self) -> frames.Record:
        sample = self._hanging() if self.hoisted else self._read_sensors()
        attitude = Rotation.from_matrix(self._upright) if self.hoisted else self._sensed_attitude()
        state, slots = frames.STATE.blank(), self._link.slots
        state["mode_machine"], state["tick"] = self.machine, self.now_ms
        state["remote"][1] = self.keys | frames.key_mask("select") * self._has("key")
        imu, motors = state["imu"], state["motors"]
        imu["quaternion"] = attitude.as_quat()[[3, 0, 1, 2]]
        imu["gyro"], imu["acceleration"] = (
            self._from_aligned @ v for v in (sample.gyro, sample.acceleration)
        )
        motors["mode"][slots], motors["celsius"][slots] = 1, _CELSIUS
        motors["motion"][slots] = np.array(
            [sample.angles, sample.speeds, 0 * sample.speeds, sample.torques]
        ).T
        motors["error"][self._knee] = _OVERLOAD * self._has("error")
        if self._has("heat"):
            motors["celsius"][self._knee, 1] = self._link.hottest_winding + 5
        return state
