"""A process that holds the robot when its controller dies or hangs.

With every command, the controller feeds it the payload to fall back on. It imports nothing of the robot's
model, so that it starts quickly and shares few ways to fail.

The robot is not armed without it. It freezes the robot, and damps it as `collapse` says. If its controller
has died, it holds on until another program commands the robot, the robot has collapsed, or the link is
silent. It runs on the same computer, and so cannot help if that fails.
"""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np

from imitation_ros.hardware.unitree.address import Address
from imitation_ros.hardware.unitree.collapse import CollapseWatch
from imitation_ros.hardware.unitree.frames import COMMAND, damping_terms, encode_command
from imitation_ros.hardware.unitree.network import COMMANDS, Network, send, take
from imitation_ros.hardware.unitree.receiver import SILENT_S, Receiver
from imitation_ros.processes import request_realtime_priority

LABEL = b"imitation_ros watchdog"  # of its writer, which a later controller must not take for a rival
LATE_S = 0.07  # of the robot's clock with no command. Two polls more are still within 100 ms.
_POLL_S = 0.01
_DAMPING_S = 0.5  # for which it repeats the damping command before it ends
_STAND_DOWN, _READY, _HELD, _DAMPED = b"-", b"r", b"h", b"d"


def _receive(channel: socket.socket) -> tuple[list[bytes], bool]:
    """The messages that have come, and whether the other process has gone."""
    messages = []
    try:
        while message := channel.recv(4096, socket.MSG_DONTWAIT):
            messages.append(message)
    except BlockingIOError:
        return messages, False
    except ConnectionResetError:  # it left messages of ours unread; its own may still be queued
        return messages + _receive(channel)[0], True
    return messages, True


def _tell(channel: socket.socket, message: bytes) -> None:
    with suppress(OSError):
        channel.send(message, socket.MSG_DONTWAIT | socket.MSG_NOSIGNAL)


class Watchdog:
    """The controller's end. `listen` updates the attributes.

    Attributes:
        ready: Whether it hears the robot.
        took_over: Whether it has sent commands. The controller clears this, and `damped`.
        damped: Whether those were damping.
        gone: Whether its process has ended.
    """

    def __init__(self, address: Address) -> None:
        """Start it in a session of its own, so that no signal to the controller's reaches it."""
        self._channel, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, address.interface, str(address.domain)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # whoever reads the controller's output must see it end
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )
        self.ready = self.took_over = self.damped = self.gone = False

    def feed(self, fallback: bytes) -> None:
        """A command has been sent. If no other follows in time, the watchdog is to send this payload."""
        _tell(self._channel, fallback)

    def stand_down(self) -> None:
        """Have it send nothing until it is fed again."""
        _tell(self._channel, _STAND_DOWN)

    def listen(self) -> None:
        """Take its notices."""
        notices, self.gone = _receive(self._channel)
        if notices:
            self.ready |= _READY in notices
            self.took_over |= _HELD in notices
            self.damped |= _DAMPED in notices

    def close(self) -> None:
        """End it, with no takeover."""
        self.process.kill()
        self.process.wait()
        self._channel.close()


class _Guard:
    """The watchdog's own end."""

    def __init__(self, address: Address, channel: socket.socket) -> None:
        self._network, self._channel = Network(address), channel
        self._receiver, self._writer = Receiver(self._network), self._network.writer(COMMANDS, LABEL)

    def run(self) -> None:
        """Watch until the controller has gone, and there is nothing left to hold."""
        receiver, fallback, fed_at, ready = self._receiver, b"", 0.0, False
        while True:
            receiver.poll()  # first, so that a pause of this process never makes the controller look late
            feeds, gone = _receive(self._channel)
            if not ready and (ready := receiver.state is not None):
                _tell(self._channel, _READY)
            if feeds:
                fallback, fed_at = b"" if feeds[-1] == _STAND_DOWN else feeds[-1], receiver.time
            if receiver.silent_s > SILENT_S:
                fallback = b""
            if fallback and (gone or receiver.time > fed_at + LATE_S):
                self._hold(fallback)
                fallback = b""
            elif gone:
                return
            else:
                time.sleep(_POLL_S)

    def _controller_is_back(self) -> bool:
        with suppress(OSError):
            return bool(self._channel.recv(1, socket.MSG_DONTWAIT | socket.MSG_PEEK))
        return False

    def _hold(self, payload: bytes) -> None:
        """Answer the states until any controller does, the robot has collapsed, or the link is lost."""
        receiver, ends_at = self._receiver, np.inf
        _tell(self._channel, _HELD)
        send(self._writer, payload)
        others, watch, sender = self._network.reader(COMMANDS), CollapseWatch(receiver.state), receiver.sender
        while receiver.silent_s < SILENT_S and receiver.time < ends_at:
            receiver.wait(_POLL_S)
            fresh = receiver.poll()
            if self._controller_is_back() or take(others) or receiver.sender != sender:
                return
            if fresh and ends_at == np.inf and watch.due(receiver.state, receiver.time):
                _tell(self._channel, _DAMPED)
                payload, ends_at = _damping_like(payload), receiver.time + _DAMPING_S
            if fresh:
                send(self._writer, payload)


def _damping_like(payload: bytes) -> bytes:
    command, _ = COMMAND.decode(payload)
    assert command is not None
    slots = np.flatnonzero(command["motors"]["mode"])
    return encode_command(command["mode_machine"], slots, damping_terms(len(slots)))


if __name__ == "__main__":
    guard = _Guard(Address(sys.argv[1], int(sys.argv[2])), socket.socket(fileno=sys.stdin.fileno()))
    request_realtime_priority()
    guard.run()
