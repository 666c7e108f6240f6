"""The serial port of a bus, as Linux shows it.

An OP3's bus reaches its computer through a U2D2 adapter, which can be plugged into another computer instead.
To put a current Linux on an older OP3, follow "OP3 Manual Installation" in ROBOTIS's e-Manual, on a second
SSD if the demo is to be kept. We need only the system, the `dialout` group and the USB latency timer of 1 ms
from there. ROBOTIS offers its 2025 recovery image for that revision only.
"""

import os
from contextlib import suppress
from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.hardware.lines import SerialLine


def other_programs(url: str) -> str:
    """The other processes that have the port open, as far as this user may see them; or nothing."""
    device, found = os.path.realpath(url), []
    for process in Path("/proc").glob("[0-9]*") if os.path.exists(device) else ():
        with suppress(OSError):
            opened = {os.readlink(link) for link in (process / "fd").iterdir() if link.is_symlink()}
            # The maker of a pseudo-terminal is the robot's end of it.
            emulates = device.startswith("/dev/pts/") and opened & {"/dev/ptmx", "/dev/pts/ptmx"}
            if device in opened and not emulates and int(process.name) != os.getpid():
                found.append(f"{(process / 'comm').read_text().strip()} (process {process.name})")
    return ", ".join(found)


def open_port(url: str, baud: int) -> SerialLine:
    """Raises InputError if the port cannot be had alone."""
    if others := other_programs(url):
        raise InputError(f"another program has {url} open: {others}. End it first")
    if os.path.exists(url) and not os.access(url, os.R_OK | os.W_OK):
        raise InputError(f"you may not use {url}; run `sudo usermod -aG dialout $USER`, and log in again")
    return SerialLine(url, baud)


def latency_timer(url: str) -> Path:
    """The file with the milliseconds for which a USB adapter holds bytes back. Other ports have none."""
    return Path("/sys/bus/usb-serial/devices", Path(os.path.realpath(url)).name, "latency_timer")
