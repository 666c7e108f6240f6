"""Where the package's `config`, `urdf` and `launch` folders are."""

import os
from pathlib import Path

from imitation_ros.errors import ImitationError


def share_path(*parts: str) -> Path:
    """A path below the checkout or, once pip or colcon has installed us, below `share/imitation_ros`."""
    package = Path(__file__).resolve().parent
    for root in (package.parent, *(prefix / "share" / package.name for prefix in package.parents)):
        if (root / "package.xml").is_file() and (root / "urdf").is_dir():
            return root.joinpath(*parts)
    raise ImitationError(f"share/{package.name} is missing from this installation; reinstall the package")


def shipped_robots() -> dict[str, Path]:
    """The description of each robot that comes with the package, by name."""
    return {path.stem: path for path in sorted(share_path("config", "robots").glob("*.yaml"))}


def ros_prefixes() -> list[Path]:
    """The install folders of the ROS workspaces that are sourced."""
    return [Path(entry) for entry in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep) if entry]
