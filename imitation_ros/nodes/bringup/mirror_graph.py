"""The options and the graph of live mirroring, for `imitate mirror` and `mirror.launch.py` alike."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from imitation_ros.errors import InputError
from imitation_ros.nodes.bringup.backend_graph import backend_graph
from imitation_ros.nodes.bringup.graph import Graph, NodeSpec
from imitation_ros.options import Option, with_defaults
from imitation_ros.outputs import Inputs, require_output
from imitation_ros.runs.options import BACKEND_OPTIONS, CLIP_OPTIONS, WINDOW_OPTIONS, window_of

CLIP = Option("clip", "", "a capture to stream at its own rate (default: listen to a capture system)")
MIRROR_OPTIONS = (
    Option("model", "", "a GPCCA model from `imitate calibrate` (default: the general one)", metavar="FILE"),
    Option("experience", "", "balance and step by what a run found out about this robot", metavar="RUN"),
    Option("topic", "", "where a capture system's markers come (default: /markers)", metavar="NAME"),
    Option("camera", "", "follow a camera, or a video that is played as if it were one", metavar="DEVICE"),
    Option("images", "", "follow the camera that publishes on this ROS topic", metavar="NAME"),
    Option("labels", "", "names for markers that come by index: a capture, or one a line", metavar="FILE"),
    Option("planted", False, "keep both feet planted, whatever the person's do"),
    Option("save", "", "record what is seen of the person as a clip, to learn it later", metavar="CLIP.csv"),
    Option("overwrite", False, "replace that clip if it exists"),
    *WINDOW_OPTIONS,
    *(option for option in CLIP_OPTIONS if option.name != "static"),
    *(option for option in BACKEND_OPTIONS if option.name != "realtime"),
)
# For each source of the person's points, the options that go with it.
_SOURCES = {
    "clip": ("start", "end", "asf", "rate", "person", "subject", "names"),
    "camera": ("person",),
    "images": ("person",),
    "topic": ("labels", "subject", "names"),
}


def _source(values: Mapping[str, Any]) -> str:
    """Which of `_SOURCES` the options ask for. Raises InputError if they contradict each other."""
    source, *others = [name for name in _SOURCES if values[name]] or ["topic"]
    if others:
        raise InputError(f"give {source} or {others[0]}, not both")
    for owner, names in _SOURCES.items():
        if misplaced := [name for name in names if values[name] and name not in _SOURCES[source]]:
            raise InputError(f"{misplaced[0]} is for a {owner}, and none was named")
    return source


def require_savable(path: str, overwrite: bool, inputs: Inputs = ()) -> None:
    """Raise InputError unless the mirror may record a clip there."""
    if Path(path).suffix.lower() != ".csv":
        raise InputError(f"a recorded clip is a .csv file, and {path} is not")
    require_output(Path(path), overwrite, inputs)


def _remapping(name: str, topic: str) -> tuple[tuple[str, str]]:
    if not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", topic, re.ASCII):
        raise InputError(f"the topic {topic!r} must be letters, digits and underscores, split by /")
    return ((name, topic),)


def mirror_graph(given: Mapping[str, Any]) -> Graph:
    """The nodes for these values of `CLIP` and `MIRROR_OPTIONS`. Raises InputError."""
    values = with_defaults((CLIP, *MIRROR_OPTIONS), given)
    source = _source(values)
    if values["save"]:
        require_savable(values["save"], values["overwrite"], [values[name] for name in ("clip", "labels")])
    own = {name: values[name] for name in _SOURCES[source]}
    parameters = {name: values[name] for name in ("subject", "names", "model", "experience", "labels")}
    parameters |= {name: values[name] for name in ("planted", "save", "overwrite")}
    parameters["once"] = source in ("clip", "camera")
    nodes = [NodeSpec("mirror", parameters)]
    if source == "clip":
        nodes.append(NodeSpec("clip", own | window_of(values) | {"clip": values["clip"]}))
    elif source == "camera":
        if not Path(values["camera"]).exists():
            raise InputError(f"{values['camera']}: no such camera or file")
        nodes.append(NodeSpec("camera", own | {"camera": values["camera"]}))
    elif source == "images":
        nodes.append(NodeSpec("camera", own, remappings=_remapping("image", values["images"])))
    else:
        nodes = [
            NodeSpec("mirror", parameters, remappings=_remapping("markers", values["topic"] or "/markers"))
        ]
    return backend_graph({**values, "realtime": True}, nodes, leader="mirror")
