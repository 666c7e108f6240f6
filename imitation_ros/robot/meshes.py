"""A URDF's meshes, read through trimesh."""

import logging
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from imitation_ros.arrays import Array
from imitation_ros.robot.solids import Solid

if TYPE_CHECKING:
    import trimesh

LARGEST_BYTES = 200_000_000
MOST_FACES, _FEWEST_FACES = 30_000, 100  # of a whole robot that is to be drawn, and of one mesh


@lru_cache(maxsize=256)
def _read(file: Path) -> "trimesh.Trimesh | None":
    import trimesh

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    if file.stat().st_size > LARGEST_BYTES:
        return None
    try:
        scene = trimesh.load_scene(file, process=False)
        # COLLADA alone states a unit, which ROS honours.
        mesh = (scene.convert_units("meters") if scene.units else scene).to_mesh()
    except Exception:  # each format's reader has errors of its own
        return None
    usable = len(mesh.faces) and np.isfinite(mesh.vertices).all()
    return trimesh.Trimesh(mesh.vertices, mesh.faces) if usable else None


@cache
def _primitive(kind: str) -> "trimesh.Trimesh":
    import trimesh

    return {
        "box": trimesh.creation.box,
        "cylinder": lambda: trimesh.creation.cylinder(0.5, 1, sections=24),
        "sphere": lambda: trimesh.creation.icosphere(2, 0.5),
    }[kind]()


def mesh_of(solid: Solid) -> "trimesh.Trimesh | None":
    """The surface of `solid` in its link's frame. None for a mesh that is missing or cannot be read."""
    mesh = solid.file and _read(solid.file) if solid.kind == "mesh" else _primitive(solid.kind)
    return mesh.copy().apply_transform(solid.placement) if mesh else None


def simplified(solids: Sequence[Solid]) -> list[tuple[Solid, "trimesh.Trimesh"]]:
    """Each of `solids` that can be read, with its `mesh_of`. Detailed ones are cut to about `MOST_FACES`."""
    meshes = [(solid, mesh) for solid in solids if (mesh := mesh_of(solid))]
    if sum(len(mesh.faces) for _, mesh in meshes) <= 2 * MOST_FACES:
        return meshes
    sizes = np.array([np.linalg.norm(mesh.extents) for _, mesh in meshes])
    budgets = np.maximum(MOST_FACES * sizes / sizes.sum(), _FEWEST_FACES).astype(int).tolist()
    return [
        (solid, mesh.simplify_quadric_decimation(face_count=most) if len(mesh.faces) > most else mesh)
        for (solid, mesh), most in zip(meshes, budgets, strict=True)
    ]


def moved(transform: Array, points: Array) -> Array:
    """`points` (..., 3) through `transform` (4, 4)."""
    return points @ transform[:3, :3].T + transform[:3, 3]
