"""A video as a capture: the teacher's joints at a steady rate, and what was wrong with the footage."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from imitation_ros.activity import QUIET_S
from imitation_ros.arrays import Array, norm, resample, spans
from imitation_ros.body import POINTS
from imitation_ros.errors import InputError
from imitation_ros.mocap.capture import Capture, Footage, Window
from imitation_ros.mocap.contacts import TOE_HEIGHT
from imitation_ros.mocap.filters import bridged
from imitation_ros.mocap.gravity import to_vertical
from imitation_ros.mocap.human import feet_of, pair
from imitation_ros.mocap.video.camera import LEVEL, CameraWatch, projected
from imitation_ros.mocap.video.decoding import RATE, pictures, stated_seconds
from imitation_ros.mocap.video.fit import fit_body
from imitation_ros.mocap.video.keypoints import LEGS, Keypoints, merged
from imitation_ros.mocap.video.people import choose
from imitation_ros.mocap.video.tracking import Track, Tracker
from imitation_ros.mocap.video.weights import LANDMARKS, cached_path

NOBODY, CUT, NO_LEGS = "nobody is in view", "there is a cut", "the legs are out of the picture or hidden"
_OTHERS = "someone else is in view, and was passed over"
_EXCHANGED = "left and right were exchanged, and swapped back"
_MOVING = "the camera moves; its turning was undone, but travel is wrong if it was carried along"
_MARGIN_S = 2.0  # looked at beyond each end of a window, for the floor and the vertical
_BRIEF_S = 0.3  # a shorter loss of the person or of the legs is bridged, and a shorter sight is dropped
_JUMP_M, _SUDDEN_SPEED = 0.15, 1.0  # m and m/s by which the trunk may outrun its pace before and after
_TRUNK = [POINTS.index(side + part) for side in "lr" for part in ("hip", "shoulder")]
_MOVING_ANGLE, _MOVING_S = np.radians(0.3), 0.5  # a camera that turns this far in this time is not fixed
_JOINTS = slice(len(POINTS))


class _Watched(NamedTuple):
    times: Array  # (pictures,)
    cameras: Array  # (pictures, 3, 3)
    cuts: Array  # (pictures,) the first of each new shot
    tracks: list[Track]
    size: tuple[int, int]


def _watch(path: Path, start: float, end: float, person: int, say: Callable[[str], None]) -> _Watched:
    """One pass over the pictures, none of which is kept."""
    length, rows = min(stated_seconds(path), end) - start, []
    if not cached_path(LANDMARKS).exists():
        say("Downloading the pose model (36 MB, once).")
    tracker, camera, began, reports = Tracker(person), CameraWatch(), time.monotonic(), 1
    for seconds, picture in pictures(path, start, end):
        cut = not camera.see(picture, [np.r_[track.last.pixels, track.crop.top] for track in tracker.in_view])
        tracker.see(seconds, picture, cut)
        rows.append((seconds, camera.rotation, cut))
        if time.monotonic() > began + QUIET_S * reports**1.25:  # ever more rarely
            reports += 1
            say(f"Looked at {seconds - start:.0f} of {max(length, seconds - start):.0f} s of the video.")
    if len(rows) < 2:
        raise InputError("it ends before the window begins" if start else "it has fewer than two frames")
    times, cameras, cuts = map(np.array, zip(*rows, strict=True))
    return _Watched(times, cameras, cuts, tracker.tracks, picture.size)


def _lasting(frames: Array) -> Array:
    """`frames` without their brief stretches."""
    kept = np.zeros_like(frames)
    for first, last in spans(frames):
        kept[first:last] = last - first >= min(_BRIEF_S * RATE, len(frames))
    return kept


def _jumps(seen: Keypoints, times: Array) -> Array:
    """(sightings,) where the person is suddenly elsewhere, as after a cut in front of a fixed camera."""
    steps = abs(np.diff(seen.rays[:, _TRUNK].mean(axis=1))) * seen.distances()[1:]
    speeds = np.pad(steps / np.diff(times), 1)
    possible = _SUDDEN_SPEED + 2 * np.maximum(speeds[:-2], speeds[2:])
    return np.r_[False, steps > _JUMP_M + possible * np.diff(times)]


def _moving(cameras: Array) -> Array:
    """(frames,) where `cameras` (frames, 3, 3) turn."""
    frames, reach = np.arange(len(cameras)), round(_MOVING_S * RATE / 2)
    before, after = (cameras[(frames + shift).clip(0, frames[-1])] - cameras for shift in (-reach, reach))
    turning = np.maximum(*(norm(change.reshape(-1, 9)) for change in (before, after))) / np.sqrt(2)
    return ~_lasting(turning < _MOVING_ANGLE / 2)


def _fitted(
    seen: Keypoints, cameras: Array, usable: Array, has_legs: bool, size: tuple[int, int]
) -> tuple[Array, Array]:
    """Joints (frames, 14, 3) with z up, and their pixels. Each stretch goes on from where the last ended."""
    points, pixels = np.zeros((len(usable), len(POINTS), 3)), np.full((len(usable), len(POINTS)), np.nan + 0j)
    place = np.zeros(2)
    for part in (slice(*span) for span in spans(usable)):
        body, up = fit_body(Keypoints(*(values[part] for values in seen)), cameras[part], has_legs)
        pixels[part] = projected(body[:, _JOINTS] @ cameras[part], size) / max(size)
        level = body[:, _JOINTS] @ to_vertical(up).T
        hips, floor = pair(level, "hip").mean(axis=1), np.median(feet_of(level)[..., 2].min(axis=(1, 2)))
        points[part] = level - np.r_[hips[0, :2] - place, floor - TOE_HEIGHT]
        place += (hips[-1] - hips[0])[:2]
    return bridged(points, usable), pixels


def read_video(path: Path, person: int, window: Window, say: Callable[[str], None]) -> Capture:
    """The teacher in a video, of which only the part around `window` is looked at.

    Args:
        path: The file.
        person: The teacher's number from the left, or 0 if there should be only one.
        window: The first and the last second wanted, or None for the video's own.
        say: Is told the progress.

    Raises:
        InputError: The file cannot be decoded, or does not show one person.
    """
    start, end = sorted((window[0] or 0.0, math.inf if window[1] is None else window[1]))
    watched = _watch(path, max(0, start - _MARGIN_S), max(0, end) + _MARGIN_S, person, say)
    times = watched.times
    wanted = (times > start - _BRIEF_S) & (times < end + _BRIEF_S)
    wanted |= not wanted.any()  # a window outside the video is refused later, as for any clip
    track, crowded = choose(watched.tracks, times, wanted, person)
    sighted, exchanged = merged(track.looks())
    numbers = np.array(track.numbers)
    sightings = times[numbers]

    # From here on, frames are at a steady rate, from the video's first to the last that was looked at.
    clock = np.arange(math.floor(times[-1] * RATE + 0.25) + 1) / RATE
    nearest = np.rint(np.interp(clock, times, np.arange(len(times)))).astype(int)
    looked_at = clock > times[0] - 1 / RATE

    def at_frames(numbers: Array) -> Array:
        return looked_at & np.isin(nearest, numbers)

    seen = Keypoints(*(resample(clock, sightings, values) for values in sighted))
    cuts = np.r_[times[watched.cuts], sightings[_jumps(sighted, sightings)]]
    unusable = {
        NOBODY: _lasting(looked_at & ~at_frames(numbers)),
        CUT: np.isin(np.arange(len(clock)), np.searchsorted(clock, cuts - 1e-3)[:, None] - [0, 1]),
    }
    in_view = looked_at & ~unusable[NOBODY]
    no_legs = _lasting(in_view & ~_lasting(seen.has_legs()))
    has_legs = no_legs[wanted[nearest]].sum() <= in_view[wanted[nearest]].sum() / 2
    moving = _moving(watched.cameras[nearest])
    notes = {_OTHERS: crowded[nearest], _EXCHANGED: at_frames(numbers[exchanged]), _MOVING: moving}
    (unusable if has_legs else notes)[NO_LEGS] = no_legs
    usable = _lasting(looked_at & ~np.any([*unusable.values()], axis=0))
    if not usable.any():
        raise InputError(f"it shows nobody for {_BRIEF_S} s on end, without a cut")

    cameras = watched.cameras[nearest] if moving.any() else np.tile(LEVEL, (len(clock), 1, 1))
    points, pixels = _fitted(seen, cameras, usable, has_legs, watched.size)
    confidence = bridged(seen.visibility[:, _JOINTS], usable)
    if not has_legs:  # the network invents them
        confidence[:, LEGS], pixels[:, LEGS] = 0, np.nan
    footage = Footage(usable, unusable, notes, pixels)
    return Capture(
        "video",
        RATE,
        POINTS,
        points,
        True,
        2,
        "m",
        calibrated=False,
        confidence=confidence,
        footage=footage,
    )
