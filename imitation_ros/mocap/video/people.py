"""Choosing the teacher among the people in a video."""

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.feasibility import name_times
from imitation_ros.mocap.video.tracking import BACKGROUND, Track

_FEWEST_PICTURES = 6  # in fewer, the network has more likely seen a coat than a person
_PASSING = 0.4  # of the time that the longest stay lasts, below which someone is a passer-by


def choose(tracks: list[Track], times: Array, wanted: Array, person: int) -> tuple[Track, Array]:
    """The teacher's track, and (pictures,) where someone else is in view as well.

    Args:
        tracks: Of everyone who was followed.
        times: (pictures,) in seconds.
        wanted: (pictures,) those of the window, which alone count.
        person: The teacher's number from the left, or 0 if there should be only one.

    Raises:
        InputError: There is nobody, or no such person, or there are several to choose from.
    """
    seen = {track: wanted & np.isin(np.arange(len(times)), track.numbers) for track in tracks}
    places = {t: np.median(t.places, axis=0) for t in tracks if seen[t].sum() >= _FEWEST_PICTURES}
    if not places:
        raise InputError(f"nobody was found in it at {name_times(wanted, times)}")
    longest = max(seen[track].sum() for track in places)
    staying = [track for track in places if seen[track].sum() >= _PASSING * longest]
    largest = max(places[track][1] for track in staying)
    people = sorted((t for t in staying if places[t][1] >= BACKGROUND * largest), key=lambda t: places[t][0])
    crowded = np.sum([seen[track] for track in places], axis=0) > 1
    if len(people) > 1 and not person:
        where = (f"{number} is {places[t][0]:.0%} of the way across" for number, t in enumerate(people, 1))
        raise InputError(
            f"{len(people)} people are in it at {name_times(crowded, times)}; "
            f"choose one with --person: from the left, {', '.join(where)}"
        )
    if person > len(people):
        raise InputError(f"it has no person {person}; its foreground has {len(people)}")
    return people[max(person, 1) - 1], crowded
