"""Follows everyone in the foreground of a video from picture to picture.

Two people who cross may be mistaken for each other.
"""

import math
from collections import deque

import numpy as np
from PIL import Image

from imitation_ros.arrays import Array
from imitation_ros.mocap.video.camera import to_rays
from imitation_ros.mocap.video.keypoints import Keypoints
from imitation_ros.mocap.video.network import BlazePose, Crop, Sighting

BACKGROUND = 0.7  # of the largest person's size, below which someone is passed over
_MOST_PEOPLE = 4
_SMALL = 1 / 3  # of the picture's longer side: the detector may miss a person whose crop is smaller
_SEARCH_S = 0.5  # between two searches for further people
# Each picture's crop is scaled or turned in another way, so that the network's errors average out in time.
_VARIATIONS = (1.1, np.exp(0.2j), 0.9, np.exp(-0.2j))


class Track:
    """One person.

    Attributes:
        last: The last sighting of them.
        crop: Where to look for them next.
        numbers: Those of the pictures that they were seen in.
        places: For each of those, the hips' share of the picture's width, and the crop's side in pixels.
    """

    def __init__(self, first: Sighting, memory: int | None) -> None:
        self.last, self.crop = first, first.crop
        self.numbers, self.places = deque[int](maxlen=memory), deque[tuple[float, float]](maxlen=memory)
        self._looks = deque[Array](maxlen=memory)

    def add(self, number: int, looks: list[Sighting], size: tuple[int, int]) -> None:
        """Enter one or two `looks` at the picture `number`, whose size is `size`."""
        self.last, self.crop = looks[0], Crop(*np.mean([look.crop for look in looks], axis=0))
        self.numbers.append(number)
        self.places.append((self.crop.centre.real / size[0], abs(self.crop.side)))
        both = [(to_rays(look.pixels, size), look) for look in (looks[0], looks[-1])]
        rows = [np.c_[rays.real, rays.imag, look.pose, look.visibility] for rays, look in both]
        self._looks.append(np.array(rows, np.float32))

    def looks(self) -> Keypoints:
        """(pictures, 2, ...) the two looks at each picture."""
        rows = np.array(self._looks, float)
        return Keypoints(rows[..., :2] @ [1, 1j], rows[..., 2:5], rows[..., 5])


class Tracker:
    """Follows up to four people. Someone who appears is taken for the nearest of those who were lost.

    Attributes:
        tracks: Everyone who was followed.
        in_view: Those in the last picture.
    """

    def __init__(self, person: int = 0, memory: int | None = None) -> None:
        """`person` counts from the left. A track keeps its last `memory` pictures, or by default all."""
        self._network, self._person, self._memory = BlazePose(), person, memory
        self.tracks: list[Track] = []
        self.in_view: list[Track] = []
        self._number, self._searched_at = -1, -math.inf

    @property
    def favoured(self) -> Track | None:
        """Who gets two looks: the person asked for if enough are in view, or by default the first found."""
        ranked = sorted(self.in_view, key=lambda track: track.crop.centre.real if self._person else 0)
        return ranked[max(self._person - 1, 0)] if len(ranked) >= max(self._person, 1) else None

    def see(self, time: float, picture: Image.Image, after_cut: bool = False) -> None:
        """Take the next picture, which is at `time` seconds."""
        self._number += 1
        favoured, expected, self.in_view = self.favoured, [] if after_cut else self.in_view, []
        for track in expected:
            self._follow(track, picture, twice=favoured in (track, None))
        if due := time >= self._searched_at + _SEARCH_S or len(self.in_view) < len(expected) or after_cut:
            self._searched_at = time
        if due or not self.in_view:
            self._search(picture, due)

    def _follow(self, track: Track, picture: Image.Image, twice: bool) -> None:
        (centre, side), variation = track.crop, _VARIATIONS[self._number % len(_VARIATIONS)]
        looks = [self._network.look(picture, Crop(centre, side * variation))]
        if twice:
            looks.append(self._network.look(picture, Crop(centre, side / variation), mirrored=True))
        found = [look for look in looks if look]
        # When one person passes behind another, both crops end on the one in front.
        if found and not any(found[0].crop.coincides(other.crop) for other in self.in_view):
            track.add(self._number, found, picture.size)
            self.in_view.append(track)

    def _search(self, picture: Image.Image, thorough: bool) -> None:
        crops, found = [track.crop for track in self.in_view], []
        while len(crops) < _MOST_PEOPLE:
            closely = thorough and all(abs(crop.side) < _SMALL * max(picture.size) for crop in crops)
            if not (sighting := self._network.find(picture, crops, closely)):
                break
            crops.append(sighting.crop)
            found.append(sighting)
        for sighting in sorted(found, key=lambda sighting: -abs(sighting.crop.side)):
            if abs(sighting.crop.side) < BACKGROUND * max(abs(crop.side) for crop in crops):
                continue
            lost = [
                (abs(t.crop.centre - sighting.crop.centre), t) for t in self.tracks if t not in self.in_view
            ]
            if lost:
                track = min(lost, key=lambda candidate: candidate[0])[1]
                track.crop = sighting.crop
            else:
                self.tracks.append(track := Track(sighting, self._memory))
            self._follow(track, picture, twice=True)
