"""Forward kinematics of a human, for every skeleton that is read from a file, fitted or generated.

Rotations are held as matrices, which compose ten times faster than scipy's `Rotation`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from imitation_ros.arrays import Array, matvec, transposed, unit


def from_rotvec(vectors: Array) -> Array:
    """Rotation matrices (..., 3, 3) from rotation `vectors` (..., 3)."""
    return Rotation.from_rotvec(vectors.reshape(-1, 3)).as_matrix().reshape(*vectors.shape, 3)


def about_axis(axis: int, angles: ArrayLike) -> Array:
    """Rotation matrices (..., 3, 3) by `angles` (...) radians about x, y or z (`axis` 0, 1 or 2)."""
    return from_rotvec(np.multiply.outer(angles, np.eye(3)[axis]))


def forward_kinematics(
    parents: Sequence[int], joints: Iterable[tuple[Array, Array]]
) -> Iterator[tuple[Array, Array]]:
    """Each joint's position (..., 3) and orientation (..., 3, 3) in the world.

    A joint is kept only until its last child is placed, so that long captures fit in memory.

    Args:
        parents: The index of each joint's parent, which comes before it, or -1 for a root.
        joints: Each joint's offset (..., 3) and rotation (..., 3, 3) in its parent's frame.
    """
    last_child = {parent: joint for joint, parent in enumerate(parents)}
    placed = {-1: (np.zeros(3), np.eye(3))}
    for joint, (parent, (offset, rotation)) in enumerate(zip(parents, joints, strict=True)):
        origin, axes = placed.pop(parent) if joint == last_child[parent] else placed[parent]
        placed[joint] = origin + matvec(axes, offset), axes @ rotation
        yield placed[joint] if joint in last_child else placed.pop(joint)


@dataclass(frozen=True)
class Placement:
    """Joints in the world: `origins` (frames, joints, 3) and `rotations` (frames, joints, 3, 3)."""

    origins: Array
    rotations: Array

    def to_world(self, joints: Array, offsets: Array) -> Array:
        """(frames, n, 3) the points at `offsets` (n, 3) in the frames of `joints` (n,)."""
        return self.origins[:, joints] + matvec(self.rotations[:, joints], offsets)

    def to_local(self, joints: Array, points: Array) -> Array:
        """`points` (frames, n, 3) in the frames of `joints` (n,)."""
        return matvec(transposed(self.rotations[:, joints]), points - self.origins[:, joints])


@dataclass(frozen=True)
class Skeleton:
    """A tree of ball joints with rigid bones. Joint 0 is the root.

    Attributes:
        names: One for each joint.
        parents: As for `forward_kinematics`.
        offsets: (joints, 3) each joint's position in its parent's frame.
    """

    names: tuple[str, ...]
    parents: list[int]
    offsets: Array

    @classmethod
    def symmetric(
        cls, table: Mapping[str, tuple[str, Sequence[float]]], sides: Sequence[str], left_axis: int = 1
    ) -> "Skeleton":
        """The skeleton of a table from a joint's name to its parent's name and its offset.

        A name with `{}` in it stands for the left joint and then its mirror image, named with `sides`.
        """
        mirror = np.where(np.arange(3) == left_axis, -1, 1)
        joints = {
            name.format(side): (parent.format(side), mirror**index * offset + 0.0)
            for name, (parent, offset) in table.items()
            for index, side in enumerate(sides[: 1 + ("{}" in name)])
        }
        parents = [list(joints).index(parent) if parent else -1 for parent, _ in joints.values()]
        return cls(tuple(joints), parents, np.array([offset for _, offset in joints.values()], float))

    def place(self, root: Array, rotations: Array) -> Placement:
        """From the root's position (frames, 3) and the joints' own rotations (frames, joints, 3, 3)."""
        joints = zip([root, *self.offsets[1:]], rotations.swapaxes(0, 1), strict=True)
        origins, orientations = zip(*forward_kinematics(self.parents, joints), strict=True)
        return Placement(np.stack(origins, axis=1), np.stack(orientations, axis=1))

    def local_rotations(self, orientations: Array) -> Array:
        """The joints' own rotations (frames, joints, 3, 3), from their `orientations` in the world."""
        local = transposed(orientations[:, self.parents[1:]]) @ orientations[:, 1:]
        return np.concatenate([orientations[:, :1], local], axis=1)


def between(start: Array, end: Array, guess: Array, first: Array | float, second: Array | float) -> Array:
    """The point nearest `guess` (..., 3) that is `first` from `start` and `second` from `end`."""
    reach, along = np.linalg.norm(end - start, axis=-1, keepdims=True), unit(end - start)
    depth = np.clip((reach**2 + first**2 - second**2) / (2 * np.maximum(reach, 1e-9)), -first, first)
    aside = unit(guess - start - along * ((guess - start) * along).sum(axis=-1, keepdims=True))
    return start + depth * along + np.sqrt(first**2 - depth**2) * aside


def ancestors(parents: Sequence[int], joint: int) -> list[int]:
    """`joint`, its parent, and so on up to the root."""
    return [joint, *ancestors(parents, parents[joint])] if joint >= 0 else []
