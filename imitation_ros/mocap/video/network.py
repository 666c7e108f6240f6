"""BlazePose: a detector that finds a person, and a network that finds their landmarks in a crop.

Places in a picture are complex numbers, x + iy in pixels with y down, so that a crop is a product and a sum.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from PIL import Image, ImageDraw
from scipy.special import expit

from imitation_ros.arrays import Array
from imitation_ros.mocap.video.weights import DETECTOR, LANDMARKS, model_content

# The landmarks that are kept: those of `POINTS`, and then both heels.
_KEPT = [23, 25, 27, 31, 11, 13, 15, 24, 26, 28, 32, 12, 14, 16, 29, 30]
_NEXT_CROP = [33, 34]  # the middle of the hips, and a point above the head
OTHER_SIDE = np.r_[7:14, 0:7, 15, 14]
_DETECTOR_PIXELS, _CROP_PIXELS, _HEAT_CELLS = 224, 256, 64
_ANCHORS = np.concatenate(
    [
        np.repeat((np.arange(cells) + 1j * np.arange(cells)[:, None] + 0.5 + 0.5j).ravel() / cells, count)
        for cells, count in ((28, 2), (14, 2), (7, 6))
    ]
)
_CROP_MARGIN = 2.5  # a crop's side, over the distance from the hips to the point above the head
_HEAT_REACH = np.arange(-3, 4)
_LIKELY = 0.5
_BEYOND_PICTURE = 0.1  # the share of its visibility that a landmark keeps there
_SLENDER = [1, 5, 6, 8, 12, 13]  # knees, elbows and wrists, whose heat maps have a clear peak
_SHARPNESS = (0.35, 0.7), (0.1, 1.0)  # such peaks, and the shares of its visibility that a landmark keeps
# The network's own chance is high for clutter too, so a person needs this clarity: to be found, and kept.
_CLEAR, _FAINT = 0.6, 0.45
_SAME_PERSON = 0.1  # of a crop's side, between two centres
_PAINT = (128, 128, 128)


class Crop(NamedTuple):
    """A square of a picture: its `centre`, and its `side` from left to right."""

    centre: complex
    side: complex

    @classmethod
    def around(cls, hips: complex, top: complex) -> "Crop":
        """The crop in which a person stands upright."""
        return cls(hips, 1j * _CROP_MARGIN * (top - hips))

    @property
    def top(self) -> complex:
        """The point above the person's head."""
        return self.centre + self.side / (1j * _CROP_MARGIN)

    def coincides(self, other: "Crop") -> bool:
        """Whether both are about the same person."""
        return abs(self.centre - other.centre) < _SAME_PERSON * max(abs(self.side), abs(other.side))


@dataclass(frozen=True)
class Sighting:
    """One person in one picture.

    Attributes:
        pixels: (16,) complex places of `POINTS` and of both heels.
        pose: (16, 3) the same in metres from the hips, with x right, y down and z away from the camera.
        visibility: (16,) the chance that each is in the picture and not hidden.
        clarity: From 0 to 1, the mean peak of the sharper half of the heat maps.
        crop: Where to look in the next picture.
    """

    pixels: Array
    pose: Array
    visibility: Array
    clarity: float
    crop: Crop


@contextmanager
def _without_native_log() -> Iterator[None]:
    """LiteRT announces itself on standard error, and has no switch for that."""
    with open(os.devnull, "wb") as nowhere, open(os.dup(2), "wb") as saved:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved.fileno(), 2)


class _Model:
    def __init__(self, name: str) -> None:
        self._interpreter = Interpreter(model_content=model_content(name), num_threads=1)
        with _without_native_log():
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, image: Array) -> list[Array]:
        self._interpreter.set_tensor(self._input, image[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(output)[0] for output in self._outputs]


def _cropped(picture: Image.Image, crop: Crop, size: int) -> Array:
    """(size, size, 3) from 0 to 1, black beyond the picture."""
    shrink = max(int(abs(crop.side) / size), 1)  # by averaging, since the transform alone would alias
    step, corner = crop.side / size / shrink, (crop.centre - crop.side * (0.5 + 0.5j)) / shrink
    matrix = (step.real, -step.imag, corner.real, step.imag, step.real, corner.imag)
    image = picture.reduce(shrink).transform(
        (size, size), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR
    )
    return np.asarray(image, np.float32) / 255


def _refined(places: Array, heat: Array) -> Array:
    """`places` (n,) as shares of the crop, moved to the mean of their `heat` (rows, columns, n) nearby."""
    rows, columns = (
        ((along * _HEAT_CELLS).astype(int)[:, None] + _HEAT_REACH).clip(0, _HEAT_CELLS - 1)
        for along in (places.imag, places.real)
    )
    weights = expit(heat[rows[:, :, None], columns[:, None], np.arange(len(places))[:, None, None]]) + 1e-9
    means = (weights * (columns[:, None] + 1j * rows[:, :, None])).sum(axis=(1, 2)) / weights.sum(axis=(1, 2))
    return np.where(weights.max(axis=(1, 2)) >= _LIKELY, means / _HEAT_CELLS, places)


def _painted_out(picture: Image.Image, people: Sequence[Crop]) -> Image.Image:
    """`picture` with the heads and trunks of `people` covered, so that the detector finds someone else."""
    picture = picture.copy()
    for hips, side in people:
        corners = hips + side * np.array([-0.12 + 0.05j, 0.12 + 0.05j, 0.12 - 0.42j, -0.12 - 0.42j])
        ImageDraw.Draw(picture).polygon([(corner.real, corner.imag) for corner in corners], _PAINT)
    return picture


class BlazePose:
    """Runs both networks on one core. Raises InputError if their files cannot be had."""

    def __init__(self) -> None:
        self._detector, self._landmarks = _Model(DETECTOR), _Model(LANDMARKS)

    def _detect(self, picture: Image.Image, region: Crop) -> Crop | None:
        """Where the likeliest person in `region` is, if there seems to be one."""
        rows, scores = self._detector(2 * _cropped(picture, region, _DETECTOR_PIXELS) - 1)
        best = scores.argmax()
        shares = _ANCHORS[best] + rows[best, 4:8].reshape(2, 2) @ [1, 1j] / _DETECTOR_PIXELS
        return Crop.around(*region.centre + region.side * (shares - 0.5 - 0.5j)) if scores[best] > 0 else None

    def look(self, picture: Image.Image, crop: Crop, mirrored: bool = False) -> Sighting | None:
        """The person in `crop`, if there is one. Looking at its `mirrored` image gives a second opinion."""
        image = _cropped(picture, crop, _CROP_PIXELS)
        marks, chance, _, heat, metres = self._landmarks(image[:, ::-1] if mirrored else image)
        if chance[0] < _LIKELY:
            return None
        marks, metres = marks.reshape(-1, 5), metres.reshape(-1, 3)[_KEPT].astype(float)
        places = _refined(marks[:, :2] @ [1, 1j] / _CROP_PIXELS, heat) - 0.5 - 0.5j
        flat, order = metres[:, :2] @ [1, 1j], OTHER_SIDE if mirrored else slice(None)
        if mirrored:
            places, flat = -places.conj(), -flat.conj()
        pixels, flat = crop.centre + crop.side * places, flat * crop.side / abs(crop.side)
        pose = np.c_[flat.real, flat.imag, metres[:, 2]]
        kept, (width, height) = pixels[_KEPT], picture.size
        inside = (abs(kept.real / width - 0.5) < 0.5) & (abs(kept.imag / height - 0.5) < 0.5)
        visibility = expit(marks[_KEPT, 3]) * np.where(inside, 1, _BEYOND_PICTURE)
        # The network calls a covered limb visible, but its heat map is then flat.
        peaks = expit(heat.max(axis=(0, 1))[_KEPT])
        visibility[_SLENDER] *= np.interp(peaks[_SLENDER], *_SHARPNESS)
        if (clarity := float(np.sort(peaks)[len(peaks) // 2 :].mean())) < _FAINT:
            return None
        return Sighting(
            kept[order], pose[order], visibility[order], clarity, Crop.around(*pixels[_NEXT_CROP])
        )

    def find(self, picture: Image.Image, known: Sequence[Crop], closely: bool) -> Sighting | None:
        """Someone other than those in the `known` crops. Looking `closely` finds small people too."""
        painted, (width, height) = _painted_out(picture, known), picture.size
        regions = [Crop(complex(width, height) / 2, side := max(width, height))]
        if closely:  # squares of half the size, which overlap by half
            across, down = (
                np.linspace(side / 4, end - side / 4, round(4 * end / side + 0.4) - 1) for end in picture.size
            )
            regions += [Crop(complex(x, y), side / 2) for y in down for x in across]
        for region in regions:
            if (crop := self._detect(painted, region)) and (found := self._settled(picture, crop, known)):
                return found
        return None

    def _settled(self, picture: Image.Image, crop: Crop, known: Sequence[Crop]) -> Sighting | None:
        """The new person in the detector's rough `crop`, if there really is one."""
        for _ in range(2):
            found = self.look(picture, crop)
            if found is None or any(map(found.crop.coincides, known)):
                return None
            crop = found.crop
        return found if found and found.clarity > _CLEAR else None
