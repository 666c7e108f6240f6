"""Where a robot is. This is checked before anything imports the optional `cyclonedds`."""

import socket
from importlib.util import find_spec
from typing import NamedTuple

from imitation_ros.errors import InputError, unknown_name

LOOPBACK = "lo"
_LAST_DOMAIN = 232  # the UDP ports of a higher one would be out of range


class Address(NamedTuple):
    """A network interface, and a DDS domain on it."""

    interface: str
    domain: int

    def __str__(self) -> str:
        return f"--interface {self.interface} --domain {self.domain}"

    @property
    def loopback(self) -> bool:
        """Whether no physical robot can be there."""
        return self.interface == LOOPBACK


def checked_address(interface: str, domain: int) -> Address:
    """Raises InputError. The interface is never guessed, since another robot may be on another one."""
    if not find_spec("cyclonedds"):
        raise InputError(
            "Unitree's link needs the cyclonedds package; install this package with its `unitree` extra, "
            "as in: pip install -e '.[unitree]'"
        )
    names = [name for _, name in socket.if_nameindex()]
    if not interface:
        raise InputError(
            f"give --interface: the one that the robot is wired to, or {LOOPBACK} for an emulator. "
            f"This machine has {', '.join(names)}"
        )
    if interface not in names:
        raise unknown_name("network interface", interface, names)
    if not 0 <= domain <= _LAST_DOMAIN:
        raise InputError(f"the domain must be from 0 to {_LAST_DOMAIN}, not {domain}")
    return Address(interface, domain)
