"""Finds a file of the maker's ROS packages, in a ROS 1 or a ROS 2 workspace.

It looks on AMENT_PREFIX_PATH, then on ROS_PACKAGE_PATH, and then in ROBOTIS's stock workspaces.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from imitation_ros.resources import ros_prefixes

# Where ROBOTIS's disk images keep their workspaces. These need not be sourced, since a ROS 1 workspace puts
# Python 2 packages on the path.
_STOCK = ("~/robotis_ws/src", "~/catkin_ws/src")
_DEEPEST = 4  # folders from a workspace's root to a package
_IGNORE_MARKERS = ("CATKIN_IGNORE", "COLCON_IGNORE", "AMENT_IGNORE")


def _packages(folder: Path, depth: int = _DEEPEST) -> Iterator[Path]:
    """The packages at or below `folder`, found as rospack does."""
    if any(os.path.exists(folder / marker) for marker in _IGNORE_MARKERS):
        return
    if os.path.exists(folder / "package.xml"):
        yield folder
    elif depth and os.path.isdir(folder):
        for inner in sorted(folder.glob("[!.]*")):
            yield from _packages(inner, depth - 1)


def _places(names: Sequence[str]) -> Iterator[Path]:
    for prefix in ros_prefixes():
        yield from (prefix / "share" / name for name in names)
    sourced = filter(None, os.environ.get("ROS_PACKAGE_PATH", "").split(os.pathsep))
    for root in (*sourced, *map(os.path.expanduser, _STOCK)):
        folders = {folder.name: folder for folder in _packages(Path(root))}
        for package, _, inside in (name.partition("/") for name in names):
            if package in folders:
                yield folders[package] / inside


def find_in_workspaces(names: Sequence[str]) -> str:
    """The first of `names`, each `package/path`, in the first workspace that has any of them; or nothing."""
    return next((str(path) for path in _places(names) if os.path.isfile(path)), "")
