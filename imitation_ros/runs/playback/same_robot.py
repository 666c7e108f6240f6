"""Whether the physical robot that is connected is the one that a run was made on."""

from collections.abc import Mapping
from typing import Any

from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.permission import refusal

# The entries of a backend's status that identify its robot, and what it means when one has changed.
_CHANGES = {
    "calibration": "with another calibration, or other joint offsets",
    "adapter": "on another robot, or an emulator: its USB adapter had another serial number",
    "network": "on a simulator and this is a physical robot, or the other way round",
}


def link_of(status: Mapping[str, str]) -> dict[str, str]:
    """What a run stores of a physical backend's `status`."""
    return {key: status.get(key, "") for key in _CHANGES}


def other_link(run: RunFolder, status: Mapping[str, str]) -> str:
    """How the run's robot differs from that of the backend with this `status`. Empty if it does not."""
    stored, present = run.manifest.link, link_of(status)
    return next((_CHANGES[key] for key in stored if stored[key] != present[key]), "")


def require_same_link(run: RunFolder, status: Mapping[str, str], options: Mapping[str, Any]) -> None:
    """Raise InputError unless the robot with this `status`, which `options` locate, is the run's."""
    if difference := other_link(run, status):
        raise refusal(run, f"it was learned {difference}", options)
