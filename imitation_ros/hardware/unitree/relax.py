"""Takes the motors from the built-in controller or from a held pose, and leaves them damping."""

import time

from imitation_ros.errors import ImitationError
from imitation_ros.hardware.unitree.frames import damping_terms, encode_command
from imitation_ros.hardware.unitree.monitor import Monitor
from imitation_ros.hardware.unitree.network import COMMANDS, Network, send
from imitation_ros.hardware.unitree.switcher import RELEASE
from imitation_ros.robot.humanoid import Robot

_RELEASE_S, _ASK_AGAIN_S = 15.0, 1.0
_DAMPING_S = 0.3  # long enough for a watchdog that holds the robot to give way


def _release(monitor: Monitor) -> None:
    """Ask until it has let go, and its last commands have died away."""
    deadline, ask_at = time.monotonic() + _RELEASE_S, 0.0
    while monitor.rivals() and not monitor.silence() and (now := time.monotonic()) < deadline:
        if monitor.switcher.controller and now > ask_at:
            monitor.switcher.request(RELEASE)
            ask_at = now + _ASK_AGAIN_S
        monitor.listen()
    if monitor.switcher.controller:
        raise ImitationError("the built-in controller does not let go; press L2+R2 on the remote")


def relax(robot: Robot, network: Network) -> str:
    """Returns the name of the built-in controller that was released, if any. Raises ImitationError."""
    assert robot.unitree
    monitor, writer, slots = Monitor(robot, network), network.writer(COMMANDS), robot.unitree.slots
    monitor.settle()
    if problem := monitor.silence() or monitor.misfit():
        raise ImitationError(problem)
    if released := monitor.switcher.controller or "":
        _release(monitor)
    if problem := monitor.silence() or monitor.rivals():
        raise ImitationError(problem)
    payload = encode_command(monitor.state["mode_machine"], slots, damping_terms(len(slots)))
    until = time.monotonic() + _DAMPING_S
    while time.monotonic() < until:
        monitor.listen()
        send(writer, payload)
    return released
