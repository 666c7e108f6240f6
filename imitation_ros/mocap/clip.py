"""From a capture file to a `HumanMotion`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array, resample
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import Capture, Footage, Window
from imitation_ros.mocap.cleaning import clean
from imitation_ros.mocap.contacts import find_contacts
from imitation_ros.mocap.extremities import find_orientations
from imitation_ros.mocap.feasibility import name_spans
from imitation_ros.mocap.floor import Floor
from imitation_ros.mocap.formats import is_video, read_capture
from imitation_ros.mocap.formats.acclaim import skeletons_beside
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.mocap.naming import Body
from imitation_ros.mocap.person import find_person
from imitation_ros.mocap.subject import Subject
from imitation_ros.mocap.video import needing_extra
from imitation_ros.text import about, require_file

MIN_WINDOW_S = 0.2
MARGIN_S = 1.0  # fitted beyond each end of a window, so that its ends are judged as in the whole clip
MAX_VIDEO_BYTES = 8_000_000_000
ROUNDING_S = 0.005  # by which a time copied from `imitate inspect` may be off


@dataclass(frozen=True)
class ClipOptions:
    """What the user says about a file. Empty or 0 means not given.

    Attributes:
        subject: The label prefix of the person wanted, in a file with several.
        static: The path of a calibration trial of the same person and markers.
        asf: The path of an AMC file's skeleton.
        rate: The frames a second of a file that states none.
        names: The path of a naming map to use in place of those that ship.
        person: The number from the left of the person wanted, in a video with several.
    """

    subject: str = ""
    static: str = ""
    asf: str = ""
    rate: float = 0.0
    names: str = ""
    person: int = 0


NO_OPTIONS = ClipOptions()


def clip_files(path: str | Path, options: ClipOptions) -> list[Path]:
    """Every file of the user's that opening this clip may read."""
    named = [Path(name) for name in (path, options.static, options.asf, options.names) if name]
    return named + (skeletons_beside(Path(path)) if Path(path).is_file() else [])


@dataclass(frozen=True)
class Clip:
    """A capture with its person found and cleaned. Times are seconds from its first stored frame.

    Attributes:
        format: The format's name.
        body: Which naming map and which person.
        subject: That person over the whole file.
        floor: The floor under them.
        frames: From the first frame with a body in it to the last.
        orientations: As in `HumanMotion`, over the whole file.
        footage: If it is a video.
    """

    format: str
    body: Body
    subject: Subject
    floor: Floor
    frames: slice
    orientations: Array
    footage: Footage | None = None

    def window(self, start: float | None = None, end: float | None = None) -> tuple[HumanMotion, Array]:
        """A window's motion, as from `load_motion`, and its markers' residuals (frames, n) in metres."""
        subject, rate = self.subject, self.subject.rate
        start, end = self.checked(start, end)
        wanted = start * rate + np.arange(math.ceil((end - start) * rate - 1e-6) + 1)
        margin = round(MARGIN_S * rate) if subject.labels else self.frames.stop  # a skeleton needs no fit
        first, last = int(wanted[0]) - margin, int(wanted[-1]) + margin
        fitted = slice(max(first, self.frames.start), min(last, self.frames.stop))
        points, residuals = subject.fit(fitted)
        stored = np.arange(fitted.start, fitted.stop)
        nearest = np.rint(wanted).astype(int).clip(fitted.start, fitted.stop - 1)
        contacts = find_contacts(points, rate, self.floor.planted, nearest - fitted.start)
        motion = HumanMotion(
            rate=rate,
            points=resample(wanted, stored, points),
            contacts=contacts if subject.put_down is None else contacts | subject.put_down[nearest],
            certainty=subject.certainty[nearest],
            markers=subject.markers[nearest],
            start=start,
            orientations=self.orientations[nearest],
        )
        return motion, residuals[nearest - fitted.start]

    def corrections(self, motion: HumanMotion) -> list[str]:
        """A line for each repair that touches `motion`, one of this clip's windows, in the clip's seconds."""
        return self._during(motion, (self.footage.notes if self.footage else {}) | self.subject.repairs)

    def faults(self, motion: HumanMotion | None = None) -> list[str]:
        """Likewise, a line for each fault of a video that leaves a part of `motion`, or any part, unknown."""
        return self._during(motion, self.footage.faults if self.footage else {})

    def _during(self, motion: HumanMotion | None, events: dict[str, Array]) -> list[str]:
        rate = self.subject.rate
        first, count = (
            (round(motion.start * rate), len(motion.points)) if motion else (0, len(self.subject.points))
        )
        touched = {what: at[first : first + count] for what, at in events.items()}
        if motion:  # a bridge replaces whatever was there
            touched = {what: at & (motion.bridged[: len(at)] == 0) for what, at in touched.items()}
        return [
            what if frames.all() else f"{what}: {name_spans(frames, rate, first / rate)}"
            for what, frames in touched.items()
            if frames.any()
        ]

    def checked(self, start: float | None, end: float | None) -> tuple[float, float]:
        """The window with its defaults filled in. Raises InputError unless it lies in the clip."""
        rate = self.subject.rate
        first, last = self.frames.start / rate, (self.frames.stop - 1) / rate
        start, end = first if start is None else start, last if end is None else end
        window = f"the window from {start:g} to {end:g} s"
        if math.isnan(start) or math.isnan(end):
            raise InputError(f"{window} is not made of numbers")
        # A clip lasts until its last frame has been shown, so an end one frame late is still inside it.
        earliest, latest = first - ROUNDING_S * (first > 0), last + 1 / rate + ROUNDING_S
        if not (earliest <= start <= latest and earliest <= end <= latest):
            part = "the clip" if self.subject.present.all() else "the part of the clip with a body in it"
            raise InputError(f"{window} is outside {part}, {first:.2f} to {last:.2f} s")
        if end <= start:
            raise InputError(f"{window} is empty: --end must come after --start")
        if min(end, last) - start < MIN_WINDOW_S - 1e-9:
            raise InputError(f"{window} is too short; it needs at least {MIN_WINDOW_S} s")
        return start, min(end, last)


def video_seconds(path: Path) -> float:
    """A video's length by its header. Raises InputError if it cannot be read, or is beyond the limits."""
    require_file(path, MAX_VIDEO_BYTES)
    with needing_extra():
        from imitation_ros.mocap.video.decoding import stated_seconds
    return stated_seconds(path)


def _read_video(path: Path, options: ClipOptions, window: Window, say: Callable[[str], None]) -> Capture:
    video_seconds(path)
    for name in ("subject", "static", "asf", "rate", "names"):
        if getattr(options, name):
            raise InputError(f"--{name} is not for a video; of the options for a clip, it takes --person")
    with needing_extra():
        from imitation_ros.mocap.video.reader import read_video
    return read_video(path, options.person, window, say)


def open_clip(
    path: str | Path,
    options: ClipOptions = NO_OPTIONS,
    window: Window = (None, None),
    say: Callable[[str], None] = lambda _: None,
) -> Clip:
    """Read a file and find the person, the vertical and the floor in it. Raises InputError with the cause.

    A video takes long, so only the part around `window` is read, and `say` is told the progress.
    """
    with about(path):
        if is_video(path):
            return clip_of(_read_video(Path(path), options, window, say))
        if options.person:
            raise InputError("--person is for videos; in a capture, choose with --subject")
        return clip_of(read_capture(Path(path), options.asf, options.rate), options)


def clip_of(capture: Capture, options: ClipOptions = NO_OPTIONS) -> Clip:
    """Find the person among a capture's points, and clean their motion. Raises InputError with the cause."""
    if not capture.rate:
        raise InputError("it does not state its frame rate; give it with --rate")
    capture, body, subject = find_person(capture, options.subject, options.static, options.names)
    if capture.footage:
        subject.present = capture.footage.usable
        subject.certainty *= subject.present[:, None]
    present = np.flatnonzero(subject.present)
    frames = slice(int(present[0]), int(present[-1]) + 1)
    if (len(present) - 1) / capture.rate < MIN_WINDOW_S - 1e-9:
        raise InputError(f"it is too short: {len(present)} frames have a body, less than {MIN_WINDOW_S} s")
    orientations = find_orientations(capture, body, subject.points, subject.present & ~subject.added)
    floor = clean(subject, frames, capture)
    return Clip(capture.format, body, subject, floor, frames, orientations, capture.footage)


def load_motion(
    path: str | Path, start: float | None = None, end: float | None = None, options: ClipOptions = NO_OPTIONS
) -> HumanMotion:
    """The motion in a capture file, at the file's rate. Markers are fitted only around the window.

    Args:
        path: A capture, in any of the formats that docs/capture.md lists.
        start: Seconds from the first stored frame; the motion's frame 0. By default, where the body appears.
        end: Likewise; the motion reaches at least this far. By default, where the body is last seen.
        options: What the file does not say.

    Raises:
        InputError: The file cannot be read or has no full body, or the window is not inside it.
    """
    clip = open_clip(path, options, (start, end))
    with about(path):
        return clip.window(start, end)[0]
