"""The options and the graph of live mirroring, for `imitate mirror` and `mirror.launch.py` alike."""

import re
from collections.abc import Mapping
from typing import Any

from imitation_ros.errors import InputError
from imitation_ros.nodes.bringup.backend_graph import backend_graph
from imitation_ros.nodes.bringup.graph import Graph, NodeSpec
from imitation_ros.options import Option, with_defaults
from imitation_ros.runs.options import BACKEND_OPTIONS, CLIP_OPTIONS, WINDOW_OPTIONS, window_of

CLIP = Option("clip", "", "a capture to stream at its own rate (default: listen to a capture system)")
MIRROR_OPTIONS = (
    Option("model", "", "a GPCCA model from `imitate calibrate` (default: the general one)", metavar="FILE"),
    Option("experience", "", "use the feedback that a run found for this robot", metavar="RUN"),
    Option("topic", "", "where a capture system's markers come (default: /markers)", metavar="NAME"),
    Option("labels", "", "names for markers that come by index: a capture, or one a line", metavar="FILE"),
    *WINDOW_OPTIONS,
    *(option for option in CLIP_OPTIONS if option.name != "static"),
    *(option for option in BACKEND_OPTIONS if option.name != "realtime"),
)


def mirror_graph(given: Mapping[str, Any]) -> Graph:
    """The nodes for these values of `CLIP` and `MIRROR_OPTIONS`. Raises InputError."""
    values = with_defaults((CLIP, *MIRROR_OPTIONS), given)
    person = {name: values[name] for name in ("subject", "names")}
    parameters = person | {name: values[name] for name in ("model", "experience", "labels")}
    parameters["once"] = bool(values["clip"])
    if values["clip"]:
        if values["topic"] or values["labels"]:
            raise InputError("give a clip or a topic, not both; --labels is for a topic")
        window = window_of(values)
        clip = {name: values[name] for name in ("clip", "asf", "rate", "person")}
        nodes = [NodeSpec("mirror", parameters), NodeSpec("clip", clip | window | person)]
    else:
        if misplaced := [name for name in ("start", "end", "asf", "rate", "person") if values[name]]:
            raise InputError(f"{misplaced[0]} is for a clip, and none was named")
        topic = values["topic"] or "/markers"
        if not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", topic, re.ASCII):
            raise InputError(f"the topic {topic!r} must be letters, digits and underscores, split by /")
        nodes = [NodeSpec("mirror", parameters, remappings=(("markers", topic),))]
    return backend_graph({**values, "realtime": True}, nodes, leader="mirror")
