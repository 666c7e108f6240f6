"""What retargeting hands to learning."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from imitation_ros.arrays import Array, named_under, prefixed
from imitation_ros.balance.trajectory import Trajectory


@dataclass(frozen=True)
class Reference:
    """The first `trajectory` to try, with the retargeter's `certainty` (frames, 5) and latent spaces."""

    trajectory: Trajectory
    certainty: Array
    latent_spaces: dict[str, Array]

    def to_arrays(self) -> dict[str, Any]:
        """Named numbers, for a message or a file."""
        spaces = prefixed("latent_spaces", self.latent_spaces)
        return {**self.trajectory.to_arrays(), "certainty": self.certainty, **spaces}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Reference":
        """The inverse of `to_arrays`."""
        return cls(Trajectory.from_arrays(arrays), arrays["certainty"], named_under("latent_spaces", arrays))
