"""One backend to a namespace on each host, and a stop that need not wait for discovery.

Both rest on a datagram socket with an abstract address, which only Linux has. It leaves no file behind.
"""

import hashlib
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

from imitation_ros.errors import InputError

_STOP, _STOPPED = b"stop", b"stopped"
_ANSWER_S = 0.5


def _address(namespace: str) -> str:
    name = f"{os.environ.get('ROS_DOMAIN_ID') or 0}:{namespace}"
    return f"\0imitation_ros/{hashlib.sha256(name.encode()).hexdigest()}"


class Claim:
    """Holds a namespace until closed, so that no simulated run shares its topics with a robot."""

    def __init__(self, namespace: str) -> None:
        """Raises InputError if another process holds it."""
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        try:
            if sys.platform == "linux":
                self._socket.bind(_address(namespace))
        except OSError as error:
            self.close()
            raise InputError(
                f"a backend already runs in the namespace {namespace}; choose another"
            ) from error

    def serve(self, stop: Callable[[], None]) -> None:
        """Call `stop` if `stop_directly` has asked for that. Never waits."""
        try:
            request, sender = self._socket.recvfrom(len(_STOP))
        except OSError:
            return
        if request == _STOP:
            stop()
            with suppress(OSError, TypeError):
                self._socket.sendto(_STOPPED, sender)

    def close(self) -> None:
        """Leave the namespace to another backend."""
        self._socket.close()


def stop_directly(namespace: str) -> bool:
    """Ask the bridge that holds `namespace` on this host to stop. Returns whether one has confirmed."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as caller, suppress(OSError):
        caller.settimeout(_ANSWER_S)
        caller.bind("")  # any free abstract address, for the answer
        caller.sendto(_STOP, _address(namespace))
        return caller.recv(len(_STOPPED)) == _STOPPED
    return False
