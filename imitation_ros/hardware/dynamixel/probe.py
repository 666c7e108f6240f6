"""Finds out whether a connected robot is fit to be armed, without moving it."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress

import numpy as np

from imitation_ros.arrays import Array, unit
from imitation_ros.control.device import DeviceFault
from imitation_ros.control.imu_mount import ImuMount
from imitation_ros.hardware.dynamixel import checks
from imitation_ros.hardware.dynamixel.bus import Bus, finish
from imitation_ros.hardware.dynamixel.chain import ANOTHER_PROGRAM, Chain
from imitation_ros.hardware.dynamixel.control_table import span
from imitation_ros.hardware.dynamixel.device import DynamixelDevice
from imitation_ros.hardware.dynamixel.encoders import Encoders
from imitation_ros.hardware.dynamixel.port import latency_timer
from imitation_ros.hardware.findings import Finding, finding
from imitation_ros.robot.dynamixel import BAUDS
from imitation_ros.robot.humanoid import GRAVITY, Robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Sample

_LISTEN_S, _WATCH_S = 0.1, 1.0
_FACTORY_ID = 1
_GRAVITY_SLACK, _STILL, _LEVEL = 0.15, np.radians(10), np.radians(15)


def _listed(values: Array) -> str:
    return ", ".join(map(str, np.unique(values)))


def _inertial_unit(robot: Robot, samples: list[Sample]) -> Finding:
    """At rest the accelerometer points up, and so do the soles of a robot that stands or kneels."""
    gyro, felt = (np.mean([getattr(s, name) for s in samples], axis=0) for name in ("gyro", "acceleration"))
    kinematics, felt = Kinematics(robot), ImuMount(robot).rotation(samples[-1].angles) @ felt
    kinematics.update_joints(samples[-1].angles)
    off = np.arccos(min((kinematics.sole_rotations[:, :, 2] @ unit(felt)).min(), 1))
    forward, left = np.degrees(np.arctan2(-felt[:2], felt[2]))
    return finding(
        "inertial unit",
        f"{np.linalg.norm(felt):.1f} m/s^2; the trunk leans {abs(forward):.0f} degrees "
        f"{'forward' if forward > 0 else 'back'} and {abs(left):.0f} {'left' if left > 0 else 'right'}",
        "that is not gravity. Keep the robot still, and check `accelerometer_scale` and `imu_address`"
        * bool(abs(np.linalg.norm(felt) / GRAVITY - 1) > _GRAVITY_SLACK),
        "the gyro says that it is turning. Switch the board off and on with the robot at rest"
        * bool(np.abs(gyro).max() > _STILL),
        f"by the joints and gravity, a sole is {np.degrees(off):.0f} degrees from level. Put both flat on "
        "the floor; if they are, `board.axes` or a leg's `signs` is wrong" * bool(off > _LEVEL),
    )


class Probe:
    """It writes only what a `DynamixelDevice` writes before it is enabled."""

    def __init__(
        self,
        encoders: Encoders,
        open_bus: Callable[[int], Bus],
        pause: Callable[[float], object] = time.sleep,
    ) -> None:
        """`open_bus` takes a baud rate."""
        self._encoders, self._open_bus, self._pause = encoders, open_bus, pause
        self._described = encoders.bus

    def findings(self) -> Iterator[Finding]:
        """The findings in order, up to the first one that rules the rest out."""
        encoders, described = self._encoders, self._described
        yield Finding("joint offsets", encoders.file or "none; --calibration takes the maker's offset.yaml")
        with closing(self._open_bus(described.baud)) as bus:
            finish(bus.listen(_LISTEN_S), self._pause)
            yield finding("port", f"{bus.line.url}, {described.baud:,} baud",
                          f"{ANOTHER_PROGRAM}. End it" * bus.intruded)  # fmt: skip
            if bus.intruded:
                return
            yield self._latency(bus.line.url)
            chain = Chain(encoders, bus)
            with suppress(DeviceFault):
                finish(chain.power_on(), self._pause)
            models = self._models(bus, [described.board.id, *described.ids.tolist()])
            if len(models) > len(described.ids):
                yield from self._all_answer(chain, models[described.board.id])
                return
        yield self._missing(models)

    def _latency(self, url: str) -> Finding:
        if not (timer := latency_timer(url)).exists():
            return Finding("USB latency timer", "this port has none")
        milliseconds = int(timer.read_text())
        remedy = f"it must be 1 ms. Run `echo 1 | sudo tee {timer}` after each plugging in"
        return finding("USB latency timer", f"{milliseconds} ms", remedy * (milliseconds > 1))

    def _models(self, bus: Bus, devices: list[int]) -> dict[int, int]:
        """The model number of each device that answers. They are asked one by one."""
        answers = [finish(bus.read({device: span("model")}), self._pause) for device in devices]
        return {device: int.from_bytes(a.data, "little") for each in answers for device, a in each.items()}

    def _missing(self, models: dict[int, int]) -> Finding:
        described, board = self._described, self._described.board.id
        silent = [device for device in (board, *described.ids.tolist()) if device not in models]
        servos = np.isin(described.ids, silent)
        problems = [
            f"the board (id {board}) does not answer. Check the USB cable and the power" * (board in silent),
            f"{self._encoders.named(servos)}: no answer. Check the cables and the ids" * bool(servos.any()),
        ]
        for baud in (baud for baud in BAUDS if baud != described.baud):
            with closing(self._open_bus(baud)) as bus:
                found = self._models(bus, sorted({_FACTORY_ID, *silent}))
            problems += [
                f"id {device} answers at {baud:,} baud. Set it to {described.baud:,} {checks.WIZARD}"
                for device in found
            ]
        return finding("servos", f"{np.count_nonzero(~servos)} of {len(servos)} answer", *problems)

    def _all_answer(self, chain: Chain, board_model: int) -> Iterator[Finding]:
        encoders, tables, wanted = self._encoders, chain.tables, self._described.board.model
        finish(chain.read_all(), self._pause)
        other = f"the description has {wanted:#x}. Check its firmware"
        yield finding("board", f"model {board_model:#x}", other * (board_model != wanted))
        yield finding(
            "servos",
            f"all {len(tables['id'])} answer; model {_listed(tables['model'])}, firmware "
            f"{_listed(tables['firmware'])}, operating mode {_listed(tables['operating_mode'])}",
            *checks.settings(encoders, tables),
        )
        volts, torque = tables["decivolts"].max() / 10, np.count_nonzero(tables["torque"])
        yield finding("battery", f"{volts:.1f} V", checks.low_battery(encoders, tables["decivolts"]))
        if (unprotected := checks.without_thermal_shutdown(tables)).any():
            yield Finding(
                "thermal shutdown",
                f"off in {encoders.named(unprotected)}. A run switches such a servo off if it "
                "overheats, so relax the robot between runs",
            )
        yield finding("health", f"{tables['celsius'].max()} C at most; {torque} have their torque on",
                       *checks.health(encoders, tables))  # fmt: skip
        apart = np.degrees(np.abs(encoders.to_angles(tables["position"]) - encoders.robot.stance))
        furthest = f"{encoders.robot.joints[apart.argmax()]} is furthest from the stance"
        yield finding("pose", f"{furthest}, by {apart.max():.0f} degrees", *checks.pose(encoders, tables))
        yield from self._watch(chain.bus)

    def _watch(self, bus: Bus) -> Iterator[Finding]:
        """Run the cycle that a backend runs before it is armed."""
        device, end, failures = DynamixelDevice(self._encoders, bus), bus.clock() + _WATCH_S, bus.failures
        samples: list[Sample] = []
        try:
            while bus.clock() < end or not samples:
                samples += filter(None, [device.read()])
                self._pause(0.0005)
        except DeviceFault as fault:
            yield finding("cycle", "it stops", str(fault))
            return
        lost = bus.failures - failures
        yield finding(
            "cycle",
            f"{1e3 * device.cycle_s:.0f} ms, of {1e3 * device.period:.0f} wanted; {lost} reads failed",
            checks.slow_cycle(self._encoders, device.cycle_s),
            "many reads fail. Check the cables" * (lost > 1 + len(samples) / 50),
        )
        yield _inertial_unit(self._encoders.robot, samples)
