"""From a capture file to a `HumanMotion`."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from imitation_ros.arrays import resample
from imitation_ros.errors import InputError
from imitation_ros.mocap.contacts import find_contacts
from imitation_ros.mocap.filters import smooth, without_spikes
from imitation_ros.mocap.floor import find_floor, find_unit, find_up
from imitation_ros.mocap.formats import read_capture
from imitation_ros.mocap.human import POINTS, HumanMotion, pair
from imitation_ros.mocap.naming import find_body

MIN_WINDOW_S = 0.2


@dataclass(frozen=True)
class ClipOptions:
    """What a file may not say for itself. Empty or 0 means not given.

    Attributes:
        subject: The label prefix of the person wanted, in a file with several.
        static: The path of a calibration trial of the same person and markers.
        asf: The path of an AMC file's skeleton.
        rate: An AMC file's frames a second.
        names: The path of a naming map to use in place of those that ship.
    """

    subject: str = ""
    static: str = ""
    asf: str = ""
    rate: float = 0.0
    names: str = ""


def load_motion(
    path: str | Path,
    start: float | None = None,
    end: float | None = None,
    options: ClipOptions = ClipOptions(),
) -> HumanMotion:  # noqa: B008
    """The motion from `start` to `end`, in seconds from the first stored frame."""
    try:
        capture = read_capture(Path(path), options.asf, options.rate)
        body = find_body(capture.names, options.subject, options.names)
        if body.missing:
            raise InputError(f"no full body: it lacks {', '.join(body.missing)}")
        rate, points = capture.rate, capture.positions[:, [body.roles[name] for name in POINTS]]
        length = len(points) / rate
        start, end = start or 0.0, length if end is None else end
        if not 0 <= start <= end - MIN_WINDOW_S or not end <= length + 0.01:
            raise InputError(f"the window {start:g} to {end:g} s is not inside the clip's {length:.2f} s")
        if np.abs(points[0] - points[1]).max() > 10 * np.abs(points[1] - points[2]).max():
            points[0] = points[1]
        hip, knee, ankle = (pair(points, part) for part in ("hip", "knee", "ankle"))
        leg = np.median(np.linalg.norm(hip - knee, axis=-1) + np.linalg.norm(knee - ankle, axis=-1))
        points = points * find_unit(float(leg), True)[1]
        points = smooth(without_spikes(points @ find_up(points, capture.usual_up)[1].T, rate), 0.01 * rate)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    points = find_floor(points, rate).level(points)
    frames = start * rate + np.arange(math.ceil((min(end, length - 1 / rate) - start) * rate - 1e-6) + 1)
    stored = np.arange(len(points))
    contacts = resample(frames, stored, find_contacts(points, rate)) > 0.5
    return HumanMotion(
        rate,
        resample(frames, stored, points),
        contacts,
        np.ones((len(frames), 14)),
        np.zeros((len(frames), 0, 3)),
    )
