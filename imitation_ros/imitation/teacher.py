"""The teacher as the learner sees it: a window of a clip that a robot could do, and its PCA latent."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.feasibility import require_feasible
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.mocap.latent import PoseLatent

RATE = 40.0  # frames a second, about: more than the solver's knots can use
LONGEST_S = 120.0


def require_length(seconds: float, longest_s: float) -> None:
    """Raise InputError for a window that is too long."""
    if seconds > longest_s:
        raise InputError(
            f"the window is {seconds:.0f} s long; choose at most {longest_s:g} s with --start and --end"
        )


@dataclass(frozen=True)
class Teacher:
    """A human's `motion`, and its `latent` (frames, dimensions)."""

    motion: HumanMotion
    latent: Array

    def to_arrays(self) -> dict[str, Any]:
        """Named numbers, for a message or a file."""
        return {**asdict(self.motion), "latent": self.latent}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Teacher":
        """The inverse of `to_arrays`. An older run has no orientations, and nothing bridged."""
        motion = HumanMotion(
            rate=float(arrays["rate"]),
            points=arrays["points"],
            contacts=arrays["contacts"] > 0.5,
            certainty=arrays["certainty"],
            markers=arrays["markers"],
            start=float(arrays["start"]),
            **{name: arrays[name] for name in ("orientations", "bridged") if name in arrays},
        )
        return cls(motion, arrays["latent"])

    @classmethod
    def of(cls, motion: HumanMotion, latent_dimensions: int = 4) -> "Teacher":
        """The teacher of a window. Raises InputError if no robot could do it, or it is too long."""
        require_length(motion.duration, LONGEST_S)
        require_feasible(motion)
        times = np.linspace(0, motion.duration, math.ceil(motion.duration * RATE) + 1)
        motion = motion.resampled(times, 1 / times[1])
        return cls(motion, PoseLatent.fit(motion.points, latent_dimensions).encode(motion.points))
