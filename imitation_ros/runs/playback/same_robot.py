"""Whether the physical robot that is connected is the one that a run was made on."""

from collections.abc import Mapping

from imitation_ros.runs.folder import RunFolder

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
