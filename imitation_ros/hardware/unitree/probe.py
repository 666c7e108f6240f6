"""Finds out whether a Unitree robot is fit to be armed. It sends no command."""

import math
from collections.abc import Iterator

import numpy as np

from imitation_ros.hardware.findings import Finding, finding
from imitation_ros.hardware.unitree.collapse import upward
from imitation_ros.hardware.unitree.monitor import Monitor
from imitation_ros.hardware.unitree.network import Network
from imitation_ros.hardware.unitree.watchdog import LATE_S
from imitation_ros.robot.humanoid import GRAVITY, Robot

_WATCH_S = 1.0  # of the robot's clock
_GRAVITY_SLACK, _STILL = 0.15, np.radians(10)


def findings(robot: Robot, network: Network) -> Iterator[Finding]:
    """The findings in order, up to the first one that rules the rest out."""
    assert robot.motors
    monitor, times, readings = Monitor(robot, network), list[float](), []
    while not monitor.silence() and not (times and times[-1] > times[0] + _WATCH_S):
        if monitor.listen():
            times.append(monitor.receiver.time)
            readings.append([monitor.state["imu"][name] for name in ("gyro", "acceleration")])
    monitor.settle()
    if silence := monitor.silence():
        yield finding("link", str(network.address), silence)
        return
    steps = np.diff(times)
    yield finding(
        "link",
        f"{network.address}; {1 / np.median(steps):.0f} states a second, at most {1e3 * steps.max():.0f} ms "
        f"apart; {monitor.receiver.rejected} spoiled",
        "such a gap would stop a motion. Use a cable, and an idle computer" * bool(steps.max() > LATE_S),
    )
    machine = f"mode_machine {monitor.state['mode_machine']}" + " (a simulator)" * monitor.receiver.simulator
    yield finding("hardware", machine, monitor.misfit(), monitor.linkage_mode())
    if monitor.misfit():
        return
    built_in = monitor.switcher.controller or ("released" if monitor.switcher.present else "none")
    yield finding("built-in controller", built_in, monitor.rivals())
    casing, winding = monitor.motors["celsius"].max(axis=0)
    health = f"{len(robot.joints)}; the hottest casing is at {casing} and winding at {winding} degrees C"
    yield finding("motors", health, monitor.motor_faults(), monitor.heat())
    charge = "not reported" if monitor.charge is None else f"{monitor.charge}%"
    yield finding("battery", charge, monitor.battery())
    keys = "select is down" if monitor.stop_key else monitor.emergency_keys()
    yield finding("remote", keys or "no stop key is down", "release it" * bool(keys))
    gyro, felt = np.linalg.norm(np.mean(readings, axis=0), axis=1)
    tilt = math.degrees(math.acos(np.clip(upward(monitor.state)[2], -1, 1)))
    yield finding(
        "inertial unit",
        f"{felt:.1f} m/s^2; the pelvis leans by {tilt:.0f} degrees",
        "that is not gravity. Let the robot hang still" * bool(abs(felt / GRAVITY - 1) > _GRAVITY_SLACK),
        "the gyro says that it is turning. Let the robot hang still" * bool(gyro > _STILL),
    )
