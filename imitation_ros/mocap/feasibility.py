"""The parts of a motion that a small humanoid cannot imitate, and the windows that are left."""

from enum import StrEnum

import numpy as np

from imitation_ros.arrays import Array, norm, spans
from imitation_ros.errors import InputError
from imitation_ros.mocap.contacts import ANKLE_HEIGHT
from imitation_ros.mocap.filters import bridged
from imitation_ros.mocap.human import HumanMotion, limb_directions, pair, pairs

# Lengths in legs, heights from the floor.
HAND_ON_FLOOR = 0.11  # a wrist this low
HAND_LEANT_ON, HAND_REACH = 0.28, 0.75  # or this low, and this far from the feet
KNEE_ON_FLOOR = 0.12
HIPS_ON_FLOOR = 0.25
STEP_HEIGHT = 0.2  # by which the standing foot must leave its usual height for the ground to be uneven
HEAD_DOWN = -0.95  # the trunk's vertical part; a deep forward fold stays above it
LONGEST_FLIGHT_S = 1.0  # a longer one is a fall, or the person hangs or sits
MIN_CERTAINTY = 0.4  # the mean over the joints, below which there is no body to follow
CLEARANCE_S = 0.25  # between a suggested window and an obstacle: the body is on its way there before
GLITCH_S, GLITCH_MARGIN_S = 0.5, 0.1  # how near to an end a glitch is, and the margin cut with it
GLITCH_SPEED = 12.0  # leg lengths a second, on average over the joints
MIN_SUGGESTED_S = 1.0
MAX_SPANS_NAMED = 4


class Obstacle(StrEnum):
    """Why a stretch of a motion is infeasible. The value is its wording for the user."""

    FLIGHT = "over a second off the floor"
    HANDS_ON_FLOOR = "hands on the floor"
    NOT_UPRIGHT = "a body that is not upright"
    UNEVEN_GROUND = "uneven ground (stairs, or drift)"
    NO_BODY = "no body in view"


def obstacles(motion: HumanMotion) -> dict[Obstacle, Array]:
    """For each thing that a robot cannot do, the frames (frames,) in which the human does it."""
    points = motion.points / motion.leg_length
    hip, knee, ankle, wrist = pairs(points, "hip", "knee", "ankle", "wrist")
    soles = ankle[..., 2].min(axis=1) - ANKLE_HEIGHT / motion.leg_length
    floor = np.minimum(soles, 0)  # stairs lead below z = 0
    hip_z, knee_z, wrist_z = (part[..., 2] - floor[:, None] for part in (hip, knee, wrist))
    reach = norm(wrist[:, :, None] - ankle[:, None]).min(axis=2)
    hands = ((wrist_z < HAND_ON_FLOOR) | ((wrist_z < HAND_LEANT_ON) & (reach > HAND_REACH))).any(axis=1)
    low = (hip_z.mean(axis=1) < HIPS_ON_FLOOR) | (knee_z.min(axis=1) < KNEE_ON_FLOOR)
    inverted = (hip[..., 2].mean(axis=1) < soles) | (limb_directions(points)[:, -1, 2] < HEAD_DOWN)
    lost = motion.certainty.mean(axis=1) < MIN_CERTAINTY
    stands = motion.contacts.any(axis=1)
    found = {
        Obstacle.FLIGHT: _unsupported(~stands & ~hands & ~low, motion.rate),
        Obstacle.HANDS_ON_FLOOR: hands,
        Obstacle.NOT_UPRIGHT: low | inverted,
        Obstacle.UNEVEN_GROUND: _uneven(points, stands & ~(hands | low | inverted | lost)),
    }
    return {what: frames & ~lost for what, frames in found.items()} | {Obstacle.NO_BODY: lost}


def _unsupported(off_the_floor: Array, rate: float) -> Array:
    """(frames,): where the body is off the floor for longer than any jump lasts."""
    found = np.zeros_like(off_the_floor)
    for first, end in spans(off_the_floor):
        found[first:end] = end - first > LONGEST_FLIGHT_S * rate
    return found


def _uneven(points: Array, stands: Array) -> Array:
    """(frames,): where the standing foot is a step above or below its usual height."""
    if not stands.any():
        return stands
    lowest = np.minimum(pair(points, "ankle"), pair(points, "toe"))[..., 2].min(axis=1)
    ground = bridged(lowest, stands)
    return np.abs(ground - np.median(lowest[stands])) > STEP_HEIGHT


def feasible_windows(motion: HumanMotion) -> list[tuple[float, float]]:
    """The (start, end) of each stretch with no obstacle, in the clip's seconds, rounded inwards to 0.1 s."""
    clear = ~np.any(list(obstacles(motion).values()), axis=0)
    windows = []
    for first, last in spans(clear):
        start = motion.start + first / motion.rate + CLEARANCE_S * (first > 0)
        end = motion.start + (last - 1) / motion.rate - CLEARANCE_S * (last < len(clear))
        start, end = np.ceil(10 * start - 1e-6) / 10, np.floor(10 * end + 1e-6) / 10
        if end - start >= MIN_SUGGESTED_S or (clear.all() and end > start):
            windows.append((abs(float(start)), float(end)))
    return windows


def without_end_glitches(motion: HumanMotion, first: bool, last: bool) -> tuple[HumanMotion, list[str]]:
    """`motion` without a brief obstacle at its `first` or `last` end, and a line for each cut.

    An estimate from video is often wrong there, since it has frames on one side only.
    """
    speeds = norm(np.diff(motion.points, axis=0)).mean(axis=1) * motion.rate
    jumps = np.convolve(speeds > GLITCH_SPEED * motion.leg_length, [1, 1]) > 0
    found, count = [*obstacles(motion).items(), ("a jump in the capture", jumps)], len(motion.points)
    reach, margin = round(GLITCH_S * motion.rate), round(GLITCH_MARGIN_S * motion.rate)
    cuts, notes = [0, 0], []
    for end, order in enumerate((1, -1)):
        causes = {what: np.flatnonzero(frames[::order][: 2 * reach]) for what, frames in found}
        what, frames = max(causes.items(), key=lambda cause: cause[1].max(initial=-1))
        if (first, last)[end] and len(frames) and frames[-1] < reach and count > 4 * (frames[-1] + margin):
            cuts[end] = int(frames[-1]) + 1 + margin
            notes.append(
                f"Trimmed the {('first', 'last')[end]} {cuts[end] / motion.rate:.2f} s of the clip, "
                f"which has a glitch there: {what}."
            )
    return motion.part(cuts[0], count - cuts[1]), notes


def require_feasible(motion: HumanMotion) -> None:
    """Raise InputError, naming the clip's seconds, if a robot cannot do `motion`."""
    found = [
        f"{what} at {name_spans(frames, motion.rate, motion.start)}"
        for what, frames in obstacles(motion).items()
        if frames.any()
    ]
    if found:
        raise InputError(f"the robot cannot imitate {'; '.join(found)}. {offer_the_rest(motion)}")


def window_options(motion: HumanMotion) -> list[str]:
    """Each of `feasible_windows`, as the options that choose it."""
    return [f"--start {start:g} --end {end:g}" for start, end in feasible_windows(motion)]


def offer_the_rest(motion: HumanMotion) -> str:
    """A sentence on how to learn what is feasible in `motion`."""
    if not (windows := window_options(motion)):
        return "Too little of this window is left; `imitate inspect` lists the windows of the whole clip"
    more = ", or another that `imitate inspect` lists" * (len(windows) > MAX_SPANS_NAMED)
    return f"For the rest, give {', or '.join(windows[:MAX_SPANS_NAMED])}{more}"


def name_spans(frames: Array, rate: float, start_s: float = 0.0, most: int = MAX_SPANS_NAMED) -> str:
    """The stretches in which `frames` is true, such as "1.20-1.55, 3.00-3.10 s"."""
    return name_times(frames, start_s + np.arange(len(frames)) / rate, most)


def name_times(frames: Array, times: Array, most: int = MAX_SPANS_NAMED) -> str:
    """As `name_spans`, for frames at any `times`."""
    found = spans(frames)
    if not found:
        return "never"
    seconds = times[np.array(found[:most]) - [0, 1]]
    named = ", ".join(f"{start:.2f}-{end:.2f}" for start, end in seconds)
    return f"{named} s" + (f" and {len(found) - most} more" if len(found) > most else "")
