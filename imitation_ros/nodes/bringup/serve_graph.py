"""The graph of the motion server, for `imitate serve` and `serve.launch.py` alike."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from imitation_ros.errors import InputError
from imitation_ros.nodes.bringup.backend_graph import backend_graph
from imitation_ros.nodes.bringup.graph import Graph, NodeSpec
from imitation_ros.options import Option
from imitation_ros.runs.options import BACKEND_OPTIONS

FOLDER = Option("folder", "", "the runs and the sequence files that may be asked for by name")
SERVE_OPTIONS = tuple(option for option in BACKEND_OPTIONS if option.name != "realtime")


def serve_graph(given: Mapping[str, Any]) -> Graph:
    """The nodes for those of `FOLDER` and `SERVE_OPTIONS` that were `given`. Raises InputError.

    Sequences are rehearsed here, before any node starts, so that no robot has to balance beside that work.
    """
    from imitation_ros.runs.playback.as_learned import as_learned
    from imitation_ros.runs.playback.repertoire import repertoire

    options = {name: value for name, value in given.items() if name != FOLDER.name}
    if options.get("machine") == "robot":
        return backend_graph(options | {"realtime": True}, [])
    if not given.get(FOLDER.name):
        raise InputError("no folder was named")
    motions = repertoire(Path(given[FOLDER.name]), options, partial(print, flush=True))
    paths = {name: str(run.path.resolve()) for name, run in motions.items()}
    server = NodeSpec("server", {"motions": json.dumps(paths), "options": json.dumps(options)})
    return backend_graph(as_learned(motions.values(), options) | {"realtime": True}, [server])
