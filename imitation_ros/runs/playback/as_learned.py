"""The backend's options under which runs are played as they were learned."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from imitation_ros.errors import InputError
from imitation_ros.options import with_defaults
from imitation_ros.robot.payloads import format_payloads
from imitation_ros.runs.calibration import stored_calibration
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.options import BACKEND_OPTIONS


def as_learned(runs: Iterable[RunFolder], given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were `given`, completed from `runs` of one description and then from the defaults.

    Raises:
        InputError: The runs disagree on a simulated robot that `given` leaves open.
    """
    values, runs = with_defaults(BACKEND_OPTIONS, given), list(runs)
    if not runs:
        return values
    if "robot" not in given:
        values["robot"] = str(runs[0].robot().path)
    simulated: dict[str, Callable[[RunFolder], object]] = {
        "payload": lambda run: format_payloads(dict(sorted(run.payloads().items()))),
        "specimen": lambda run: run.specimen,
    }
    if values["backend"] == "sim" and values["machine"] != "workstation":
        for name, read in ((name, read) for name, read in simulated.items() if name not in given):
            values[name] = read(runs[0])
            if other := next((run for run in runs if read(run) != values[name]), None):
                raise InputError(f"{runs[0].path} and {other.path} differ in their {name}; give --{name}")
    if "calibration" not in given:  # a motion compensates for that calibration's errors
        on_robot = next((run for run in runs if not run.simulated), runs[0])
        values["calibration"] = stored_calibration(on_robot, values)
    return values
