"""What `imitate inspect` says about a clip, and the table of joint centres that it writes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from imitation_ros.arrays import Array, norm, spans
from imitation_ros.body import EXTREMITIES, POINTS
from imitation_ros.mocap.bridging import with_bridges
from imitation_ros.mocap.capture import visible
from imitation_ros.mocap.clip import Clip
from imitation_ros.mocap.contacts import belt_velocity
from imitation_ros.mocap.feasibility import name_spans, obstacles, window_options
from imitation_ros.mocap.human import HumanMotion, heading, pair
from imitation_ros.outputs import replacing

SHORT_GAP_S = 0.1
STATURE_PER_LEG = 2.05
MAX_LISTED = 8  # markers or repairs
MAX_SPANS = 40


def describe(clip: Clip, motion: HumanMotion, residuals: Array) -> list[tuple[str, str]]:
    """(heading, text) rows about a window of `clip`, from what `Clip.window` gives."""
    subject, rate, leg = clip.subject, motion.rate, motion.leg_length

    def when(frames: Array) -> str:
        return "throughout" if frames.all() else name_spans(frames, rate, motion.start, MAX_SPANS)

    stored = len(subject.present)
    rows = [("format", f"{clip.format}, {rate:g} Hz, {stored} frames, {stored / rate:.2f} s")]
    if clip.footage:  # only the part around the window was looked at
        rows = [
            ("format", f"video, fitted at {rate:g} Hz: {name_spans(subject.present, rate, most=MAX_SPANS)}")
        ]
    if len(motion.points) < stored:
        rows.append(("window", f"{motion.start:.2f}-{motion.start + motion.duration:.2f} s"))
    if not (clip.footage or subject.present.all()):
        rows.append(("body in view", name_spans(subject.present, rate, most=MAX_SPANS)))
    hips = pair(motion.points, "hip").mean(axis=1)
    floor = float(np.median(clip.floor.heights))
    facing, slope = np.degrees([float(heading(motion.points[0])), clip.floor.slope])
    stature = f"so about {STATURE_PER_LEG * leg:.1f} m tall"
    rows += [
        ("map", clip.body.title + (f", subject {clip.body.subject!r}" if clip.body.subject else "")),
        ("size", f"leg {leg:.2f} m, {'assumed' if clip.footage else stature}"),
        ("axes", f"unit {subject.unit}, up {subject.up}, first facing {round(facing)} deg from x"),
        ("floor", f"at {round(floor, 2) + 0:.2f} m and sloping {slope:.1f} deg; levelled to z = 0"),
        ("travel", f"{np.linalg.norm((hips[-1] - hips[0])[:2]):.2f} m"),
    ]
    if belt := norm(belt_velocity(motion.points, rate)).max():
        rows.append(("treadmill", f"up to {belt:.2f} m/s"))
    rows += _listed("in the video", clip.faults())
    rows += _listed("repaired", clip.corrections(motion))
    if subject.labels:
        rows += _gaps(subject.labels, motion)
        rows.append(("residual", _residual(subject.labels, residuals)))
    rows += zip(("left foot down", "right foot down"), map(when, motion.contacts.T), strict=True)
    found = obstacles(motion)
    rows.append(("flight", when(motion.contacts.sum(axis=1) == 0)))
    shown = zip(EXTREMITIES, np.isfinite(motion.orientations[..., 0, 0]).T, strict=True)
    rows.append(("orientations", "; ".join(f"{part} {when(at)}" for part, at in shown if at.any()) or "none"))
    rows += [("infeasible", f"{what}: {when(frames)}") for what, frames in found.items() if frames.any()]
    motion = with_bridges(motion)
    if motion.bridged.any():
        rows.append(("learn bridges", when(motion.bridged > 0)))
    windows = window_options(motion)
    return rows + [("windows to try", window) for window in windows or ["none"]]


def _listed(title: str, texts: list[str]) -> list[tuple[str, str]]:
    more = [f"and {len(texts) - MAX_LISTED} more"] if len(texts) > MAX_LISTED else []
    return [(title, text) for text in texts[:MAX_LISTED] + more]


def _gaps(labels: Sequence[str], motion: HumanMotion) -> list[tuple[str, str]]:
    short, long = 0, []
    for label, hidden in zip(labels, ~visible(motion.markers).T, strict=True):
        for first, last in spans(hidden) if label else []:
            if last - first <= SHORT_GAP_S * motion.rate:
                short += 1
                hidden[first:last] = False
        if label and hidden.any():
            long.append(f"{label!r}: {name_spans(hidden, motion.rate, motion.start)}")
    if not short and not long:
        return [("gaps", "none")]
    rows = [("gaps", f"{short} of at most {SHORT_GAP_S} s bridged; markers with longer ones: {len(long)}")]
    certainty = f"mean {motion.certainty.mean():.2f}, lowest {motion.certainty.min():.2f}"
    return [*rows, *_listed("long gaps", long), ("certainty", certainty)]


def _residual(labels: Sequence[str], residuals: Array) -> str:
    counts = np.isfinite(residuals).sum(axis=0)
    if not counts.any():
        return "no marker is seen"
    squares = np.nansum(residuals**2, axis=0)
    each = 1000 * np.sqrt(squares / np.maximum(counts, 1))
    overall = 1000 * np.sqrt(squares.sum() / counts.sum())
    worst = f"{labels[each.argmax()]!r}, {each.max():.1f} mm"
    return f"{overall:.1f} mm RMS over {np.count_nonzero(counts)} markers; worst {worst}"


def write_points(path: Path, times: Array, points: Array) -> None:
    """Write `times` (frames,) and joint centres (frames, 14, 3) as CSV: time, lhip_x, lhip_y and so on."""
    header = ",".join(["time", *(f"{name}_{axis}" for name in POINTS for axis in "xyz")])
    table = np.column_stack([times, points.reshape(len(times), -1)]).round(4) + 0.0  # no negative zeros
    with replacing(path) as partial:
        np.savetxt(partial, table, fmt="%.4f", delimiter=",", header=header, comments="")
