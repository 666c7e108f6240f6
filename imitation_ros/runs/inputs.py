"""What a run reads: files that it must never write over, and whose content tells whether it is current."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from imitation_ros.mocap.clip import ClipOptions, clip_files
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
from imitation_ros.robot.humanoid import Robot
from imitation_ros.robot.urdf import as_text
from imitation_ros.runs.layout import TRIALS, trial_files
from imitation_ros.yaml_files import parse_yaml


def clip_options_of(options: Mapping[str, Any]) -> ClipOptions:
    """Those of `options` that say how to read a clip."""
    named = {name: options.get(name, "") for name in ("subject", "static", "asf", "names")}
    return ClipOptions(**named, rate=float(options.get("rate") or 0), person=int(options.get("person") or 0))


def _clip_files(options: Mapping[str, Any]) -> list[Path]:
    return clip_files(options.get("clip", ""), clip_options_of(options))


def input_files(options: Mapping[str, Any]) -> list[str | Path]:
    """The files and run folders that a run with these options of `imitate learn` reads."""
    named = [options.get(name, "") for name in ("model", "experience", "from", "params", "calibration")]
    robot = load_robot(options.get("robot", DEFAULT_ROBOT))
    return [*_clip_files(options), *robot.files, *named]


def content_hash(files: Iterable[Path]) -> str:
    """SHA-256 over the content of those of `files` that exist, whatever their names. Raises OSError."""
    whole = hashlib.sha256()
    for path in filter(Path.is_file, files):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def robot_hash(robot: Robot) -> str:
    """A hash of a description, its URDF and its meshes, regardless of their paths and comments."""
    entries = parse_yaml(robot.path.read_bytes()) | {"urdf": as_text(robot.source.xml)}
    meshes = [solid.file for solid in robot.urdf.collisions if solid.file]
    return hashlib.sha256(f"{entries}{content_hash(meshes)}".encode()).hexdigest()


def sources_hash(options: Mapping[str, Any]) -> str:
    """The `content_hash` of a simulated run's inputs, except its robot, of which the run has a copy."""
    named = [Path(options[name]) for name in ("model", "params") if options.get(name)]
    earlier = trial_files(Path(options["experience"], TRIALS)) if options.get("experience") else []
    return content_hash([*_clip_files(options), *named, *earlier])
