"""A window of a capture or a video, ready for a robot to imitate."""

from collections.abc import Callable
from pathlib import Path

from imitation_ros.errors import InputError
from imitation_ros.imitation.teacher import require_length
from imitation_ros.mocap.bridging import bridges_left_out, with_bridges
from imitation_ros.mocap.capture import Window
from imitation_ros.mocap.clip import ClipOptions, open_clip, video_seconds
from imitation_ros.mocap.feasibility import name_spans, offer_the_rest, without_end_glitches
from imitation_ros.mocap.formats import is_video
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.retarget.occlusion import with_hidden_limbs_filled
from imitation_ros.text import about


def load_window(
    path: str,
    window: Window,
    options: ClipOptions,
    say: Callable[[str], None],
    longest_s: float,
    to_learn: bool,
) -> HumanMotion:
    """The person's motion. `say` is told what was corrected. Raises InputError.

    A window of over `longest_s` is refused. If it is `to_learn`, a glitch at an end of the clip is cut, and a
    brief stretch that no robot can do is bridged.
    """
    start, end = window
    if is_video(path):  # reading one takes as long as playing it, so refuse a long one first
        with about(path):
            length = video_seconds(Path(path))
            require_length(min(length, length if end is None else end) - (start or 0), longest_s)
    clip = open_clip(path, options, window, say)
    with about(path):
        first, last = clip.checked(start, end)
        require_length(last - first, longest_s)
        motion, notes = without_end_glitches(
            clip.window(start, end)[0], to_learn and start is None, to_learn and end is None
        )
        for note in [*(f"In the clip, {what}." for what in clip.corrections(motion)), *notes]:
            say(note)
        motion = with_bridges(motion) if to_learn else motion
        if faults := clip.faults(motion):
            raise InputError(f"{'; '.join(faults)}. {offer_the_rest(motion)}")
        for bridge in bridges_left_out(motion):
            say(f"Left out: {bridge}.")
        for fault in clip.faults():
            say(f"In the video, {fault}." if motion.bridged.any() else f"Outside the window, {fault}.")
        if clip.footage:
            motion, filled = with_hidden_limbs_filled(motion)
            for limb, frames in filled.items():
                when = name_spans(frames, motion.rate, motion.start)
                say(f"The {limb} was hard to see at {when}, and GPCCA filled it in.")
    return motion
